use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::calls::{CallPart, Calls};
use super::usage::Counts;
use crate::turn::Part;
use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::{Fields, append, extend, items, string};
use crate::turn::format::{Decode, optional, parse};
use crate::turn::lenient::Str;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    id: Str<'a>,
    model: Str<'a>,
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<&'a RawValue>,
    x_groq: Option<&'a RawValue>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Choice<'a> {
    index: Option<u64>,
    delta: Option<Message<'a>>,
    message: Option<Box<Message<'a>>>,
    finish_reason: Str<'a>,
    /// Where Moonshot puts it.
    usage: Option<&'a RawValue>,
    error: Str<'a>,
}

#[derive(Deserialize)]
struct Groq {
    usage: Counts,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: Str<'a>,
    refusal: Str<'a>,
    tool_calls: Option<Vec<CallPart<'a>>>,
    reasoning_content: Option<Str<'a>>,
    // These are named so that they are not replayed.
    #[serde(rename = "role")]
    _role: IgnoredAny,
    #[serde(rename = "index")]
    _index: IgnoredAny,
    #[serde(rename = "annotations")]
    _annotations: IgnoredAny,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default)]
pub(super) struct Decoder {
    calls: Calls,
    /// The message's members that we do not know.
    rest: Fields,
    /// The text of Mistral's `thinking` parts, and their other members.
    thinking: Option<(String, Fields)>,
}

impl Message<'_> {
    /// A gateway may send the same reasoning under several names.
    fn reasoning(&self) -> Cow<'_, str> {
        let named =
            [self.reasoning_content.as_deref().unwrap_or(""), string(&self.rest, "reasoning")];
        named.into_iter().find(|text| !text.is_empty()).map(Cow::from).unwrap_or_else(|| {
            let details = items(&self.rest, DETAILS).iter();
            details.filter_map(|it| it["text"].as_str().or(it["summary"].as_str())).collect()
        })
    }
}

impl Decoder {
    fn chunk(
        &mut self,
        json: &str,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        let Chunk { id, model, mut choices, usage, x_groq, error } = parse(json)?;
        turn.recognized |= choices.is_some();
        let first = choices.iter_mut().flatten().find(|choice| choice.index.unwrap_or(0) == 0);
        turn.details.identify(&id, &model);
        let counts = optional(usage.or(first.as_ref().and_then(|choice| choice.usage)));
        let counts = counts.or_else(|| optional(x_groq).map(|groq: Groq| groq.usage));
        turn.details.usage = counts.and_then(Counts::usage).or(turn.details.usage);
        let errors = [Some(&error), first.as_ref().map(|choice| &choice.error)];
        if let Some(error) = errors.into_iter().flatten().find(|error| !error.is_empty()) {
            return Err(ErrorCause::reported(error));
        }
        let Some(choice) = first else { return Ok(()) };
        match (&mut choice.delta, &mut choice.message) {
            (Some(delta), message) if !whole || message.is_none() => {
                self.message(delta, false, turn, emit)?;
            }
            (_, Some(message)) => self.message(message, true, turn, emit)?,
            _ => {}
        }
        if !choice.finish_reason.is_empty() {
            turn.release(emit);
        }
        turn.stop(&choice.finish_reason, "");
        Ok(())
    }

    fn message(
        &mut self,
        message: &mut Message<'_>,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        turn.think(&message.reasoning(), emit);
        if message.content.is_json {
            let parts: Vec<Fields> = parse(&message.content)?;
            parts.into_iter().try_for_each(|part| self.content_part(part, turn, emit))?;
        } else {
            turn.say(&message.content, emit);
        }
        turn.refusal.push_str(&message.refusal);
        if let Some(reasoning) = &message.reasoning_content {
            append(&mut self.rest, "reasoning_content", reasoning);
        }
        for (key, value) in std::mem::take(&mut message.rest) {
            self.keep(key, value, turn)?;
        }
        let mut fragments = message.tool_calls.iter_mut().flatten();
        fragments.try_for_each(|fragment| self.calls.add(fragment, whole, turn, emit))
    }

    /// Mistral's reasoning models send `content` as a list of these.
    fn content_part(
        &mut self,
        mut part: Fields,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        turn.say(string(&part, "text"), emit);
        if let Some(thinking) = part.shift_remove("thinking") {
            let (text, kept) = self.thinking.get_or_insert_default();
            let pieces = thinking.as_array().into_iter().flatten().map(|piece| &piece["text"]);
            for piece in pieces.chain([&thinking]).filter_map(Value::as_str) {
                text.push_str(piece);
                turn.think(piece, emit);
            }
            part.into_iter().try_for_each(|(key, value)| merge(kept, key, value, false, turn))?;
        }
        Ok(())
    }

    fn keep(&mut self, key: String, value: Value, turn: &mut Assembly) -> Result<(), ErrorCause> {
        let Value::Array(items) = value else {
            let is_piece = key.starts_with("reasoning");
            return merge(&mut self.rest, key, value, is_piece, turn);
        };
        for item in items {
            match (last_object(&mut self.rest, &key), item) {
                (Some(block), Value::Object(next)) if key == DETAILS && continues(block, &next) => {
                    for (key, value) in next {
                        let is_piece = key == "text" || key == "summary";
                        merge(block, key, value, is_piece, turn)?;
                    }
                }
                (_, item) => {
                    turn.admit([&item])?;
                    extend(&mut self.rest, &key, vec![item]);
                }
            }
        }
        Ok(())
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        self.chunk(json, false, turn, emit)
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause> {
        self.chunk(json, true, turn, &mut |_| ())
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), ErrorCause> {
        self.calls.finish(turn);
        if let Some((text, mut part)) = self.thinking.take() {
            part.insert("thinking".to_owned(), json!([{"type": "text", "text": text}]));
            extend(&mut self.rest, "content", vec![part.into()]);
        }
        turn.parts = vec![Part::Kept(std::mem::take(&mut self.rest))];
        Ok(())
    }
}

const DETAILS: &str = "reasoning_details";

fn last_object<'a>(fields: &'a mut Fields, key: &str) -> Option<&'a mut Fields> {
    fields.get_mut(key)?.as_array_mut()?.last_mut()?.as_object_mut()
}

/// OpenRouter streams a reasoning block in pieces, and its signature holds only for the whole.
fn continues(block: &Fields, next: &Fields) -> bool {
    let same = ["type", "index"].iter().all(|key| next.get(*key) == block.get(*key));
    same && !next.contains_key("data") && string(block, "signature").is_empty()
}

/// Sets a member that may come in every chunk or, if it is a piece of text, adds to it.
fn merge(
    kept: &mut Fields,
    key: String,
    value: Value,
    is_piece: bool,
    turn: &mut Assembly,
) -> Result<(), ErrorCause> {
    match (kept.get_mut(&key), value) {
        (_, Value::Null) => {}
        (Some(Value::String(text)), Value::String(more)) if is_piece => text.push_str(&more),
        (Some(known), value) if *known == value => {}
        (_, value) => {
            turn.admit([&value])?;
            kept.insert(key, value);
        }
    }
    Ok(())
}
