//! AG-UI runs. `tests/protocols` has the official client's view of it.

mod relay;

use kitn_cards::CardEnvelope;
use kitn_cards::ag_ui::{RequestError, Run, RunAgentInput as Request, history};
use kitn_cards::builtin::{Action, BuiltinCard, Confirm};
use kitn_cards::testing::Reply;
use kitn_cards::turn::AnyProvider;
use kitn_cards::view::Phrase;
use relay::{AppCard, Pay, Response, Server, confirm, press, text};
use serde_json::{Value, json};

relay::shared_cases!();

fn respond(server: &mut Server, body: &Value) -> Response {
    let request = Request::from_slice(body.to_string().as_bytes()).unwrap();
    let mut response = Response::default();
    let mut run = Run::new(&request, |frame| response.0.push(frame))
        .interrupts(request.forwarded_props()["interrupts"] == true)
        .translate(|phrase| matches!(phrase, Phrase::NotAccepted).then(|| "Non".to_owned()));
    match run.inputs(&server.chat).map(|inputs| server.run(inputs, |update| run.update(update))) {
        Ok(Ok(())) => run.finish(),
        Ok(Err(error)) => run.fail(error),
        Err(error) => run.fail(error),
    }
    response
}

fn body(messages: &[Value]) -> Value {
    json!({"threadId": "t", "runId": "r", "messages": messages})
}

fn post(server: &mut Server, messages: &[Value]) -> Response {
    respond(server, &body(messages))
}

fn user(id: &str, text: &str) -> Value {
    json!({"id": id, "role": "user", "content": text})
}

fn answer(call: &str, asking: u32, output: &Value) -> Vec<Value> {
    vec![
        json!({"id": "a", "role": "assistant", "toolCalls": [{"id": call, "function": {"name": "kai_confirm"}}]}),
        json!({"id": format!("m{asking}"), "role": "tool", "toolCallId": call, "content": output.to_string()}),
    ]
}

fn outcome(response: &Response) -> Value {
    response.of("RUN_FINISHED")[0]["outcome"].take()
}

#[test]
fn a_run_closes_all_that_it_opens() {
    let mut server = Server::new([confirm().reasoning("Hm").text("Here")]);
    let response = post(&mut server, &[user("1", "Hi")]);
    assert_eq!(
        response.outline(),
        "RUN_STARTED REASONING_START REASONING_MESSAGE_START REASONING_MESSAGE_CONTENT REASONING_MESSAGE_END \
         REASONING_END TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_END ACTIVITY_SNAPSHOT \
         TOOL_CALL_START TOOL_CALL_ARGS TOOL_CALL_END ACTIVITY_SNAPSHOT RUN_FINISHED"
    );
    assert_eq!(outcome(&response), json!({"type": "success", "pendingToolCallIds": ["c"]}));
    assert!(!response.0.concat().contains("[DONE]"));
    assert_eq!(post(&mut server, &answer("c", 1, &json!(1))).state()["problems"], json!(["Non"]));
}

#[test]
fn a_tool_that_the_client_lists_is_never_an_interrupt() {
    let mut body = body(&[user("1", "Hi")]);
    body["forwardedProps"] = json!({"interrupts": true});
    assert_eq!(outcome(&respond(&mut Server::new([confirm()]), &body))["type"], "interrupt");
    body["tools"] = json!([{"name": "kai_confirm"}]);
    assert_eq!(outcome(&respond(&mut Server::new([confirm()]), &body))["type"], "success");
}

#[test]
fn content_may_be_a_list_of_text_parts() {
    let parts = |texts: [&str; 2]| json!(texts.map(|text| json!({"type": "text", "text": text})));
    let mut server = Server::new([confirm(), text("Done")]);
    post(&mut server, &[json!({"id": "1", "role": "user", "content": parts(["H", "i"])})]);
    assert_eq!(server.heard(), ["Hi"]);
    let content = parts([r#"{"kind":"action","#, r#""action":"go"}"#]);
    let message = json!({"id": "2", "role": "tool", "toolCallId": "c", "content": content});
    let alone: kitn_cards::ag_ui::ToolMessage = serde_json::from_value(message.clone()).unwrap();
    assert_eq!(alone.to_event().unwrap(), kitn_cards::testing::action("c", "go"));
    assert_eq!(post(&mut server, &[message]).text(), "Done");

    let image = json!({"id": "3", "role": "user", "content": [{"type": "image", "source": {}}]});
    assert_eq!(post(&mut server, &[image]).error().unwrap(), RequestError::NotText.to_string());
}

#[test]
fn an_app_can_draw_cards_with_its_own_activities() {
    let request = Request::from_slice(body(&[user("1", "Hi")]).to_string().as_bytes()).unwrap();
    let (mut server, mut response) = (Server::new([confirm().text("Here")]), Response::default());
    let mut run = Run::new(&request, |frame| response.0.push(frame)).without_cards();
    let inputs = run.inputs(&server.chat).unwrap();
    server.run(inputs, |update| run.update(update)).unwrap();
    assert!(run.activity("m", "own", &[1]).is_err());
    run.activity("m", "own", &json!({"a": 1})).unwrap();
    run.finish();
    assert_eq!((response.states(), &*response.text()), (vec![json!({"a": 1})], "Here"));
    assert_eq!(outcome(&response), json!({"type": "success"}));
}
