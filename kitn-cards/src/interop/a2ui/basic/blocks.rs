//! A card's content.

use iri_string::types::IriStr;
use serde_json::Value;

use super::prose::tick;
use super::{Writer, body, column, row, styled};
use crate::interop::a2ui::component::{
    Binding, ButtonVariant, Call, Children, Component, Fit, ImageVariant, Kind, OnClick, Text,
    TextVariant,
};
use crate::view::{Block, FrameSource, Phrase, Url, View};

/// The rows under one key of the data model. A table that grows resends only the last such part,
/// and none nears a renderer's limit of 10,000 items.
const ROWS_IN_PART: usize = 200;

/// A button is ten times the size of a short link, so a card with more has Markdown links.
const MAX_LINK_BUTTONS: usize = 200;

pub(super) fn has_many_links(view: &View) -> bool {
    view.all_blocks().filter(|block| matches!(block, Block::Link(..))).count() > MAX_LINK_BUTTONS
}

impl Writer<'_> {
    pub(super) fn blocks(&mut self, blocks: &[Block]) -> Vec<String> {
        let mut ids = Vec::new();
        for (at, block) in blocks.iter().enumerate() {
            // A frame becomes a link, and an embed has its own.
            if !matches!(blocks[at..], [Block::Frame { .. }, Block::Link(..), ..]) {
                ids.extend(self.block(block));
            }
        }
        ids
    }

    fn block(&mut self, block: &Block) -> Vec<String> {
        let id = match block {
            Block::Heading(text) => self.say(text, TextVariant::H4),
            Block::Note(text) => self.say(text, TextVariant::Caption),
            Block::Table { columns, rows } => self.table(columns, rows),
            Block::Details { summary, notes, blocks, .. } => {
                let mut ids = vec![self.say(summary, TextVariant::H5)];
                if !notes.is_empty() {
                    ids.push(self.text(&self.notes(notes), TextVariant::Caption));
                }
                return [ids, self.blocks(blocks)].concat();
            }
            _ if let Some(markdown) = self.prose(std::slice::from_ref(block), 0) => {
                return Vec::from_iter((!markdown.is_empty()).then(|| self.add(body(markdown))));
            }
            Block::Link(url, text) => self.link(url, Some(text)),
            Block::Frame { source: FrameSource::Page(url) | FrameSource::Player(url), .. } => {
                self.link(url, None)
            }
            Block::Image(url, alt) => self.image(url, alt, ImageVariant::LargeFeature),
            Block::Icon(url) => self.image(url, "", ImageVariant::Icon),
            Block::Facts(facts) => {
                let each = facts.iter().map(|(label, it)| self.beside(&self.view.say(label), it));
                return each.collect();
            }
            Block::List(items) => return items.iter().map(|it| self.beside("•", it)).collect(),
            Block::Checklist(items) => {
                return items.iter().map(|(is_done, it)| self.beside(tick(*is_done), it)).collect();
            }
            Block::Text(_) | Block::Code(_) | Block::Frame { .. } => {
                unreachable!("these are always prose")
            }
        };
        vec![id]
    }

    pub(super) fn image(&mut self, url: &Url, alt: &str, variant: ImageVariant) -> String {
        let (url, description) = (url.as_str().to_owned(), alt.to_owned());
        self.add(Kind::Image { url, description, fit: Fit::ScaleDown, variant })
    }

    /// A button does not show where it leads, so its label does.
    pub(super) fn link_label(&self, url: &Url, text: Option<&str>) -> String {
        let host = url.host().unwrap_or_default();
        let open = Phrase::OpenOn(host.to_owned());
        match text.filter(|text| *text != host) {
            None => self.view.say(&open),
            Some(text) if text == url.as_str() => text.to_owned(),
            Some(text) => format!("{text} ({host})"),
        }
    }

    fn link(&mut self, url: &Url, text: Option<&str>) -> String {
        let label = self.link_label(url, text);
        // The catalog asks for a URI, which is ASCII.
        let url = IriStr::new(url.as_str()).expect("a web URL is an IRI").encode_to_uri();
        let action = OnClick::FunctionCall(Call::OpenUrl { url: url.to_string() });
        self.button(&label, ButtonVariant::Borderless, action)
    }

    fn beside(&mut self, label: &str, blocks: &[Block]) -> String {
        let label = self.text(label, TextVariant::Caption);
        let content = self.blocks(blocks);
        let content = self.add(column(content));
        self.add(row(vec![label, content]))
    }

    /// Cells have ids of their own, so that no other component is left with a cell's weight.
    fn cell(&mut self, kind: Kind) -> String {
        let id = format!("c{}", self.components.len());
        self.components.push(Component { weight: Some(1), ..Component::new(&id, kind) });
        id
    }

    fn table(&mut self, columns: &[Phrase], rows: &[Vec<Vec<Block>>]) -> String {
        let heads = columns.iter().map(|it| self.cell(styled(&self.view.say(it), TextVariant::H5)));
        let heads = row(heads.collect());
        let mut ids = vec![self.add(heads), self.add(Kind::Divider)];
        let mut template = None;
        for part in rows.chunks(ROWS_IN_PART) {
            let words = |cells: &Vec<Vec<Block>>| {
                cells.iter().map(|cell| self.prose(cell, 0)).collect::<Option<Value>>()
            };
            let Some(words) = part.iter().map(words).collect::<Option<Value>>() else {
                ids.extend(part.iter().map(|cells| self.table_row(cells)));
                continue;
            };
            let component_id = template.get_or_insert_with(|| self.template(columns.len())).clone();
            let key = format!("rows{}", self.data.len());
            let children = Children::Template { component_id, path: format!("/{key}") };
            self.data.insert(key, words);
            ids.push(self.add(Kind::Column { children }));
        }
        self.add(column(ids))
    }

    /// A row that shows a list of Markdown texts.
    fn template(&mut self, width: usize) -> String {
        let cells = Vec::from_iter((0..width).map(|at| {
            let text = Text::Bound(Binding::to(at.to_string()));
            self.cell(Kind::Text { text, variant: TextVariant::Body })
        }));
        self.add(row(cells))
    }

    fn table_row(&mut self, cells: &[Vec<Block>]) -> String {
        let cells = Vec::from_iter(cells.iter().map(|cell| {
            let kind = self.prose(cell, 0).map_or_else(|| column(self.blocks(cell)), body);
            self.cell(kind)
        }));
        self.add(row(cells))
    }
}
