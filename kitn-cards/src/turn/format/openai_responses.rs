//! OpenAI's Responses API.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::fragment::Fragment;
use super::{Decode, Results, replay, unopened};
use crate::turn::draft::{Draft, Emit};
use crate::turn::error::Failure;
use crate::turn::wire::{Fields, Str, joined, parse, parse_tagged, string};
use crate::turn::{Part, ToolCall, ToolResult, Turn, TurnErrorKind};

#[derive(Default, PartialEq, Deserialize)]
#[serde(field_identifier)]
enum Kind {
    #[serde(rename = "response.function_call_arguments.delta")]
    Arguments,
    #[serde(rename = "response.output_text.delta")]
    Text,
    #[serde(rename = "response.function_call_arguments.done")]
    ArgumentsDone,
    #[serde(rename = "response.refusal.delta")]
    Refusal,
    #[serde(rename = "response.output_item.added")]
    ItemAdded,
    #[serde(rename = "response.output_item.done")]
    ItemDone,
    #[serde(rename = "response.created", alias = "response.in_progress")]
    Started,
    #[serde(rename = "response.completed")]
    Completed,
    #[serde(rename = "response.incomplete")]
    Incomplete,
    #[serde(rename = "response.failed")]
    Failed,
    #[serde(rename = "error")]
    Error,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    r#type: Kind,
    output_index: u64,
    delta: Str<'a>,
    arguments: Str<'a>,
    item: Option<&'a RawValue>,
    response: Option<Response<'a>>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    status: Str<'a>,
    output: Option<Vec<&'a RawValue>>,
    incomplete_details: Option<Details<'a>>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Details<'a> {
    reason: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Item<'a> {
    r#type: Str<'a>,
    status: Str<'a>,
    call_id: Str<'a>,
    name: Str<'a>,
    #[serde(alias = "input")]
    arguments: Str<'a>,
    content: Option<&'a RawValue>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Content<'a> {
    text: Str<'a>,
    refusal: Str<'a>,
}

#[derive(Default)]
pub(super) struct Decoder {
    fragment: Fragment,
    /// Text comes in deltas, so that in the items repeats it.
    streams_text: bool,
    /// Items are finished one by one, so the last event repeats them.
    finishes_items: bool,
    /// An item ended as `incomplete`. The response may yet say why.
    incomplete: bool,
}

impl Decoder {
    fn item(
        &mut self,
        index: u64,
        json: &str,
        done: bool,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let item: Item<'_> = parse(json)?;
        self.incomplete |= &*item.status == "incomplete";
        if let kind @ ("function_call" | "custom_tool_call") = &*item.r#type {
            let filed = match draft.part(index) {
                Some(&mut Part::Call(call)) if done => Some(call),
                _ => None,
            };
            let is_it = |&call: &usize| {
                let call = &draft.calls[call];
                call.id.is_empty()
                    || call.invented_id
                    || item.call_id.is_empty()
                    || call.id == *item.call_id
            };
            let position =
                match filed.filter(is_it).or(draft.call_with_id(&item.call_id).filter(|_| done)) {
                    Some(position) => position,
                    None => draft.open().inspect(|_| draft.file(index))?,
                };
            if done || !item.call_id.is_empty() {
                draft.identify(position, &item.call_id);
            }
            let call = &mut draft.calls[position];
            call.custom = kind == "custom_tool_call";
            call.rest.extend(item.rest);
            if !item.name.is_empty() {
                call.name = item.name.to_string();
            }
            draft.restate(position, &item.arguments, emit);
            return Ok(());
        }
        if let (true, "message", Some(content)) = (done, &*item.r#type, item.content) {
            for Content { text, refusal } in parse::<Vec<_>>(content.get())? {
                draft.say(if self.streams_text { "" } else { &text }, emit);
                if !refusal.is_empty() {
                    draft.refusal = refusal.to_string();
                }
            }
        }
        match draft.part(index) {
            Some(Part::Kept(kept)) if done && string(kept, "type") == &*item.r#type => {
                *kept = parse(json)?
            }
            _ => draft.keep(index, parse(json)?),
        }
        Ok(())
    }

