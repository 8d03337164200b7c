use kitn_cards::adapter::{self, ClientCall, ToolsError};
use kitn_cards::provider::{Anthropic, Gemini, OpenAi, OpenAiResponses, StrictRelaxed};
use kitn_cards::{Tools, tools};
use rig_core::completion::{CompletionRequest, CompletionResponse};
use rig_core::message::ToolCall;
use rig_core::providers::anthropic::wire::AnthropicConfig;
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use rig_reqwest::ReqwestClient;
use serde_json::{Value, json};

use crate::cards::{AppCard, CUT_OFF, WHOLE, assert_refused, assert_whole};
use crate::replies;
use crate::server::{Server, http};

const PLAIN: Tools<'_> = tools::<AppCard, OpenAi>();
const STRICT: Tools<'_> = tools::<AppCard, StrictRelaxed<OpenAi>>();

fn openai(server: &Server) -> OpenAI {
    OpenAIConfig::new("unused").with_base_url(&server.url).connect(ReqwestClient::from(http()))
}

fn plain_request() -> CompletionRequest {
    CompletionRequest::new("Hello").tools(adapter::rig::tools(PLAIN).unwrap())
}

fn strict_request(tools: Tools<'_>) -> CompletionRequest {
    let tools = adapter::rig::provider_tools(tools).unwrap();
    CompletionRequest::new("Hello").max_tokens(100).provider_tools(tools)
}

fn raw(reply: &CompletionResponse) -> &ToolCall {
    reply.tool_calls().next().expect("a call")
}

fn call(reply: &CompletionResponse) -> impl ClientCall {
    adapter::rig::with_finish_reason(raw(reply), reply.finish_reason())
}

async fn chat(request: CompletionRequest, reply: Value) -> (Value, CompletionResponse) {
    let server = Server::json(reply);
    let reply = openai(&server).chat("scripted").call(request).await.unwrap();
    (server.tools(), reply)
}

#[tokio::test]
async fn plain_tools_arrive_unchanged_and_the_card_is_read() {
    let (sent, reply) = chat(plain_request(), replies::chat(WHOLE, "tool_calls")).await;
    assert_eq!(sent, json!(PLAIN));
    assert_whole(call(&reply).card());
}

#[tokio::test]
async fn what_rig_salvages_is_refused() {
    let (_, reply) = chat(plain_request(), replies::chat(CUT_OFF, "length")).await;
    assert_eq!(raw(&reply).function.arguments["text"], "Buy mi");
    assert_refused(call(&reply).card());
}

#[tokio::test]
async fn no_arguments_are_taken_only_if_the_reply_ended_well() {
    let (_, reply) = chat(plain_request(), replies::chat("", "length")).await;
    assert_refused(call(&reply).card());
    let (_, reply) = chat(plain_request(), replies::chat("", "tool_calls")).await;
    assert!(call(&reply).card::<AppCard>().unwrap().is_ok());
}

#[tokio::test]
async fn whole_arguments_that_rig_cannot_parse_are_repaired() {
    let fenced = format!("```json\n{WHOLE}\n```");
    let (_, reply) = chat(plain_request(), replies::chat(&fenced, "tool_calls")).await;
    assert!(raw(&reply).function.invalid_arguments.is_some());
    assert_whole(call(&reply).card());
}

#[tokio::test]
async fn chat_keeps_each_provider_tools_strict() {
    let (sent, reply) = chat(strict_request(STRICT), replies::chat(WHOLE, "tool_calls")).await;
    assert_eq!(sent, json!(STRICT));
    assert_whole(call(&reply).card());
}

#[tokio::test]
async fn responses_keeps_each_provider_tools_strict() {
    let tools = tools::<AppCard, StrictRelaxed<OpenAiResponses>>();
    let server = Server::json(replies::responses(WHOLE, "completed"));
    let reply = openai(&server).responses("scripted").call(strict_request(tools)).await.unwrap();
    assert_eq!(server.tools(), json!(tools));
    assert_whole(call(&reply).card());
}

#[tokio::test]
async fn anthropic_keeps_each_provider_tools_strict() {
    let tools = tools::<AppCard, StrictRelaxed<Anthropic>>();
    let server = Server::json(replies::anthropic(WHOLE));
    let client = AnthropicConfig::new("unused")
        .with_base_url(&server.url)
        .connect(ReqwestClient::from(http()));
    let reply = client.completion("scripted").call(strict_request(tools)).await.unwrap();
    let mut expected = json!(tools);
    expected.as_array_mut().unwrap().iter_mut().for_each(|tool| tool["type"] = json!("custom"));
    assert_eq!(server.tools(), expected);
    assert_whole(call(&reply).card());
}

#[test]
fn tools_that_rig_would_spoil_are_refused() {
    let error = adapter::rig::tools(STRICT).unwrap_err();
    assert!(matches!(error, ToolsError::StrictLost { tool, .. } if tool == "kai_note"));
    let error = adapter::rig::provider_tools(tools::<AppCard, Gemini>()).unwrap_err();
    assert!(matches!(error, ToolsError::WrongProvider { found: "Gemini", .. }));
}
