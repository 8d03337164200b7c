use clap::Args;
use kitn_cards::provider::Target;
use kitn_cards::turn::{ToolCall, TurnError, TurnErrorKind, UnfinishedCall};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::error::{Error, Result};
use crate::input::Input;
use crate::provider;
use crate::report::Report;
use crate::saved_reply::{self, Ending};

const AFTER_HELP: &str = r#"Each call is one line of JSON: {"id", "name", "complete", "arguments"}. If the turn did not end
well, its calls have "complete": false and no arguments, and the exit status is 1.

Example:
  kitn-cards calls --provider anthropic reply.sse"#;

/// Print the tool calls in a saved stream or response
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Calls {
    /// Who sent the reply
    #[arg(long, value_name = "P", value_parser = provider::parser(provider::replies))]
    provider: Target,

    /// Server-sent events, Bedrock's frames, one JSON event a line or a whole response; `-` is
    /// standard input
    file: Input,
}

#[derive(Serialize)]
struct Call<'a> {
    /// Only the provider's own: one that the library made up would differ on every run.
    id: Option<&'a str>,
    name: &'a str,
    complete: bool,
    arguments: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    kind: &'static str,
    code: Option<&'a str>,
    reason: String,
    line: usize,
}

impl Calls {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        let provider = provider::having(self.provider, "replies to read", provider::replies)?;
        let file = &self.file;
        let Ending { turn, line } = saved_reply::read(provider, file)?;
        let error = match turn {
            Ok(turn) => {
                let calls = turn.calls().iter().map(Call::finished);
                return Ok(calls.fold(Report::default(), |report, call| report.json(&call)));
            }
            Err(error) => error,
        };
        let kind = finding(&error).ok_or_else(|| Error::at_line(file, line, &error))?;
        let calls = error.unfinished_calls().iter().map(Call::unfinished);
        let report = calls.fold(Report::verdict(false), |report, call| report.json(&call));
        Ok(if json {
            let reason = error.to_string();
            report.json(&Verdict { ok: false, kind, code: error.code(), reason, line })
        } else {
            report.note(format_args!("{file}: line {line}: {error}"))
        })
    }
}

impl<'a> Call<'a> {
    fn finished(call: &'a ToolCall) -> Self {
        let text = call.arguments();
        let arguments = match serde_json::from_str::<&RawValue>(text) {
            Ok(json) => RawValue::from_string(compact(json)),
            Err(_) => to_raw_value(text),
        };
        Self {
            id: Some(call.id()).filter(|_| !call.has_invented_id()),
            name: call.name(),
            complete: true,
            arguments: Some(arguments.expect("compacted JSON and a string are both JSON")),
        }
    }

    fn unfinished(call: &'a UnfinishedCall) -> Self {
        let id = Some(&*call.id).filter(|id| !id.is_empty() && !call.has_invented_id);
        Self { id, name: &call.name, complete: false, arguments: None }
    }
}

/// The name of what went wrong with the turn, or `None` if the fault is the file's.
fn finding(error: &TurnError) -> Option<&'static str> {
    Some(match error.kind() {
        TurnErrorKind::WrongFormat | TurnErrorKind::Malformed | TurnErrorKind::Limit => {
            return None;
        }
        TurnErrorKind::CutOff => "cut-off",
        TurnErrorKind::Dropped => "dropped",
        TurnErrorKind::Provider => "provider",
        TurnErrorKind::Refused => "refused",
        TurnErrorKind::SchemaEnforcementFailed => "schema-enforcement-failed",
        TurnErrorKind::BadCall => "bad-call",
        _ => "stopped",
    })
}

/// Drops the space between tokens. A `Value` would round long numbers and hide duplicate keys.
fn compact(json: &RawValue) -> String {
    let (mut text, mut in_string, mut escaped) = (json.get().to_owned(), false, false);
    text.retain(|character| {
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        in_string || !character.is_ascii_whitespace()
    });
    text
}
