use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::usage::Totals;
use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::{Fields, append, extend, string, take_text};
use crate::turn::format::{Decode, ServerInputs, optional, parse, parse_tagged, unopened};
use crate::turn::lenient::Str;
use crate::turn::{Part, TurnErrorKind};

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", field_identifier)]
enum Kind {
    MessageStart,
    ContentBlockStart,
    ContentBlockDelta,
    ContentBlockStop,
    MessageDelta,
    MessageStop,
    Ping,
    Error,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    r#type: Kind,
    index: u64,
    delta: BlockDelta<'a>,
    content_block: Option<Box<Block<'a>>>,
    message: Option<Box<Message<'a>>>,
    usage: Option<&'a RawValue>,
    incomplete: Option<bool>,
    error: Option<&'a RawValue>,
}

/// Each type of delta has a member of its own, so its `type` is not needed.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct BlockDelta<'a> {
    partial_json: Str<'a>,
    text: Str<'a>,
    thinking: Str<'a>,
    signature: Str<'a>,
    content: Str<'a>,
    encrypted_content: Str<'a>,
    citation: Option<&'a RawValue>,
    stop_reason: Str<'a>,
    stop_details: Option<&'a RawValue>,
    container: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    id: Str<'a>,
    model: Str<'a>,
    content: Option<Vec<Block<'a>>>,
    stop_reason: Str<'a>,
    stop_details: Option<&'a RawValue>,
    container: Option<&'a RawValue>,
    usage: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Container {
    id: String,
}

#[derive(Deserialize)]
struct StopDetails {
    explanation: String,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    input: Option<&'a RawValue>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default)]
pub(super) struct Decoder {
    stop_reason: String,
    inputs: ServerInputs,
    /// By block: the input at a call's start, which is a placeholder if fragments follow.
    placeholders: BTreeMap<u64, Box<RawValue>>,
    usage: Totals,
    /// The block that closed before it was complete.
    incomplete: Option<u64>,
    /// The parts before this one came ahead of a fallback.
    declined: usize,
}

impl Decoder {
    fn message(
        &mut self,
        message: Message<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        turn.recognized |= message.content.is_some();
        turn.details.identify(&message.id, &message.model);
        self.note(message.usage, message.container, turn);
        for (index, block) in (0..).zip(message.content.into_iter().flatten()) {
            self.start(index, block, turn, emit)?;
            self.close(index, turn, emit);
        }
        self.stopping(&message.stop_reason, message.stop_details, turn);
        Ok(())
    }

    fn note(
        &mut self,
        usage: Option<&RawValue>,
        container: Option<&RawValue>,
        turn: &mut Assembly,
    ) {
        if let Some(counts) = optional(usage) {
            turn.details.usage = Some(self.usage.update(&counts));
        }
        if let Some(Container { id }) = optional(container) {
            turn.details.container = id;
        }
    }

    /// A bad reason counts at once. A good one waits for the end of the message.
    fn stopping(&mut self, reason: &str, details: Option<&RawValue>, turn: &mut Assembly) {
        if !reason.is_empty() {
            reason.clone_into(&mut self.stop_reason);
            let explanation = optional(details).map(|it: StopDetails| it.explanation);
            let cause = ErrorCause::of_stop_reason(reason, &explanation.unwrap_or_default());
            turn.bad_stop = turn.bad_stop.take().or(cause);
        }
    }

    /// Leaves out the block that closed as incomplete, if there is one.
    fn drop_incomplete(&mut self, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let Some(index) = self.incomplete.take() else { return Ok(()) };
        self.inputs.0.remove(&index);
        match turn.part(index).map(|part| std::mem::replace(part, Part::Kept(Fields::new()))) {
            Some(Part::Call(call)) if call + 1 == turn.calls.len() => turn.withdraw(call, emit),
            Some(Part::Call(_)) => return Err(incomplete()),
            Some(Part::Kept(block)) => {
                let kept = turn.text.strip_suffix(string(&block, "text")).map(str::len);
                turn.text.truncate(kept.unwrap_or(turn.text.len()));
            }
            None => {}
        }
        Ok(())
    }

    /// Another model takes over. The calls and the thinking of the one that declined are neither
    /// run nor replayed.
    fn fall_back(&mut self, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        self.drop_incomplete(turn, emit)?;
        self.placeholders.clear();
        turn.withdraw(0, emit);
        let first = std::mem::replace(&mut self.declined, turn.parts.len());
        let mut answered = HashSet::new();
        for part in turn.parts[first..].iter_mut().rev() {
            let stays = match part {
                Part::Call(_) => false,
                Part::Kept(block) => match string(block, "type") {
                    "thinking" | "redacted_thinking" | "connector_text" => false,
                    "server_tool_use" | "mcp_tool_use" => answered.contains(string(block, "id")),
                    _ => {
                        answered.insert(string(block, "tool_use_id").to_owned());
                        true
                    }
                },
            };
            if !stays {
                *part = Part::Kept(Fields::new());
            }
        }
        Ok(())
    }

