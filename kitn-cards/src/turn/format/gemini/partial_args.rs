//! Vertex streams a call's arguments as scalars, each with its JSON path. This writes them as JSON
//! text, so that they reach a draft as any other provider's do.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::issue::excerpt;
use crate::turn::TurnErrorKind;
use crate::turn::cause::ErrorCause;
use crate::turn::lenient::Str;
use crate::turn::limits::{KEPT_DEPTH, at_most};

/// With no value, it is `null`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct PartialArg<'a> {
    json_path: Str<'a>,
    string_value: Option<Str<'a>>,
    number_value: Option<&'a RawValue>,
    bool_value: Option<bool>,
    will_continue: Option<bool>,
}

#[derive(PartialEq)]
enum Step {
    Key(String),
    Index(usize),
}

/// An array or object that is open.
struct Level {
    /// Where in it the last value went.
    step: Step,
    earlier_keys: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Writer {
    levels: Vec<Level>,
    is_in_string: bool,
    /// Vertex said that more of the string follows.
    pub(super) owes_text: bool,
}

impl Writer {
    /// The text that follows the root's `{` and all that was given before.
    pub(super) fn add(&mut self, arg: &PartialArg<'_>) -> Result<String, ErrorCause> {
        let unreadable = |why| {
            let message = format_args!("the path {} {why}", excerpt(&arg.json_path));
            ErrorCause::new(TurnErrorKind::Malformed, message)
        };
        let path = steps(&arg.json_path).ok_or_else(|| unreadable("is not one of an argument"))?;
        at_most(path.len(), KEPT_DEPTH, "levels")?;
        let mut text = String::new();
        let is_same = self.levels.iter().map(|level| &level.step).eq(&path);
        if !(is_same && self.is_in_string && arg.string_value.is_some()) {
            self.go_to(path, &mut text).ok_or_else(|| unreadable("is out of order"))?;
            self.is_in_string = arg.string_value.is_some();
            text += match (arg.number_value, arg.bool_value) {
                _ if self.is_in_string => "\"",
                (Some(number), _) => number.get(),
                (_, Some(true)) => "true",
                (_, Some(false)) => "false",
                _ => "null",
            };
        }
        if let Some(more) = &arg.string_value {
            let quoted = Value::from(&**more).to_string();
            text += &quoted[1..quoted.len() - 1];
        }
        self.owes_text = arg.will_continue == Some(true);
        Ok(text)
    }

    /// The text that ends the arguments.
    pub(super) fn finish(mut self) -> String {
        let mut text = String::new();
        self.close(1, &mut text);
        text + "}"
    }

    fn go_to(&mut self, path: Vec<Step>, text: &mut String) -> Option<()> {
        let shared = self.levels.iter().zip(&path).take_while(|(at, to)| at.step == **to).count();
        if !self.levels.is_empty() && (shared == self.levels.len() || shared == path.len()) {
            return None;
        }
        self.close(shared + 1, text);
        let mut sibling = self.levels.pop();
        for step in path.into_iter().skip(shared) {
            let mut earlier_keys = HashSet::new();
            match (sibling.take(), &step) {
                (None, Step::Key(_)) if self.levels.is_empty() => {}
                (None, Step::Key(_)) => text.push('{'),
                (None, Step::Index(0)) if !self.levels.is_empty() => text.push('['),
                (Some(Level { step: Step::Index(at), .. }), Step::Index(to)) if at + 1 == *to => {
                    text.push(',');
                }
                (Some(Level { step: Step::Key(at), earlier_keys: keys }), Step::Key(to)) => {
                    earlier_keys = Some(keys).filter(|keys| !keys.contains(to))?;
                    earlier_keys.insert(at);
                    text.push(',');
                }
                _ => return None,
            }
            if let Step::Key(key) = &step {
                text.extend([&Value::from(&**key).to_string(), ":"]);
            }
            self.levels.push(Level { step, earlier_keys });
        }
        Some(())
    }

    /// Closes the string, and all but this many levels.
    fn close(&mut self, kept: usize, text: &mut String) {
        text.extend(std::mem::take(&mut self.is_in_string).then_some('"'));
        for Level { step, .. } in self.levels.drain(kept.min(self.levels.len())..).rev() {
            text.push(if let Step::Key(_) = step { '}' } else { ']' });
        }
    }
}

/// Reads `$.a[0]['b c']`.
fn steps(path: &str) -> Option<Vec<Step>> {
    let (mut rest, mut steps) = (path.strip_prefix('$')?, Vec::new());
    while !rest.is_empty() && steps.len() <= KEPT_DEPTH {
        let step;
        (step, rest) = if let Some(after) = rest.strip_prefix('.') {
            let (key, after) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
            (Step::Key(key.to_owned()), after)
        } else if rest.starts_with("['") || rest.starts_with("[\"") {
            let (key, after) = quoted(&rest[1..])?;
            (Step::Key(key), after.strip_prefix(']')?)
        } else {
            let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
            (Step::Index(index.parse().ok()?), after)
        };
        steps.push(step);
    }
    Some(steps).filter(|steps| !steps.is_empty())
}

/// A string in either quotes, with JSON's escapes, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut characters, mut json) = (text.chars(), String::from('"'));
    let quote = characters.next()?;
    loop {
        match characters.next()? {
            end if end == quote => break,
            '"' => json += "\\\"",
            '\\' => match characters.next()? {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            other => json.push(other),
        }
    }
    Some((serde_json::from_str(&(json + "\"")).ok()?, characters.as_str()))
}
