//! The default content of a card, from its data and its schema.

use serde_json::Value;

use super::{Block, Layout, Phrase, Url};
use crate::Keyword;
use crate::base::rule::url::FORMATS;
use crate::read::UNLIMITED;
use crate::read::index::{Form, SchemaIndex, hint};
use crate::read::json::{Json, JsonRef};
use crate::schema::{Facet, Kinds, Literals, Node, Peeled, Shape};

/// A wider table would not fit a card.
const MAX_COLUMNS: usize = 8;

/// The last words of the names of fields that hold a picture's URL.
const PICTURES: [&str; 7] = ["image", "photo", "picture", "thumbnail", "logo", "avatar", "poster"];

/// An object's member, with its label and its content.
type Fact<'j> = (&'j str, Phrase, Vec<Block>);

/// Any JSON, with no schema to go by.
pub(super) fn untyped(value: &Value) -> Vec<Block> {
    match Json::from_value(value, UNLIMITED.depth) {
        Ok(json) => SchemaIndex::blocks(None, json.root(), Peeled::BLANK, ""),
        Err(_) => vec![Block::Note(Phrase::TooLarge)],
    }
}

pub(super) fn layout(card_type: &str, node: &'static Node<'static>, data: JsonRef<'_>) -> Layout {
    let schema = SchemaIndex::new(node);
    let peeled = schema.node(node);
    let name = title(&peeled).unwrap_or_else(|| Phrase::of_name(card_type));
    if data.node().kind() != Kinds::OBJECT {
        return Layout::default().title(name).blocks(SchemaIndex::blocks(
            Some(&schema),
            data,
            peeled,
            "",
        ));
    }
    let (variant, form) = schema.variant(peeled, data);
    let mut facts = SchemaIndex::facts(Some(&schema), data, &variant, &form);
    let heading = facts.iter().enumerate().find_map(|(at, fact)| match fact {
        ("title" | "heading", _, blocks)
            if let [Block::Text(text @ Phrase::Text(_))] = &blocks[..] =>
        {
            Some((at, text.clone()))
        }
        _ => None,
    });
    let heading = heading.map(|(at, text)| (facts.remove(at), text).1);
    let is_alone = facts.len() == 1;
    let mut blocks = Vec::new();
    for (_, label, content) in facts {
        match (&content[..], blocks.last_mut()) {
            // These need the card's whole width.
            ([Block::Table { .. } | Block::Image(..)], _) => {
                blocks.extend(
                    (!is_alone).then_some(Block::Heading(label)).into_iter().chain(content),
                );
            }
            (_, Some(Block::Facts(earlier))) => earlier.push((label, content)),
            _ => blocks.push(Block::Facts(vec![(label, content)])),
        }
    }
    Layout::default().title(heading.unwrap_or(name)).blocks(blocks)
}

pub(super) fn title(peeled: &Peeled<'static>) -> Option<Phrase> {
    match peeled.facets.find(Keyword::Title)? {
        Facet::Note(_, json) => serde_json::from_str(json).ok().map(Phrase::Label),
        _ => None,
    }
}

/// Values that differ only by letter case keep their spelling.
pub(super) fn literal_label(all: &Literals<'_>, value: &str) -> Phrase {
    if all.case_clash { Phrase::Label(value.to_owned()) } else { Phrase::of_literal(value) }
}

