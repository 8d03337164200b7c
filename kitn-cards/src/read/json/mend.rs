//! Rewrites a model's loose JSON as strict JSON, token by token, once the parser has refused it.
//!
//! It knows no grammar and supplies nothing that is missing. Whatever it does not recognise it
//! copies, for the parser to refuse.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use crate::Keyword;
use crate::base::issue::{Issue, RepairKind, excerpt};
use crate::base::limits::too_deep;

pub(super) const UNCLOSED: &str =
    "the JSON is cut off, or a quote or a bracket in it is not closed";

pub(crate) struct Mended {
    pub(crate) text: String,
    /// Each with the position that its value will have among the nodes.
    pub(crate) repairs: Vec<(usize, RepairKind)>,
}

/// The one object or array in the text. `None` if there is no sign of one.
pub(crate) fn mend(text: &str, max_depth: usize) -> Option<Result<Mended, Issue>> {
    let (before, rest) = text.split_at(text.find(['{', '['])?);
    // Text that starts as a string keeps the parser's error, which is more exact.
    (!before.trim_ascii_start().starts_with('"')).then(|| {
        // A lead may end in a colon, unless it could be a key.
        let lead = without_fence(before);
        let is_key = !lead.contains(' ') && lead.starts_with(char::is_lowercase);
        if !is_prose(lead.strip_suffix(':').filter(|_| !is_key).unwrap_or(lead)) {
            return Err(outside(before));
        }
        let (mut mended, mut rest) = Mender::rewrite(rest, max_depth)?;
        mended.note_prose(before);
        while rest.trim_ascii_start().starts_with(['{', '[']) {
            let again;
            (again, rest) = Mender::rewrite(rest, max_depth)?;
            if again.text != mended.text {
                return Err(syntax("a second JSON value is joined to the first"));
            }
            mended.repairs.push((0, RepairKind::Repeat));
        }
        if let Some(after) = rest.trim_ascii_start().strip_prefix('}') {
            mended.repairs.push((0, RepairKind::ExtraBrace));
            rest = after;
        }
        if rest.trim_ascii_start().starts_with([',', '"', '\'']) {
            let rest = excerpt(rest.trim_ascii());
            return Err(syntax(format!("the JSON is closed too early, before {rest}")));
        }
        if !is_prose(rest) {
            return Err(outside(rest));
        }
        mended.note_prose(rest);
        Ok(mended)
    })
}

fn without_fence(text: &str) -> &str {
    let text = text.trim_ascii();
    let fence = |mark| text.strip_suffix(mark);
    ["```json", "```JSON", "```"].into_iter().find_map(fence).unwrap_or(text).trim_ascii()
}

/// Whether the text could not be a part of the arguments.
fn is_prose(text: &str) -> bool {
    let is_element =
        |piece: &str| piece.rsplit_once('>').is_some_and(|(_, it)| !it.trim().is_empty());
    !text.contains(['{', '}', '[', ']', '"', ':', '='])
        && !text.rsplit("</").skip(1).any(is_element)
}

fn outside(text: &str) -> Issue {
    syntax(format!("send only the JSON object, without {}", excerpt(text.trim_ascii())))
}

fn syntax(message: impl Into<String>) -> Issue {
    Issue::of(Keyword::Syntax, message.into())
}

impl Mended {
    fn note_prose(&mut self, text: &str) {
        if text.contains("```") {
            self.repairs.push((0, RepairKind::CodeFence));
        }
        if !without_fence(text).is_empty() {
            self.repairs.push((0, RepairKind::Prose));
        }
    }
}

struct Mender<'a> {
    rest: &'a str,
    out: Mended,
    nodes: usize,
    /// The quote of the string just read.
    quote: Option<char>,
    open: Vec<Container>,
}

struct Container {
    node: usize,
    is_object: bool,
    /// Where the current member starts: in the output, among the nodes and among the repairs.
    member: (usize, usize, usize),
    /// Where the current member's key ends.
    colon: Option<usize>,
    /// The text of each earlier member, by its key.
    members: HashMap<String, Range<usize>, RandomState>,
}

impl<'a> Mender<'a> {
    /// The value that the text starts with, and what follows it.
    fn rewrite(rest: &'a str, max_depth: usize) -> Result<(Mended, &'a str), Issue> {
        let out = Mended { text: String::new(), repairs: Vec::new() };
        let mut mender = Self { rest, out, nodes: 0, quote: None, open: Vec::new() };
        loop {
            mender.token().ok_or_else(|| syntax(UNCLOSED))?;
            match mender.open.len() {
                0 => return Ok((mender.out, mender.rest)),
                depth if depth > max_depth => return Err(too_deep(max_depth)),
                _ => {}
            }
        }
    }