    fn start(
        &mut self,
        index: u64,
        Block { input, mut rest }: Block<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        self.close(index, turn, emit);
        if self.incomplete.is_some() && string(&rest, "type") != "fallback" {
            return Err(incomplete());
        }
        match string(&rest, "type") {
            "fallback" => {
                let model = rest.get("to").and_then(|to| to["model"].as_str());
                turn.details.identify("", model.unwrap_or_default());
                self.fall_back(turn, emit)?;
            }
            "thinking" => turn.think(string(&rest, "thinking"), emit),
            "tool_use" => {
                let [id, name] = ["id", "name"].map(|key| take_text(&mut rest, key));
                turn.open_as(&id, &name, rest)?;
                turn.file(index);
                self.placeholders.extend(input.map(|input| (index, input.to_owned())));
                return Ok(());
            }
            "text" => turn.say(string(&rest, "text"), emit),
            _ => {}
        }
        if let Some(input) = input {
            rest.insert("input".to_owned(), parse(input.get())?);
        }
        turn.keep_at(index, rest)
    }

    fn change(
        &mut self,
        index: u64,
        change: &BlockDelta<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        match turn.part(index).ok_or_else(|| unopened(index))? {
            Part::Call(_) if change.partial_json.is_empty() => {}
            &mut Part::Call(call) => turn.extend_arguments(call, &change.partial_json, emit),
            Part::Kept(block) => {
                if !change.partial_json.is_empty() {
                    self.inputs.extend(index, &change.partial_json);
                }
                let pieces = [
                    ("text", &change.text),
                    ("thinking", &change.thinking),
                    ("signature", &change.signature),
                    ("content", &change.content),
                ];
                for (key, more) in pieces.into_iter().filter(|(_, more)| !more.is_empty()) {
                    append(block, key, more);
                }
                if !change.encrypted_content.is_empty() {
                    block
                        .insert("encrypted_content".to_owned(), (*change.encrypted_content).into());
                }
                turn.say(&change.text, emit);
                turn.think(&change.thinking, emit);
            }
        }
        let citation = change.citation.map(|json| parse(json.get())).transpose()?;
        turn.admit(&citation)?;
        if let Some(citation) = citation
            && let Some(Part::Kept(block)) = turn.part(index)
        {
            extend(block, "citations", vec![citation]);
        }
        Ok(())
    }

    fn close(&mut self, index: u64, turn: &mut Assembly, emit: Emit<'_>) {
        if let Some(input) = self.placeholders.remove(&index)
            && let Some(&mut Part::Call(call)) = turn.part(index)
        {
            turn.set_arguments(call, Some(&input), emit);
        }
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let Some(event) = parse_tagged::<Event<'_>, _>(json, &[Kind::Unknown])? else {
            return Ok(());
        };
        turn.recognized |= event.r#type != Kind::Unknown;
        match event.r#type {
            Kind::ContentBlockDelta => self.change(event.index, &event.delta, turn, emit)?,
            Kind::MessageStart => self.message(*event.message.unwrap_or_default(), turn, emit)?,
            Kind::ContentBlockStart => {
                self.start(event.index, *event.content_block.unwrap_or_default(), turn, emit)?
            }
            Kind::ContentBlockStop if event.incomplete == Some(true) => {
                self.placeholders.remove(&event.index);
                if self.incomplete.replace(event.index).is_some() {
                    return Err(incomplete());
                }
            }
            Kind::ContentBlockStop => self.close(event.index, turn, emit),
            Kind::MessageDelta => {
                self.note(event.usage, event.delta.container, turn);
                self.stopping(&event.delta.stop_reason, event.delta.stop_details, turn);
            }
            Kind::MessageStop => {
                while let Some(&index) = self.placeholders.keys().next() {
                    self.close(index, turn, emit);
                }
                turn.stop(&self.stop_reason, "");
                if turn.paused {
                    self.drop_incomplete(turn, emit)?;
                }
            }
            Kind::Error => {
                return Err(ErrorCause::reported(event.error.map_or(json, RawValue::get)));
            }
            Kind::Ping | Kind::Unknown => {}
        }
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause> {
        self.message(parse(json)?, turn, &mut |_| ())?;
        turn.stop(&self.stop_reason, "");
        Ok(())
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), ErrorCause> {
        if self.incomplete.is_some() && turn.ended {
            return Err(incomplete());
        }
        self.inputs
            .parse_into_blocks(turn, |block, input| drop(block.insert("input".to_owned(), input)))
    }
}

fn incomplete() -> ErrorCause {
    ErrorCause::new(TurnErrorKind::CutOff, "a block is incomplete")
}