pub(super) fn format(peeled: &Peeled<'static>) -> &'static str {
    if let Some(Facet::Format(name)) = peeled.facets.find(Keyword::Format) { name } else { "" }
}

impl SchemaIndex {
    fn facts<'j>(
        schema: Option<&Self>,
        json: JsonRef<'j>,
        peeled: &Peeled<'static>,
        form: &Form,
    ) -> Vec<Fact<'j>> {
        let fact = |(key, value): (&'j str, _)| {
            let (label, own) = match (schema, form.get(key), peeled.shape) {
                (Some(schema), Some(property), _) => {
                    let own = schema.property(property);
                    (title(&own).unwrap_or_else(|| Phrase::of_name(key)), own)
                }
                (Some(schema), _, Shape::Map { value, .. }) => {
                    (key.into(), schema.at(peeled.item(value, Some(&schema.0))))
                }
                _ => (key.into(), Peeled::BLANK),
            };
            (key, label, Self::blocks(schema, value, own, key))
        };
        json.members().map(fact).collect()
    }

    fn blocks(
        schema: Option<&Self>,
        json: JsonRef<'_>,
        outer: Peeled<'static>,
        key: &str,
    ) -> Vec<Block> {
        let is_union = matches!(outer.shape, Shape::Union(..));
        let (peeled, form) = schema.map_or((outer, Form::new()), |it| it.variant(outer, json));
        vec![match json.node().kind() {
            Kinds::STRING if let Shape::Literals(all) = peeled.shape => {
                let own = title(&peeled).filter(|_| is_union);
                Block::Text(own.unwrap_or_else(|| literal_label(all, json.text())))
            }
            Kinds::STRING => string(json.text(), &peeled, key),
            Kinds::OBJECT if json.members().next().is_some() => {
                let facts = Self::facts(schema, json, &peeled, &form).into_iter();
                Block::Facts(facts.map(|(_, label, blocks)| (label, blocks)).collect())
            }
            Kinds::ARRAY if json.items().next().is_some() => Self::list(schema, json, &peeled, key),
            Kinds::BOOLEAN | Kinds::NUMBER => {
                match &*serde_json::to_string(&json).unwrap_or_default() {
                    "true" => Block::Text(Phrase::Yes),
                    "false" => Block::Text(Phrase::No),
                    number => with_unit(number, &peeled),
                }
            }
            _ => Block::Note(Phrase::None),
        }]
    }

    fn list(
        schema: Option<&Self>,
        json: JsonRef<'_>,
        peeled: &Peeled<'static>,
        key: &str,
    ) -> Block {
        let item = |at| match (schema, peeled.shape) {
            (Some(schema), Shape::Array(item)) => schema.at(peeled.item(item, Some(&schema.0))),
            (Some(schema), Shape::Tuple(items)) if let Some(item) = items.get(at) => {
                schema.node(item)
            }
            _ => Peeled::BLANK,
        };
        let items =
            json.items().enumerate().map(|(at, json)| Self::blocks(schema, json, item(at), key));
        let items = Vec::from_iter(items);
        let mut columns = Vec::new();
        for item in &items {
            let [Block::Facts(facts)] = &item[..] else { return Block::List(items) };
            for (at, (label, cell)) in facts.iter().enumerate() {
                let is_wide = matches!(cell[..], [Block::Table { .. } | Block::Facts(_)]);
                if at == MAX_COLUMNS || is_wide || facts[..at].iter().any(|fact| fact.0 == *label) {
                    return Block::List(items);
                }
                columns.extend((!columns.contains(label)).then(|| label.clone()));
            }
            if columns.len() > MAX_COLUMNS {
                return Block::List(items);
            }
        }
        let row = |mut item: Vec<Block>| {
            let mut cells = vec![Vec::new(); columns.len()];
            let Some(Block::Facts(facts)) = item.pop() else { return cells };
            for (label, blocks) in facts {
                cells[columns
                    .iter()
                    .position(|it| *it == label)
                    .expect("every label is a column")] = blocks;
            }
            cells
        };
        let rows = items.into_iter().map(row).collect();
        Block::Table { columns, rows }
    }
}

fn string(text: &str, peeled: &Peeled<'static>, key: &str) -> Block {
    let is_url = FORMATS.contains(&format(peeled)) || peeled.facets.has(Keyword::Schemes);
    let label = || Phrase::of_name(&key[..key.floor_char_boundary(64)]).to_string();
    let is_named_picture = || {
        let name = label().to_lowercase();
        PICTURES
            .iter()
            .any(|word| name.trim_end_matches(" url").trim_end_matches('s').ends_with(word))
    };
    match hint::<String>(peeled, "x-kai-format").as_deref() {
        Some("code") => Block::Code(text.to_owned()),
        Some("image") if let Some(url) = Url::image(text) => Block::Image(url, label()),
        None if is_url
            && is_named_picture()
            && let Some(url) = Url::image(text) =>
        {
            Block::Image(url, label())
        }
        _ if is_url => Block::link(text, text),
        _ => with_unit(text, peeled),
    }
}

fn with_unit(text: &str, peeled: &Peeled<'static>) -> Block {
    Block::text(
        hint::<String>(peeled, "x-kai-unit")
            .map_or_else(|| text.to_owned(), |unit| format!("{text} {unit}")),
    )
}
