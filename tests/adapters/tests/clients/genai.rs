use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent, ToolCall};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use kitn_cards::adapter::{self, ClientCall, ToolsError};
use kitn_cards::provider::{Anthropic, Gemini, OpenAi, OpenAiResponses, StrictRelaxed};
use kitn_cards::{Registry, Tools, tools};
use serde_json::{Value, json};

use crate::cards::{AppCard, CUT_OFF, WHOLE, assert_refused, assert_whole};
use crate::replies;
use crate::server::{Server, http};

fn prepare(
    server: &Server,
    tools: Tools<'_>,
    kind: AdapterKind,
) -> (Client, ServiceTarget, ChatRequest) {
    let target = ServiceTarget {
        endpoint: Endpoint::from_owned(format!("{}/", server.url)),
        auth: AuthData::from_single("unused"),
        model: ModelIden::new(kind, "scripted"),
    };
    let request =
        ChatRequest::from_user("Hello").with_tools(adapter::genai::tools(tools, kind).unwrap());
    (Client::builder().with_reqwest(http()).build().unwrap(), target, request)
}

async fn ask(tools: Tools<'_>, kind: AdapterKind, reply: Value) -> (Value, ToolCall) {
    let server = Server::json(reply);
    let (client, target, request) = prepare(&server, tools, kind);
    let reply = client.exec_chat(target, request, None).await.unwrap();
    (server.tools(), reply.into_tool_calls().remove(0))
}

async fn stream(arguments: &str, finish_reason: &str) -> ToolCall {
    let server = Server::stream(&replies::chat_stream(arguments, finish_reason));
    let (client, target, request) =
        prepare(&server, tools::<AppCard, OpenAi>(), AdapterKind::OpenAI);
    let options = ChatOptions::default().with_capture_tool_calls(true);
    let mut events = client.exec_chat_stream(target, request, Some(&options)).await.unwrap().stream;
    loop {
        if let ChatStreamEvent::End(end) = events.next().await.expect("an end event").unwrap() {
            return end.captured_into_tool_calls().unwrap().remove(0);
        }
    }
}

#[tokio::test]
async fn chat_keeps_each_tools_strict_and_reads_the_card() {
    let tools = tools::<AppCard, StrictRelaxed<OpenAi>>();
    let (sent, call) = ask(tools, AdapterKind::OpenAI, replies::chat(WHOLE, "tool_calls")).await;
    let mut expected = json!(tools);
    expected[1]["function"]["strict"] = json!(false);
    assert_eq!(sent, expected);
    assert_whole(call.card());
}

#[tokio::test]
async fn responses_always_says_strict_and_reads_the_card() {
    let tools = tools::<AppCard, StrictRelaxed<OpenAiResponses>>();
    let (sent, call) =
        ask(tools, AdapterKind::OpenAIResp, replies::responses(WHOLE, "completed")).await;
    assert_eq!(sent, json!(tools));
    assert_whole(call.card());
}

#[tokio::test]
async fn anthropic_keeps_each_tools_strict_and_reads_the_card() {
    let tools = tools::<AppCard, StrictRelaxed<Anthropic>>();
    let (sent, call) = ask(tools, AdapterKind::Anthropic, replies::anthropic(WHOLE)).await;
    assert_eq!(sent, json!(tools));
    assert_whole(call.card());
}

#[tokio::test]
async fn genais_rewriting_of_strict_schemas_changes_no_built_in() {
    for card_type in Registry::builtin().types() {
        // One at a time, since together they exceed Anthropic's budget.
        let mut registry = Registry::builtin();
        registry.select([card_type]).unwrap();
        let openai = registry.tools::<StrictRelaxed<OpenAi>>().unwrap();
        let (sent, _) =
            ask(openai.as_tools(), AdapterKind::OpenAI, replies::chat(WHOLE, "stop")).await;
        assert_eq!(sent, json!(openai));
        let anthropic = registry.tools::<StrictRelaxed<Anthropic>>().unwrap();
        let (sent, _) =
            ask(anthropic.as_tools(), AdapterKind::Anthropic, replies::anthropic(WHOLE)).await;
        assert_eq!(sent, json!(anthropic));
    }
}

#[tokio::test]
async fn a_streamed_call_is_read_only_if_it_is_whole() {
    assert_whole(stream(WHOLE, "tool_calls").await.card());
    assert_refused(stream(CUT_OFF, "length").await.card());
    assert_refused(stream("", "length").await.card());
}

#[test]
fn tools_have_to_suit_the_kind() {
    let (plain, strict) = (tools::<AppCard, OpenAi>(), tools::<AppCard, StrictRelaxed<OpenAi>>());
    let convert = adapter::genai::tools;
    for kind in [AdapterKind::Anthropic, AdapterKind::Gemini] {
        assert!(matches!(convert(plain, kind), Err(ToolsError::WrongProvider { .. })));
    }
    assert!(matches!(convert(strict, AdapterKind::Ollama), Err(ToolsError::StrictLost { .. })));
    assert_eq!(convert(plain, AdapterKind::Ollama).unwrap().len(), 2);
    assert_eq!(convert(tools::<AppCard, Gemini>(), AdapterKind::Gemini).unwrap().len(), 2);
}
