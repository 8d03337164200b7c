use serde::Deserialize;
use serde_json::value::RawValue;

use super::partial_args::{PartialArg, Writer};
use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::{Fields, append};
use crate::turn::format::{Decode, optional, parse};
use crate::turn::lenient::Str;
use crate::turn::{Part, TurnErrorKind, Usage};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    candidates: Option<Vec<Candidate<'a>>>,
    prompt_feedback: Option<Feedback<'a>>,
    usage_metadata: Option<&'a RawValue>,
    response_id: Str<'a>,
    model_version: Str<'a>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Counts {
    prompt_token_count: u64,
    tool_use_prompt_token_count: u64,
    cached_content_token_count: u64,
    candidates_token_count: u64,
    thoughts_token_count: u64,
}

impl Counts {
    /// Vertex's earlier events have the object, with no counts in it.
    fn usage(self) -> Option<Usage> {
        let usage = Usage {
            input: self.prompt_token_count.saturating_add(self.tool_use_prompt_token_count),
            output: self.candidates_token_count.saturating_add(self.thoughts_token_count),
            cached: self.cached_content_token_count,
            cache_written: 0,
            reasoning: self.thoughts_token_count,
        };
        Some(usage).filter(|usage| *usage != Usage::default())
    }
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
    partial_args: Option<Vec<PartialArg<'a>>>,
    will_continue: Option<bool>,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// Whether the last part is a thought, if it is text that more text may join. A signed part
    /// must go back as it came.
    joinable: Option<bool>,
    /// The call whose arguments are being streamed.
    open: Option<(usize, Writer)>,
}

impl Decoder {
    fn call(
        &mut self,
        call: Call<'_>,
        rest: Fields,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        let continues = call.will_continue == Some(true);
        let (position, mut writer) = match self.open.take() {
            Some((position, writer)) if call.name.is_empty() => {
                turn.admit(rest.values())?;
                turn.calls[position].rest.extend(rest);
                (position, writer)
            }
            // The mark of an end, after a call that had ended already.
            None if call.name.is_empty()
                && call.partial_args.is_none()
                && call.args.is_none()
                && !turn.calls.is_empty() =>
            {
                turn.admit(rest.values())?;
                let last = turn.calls.len() - 1;
                turn.calls[last].rest.extend(rest);
                return Ok(());
            }
            open => {
                // The model has moved on from a call that it left open.
                if let Some((position, writer)) = open.filter(|(_, writer)| !writer.owes_text) {
                    turn.extend_arguments(position, &writer.finish(), emit);
                }
                let position = turn.open_as(&call.id, &call.name, rest)?;
                if !continues && call.partial_args.is_none() {
                    turn.set_arguments(position, call.args, emit);
                    return Ok(());
                }
                turn.extend_arguments(position, "{", emit);
                (position, Writer::default())
            }
        };
        if call.args.is_some_and(|args| args.get() != "{}") {
            return Err(ErrorCause::new(
                TurnErrorKind::Malformed,
                "a streamed call has `args` too",
            ));
        }
        for arg in call.partial_args.iter().flatten() {
            turn.extend_arguments(position, &writer.add(arg)?, emit);
        }
        if continues || writer.owes_text && call.partial_args.is_some() {
            self.open = Some((position, writer));
        } else {
            turn.extend_arguments(position, &writer.finish(), emit);
        }
        Ok(())
    }

    fn part(
        &mut self,
        part: WirePart<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        let WirePart { text, thought, function_call, mut rest } = part;
        if let Some(call) = function_call {
            self.joinable = None;
            return self.call(call, rest, turn, emit);
        }
        let (thought, plain) = (thought == Some(true), rest.is_empty());
        let said = text.as_deref().unwrap_or_default();
        if thought {
            turn.think(said, emit);
        } else {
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
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let Response {
            candidates,
            prompt_feedback,
            usage_metadata,
            response_id,
            model_version,
            error,
        } = parse(json)?;
        turn.details.identify(&response_id, &model_version);
        turn.details.usage =
            optional(usage_metadata).and_then(Counts::usage).or(turn.details.usage);
        if !error.is_empty() {
            return Err(ErrorCause::reported(&error));
        }
        if let Some(feedback) = prompt_feedback.filter(|it| !it.block_reason.is_empty()) {
            let blocked = ErrorCause::new(TurnErrorKind::Refused, "the prompt was blocked");
            return Err(ErrorCause { code: feedback.block_reason.to_string(), ..blocked });
        }
        turn.recognized |= candidates.is_some();
        let first = candidates.into_iter().flatten().find(|it| it.index.unwrap_or(0) == 0);
        let Some(candidate) = first else { return Ok(()) };
        for part in candidate.content.and_then(|content| content.parts).into_iter().flatten() {
            self.part(part, turn, emit)?;
        }
        turn.stop(&candidate.finish_reason, &candidate.finish_message);
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause> {
        self.event(json, turn, &mut |_| ())
    }
}
