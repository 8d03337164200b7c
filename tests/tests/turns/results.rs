//! What the model is told.

use std::collections::HashSet;

use kitn_cards::CardSet;
use kitn_cards::builtin::{BuiltinCard, Link};
use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiResponses};
use kitn_cards::turn::{
    AnyProvider, ReplyError, ToolChoice, ToolResult, Turn, TurnError, answer_message,
};
use kitn_cards_tests::requests::check_messages;
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::read;

fn last(turn: Result<Turn, TurnError>, result: ToolResult) -> Value {
    turn.unwrap().reply(|_| result.clone()).pop().unwrap()
}

#[test]
fn an_error_is_flagged_in_each_providers_way() {
    let (error, text) = (|| ToolResult::error("no"), r#"{"error":"no"}"#);
    assert_eq!(last(read::<OpenAi>(&openai("", "stop")), error())["content"], text);
    assert_eq!(last(read::<OpenAiResponses>(&responses("", "completed")), error())["output"], text);
    assert_eq!(
        last(read::<Anthropic>(&anthropic("", "tool_use")), error())["content"][0]["is_error"],
        true
    );
    assert_eq!(
        last(read::<Bedrock>(&bedrock("", "tool_use")), error())["content"][0]["toolResult"],
        json!({"toolUseId": "a", "content": [{"text": text}]})
    );
    assert_eq!(
        last(read::<Gemini>(&gemini("STOP")), error())["parts"][0]["functionResponse"]["response"],
        json!({"error": "no"})
    );
    assert!(ToolResult::output(&std::collections::BTreeMap::from([((), ())])).is_error());
}

#[test]
fn nothing_is_sent_that_a_provider_refuses() {
    let schema = json!([{"$ref": "#/a"}]);
    let message = last(read::<Gemini>(&gemini("STOP")), ToolResult::output(&schema));
    assert_eq!(message["parts"][0]["functionResponse"]["response"]["output"], schema.to_string());

    let messages =
        read::<Bedrock>(&bedrock("[1]", "tool_use")).unwrap().reply(|_| ToolResult::output(""));
    assert_eq!(messages[0]["content"][2]["toolUse"]["input"], json!({"invalid_arguments": "[1]"}));
    assert_eq!(messages[1]["content"][0]["toolResult"]["content"][0]["text"], r#""""#);

    let blank = json!({"content": [{"type": "text", "text": "\n"}], "stop_reason": "end_turn"});
    assert!(Turn::from_response::<Anthropic>(&blank).unwrap().reply(|_| unreachable!()).is_empty());
}

#[test]
fn results_by_id_are_put_in_order_and_must_match_the_calls() {
    let call = |id| json!({"functionCall": {"id": id, "name": "f"}});
    let body = json!({"candidates": [{"content": {"parts": [call("a"), call("b")]}, "finishReason": "STOP"}]});
    let turn = Turn::from_response::<Gemini>(&body).unwrap();
    let reply = |ids: &[&str]| turn.reply_with(ids.iter().map(|id| (id, ToolResult::output(id))));
    let result =
        |id| json!({"functionResponse": {"id": id, "name": "f", "response": {"output": id}}});
    assert_eq!(reply(&["b", "a"]).unwrap()[1]["parts"], json!([result("a"), result("b")]));
    assert_eq!(reply(&["a"]), Err(ReplyError::Missing("b".into())));
    assert_eq!(reply(&["a", "a"]), Err(ReplyError::Repeated("a".into())));
    assert_eq!(reply(&["c"]), Err(ReplyError::Unknown("c".into())));
}

#[test]
fn a_custom_tool_keeps_its_free_text_and_its_shapes() {
    let call = json!({"type": "custom_tool_call", "call_id": "a", "name": "sh", "input": "{ ls"});
    let turn =
        Turn::from_response::<OpenAiResponses>(&json!({"status": "completed", "output": [call]}))
            .unwrap();
    assert_eq!(turn.calls()[0].arguments(), r#""{ ls""#);
    let result = json!({"type": "custom_tool_call_output", "call_id": "a", "output": "ok"});
    assert_eq!(turn.reply(|_| ToolResult::output("ok")), [call, result]);
}

#[test]
fn an_answer_is_a_result_or_a_new_turn() {
    let message = last(read::<OpenAi>(&openai("", "stop")), ToolResult::answer("yes"));
    assert_eq!(message["content"], r#"{"status":"answered","answer":"yes"}"#);

    let text = r#"{"status":"answered","card_type":"confirm","card_id":"a","answer":"yes"}"#;
    assert_eq!(
        answer_message::<Anthropic>("confirm", "a", "yes").unwrap(),
        json!({"role": "user", "content": text})
    );
    assert_eq!(
        answer_message::<Gemini>("confirm", "a", "yes").unwrap()["parts"],
        json!([{"text": text}])
    );
    assert_eq!(
        answer_message::<Bedrock>("confirm", "a", "yes").unwrap()["content"],
        json!([{"text": text}])
    );
}

#[test]
fn a_card_that_takes_no_answer_is_only_shown() {
    let status = |name, arguments: Value| {
        let card = BuiltinCard::from_tool_call(name, &arguments, "1").unwrap().unwrap();
        last(read::<OpenAi>(&openai("", "stop")), ToolResult::card(&card))["content"].take()
    };
    let tasks = |mode| json!({"mode": mode, "tasks": [{"id": "a", "label": "A"}]});
    assert_eq!(status("kai_link", json!({"url": "https://example.com"})), r#"{"status":"shown"}"#);
    assert_eq!(status("kai_tasks", tasks("progress")), r#"{"status":"shown"}"#);
    assert_eq!(status("kai_tasks", tasks("select")), r#"{"status":"awaiting_user","card_id":"1"}"#);
}

#[test]
fn each_provider_is_told_which_tool_to_call() {
    for &provider in AnyProvider::ALL {
        let card = ToolChoice::card::<Link>();
        assert!(provider.tool_choice(card).unwrap().to_string().contains(r#""kai_link""#));
        let mut said = HashSet::new();
        for choice in [ToolChoice::Auto, ToolChoice::None, ToolChoice::Any, card] {
            let Ok(value) = provider.tool_choice(choice) else {
                assert_eq!((provider, choice), (AnyProvider::Bedrock, ToolChoice::None));
                continue;
            };
            assert!(said.insert(value.to_string()));
            check_messages(provider, &[provider.user_message("Hi")], choice);
        }
    }
}
