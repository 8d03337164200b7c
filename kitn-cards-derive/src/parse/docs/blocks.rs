//! Which lines of a doc comment are for the model.

use std::collections::HashMap;

/// The headings that rustdoc's conventions give to sections for a programmer.
const SECTIONS: &[&str] = &[
    "aborts",
    "cancel safety",
    "errors",
    "example",
    "examples",
    "implementation notes",
    "panic",
    "panics",
    "safety",
    "see also",
    "undefined behavior",
];

#[derive(Default)]
pub(super) struct Prose<'a> {
    /// Trimmed. A blank one stands for whatever was left out.
    pub(super) lines: Vec<&'a str>,
    /// The target of each link definition, by its label in lower case.
    pub(super) targets: HashMap<String, &'a str>,
}

/// Leaves out code blocks, rustdoc's sections and link definitions.
pub(super) fn prose(lines: &[String]) -> Prose<'_> {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| indent(line)).min().unwrap_or(0);
    let (mut prose, mut fence, mut section) = (Prose::default(), None, None);
    let (mut in_paragraph, mut in_list) = (false, false);
    for raw in lines {
        let (line, depth) = (raw.trim(), indent(raw).saturating_sub(margin));
        let is_prose = if let Some(open) = fence {
            fence.take_if(|_| line.starts_with(open) && fence_of(line) == Some(line));
            false
        } else if line.is_empty() || (depth >= 4 && !in_paragraph && !in_list) {
            false
        } else if let Some(open) = fence_of(line) {
            fence = Some(open);
            false
        } else if let Some((label, target)) = definition(line).filter(|_| !in_paragraph) {
            prose.targets.entry(label.to_lowercase()).or_insert(target);
            false
        } else {
            if let Some((level, title)) = heading(line)
                && section.is_none_or(|open| level <= open)
            {
                section = SECTIONS.contains(&&*title.to_lowercase()).then_some(level);
            }
            in_list = starts_item(line) || (in_list && (in_paragraph || depth > 0));
            true
        };
        in_paragraph = is_prose && heading(line).is_none();
        prose.lines.push(if is_prose && section.is_none() { line } else { "" });
    }
    prose
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The marks that open a code block. With more backticks after them, they open a span instead.
fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !info.contains('`')).then_some(marks)
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let (marks, title) = line.split_once(' ')?;
    let is_heading = marks.len() <= 6 && marks.bytes().all(|mark| mark == b'#');
    is_heading.then(|| (marks.len(), title.trim_matches([' ', '#', ':'])))
}

/// `[label]: target`, perhaps with a quoted title.
fn definition(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.strip_prefix('[')?.split_once("]:")?;
    let (target, title) = rest.trim().split_once(' ').unwrap_or((rest.trim(), ""));
    let is_title = title.is_empty() || title.trim_start().starts_with(['"', '\'']);
    (is_title && !target.is_empty() && !label.starts_with('^')).then_some((label, target))
}

pub(super) fn starts_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    line.starts_with("- ")
        || line.starts_with("* ")
        || (line.len() - after_number.len() == 1 && after_number.starts_with(". "))
}
