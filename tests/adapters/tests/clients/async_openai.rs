use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{ChatChoice, CreateChatCompletionRequest};
use async_openai::types::responses::{CreateResponse, OutputItem};
use kitn_cards::adapter::async_openai::{chat_tools, responses_tools, with_finish_reason};
use kitn_cards::adapter::{ClientCall, ToolsError};
use kitn_cards::provider::{
    Anthropic, Bedrock, Gemini, JsonSchema, Mcp, OpenAi, OpenAiResponses, StrictRelaxed,
};
use kitn_cards::{Reader, Registry, Tools, tools};
use serde_json::{Value, json};

use crate::cards::{AppCard, CUT_OFF, WHOLE, assert_refused, assert_whole};
use crate::replies;
use crate::server::{Server, http};

fn client(server: &Server) -> Client<OpenAIConfig> {
    Client::build(http(), OpenAIConfig::new().with_api_base(&server.url).with_api_key("unused"))
}

async fn chat(tools: Tools<'_>, reply: Value) -> (Value, ChatChoice) {
    let server = Server::json(reply);
    let tools = Some(chat_tools(tools).unwrap());
    let request = CreateChatCompletionRequest { tools, ..Default::default() };
    let mut reply = client(&server).chat().create(request).await.unwrap();
    (server.tools(), reply.choices.remove(0))
}

fn call(choice: &ChatChoice) -> impl ClientCall {
    with_finish_reason(&choice.message.tool_calls.as_ref().unwrap()[0], choice.finish_reason)
}

async fn respond(reply: Value) -> (Value, OutputItem) {
    let server = Server::json(reply);
    let tools = Some(responses_tools(RESPONSES).unwrap());
    let request = CreateResponse { tools, ..Default::default() };
    let mut reply = client(&server).responses().create(request).await.unwrap();
    (server.tools(), reply.output.remove(0))
}

const CHAT: Tools<'_> = tools::<AppCard, StrictRelaxed<OpenAi>>();
const RESPONSES: Tools<'_> = tools::<AppCard, StrictRelaxed<OpenAiResponses>>();

#[tokio::test]
async fn chat_keeps_each_tools_strict_and_reads_the_card() {
    let (sent, choice) = chat(CHAT, replies::chat(WHOLE, "tool_calls")).await;
    assert_eq!(sent, json!(CHAT));
    assert_eq!(sent[0]["function"]["strict"], true);
    assert_eq!(sent[1]["function"].get("strict"), None);
    assert_whole(call(&choice).card());
}

#[tokio::test]
async fn chat_refuses_cut_off_arguments() {
    for arguments in [CUT_OFF, ""] {
        assert_refused(call(&chat(CHAT, replies::chat(arguments, "length")).await.1).card());
    }
}

#[tokio::test]
async fn chat_takes_a_finished_call_with_no_arguments() {
    let (_, choice) = chat(CHAT, replies::chat("", "tool_calls")).await;
    assert!(call(&choice).card::<AppCard>().unwrap().is_ok());
}

#[tokio::test]
async fn responses_always_says_strict_and_reads_the_card() {
    let (sent, item) = respond(replies::responses(WHOLE, "completed")).await;
    assert_eq!(sent, json!(RESPONSES));
    assert_eq!([&sent[0]["strict"], &sent[1]["strict"]], [true, false]);
    assert_whole(item.card());
}

#[tokio::test]
async fn responses_refuses_an_unfinished_item_even_if_it_parses() {
    for (arguments, status) in [(WHOLE, "incomplete"), (CUT_OFF, "incomplete"), ("", "in_progress")]
    {
        let (_, item) = respond(replies::responses(arguments, status)).await;
        assert_refused(item.card());
        assert!(item.card_in(Registry::new().add::<AppCard>()).unwrap().is_err());
    }
}

#[tokio::test]
async fn another_tools_call_is_not_a_card_even_if_unfinished() {
    for status in ["completed", "incomplete"] {
        let mut reply = replies::responses(WHOLE, status);
        reply["output"][0]["name"] = json!("search");
        assert!(respond(reply).await.1.card::<AppCard>().is_none());
    }
}

#[tokio::test]
async fn a_registry_makes_the_same_circle() {
    let mut registry = Registry::new();
    let schema = json!({"type": "object", "description": "A note.", "required": ["text"],
        "properties": {"text": {"type": "string"}, "stars": {"type": "integer"}}});
    registry.add_schema("note", schema).unwrap();
    let list = registry.tools::<OpenAi>().unwrap();
    let (sent, choice) = chat(list.as_tools(), replies::chat(WHOLE, "tool_calls")).await;
    assert_eq!(sent, json!(list));
    let envelope = call(&choice).card_in(&registry).unwrap().unwrap();
    assert_eq!(envelope.data, json!({"text": "Buy milk", "stars": 3}));
}

#[tokio::test]
async fn a_readers_options_apply() {
    let (_, choice) = chat(CHAT, replies::chat(r#"{"stars":"3"}"#, "tool_calls")).await;
    assert!(call(&choice).card::<AppCard>().unwrap().is_ok());
    assert!(call(&choice).card_with::<AppCard>(&Reader::new().repairs(false)).unwrap().is_err());
}

#[test]
fn every_other_providers_tools_are_refused_by_name() {
    for (tools, name) in [
        (tools::<AppCard, Anthropic>(), "Anthropic"),
        (tools::<AppCard, Bedrock>(), "Bedrock"),
        (tools::<AppCard, Gemini>(), "Gemini"),
        (tools::<AppCard, JsonSchema>(), "JsonSchema"),
        (tools::<AppCard, Mcp>(), "Mcp"),
        (RESPONSES, "OpenAiResponses"),
    ] {
        let expected = format!("the tools were made for `{name}`: make them for `OpenAi`");
        assert_eq!(chat_tools(tools).unwrap_err().to_string(), expected);
    }
    let error = responses_tools(CHAT).unwrap_err();
    assert!(matches!(error, ToolsError::WrongProvider { found: "OpenAi", .. }));
}
