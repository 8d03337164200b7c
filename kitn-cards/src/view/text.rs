//! A view as plain text, for a host that draws nothing else.

use std::fmt::{self, Write};

use super::{Block, Control, Field, FrameSource, Phrase, State, View};
use crate::base::issue::printable;

/// Characters that could steer a terminal are escaped.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Lines { view: self, out: f, depth: 0 };
        self.caption.iter().try_for_each(|caption| out.line(caption))?;
        self.layout.title.iter().try_for_each(|title| out.line(&self.say(title)))?;
        out.blocks(&self.layout.blocks)?;
        self.form().into_iter().try_for_each(|form| out.field(form))?;
        let buttons = self.buttons().map(|(_, button)| format!("[{}]", self.say(&button.label)));
        out.line(&Vec::from_iter(buttons).join(" "))?;
        match self.state {
            State::Answered => out.labelled(&self.say(&Phrase::Answered), &self.outcome)?,
            _ => out.blocks(&self.outcome)?,
        }
        self.problem_lines().iter().try_for_each(|line| out.line(line))
    }
}

struct Lines<'a> {
    view: &'a View,
    out: &'a mut dyn Write,
    depth: usize,
}

impl Lines<'_> {
    fn line(&mut self, text: &str) -> fmt::Result {
        text.lines().try_for_each(|line| {
            let line = line.replace('\t', "    ");
            writeln!(self.out, "{}{}", "  ".repeat(self.depth), printable(&line))
        })
    }

    fn under(
        &mut self,
        heading: &str,
        write: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.line(heading)?;
        self.depth += 1;
        write(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn labelled(&mut self, label: &str, blocks: &[Block]) -> fmt::Result {
        self.marked(&format!("{label}:"), blocks)
    }

    fn marked(&mut self, mark: &str, blocks: &[Block]) -> fmt::Result {
        match blocks {
            [Block::Text(text) | Block::Note(text), rest @ ..]
                if let text = self.view.say(text)
                    && !text.contains('\n') =>
            {
                self.under(&format!("{mark} {text}"), |out| out.blocks(rest))
            }
            _ => self.under(mark, |out| out.blocks(blocks)),
        }
    }

    fn blocks(&mut self, blocks: &[Block]) -> fmt::Result {
        let view = self.view;
        blocks.iter().try_for_each(|block| match block {
            Block::Heading(text) | Block::Text(text) | Block::Note(text) => {
                self.line(&view.say(text))
            }
            Block::Link(url, text) | Block::Image(url, text)
                if url.is_data() || url.as_str() == text =>
            {
                self.line(text)
            }
            Block::Link(url, text) | Block::Image(url, text) => {
                self.line(&format!("{text} <{}>", url.as_str()))
            }
            Block::Frame { source: FrameSource::Page(url), .. } => self.line(url.as_str()),
            Block::Frame { .. } | Block::Icon(_) => Ok(()),
            Block::Code(code) => self.line(code),
            Block::Facts(facts) => {
                facts.iter().try_for_each(|(label, it)| self.labelled(&view.say(label), it))
            }
            Block::List(items) => items.iter().try_for_each(|item| self.marked("-", item)),
            Block::Checklist(items) => items.iter().try_for_each(|(is_done, it)| {
                self.marked(if *is_done { "[x]" } else { "[ ]" }, it)
            }),
            Block::Table { columns, rows } => rows.iter().try_for_each(|row| {
                let mut cells = columns.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
                self.under("-", |out| {
                    cells.try_for_each(|(label, it)| out.labelled(&view.say(label), it))
                })
            }),
            Block::Details { summary, blocks, .. } => self.labelled(&view.say(summary), blocks),
        })
    }

    fn field(&mut self, field: &Field) -> fmt::Result {
        let (view, is_root) = (self.view, field.name == "f");
        let inside = |out: &mut Self| match &field.control {
            Control::Group(fields) | Control::Tuple(fields) => {
                fields.iter().try_for_each(|it| out.field(it))
            }
            Control::Rows { template, .. } => out.field(template),
            Control::Fixed { value: Some(value), .. } => out.blocks(&field.display(value)),
            _ => field.options().iter().try_for_each(|option| {
                let mark = if option.is_locked { "×" } else { "-" };
                let more =
                    option.description.iter().chain(&option.meta).map(|it| format!(", {it}"));
                out.line(&format!("{mark} {}{}", view.say(&option.label), String::from_iter(more)))
            }),
        };
        match field.is_shown() {
            false => Ok(()),
            true if is_root => inside(self),
            true => {
                let help = field.help.iter().map(|help| format!(" ({help})"));
                self.under(
                    &format!("{}{}:", view.say(&field.label), String::from_iter(help)),
                    inside,
                )
            }
        }
    }
}
