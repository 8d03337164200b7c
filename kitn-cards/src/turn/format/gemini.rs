//! Gemini's `generateContent`. An event is a small response, and calls arrive whole.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Decode, Results, exchange, parse, replay};
use crate::turn::assembly::Assembly;
use crate::turn::delta::Emit;
use crate::turn::failure::Failure;
use crate::turn::fields::{Fields, append, joined};
use crate::turn::lenient::Str;
use crate::turn::{Part, ToolCall, ToolResult, Turn, TurnErrorKind};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    candidates: Option<Vec<Candidate<'a>>>,
    prompt_feedback: Option<Feedback<'a>>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Feedback<'a> {
    block_reason: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Candidate<'a> {
    index: Option<u64>,
    content: Option<Content<'a>>,
    finish_reason: Str<'a>,
    finish_message: Str<'a>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<WirePart<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct WirePart<'a> {
    text: Option<Str<'a>>,
    thought: Option<bool>,
    function_call: Option<Call<'a>>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Call<'a> {
    id: Str<'a>,
    name: Str<'a>,
    args: Option<&'a RawValue>,
    partial_args: Option<IgnoredAny>,
    will_continue: Option<bool>,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// Whether the last part is a thought, if it is text that more text may join. A signed part
    /// must go back as it came.
    joinable: Option<bool>,
}

impl Decoder {
    fn part(
        &mut self,
        part: WirePart<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let WirePart { text, thought, function_call, mut rest } = part;
        if let Some(call) = function_call {
            if call.partial_args.is_some() || call.will_continue == Some(true) {
                let advice = "`partialArgs` is not read; turn `streamFunctionCallArguments` off";
                return Err(Failure::new(TurnErrorKind::Malformed, advice));
            }
            self.joinable = None;
            let position = turn.open_as(&call.id, &call.name, rest)?;
            turn.argue_json(position, call.args, emit);
            return Ok(());
        }
        let (thought, plain) = (thought == Some(true), rest.is_empty());
        let said = text.as_deref().unwrap_or_default();
        if !thought {
            turn.say(said, emit);
        }
        match turn.parts.last_mut() {
            _ if plain && said.is_empty() => {}
            Some(Part::Kept(last)) if plain && self.joinable == Some(thought) => {
                append(last, "text", said);
            }
            _ => {
                rest.extend(text.is_some().then(|| ("text".to_owned(), said.into())));
                rest.extend(thought.then(|| ("thought".to_owned(), true.into())));
                self.joinable = plain.then_some(thought);
                turn.keep(rest)?;
            }
        }
        Ok(())
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure> {
        let Response { candidates, prompt_feedback, error } = parse(json)?;
        if !error.is_empty() {
            return Err(Failure::reported(&error));
        }
        if let Some(feedback) = prompt_feedback.filter(|it| !it.block_reason.is_empty()) {
            let blocked = Failure::new(TurnErrorKind::Refused, "the prompt was blocked");
            return Err(Failure { code: feedback.block_reason.to_string(), ..blocked });
        }
        turn.recognized |= candidates.is_some();
        let first = candidates.into_iter().flatten().find(|it| it.index.unwrap_or(0) == 0);
        let Some(candidate) = first else { return Ok(()) };
        for part in candidate.content.and_then(|content| content.parts).into_iter().flatten() {
            self.part(part, turn, emit)?;
        }
        turn.stop(&candidate.finish_reason)
            .map_err(|failure| Failure { message: candidate.finish_message.to_string(), ..failure })
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), Failure> {
        self.event(json, turn, &mut |_| ())
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        joined(json!({"functionCall": about(call, "args", call.input())}), &call.rest).into()
    };
    let result = |(call, result): &(&ToolCall, ToolResult)| {
        // Gemini would take a `$ref` for the name of an attachment. In text it means nothing.
        let content =
            if has_ref(&result.content) { result.text().into() } else { result.content.clone() };
        let key = if result.is_error { "error" } else { "output" };
        json!({"functionResponse": about(call, "response", json!({key: content}))})
    };
    exchange("model", "parts", replay(turn, call, |_| false), results.iter().map(result).collect())
}

/// Names the call, with its id only if Gemini gave it.
fn about(call: &ToolCall, key: &str, value: Value) -> Value {
    let mut object = json!({"name": call.name, key: value});
    if !call.invented_id {
        object["id"] = call.id.as_str().into();
    }
    object
}

fn has_ref(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.contains_key("$ref") || members.values().any(has_ref),
        Value::Array(items) => items.iter().any(has_ref),
        _ => false,
    }
}