    /// `None` at the end of the text.
    fn token(&mut self) -> Option<()> {
        self.skip_space()?;
        let first = self.rest.chars().next()?;
        self.quote.take_if(|_| first != ',');
        if is_in_word(first) {
            self.word();
            return Some(());
        }
        self.rest = &self.rest[first.len_utf8()..];
        match first {
            '"' | '\'' => return self.string(first),
            ',' | '}' | ']' => self.end_member(),
            ':' => _ = self.open.last_mut()?.colon.get_or_insert(self.out.text.len()),
            _ => {}
        }
        if first == ',' && !self.out.text.ends_with(['{', '[', ',']) {
            self.skip_space()?;
            if self.rest.starts_with(['}', ']']) {
                self.repair_container(RepairKind::TrailingComma);
                return Some(());
            }
        }
        self.out.text.push(first);
        match first {
            '{' | '[' => {
                let (node, is_object, members) = (self.nodes, first == '{', HashMap::default());
                self.nodes += 1;
                self.open.push(Container {
                    node,
                    is_object,
                    member: self.mark(),
                    colon: None,
                    members,
                });
            }
            '}' | ']' => _ = self.open.pop(),
            ',' => self.open.last_mut()?.member = self.mark(),
            _ => {}
        }
        Some(())
    }

    fn mark(&self) -> (usize, usize, usize) {
        (self.out.text.len(), self.nodes, self.out.repairs.len())
    }

    /// At the value that comes next.
    fn repair(&mut self, kind: RepairKind) {
        self.repair_at(self.nodes, kind);
    }

    fn repair_container(&mut self, kind: RepairKind) {
        self.repair_at(self.open.last().map_or(0, |container| container.node), kind);
    }

    fn repair_at(&mut self, node: usize, kind: RepairKind) {
        if self.out.repairs.last() != Some(&(node, kind)) {
            self.out.repairs.push((node, kind));
        }
    }

    /// `None` if a comment does not end, or may be none.
    fn skip_space(&mut self) -> Option<()> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let (kind, rest) = match self.rest.as_bytes() {
                [b'/', b'/', ..] => (RepairKind::Comment, self.rest.split_once(['\n', '\r'])?.1),
                [b'/', b'*', ..] => (RepairKind::Comment, self.rest[2..].split_once("*/")?.1),
                [b'\\', b'n' | b'r' | b't', ..] => (RepairKind::Escape, &self.rest[2..]),
                _ => return Some(()),
            };
            // In `"src="//a.example""`, the rest of the string would pass for a comment.
            let skipped = &self.rest[..self.rest.len() - rest.len()];
            if self.quote.is_some_and(|quote| skipped.contains(quote)) {
                return None;
            }
            self.rest = rest;
            self.repair_container(kind);
        }
    }

    fn word(&mut self) {
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find(|it| !is_in_word(it)).unwrap_or(self.rest.len()));
        // Two words must not run together.
        if self.out.text.ends_with(is_in_word) {
            self.out.text.push(' ');
        }
        let is_key = self.open.last().is_some_and(|it| it.is_object && it.colon.is_none());
        let (repair, parts) = match word {
            _ if is_key => (Some(RepairKind::BareKey), ["\"", word, "\""]),
            "True" => (Some(RepairKind::PythonLiteral), ["true", "", ""]),
            "False" => (Some(RepairKind::PythonLiteral), ["false", "", ""]),
            "None" => (Some(RepairKind::PythonLiteral), ["null", "", ""]),
            _ => (None, [word, "", ""]),
        };
        repair.inspect(|kind| self.repair(*kind));
        self.out.text.extend(parts);
        self.nodes += 1;
    }

    fn string(&mut self, quote: char) -> Option<()> {
        if quote == '\'' {
            self.repair(RepairKind::SingleQuotes);
        }
        self.out.text.push('"');
        let mut characters = self.rest.chars();
        loop {
            match characters.next()? {
                character if character == quote => break,
                '"' => self.out.text.push_str("\\\""),
                '\\' => match characters.next()? {
                    '\'' => {
                        (quote == '"').then(|| self.repair(RepairKind::Escape));
                        self.out.text.push('\'');
                    }
                    escaped => self.out.text.extend(['\\', escaped]),
                },
                raw @ ('\n' | '\r' | '\t') => {
                    self.repair(RepairKind::RawLineBreak);
                    self.out.text.extend(raw.escape_default());
                }
                character => self.out.text.push(character),
            }
        }
        self.out.text.push('"');
        (self.rest, self.nodes, self.quote) = (characters.as_str(), self.nodes + 1, Some(quote));
        Some(())
    }

    /// Removes the member just written if it repeats an earlier one exactly.
    fn end_member(&mut self) {
        let Some(Container {
            member: (start, nodes, repairs),
            colon,
            members,
            is_object: true,
            ..
        }) = self.open.last_mut()
        else {
            return;
        };
        let Some(colon) = colon.take() else { return };
        let (own, text) = (*start..self.out.text.len(), &mut self.out.text);
        let first = members.entry(text[own.start..colon].to_owned()).or_insert(own.clone());
        if *first != own && text[first.clone()] == text[own.clone()] {
            text.truncate(own.start - ",".len());
            self.out.repairs.truncate(*repairs);
            self.nodes = *nodes;
            self.repair_container(RepairKind::Repeat);
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '+' | '.' | '$')
}
