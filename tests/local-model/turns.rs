//! A real call, from our tools to our reply. Nothing here depends on what the model chooses.

use kitn_cards::provider::OpenAiCompatible;
use kitn_cards::turn::{Drafts, ToolResult, TurnErrorKind};
use kitn_cards::{Card, CardData, output_format};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::format::Format;
use crate::server::Server;

/// Show the weather.
#[derive(Debug, Card, Serialize, Deserialize)]
struct WeatherReport {
    city: City,
    days: i64,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
enum City {
    Oslo,
    Lima,
}

/// It has a field that the model is not offered, so that every call needs a correction.
#[derive(Debug, Card, Serialize, Deserialize)]
#[card(name = "weather-report")]
struct Demanding {
    city: City,
    days: i64,
    unit: String,
}

/// llama.cpp lets a model talk before a forced call, and one this small needs an example to stop.
fn opening(format: Format) -> Vec<Value> {
    let call = |city: &str| {
        let arguments = json!({"city": city, "days": 2});
        format!(
            r#"<tool_call>{{"name": "kai_weather-report", "arguments": {arguments}}}</tool_call>"#
        )
    };
    // Text and two calls, because the server leaves each open until the turn ends.
    let example = format!("Here:{}{}", call("Lima"), call("Oslo"));
    let mut example = json!({"role": "assistant", "content": example});
    if let Format::Responses = format {
        example["type"] = json!("message");
    }
    vec![
        format.provider().user_message("Show the weather in Lima and Oslo for 2 days."),
        example,
        format.provider().user_message("Show the weather in Oslo and Lima for 3 days."),
    ]
}

fn converse(format: Format) {
    let (server, tools) = (Server::lock(), json!(format.provider().tools::<WeatherReport>()));
    let (mut drafts, mut changes) = (Drafts::new::<WeatherReport>(), 0);
    let request = format.request(&opening(format), tools.clone(), 200);
    let exchange = server.send(format, &request, |delta| {
        changes += usize::from(drafts.push(delta).is_some());
    });
    assert!(exchange.grammar_compiled(), "{}", exchange.log);
    let (tokens, body) = (exchange.tokens(), exchange.body);
    let turn = exchange.turn.unwrap_or_else(|error| panic!("{error}\n{body}"));
    let call = turn.calls().first().unwrap_or_else(|| panic!("no call in\n{body}"));
    assert!(changes > turn.calls().len(), "the calls came whole:\n{body}");
    assert_eq!(drafts.snapshots().count(), turn.calls().len(), "{body}");
    for (call, draft) in turn.calls().iter().zip(drafts.snapshots()) {
        let (card, draft) = (call.card::<WeatherReport>().unwrap().unwrap(), json!(draft));
        assert_eq!(card.repairs(), []);
        assert_eq!((&draft["id"], &draft["draft"]), (&json!(call.id()), &json!(card.data)));
    }

    let usage = turn.usage().unwrap_or_else(|| panic!("no usage in\n{body}"));
    assert!(usage.output > 0 && usage.input > usage.cached, "{usage:?}");
    assert_eq!(usage.input + usage.output, tokens, "{usage:?}\n{body}");

    let invalid = call.card::<Demanding>().unwrap().unwrap_err();
    for result in [ToolResult::answer("thanks"), ToolResult::correction(&invalid)] {
        let messages = [opening(format), turn.reply(|_| result.clone())].concat();
        let next = server.send(format, &format.request(&messages, tools.clone(), 1), |_| ());
        assert!(next.tokens() > tokens, "the calls and results did not reach the prompt");
        let ending = next.turn.as_ref().err().map(|error| error.kind());
        assert!(matches!(ending, None | Some(TurnErrorKind::CutOff)), "{ending:?}: {}", next.body);
    }
}

#[test]
fn chat_completions() {
    converse(Format::Chat);
}

#[test]
fn responses() {
    converse(Format::Responses);
}

#[test]
fn anthropic_messages() {
    converse(Format::Messages);
}

#[test]
fn a_structured_output_is_read_as_its_card() {
    let request = json!({
        "messages": [Format::Chat.provider().user_message("Give the weather in Oslo for 3 days as JSON.")],
        "response_format": output_format::<WeatherReport, OpenAiCompatible>(),
        "max_tokens": 200,
        "temperature": 0,
        "stream": true,
    });
    let exchange = Server::lock().send(Format::Chat, &request, |_| ());
    assert!(exchange.grammar_compiled(), "{}", exchange.log);
    let turn = exchange.turn.unwrap_or_else(|error| panic!("{error}\n{}", exchange.body));
    turn.output::<WeatherReport>("1").unwrap();
}
