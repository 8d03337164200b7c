//! What each provider wants back, and what it must not get.

use kitn_cards::builtin::Link;
use kitn_cards::provider::{Anthropic, Bedrock, OpenAi, OpenAiCompatible, OpenAiResponses};
use kitn_cards::turn::{Drafts, ToolResult, Turn, TurnErrorKind, TurnReader};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::{calls, read, streamed};

fn reply(turn: &Turn) -> Vec<Value> {
    turn.reply(|_| ToolResult::shown())
}

fn start(index: u64, block: Value) -> Value {
    json!({"type": "content_block_start", "index": index, "content_block": block})
}

fn delta(index: u64, delta: Value) -> Value {
    json!({"type": "content_block_delta", "index": index, "delta": delta})
}

fn message(blocks: Vec<Value>, reason: &str) -> Vec<Value> {
    let end = json!({"type": "message_delta", "delta": {"stop_reason": reason}});
    [blocks, vec![end, json!({"type": "message_stop"})]].concat()
}

fn link(id: &str) -> Value {
    json!({"type": "tool_use", "id": id, "name": "kai_link", "input": {"title": id}})
}

#[test]
fn what_came_before_a_fallback_is_neither_run_nor_replayed() {
    let fallback = json!({"type": "fallback", "from": {"model": "a"}, "to": {"model": "b"}});
    let text = json!({"type": "text", "text": "Hi"});
    let blocks = vec![
        start(0, json!({"type": "thinking", "thinking": "Hm", "signature": "s"})),
        start(1, text.clone()),
        start(2, json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}})),
        start(3, link("whole")),
        json!({"type": "content_block_stop", "index": 3}),
        start(4, link("half")),
        delta(4, json!({"partial_json": r#"{"title":"h"#})),
        json!({"type": "content_block_stop", "index": 4, "incomplete": true}),
        start(4, fallback.clone()),
        start(5, link("new")),
    ];
    let events = message(blocks, "tool_use");
    let turn = read::<Anthropic>(&events).unwrap();
    assert_eq!(
        (calls(&turn), turn.model()),
        (vec![r#"new kai_link {"title":"new"}"#.into()], Some("b"))
    );
    assert_eq!(reply(&turn)[0]["content"], json!([text, fallback, link("new")]));

    let (mut reader, mut drafts) = (TurnReader::new::<Anthropic>(), Drafts::new::<Link>());
    events.iter().for_each(|event| reader.push_event(event, |it| drop(drafts.push(it))));
    assert_eq!(Vec::from_iter(drafts.snapshots().map(|draft| draft.id)), ["new"]);
}

#[test]
fn an_incomplete_call_is_never_run() {
    let blocks = || {
        vec![
            start(0, link("a")),
            json!({"type": "content_block_stop", "index": 0, "incomplete": true}),
        ]
    };
    assert_eq!(
        read::<Anthropic>(&message(blocks(), "tool_use")).unwrap_err().kind(),
        TurnErrorKind::CutOff
    );
    assert!(read::<Anthropic>(&message(blocks(), "pause_turn")).unwrap().calls().is_empty());
}

#[test]
fn a_compaction_pauses_and_goes_back_whole() {
    let blocks = vec![
        start(0, json!({"type": "compaction", "content": null})),
        delta(
            0,
            json!({"type": "compaction_delta", "content": "So far", "encrypted_content": "x"}),
        ),
    ];
    let turn = read::<Anthropic>(&message(blocks, "compaction")).unwrap();
    assert!(turn.is_paused());
    let block = json!({"type": "compaction", "content": "So far", "encrypted_content": "x"});
    assert_eq!(reply(&turn)[0]["content"], json!([block]));
}

#[test]
fn a_result_repeats_its_toolset_or_its_caller() {
    let mut call = link("a");
    call["toolset_name"] = "browser".into();
    let turn = read::<Anthropic>(&message(vec![start(0, call)], "tool_use")).unwrap();
    assert_eq!(reply(&turn)[1]["content"][0]["toolset_name"], "browser");

    let caller = json!({"type": "program", "caller_id": "p"});
    let call = json!({"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}", "caller": caller, "created_by": "x"});
    let done = json!({"type": "response.completed", "response": {"output": [call]}});
    let items = reply(&read::<OpenAiResponses>(&[done]).unwrap());
    assert_eq!((items[0].get("created_by"), &items[1]["caller"]), (None, &caller));
}

#[test]
fn commentary_is_not_part_of_a_structured_output() {
    let said = |phase, text| json!({"type": "message", "role": "assistant", "phase": phase, "content": [{"type": "output_text", "text": text}]});
    let output = [
        said("commentary", r#"{"url":"https://no.example"}"#),
        said("final_answer", r#"{"url":"https://a.example"}"#),
    ];
    let turn =
        Turn::from_response::<OpenAiResponses>(&json!({"status": "completed", "output": output}));
    assert_eq!(turn.unwrap().output::<Link>("1").unwrap().data.url, "https://a.example");
}

#[test]
fn bedrock_gets_citations_and_images_back_but_no_unsigned_reasoning() {
    let delta = |index, delta: Value| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
    let events = [
        delta(0, json!({"reasoningContent": {"text": "Hm"}})),
        delta(1, json!({"text": "H"})),
        delta(1, json!({"citation": {"title": "T"}})),
        delta(1, json!({"text": "i"})),
        json!({"contentBlockStart": {"contentBlockIndex": 2, "start": {"image": {"format": "png"}}}}),
        delta(2, json!({"image": {"source": {"bytes": "YQ=="}}})),
        delta(2, json!({"image": {"source": {"bytes": "YmM="}}})),
        json!({"messageStop": {"stopReason": "end_turn"}}),
    ];
    let content = json!([
        {"citationsContent": {"citations": [{"title": "T"}], "content": [{"text": "Hi"}]}},
        {"image": {"format": "png", "source": {"bytes": "YWJj"}}},
    ]);
    assert_eq!(reply(&read::<Bedrock>(&events).unwrap())[0]["content"], content);
}

#[test]
fn mistral_gets_its_thinking_back() {
    let thought = |text| json!({"type": "thinking", "thinking": [{"type": "text", "text": text}]});
    let said = |content: Value| chunk(json!({"content": content}));
    let events = [
        said(json!([thought("H")])),
        said(json!([thought("m")])),
        said("Hi".into()),
        finish("stop"),
    ];
    assert_eq!(streamed::<OpenAiCompatible>(&events)[..2], ["Hi", "Hm"]);
    let content = json!([thought("Hm"), {"type": "text", "text": "Hi"}]);
    assert_eq!(reply(&read::<OpenAiCompatible>(&events).unwrap())[0]["content"], content);
}

#[test]
fn repaired_arguments_go_back_repaired() {
    for arguments in ["{'n': 1,}", "```json\n{\"n\":1}\n```", r#""{\"n\":1}""#, r#"[{"n":1}]"#] {
        let messages = reply(&read::<OpenAi>(&openai(arguments, "stop")).unwrap());
        assert_eq!(messages[0]["tool_calls"][0]["function"]["arguments"], r#"{"n":1}"#);
    }
}
