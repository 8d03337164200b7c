//! The AI SDK's stream. `tests/protocols` has the official client's view of it.

mod relay;

use kitn_cards::CardEnvelope;
use kitn_cards::ai_sdk::{ChatRequest as Request, RequestError, Run, history};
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
        .translate(|phrase| matches!(phrase, Phrase::NotAccepted).then(|| "Non".to_owned()));
    match run.inputs(&server.chat).map(|inputs| server.run(inputs, |update| run.update(update))) {
        Ok(Ok(())) => run.finish(),
        Ok(Err(error)) => run.fail(error),
        Err(error) => run.fail(error),
    }
    response
}

fn post(server: &mut Server, messages: &[Value]) -> Response {
    let response = respond(server, &json!({"id": "t", "messages": messages}));
    assert_eq!(response.0.last().unwrap(), "data: [DONE]\n\n");
    response
}

fn user(id: &str, text: &str) -> Value {
    json!({"id": id, "role": "user", "parts": [{"type": "text", "text": text}]})
}

fn answer(call: &str, asking: u32, output: &Value) -> Vec<Value> {
    vec![json!({"id": "a", "role": "assistant", "parts": [{
        "type": "tool-kai_confirm", "toolCallId": call, "state": "output-available", "output": output,
        "callProviderMetadata": {"kitn": {"counter": asking}},
    }]})]
}

#[test]
fn a_card_is_asked_refused_and_recorded() {
    let mut server = Server::new([confirm().reasoning("Hm").text("Here"), text("Done")]);
    assert_eq!(
        post(&mut server, &[user("1", "Hi")]).outline(),
        "start start-step reasoning-start reasoning-delta reasoning-end text-start text-delta text-end \
         data-card tool-input-available finish-step finish"
    );
    let refused = post(&mut server, &answer("c", 1, &press("stop")));
    assert_eq!(refused.outline(), "start data-card tool-input-available finish");
    assert_eq!(refused.state()["refused"], press("stop"));
    assert_eq!(post(&mut server, &answer("c", 2, &json!(1))).state()["problems"], json!(["Non"]));
    assert_eq!(
        post(&mut server, &answer("c", 3, &press("go"))).outline(),
        "start data-card tool-output-available start-step text-start text-delta text-end finish-step finish"
    );
}

#[test]
fn an_output_that_is_no_cards_gets_a_step_after_it() {
    let mut messages = answer("other", 1, &json!(1));
    messages[0]["parts"][0]["type"] = json!("tool-weather");
    assert_eq!(
        post(&mut Server::new([]), &messages).outline(),
        "start start-step finish-step finish"
    );
}

#[test]
fn a_message_with_a_file_is_refused() {
    let mut message = user("1", "See this");
    message["parts"].as_array_mut().unwrap().push(json!({"type": "file", "url": "data:,"}));
    assert_eq!(
        post(&mut Server::new([]), &[message]).error().unwrap(),
        RequestError::NotText.to_string()
    );
}