    fn end(
        &mut self,
        response: &Response<'_>,
        status: &str,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        for (index, item) in (0..).zip(response.output.iter().flatten()) {
            if !self.finishes_items || is_unfinished(index, item.get(), draft)? {
                self.item(index, item.get(), true, draft, emit)?;
            }
        }
        if !response.error.is_empty() {
            return Err(Failure::reported(&response.error));
        }
        draft.release(emit);
        if let Some(details) = &response.incomplete_details {
            draft.stop(&details.reason)?;
        }
        draft.stop(&response.status)?;
        draft.stop(status)?;
        if self.incomplete {
            return Err(Failure::new(TurnErrorKind::CutOff, "an item is incomplete"));
        }
        Ok(())
    }
}

/// Whether an item of the last event is a call that the stream left out, or left without arguments.
fn is_unfinished(index: u64, json: &str, draft: &mut Draft) -> Result<bool, Failure> {
    #[derive(Default, Deserialize)]
    #[serde(default, bound(deserialize = "'de: 'a"))]
    struct Named<'a> {
        r#type: Str<'a>,
        call_id: Str<'a>,
    }

    let item: Named<'_> = parse(json)?;
    Ok(&*item.r#type == "function_call"
        && match draft.call_with_id(&item.call_id) {
            Some(call) => draft.calls[call].arguments.is_empty(),
            None => draft.part(index).is_none(),
        })
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
        if draft.recognized && self.fragment.responses(json).is_some() {
            let Fragment { index, is_text, ref text, .. } = self.fragment;
            match draft.part(index) {
                _ if is_text => {
                    self.streams_text = true;
                    draft.say(text, emit);
                }
                Some(&mut Part::Call(call)) => draft.argue(call, text, emit),
                _ => return Err(unopened(index)),
            }
            return Ok(());
        }
        let Some(event) = parse_tagged::<Event<'_>, Kind>(json)? else { return Ok(()) };
        let index = event.output_index;
        draft.recognized |= event.r#type != Kind::Unknown;
        let status = match event.r#type {
            Kind::Completed => "completed",
            Kind::Incomplete => "incomplete",
            Kind::Failed => "failed",
            Kind::Error => return Err(Failure::reported(event.error.map_or(json, RawValue::get))),
            _ => "",
        };
        match event.r#type {
            Kind::Arguments | Kind::ArgumentsDone => {
                let Some(&mut Part::Call(call)) = draft.part(index) else {
                    return Err(unopened(index));
                };
                draft.argue(call, &event.delta, emit);
                if !event.arguments.is_empty() {
                    draft.restate(call, &event.arguments, emit);
                }
            }
            Kind::Text => {
                self.streams_text = true;
                draft.say(&event.delta, emit);
            }
            Kind::Refusal => draft.refusal.push_str(&event.delta),
            Kind::ItemAdded | Kind::ItemDone => {
                let done = event.r#type == Kind::ItemDone;
                self.finishes_items |= done;
                self.item(index, event.item.map_or("{}", RawValue::get), done, draft, emit)?;
            }
            _ if status.is_empty() => {}
            _ => self.end(&event.response.unwrap_or_default(), status, draft, emit)?,
        }
        Ok(())
    }

    fn response(&mut self, json: &str, draft: &mut Draft) -> Result<(), Failure> {
        let response: Response<'_> = parse(json)?;
        draft.recognized = response.output.is_some();
        self.end(&response, "", draft, &mut |_| ())
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let (kind, key) = if call.custom {
            ("custom_tool_call", "input")
        } else {
            ("function_call", "arguments")
        };
        let item =
            json!({"type": kind, "call_id": call.id, "name": call.name, key: call.input_text()});
        joined(item, &call.rest).into()
    };
    let result = |(call, result): &(&ToolCall, ToolResult)| {
        let kind = if call.custom { "custom_tool_call_output" } else { "function_call_output" };
        json!({"type": kind, "call_id": call.id, "output": result.unflagged_text()})
    };
    let is_empty = |item: &Fields| {
        let content = item.get("content").and_then(Value::as_array);
        item.is_empty() || string(item, "type") == "message" && content.is_none_or(Vec::is_empty)
    };
    let mut items = replay(turn, call, is_empty);
    // A server may stream text and never send the finished item.
    if !turn.text.is_empty() && !items.iter().any(|item| item["type"] == "message") {
        items.insert(0, json!({"role": "assistant", "content": turn.text}));
    }
    items.extend(results.iter().map(result));
    items
}
