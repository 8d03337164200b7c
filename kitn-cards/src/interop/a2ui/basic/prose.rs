//! Content that is only words, as one piece of Markdown. A component for each value would be tens
//! of times the value's size.

use super::Writer;
use super::markdown::{escape, fenced, inline, item, link, quoted, strong};
use crate::view::{Block, FrameSource, Phrase, State, Url};

/// Markdown parsers drop what is nested too deeply.
const MAX_DEPTH: usize = 8;

pub(super) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { "☑" } else { "☐" }
}

impl Writer<'_> {
    /// `None` if some of it needs a component of its own.
    pub(super) fn prose(&self, blocks: &[Block], depth: usize) -> Option<String> {
        let parts = blocks.iter().map(|block| self.prose_of(block, depth));
        joined(parts, "\n\n")
    }

    /// Renderers open only web pages, and a draft's URL may be half written.
    pub(super) fn may_open(&self, url: &Url) -> bool {
        url.host().is_some() && self.view.state != State::Draft
    }

    fn prose_of(&self, block: &Block, depth: usize) -> Option<String> {
        let say = |phrase| self.view.say(phrase);
        let deeper = Some(depth + 1).filter(|it| *it <= MAX_DEPTH);
        match block {
            Block::Heading(text) => Some(strong(&say(text))),
            Block::Text(text) | Block::Note(text) => Some(escape(&say(text))),
            Block::Link(url, text) if self.may_open(url) => {
                self.has_many_links.then(|| link(&self.link_label(url, Some(text)), url))
            }
            Block::Link(url, text) if url.is_data() || url.as_str() == text => Some(escape(text)),
            Block::Link(url, text) => Some(escape(&format!("{text} ({})", url.as_str()))),
            Block::Image(url, _) | Block::Icon(url) if self.may_load(url) => None,
            Block::Image(_, alt) => Some(escape(alt)),
            Block::Icon(_) => Some(String::new()),
            Block::Frame { source: FrameSource::Page(url) | FrameSource::Player(url), .. }
                if self.may_open(url) =>
            {
                None
            }
            Block::Frame { .. } => Some(escape(&say(&Phrase::NotLoaded))),
            // Inside a list or a quote, a line of the code could end the block.
            Block::Code(code) => (depth == 0).then(|| fenced(code)),
            Block::Facts(facts) => {
                self.facts(facts.iter().map(|(label, blocks)| (label, blocks)), deeper?)
            }
            Block::List(items) => {
                joined(items.iter().map(|it| Some(item(&self.prose(it, deeper?)?))), "\n")
            }
            Block::Checklist(items) => {
                let each =
                    items.iter().map(|(is_done, it)| self.after(tick(*is_done), it, deeper?));
                joined(each, "\n\n")
            }
            Block::Table { .. } | Block::Details { .. } if depth == 0 => None,
            Block::Table { columns, rows } => {
                let row = |cells: &Vec<Vec<Block>>| {
                    let filled = columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
                    Some(item(&self.facts(filled, deeper?)?))
                };
                joined(rows.iter().map(row), "\n")
            }
            Block::Details { summary, notes, blocks, .. } => {
                let label = format!("{} {}", strong(&say(summary)), inline(&self.notes(notes)));
                self.after(label.trim(), blocks, deeper?)
            }
        }
    }

    fn facts<'f>(
        &self,
        facts: impl Iterator<Item = (&'f Phrase, &'f Vec<Block>)>,
        depth: usize,
    ) -> Option<String> {
        let fact = |(label, blocks): (_, &Vec<_>)| {
            self.after(&format!("{}:", strong(&self.view.say(label))), blocks, depth)
        };
        joined(facts.map(fact), "\n\n")
    }

    /// Content beside its label, or below it if it has a structure of its own.
    fn after(&self, label: &str, blocks: &[Block], depth: usize) -> Option<String> {
        let content = self.prose(blocks, depth)?;
        Some(match blocks {
            [Block::Text(_) | Block::Note(_) | Block::Link(..) | Block::Image(..), ..] => {
                format!("{label} {content}")
            }
            [Block::List(_) | Block::Table { .. }] => format!("{label}\n{content}"),
            _ => format!("{label}\n{}", quoted(&content)),
        })
    }

    pub(super) fn notes(&self, notes: &[Phrase]) -> String {
        Vec::from_iter(notes.iter().map(|note| self.view.say(note))).join(" · ")
    }
}

fn joined(parts: impl Iterator<Item = Option<String>>, between: &str) -> Option<String> {
    let parts = parts.filter(|part| part.as_ref().is_none_or(|it| !it.is_empty()));
    Some(parts.collect::<Option<Vec<_>>>()?.join(between))
}
