use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::{Fields, items, string, take_text};
use crate::turn::format::openai::usage::Counts;
use crate::turn::format::{Decode, optional, parse, parse_tagged, unopened};
use crate::turn::lenient::Str;
use crate::turn::{Part, TurnErrorKind};

#[derive(Default, PartialEq, Deserialize)]
#[serde(field_identifier)]
enum Kind {
    #[serde(rename = "response.function_call_arguments.delta")]
    Arguments,
    #[serde(rename = "response.output_text.delta")]
    Text,
    #[serde(rename = "response.function_call_arguments.done")]
    ArgumentsDone,
    #[serde(rename = "response.reasoning_text.delta")]
    #[serde(alias = "response.reasoning_summary_text.delta")]
    Reasoning,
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
    item: Option<Fields>,
    response: Option<Response<'a>>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    id: Str<'a>,
    model: Str<'a>,
    status: Str<'a>,
    usage: Option<&'a RawValue>,
    output: Option<Vec<Fields>>,
    incomplete_details: Option<Details<'a>>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Details<'a> {
    reason: Str<'a>,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// Text has come in deltas, so the text in the finished items is a repeat.
    streams_text: bool,
    /// The same for reasoning.
    streams_reasoning: bool,
    /// Items are finished one by one, so the last event repeats them.
    finishes_items: bool,
    /// An item ended as `incomplete`. The response may yet say why.
    incomplete: bool,
}

impl Decoder {
    fn item(
        &mut self,
        index: u64,
        item: Fields,
        done: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        self.incomplete |= string(&item, "status") == "incomplete";
        let kind = string(&item, "type");
        if let "function_call" | "custom_tool_call" = kind {
            return call(index, item, done, turn, emit);
        }
        if done && kind == "reasoning" && !self.streams_reasoning {
            let parts = items(&item, "summary").iter().chain(items(&item, "content"));
            parts.filter_map(|part| part["text"].as_str()).for_each(|text| turn.think(text, emit));
        }
        if done && kind == "message" {
            for part in items(&item, "content").iter().filter_map(Value::as_object) {
                turn.say(if self.streams_text { "" } else { string(part, "text") }, emit);
                let refusal = string(part, "refusal");
                if !refusal.is_empty() {
                    refusal.clone_into(&mut turn.refusal);
                }
            }
        }
        if !matches!(turn.part(index), Some(Part::Kept(kept)) if done && string(kept, "type") == kind)
        {
            return turn.keep_at(index, item);
        }
        turn.admit(item.values())?;
        if let Some(part) = turn.part(index) {
            *part = Part::Kept(item);
        }
        Ok(())
    }

    fn end(
        &mut self,
        response: Response<'_>,
        status: &str,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        turn.details.identify(&response.id, &response.model);
        turn.details.usage = optional(response.usage).and_then(Counts::usage);
        for (index, item) in (0..).zip(response.output.into_iter().flatten()) {
            if !self.finishes_items || is_unfinished(index, &item, turn) {
                self.item(index, item, true, turn, emit)?;
            }
        }
        if !response.error.is_empty() {
            return Err(ErrorCause::reported(&response.error));
        }
        turn.release(emit);
        if let Some(details) = &response.incomplete_details {
            turn.stop(&details.reason, "");
        }
        turn.stop(&response.status, "");
        turn.stop(status, "");
        if self.incomplete {
            return Err(ErrorCause::new(TurnErrorKind::CutOff, "an item is incomplete"));
        }
        Ok(())
    }
}

/// Whether an item of the last event is a call that the stream left out, or left without arguments.
fn is_unfinished(index: u64, item: &Fields, turn: &mut Assembly) -> bool {
    string(item, "type") == "function_call"
        && match turn.call_with_id(string(item, "call_id")) {
            Some(call) => turn.calls[call].arguments.is_empty(),
            None => turn.part(index).is_none(),
        }
}

/// Begins a call or, once its item is done, finishes it.
fn call(
    index: u64,
    mut item: Fields,
    done: bool,
    turn: &mut Assembly,
    emit: Emit<'_>,
) -> Result<(), ErrorCause> {
    let custom = take_text(&mut item, "type") == "custom_tool_call";
    let keys = ["call_id", "name", "arguments", "input", "status"];
    let [id, name, arguments, input, _] = keys.map(|key| take_text(&mut item, key));
    let filed = call_at(index, turn).filter(|&position| {
        let call = &turn.calls[position];
        call.id.is_empty() || call.invented_id || id.is_empty() || call.id == id
    });
    let position = match filed.or(turn.call_with_id(&id)).filter(|_| done) {
        Some(position) => position,
        None => turn.open().inspect(|_| turn.file(index))?,
    };
    if done || !id.is_empty() {
        turn.identify(position, &id);
    }
    turn.admit(item.values())?;
    let call = &mut turn.calls[position];
    call.custom = custom;
    call.rest.extend(item);
    if !name.is_empty() {
        call.name = name;
    }
    turn.restate(position, if arguments.is_empty() { &input } else { &arguments }, emit);
    Ok(())
}

fn call_at(index: u64, turn: &mut Assembly) -> Option<usize> {
    if let Some(&mut Part::Call(call)) = turn.part(index) { Some(call) } else { None }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let unread = [Kind::Reasoning, Kind::Unknown];
        let Some(event) = parse_tagged::<Event<'_>, _>(json, &unread)? else { return Ok(()) };
        let index = event.output_index;
        turn.recognized |= event.r#type != Kind::Unknown;
        let response = event.response.unwrap_or_default();
        match event.r#type {
            Kind::Text => {
                self.streams_text = true;
                turn.say(&event.delta, emit);
            }
            Kind::Arguments => {
                let call = call_at(index, turn).ok_or_else(|| unopened(index))?;
                turn.extend_arguments(call, &event.delta, emit);
            }
            Kind::ArgumentsDone => {
                let call = call_at(index, turn).ok_or_else(|| unopened(index))?;
                turn.restate(call, &event.arguments, emit);
            }
            Kind::Refusal => turn.refusal.push_str(&event.delta),
            Kind::ItemAdded | Kind::ItemDone => {
                let done = event.r#type == Kind::ItemDone;
                self.finishes_items |= done;
                self.item(index, event.item.unwrap_or_default(), done, turn, emit)?;
            }
            Kind::Completed => self.end(response, "completed", turn, emit)?,
            Kind::Incomplete => self.end(response, "incomplete", turn, emit)?,
            Kind::Failed => self.end(response, "failed", turn, emit)?,
            Kind::Error => {
                return Err(ErrorCause::reported(event.error.map_or(json, RawValue::get)));
            }
            Kind::Reasoning => {
                self.streams_reasoning = true;
                turn.think(&event.delta, emit);
            }
            Kind::Started => turn.details.identify(&response.id, &response.model),
            Kind::Unknown => {}
        }
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause> {
        let response: Response<'_> = parse(json)?;
        turn.recognized = response.output.is_some();
        self.end(response, "", turn, &mut |_| ())
    }
}
