//! A schema's `type`, and the keywords of strings, numbers and arrays.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{DocumentParser, Keywords, PendingSchema, into_items, strings};
use crate::Keyword::{self, *};
use crate::base::rule::Decimal;
use crate::schema::{
    Exclusion, Facet, Kinds, Literal, Literals, Node, Number, Quirk, Range, Shape,
};

const TYPES: [(&str, Kinds); 7] = [
    ("null", Kinds::NULL),
    ("boolean", Kinds::BOOLEAN),
    ("number", Kinds::NUMBER),
    ("integer", Kinds::NUMBER),
    ("string", Kinds::STRING),
    ("array", Kinds::ARRAY),
    ("object", Kinds::OBJECT),
];

impl<'a> DocumentParser<'a, '_> {
    pub(super) fn typed(&mut self, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        let stated = pending.take("type", |value| {
            let names = strings(value).or_else(|| Some(vec![value.as_str()?.to_owned()]))?;
            names
                .iter()
                .map(|name| TYPES.into_iter().find(|(known, _)| known == name))
                .collect::<Option<Vec<_>>>()
        });
        if stated.as_ref().is_some_and(|types| types.len() > 1) && pending.has("enum") {
            pending.quirks.push(Quirk::EnumBesideTypeList);
        }
        let mut types = stated.unwrap_or_else(|| implied_types(pending));
        let values = literal_values(pending);
        if let Some((_, values)) = &values {
            types.retain(|(_, kind)| values.iter().any(|value| Kinds::of_value(value) == *kind));
        }
        let nullable = types.len() > 1 && types.iter().any(|(name, _)| *name == "null");
        types.retain(|(name, _)| !nullable || *name != "null");
        let shape = match (&types[..], values) {
            (_, Some((keyword, mut values))) => {
                values
                    .retain(|value| types.iter().any(|(_, kind)| Kinds::of_value(value) == *kind));
                self.literals(&types, keyword, &values, pending)
            }
            ([(name, _)], None) => self.of_type(name, pending),
            ([], None) => Shape::Any,
            (_, None) => self.of_types(&types, pending),
        };
        if nullable { Shape::Nullable(self.arena.alloc(Node::of(shape))) } else { shape }
    }

    /// Each type takes the keywords that are its own.
    fn of_types(&mut self, types: &[(&str, Kinds)], pending: &mut PendingSchema<'a>) -> Shape<'a> {
        let has_number = types.iter().any(|(name, _)| *name == "number");
        let names =
            types.iter().map(|(name, _)| *name).filter(|name| !(has_number && *name == "integer"));
        let variants = names.map(|name| {
            let mut own = PendingSchema::new(std::mem::take(&mut pending.left));
            let shape = self.of_type(name, &mut own);
            pending.left = std::mem::replace(&mut own.left, Keywords::new());
            own.left.extend(pending.left.shift_remove_entry("type"));
            self.finish(shape, own)
        });
        let variants = variants.collect();
        Shape::Union(self.list(variants), Exclusion::AnyOf)
    }

    fn literals(
        &mut self,
        types: &[(&str, Kinds)],
        keyword: Keyword,
        values: &[Value],
        pending: &mut PendingSchema<'a>,
    ) -> Shape<'a> {
        if values.is_empty() {
            return Shape::Never;
        }
        if let (Some(texts), false) = (strings(&values.into()), pending.constrains_beyond(&[])) {
            let literals = texts.iter().map(|text| Literal {
                value: self.escaped(text),
                description: "",
                aliases: &[],
            });
            let folded: HashSet<_> = texts.iter().map(|text| text.to_lowercase()).collect();
            let case_clash =
                !self.as_written && folded.len() < texts.iter().collect::<HashSet<_>>().len();
            return Shape::Literals(Literals {
                values: self.list(literals.collect()),
                default: None,
                case_clash,
            });
        }
        let json = self.list(values.iter().map(|value| self.json(value)).collect());
        pending.facets.push(if keyword == Const {
            Facet::Const(json[0])
        } else {
            Facet::Enum(json)
        });
        match types {
            [(name, kind)] if !kind.meets(Kinds::ARRAY.with(Kinds::OBJECT)) => {
                self.of_type(name, pending)
            }
            _ => Shape::Any,
        }
    }

    fn of_type(&mut self, name: &str, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        match name {
            "null" => Shape::Null,
            "boolean" => Shape::Boolean,
            "string" => self.string(pending),
            "array" => self.array(pending),
            "object" => self.object(pending),
            _ => {
                for keyword in [Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf] {
                    let bound = pending.take(keyword.as_str(), |value| {
                        match value.as_number()?.as_i128() {
                            Some(integer) => Some(Number::Integer(integer)),
                            None => Some(Number::Decimal(self.json(value), value.as_f64()?)),
                        }
                    });
                    pending.facets.extend(bound.map(|bound| Facet::Bound(keyword, bound)));
                }
                const ANY_INTEGER: &Range =
                    &Range { min: i128::MIN, max: u128::MAX, nonzero: false };
                if name == "integer" {
                    Shape::Integer(ANY_INTEGER)
                } else {
                    Shape::Number(f64::MAX)
                }
            }
        }
    }

    fn string(&mut self, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        counts(pending, [MinLength, MaxLength]);
        let mut text = |keyword: Keyword| {
            pending.take(keyword.as_str(), |value| Some(self.escaped(value.as_str()?)))
        };
        let texts = [text(Pattern).map(Facet::Pattern), text(Format).map(Facet::Format)];
        let schemes = pending.take(Schemes.as_str(), strings);
        let schemes = schemes.map(|list| {
            Facet::Schemes(self.list(list.iter().map(|scheme| self.escaped(scheme)).collect()))
        });
        pending.facets.extend(texts.into_iter().chain([schemes]).flatten());
        for (keyword, name) in Decimal::BOUNDS {
            let bound = pending.take(name, |value| {
                let text = value.as_str().filter(|text| Decimal::parse(text).is_some())?;
                Some(Number::Decimal(self.escaped(text), text.parse().ok()?))
            });
            pending.facets.extend(bound.map(|bound| Facet::Bound(keyword, bound)));
        }
        Shape::String
    }

    /// Makes `items` admit the `len` leading items too, so that it holds with or without
    /// `prefixItems`. What it said of the later ones alone is said beside it.
    fn widen_items(&mut self, pending: &mut PendingSchema<'a>, len: usize) {
        let says_something = |rest: &Value| *rest != true && *rest != json!({});
        let Some(rest) = pending.left.shift_remove("items").filter(says_something) else { return };
        let mut choices = into_items(self.copy(&pending.left["prefixItems"]));
        if rest == false {
            let stated = pending.left.get("maxItems").and_then(Value::as_u64).unwrap_or(u64::MAX);
            pending.left.insert("maxItems".into(), stated.min(len as u64).into());
        } else {
            choices.extend(self.copy(&rest));
            pending.also(json!({"prefixItems": vec![json!({}); len], "items": rest}));
        }
        let choices: IndexSet<_> = choices.into_iter().collect();
        pending.left.insert("items".into(), json!({"anyOf": choices}));
    }

    fn array(&mut self, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        let positions = ["prefixItems", "items"]
            .into_iter()
            .find_map(|keyword| Some((keyword, pending.left.get(keyword)?.as_array()?.len())));
        if let Some((positions, len)) = positions {
            let left = &pending.left;
            let is_len = |keyword| left.get(keyword).is_some_and(|count| *count == len);
            if is_len("minItems")
                && (is_len("maxItems") || left.get("items").is_some_and(|items| *items == false))
            {
                let leading = into_items(pending.left.shift_remove(positions));
                pending.left.retain(|key, _| {
                    !matches!(
                        &**key,
                        "prefixItems" | "items" | "additionalItems" | "minItems" | "maxItems"
                    )
                });
                let items = leading.into_iter().map(|item| self.node(item)).collect();
                return Shape::Tuple(self.list(items));
            }
            let is_typed = !pending.quirks.contains(&Quirk::MissingType);
            // An `items` of ours would hide every item from `unevaluatedItems`.
            let looks_back = pending.has("unevaluatedItems") && !pending.has("items");
            if self.as_written || positions == "items" || !is_typed || looks_back {
                if is_typed {
                    pending.left.insert("type".into(), "array".into());
                }
                return Shape::Any;
            }
            self.widen_items(pending, len);
        }
        counts(pending, [MinItems, MaxItems]);
        let unique = pending
            .take("uniqueItems", Value::as_bool)
            .unwrap_or(false)
            .then_some(Facet::UniqueItems);
        let unique_by = pending
            .take(UniqueBy.as_str(), |name| Some(Facet::UniqueBy(self.escaped(name.as_str()?))));
        pending.facets.extend(unique.into_iter().chain(unique_by));
        Shape::Array(
            pending
                .left
                .shift_remove("items")
                .map_or(Node::ANY, |items| self.arena.alloc(self.node(items))),
        )
    }
}

pub(super) fn counts(pending: &mut PendingSchema<'_>, keywords: [Keyword; 2]) {
    for keyword in keywords {
        let count = pending.take(keyword.as_str(), |value| usize::try_from(value.as_u64()?).ok());
        pending.facets.extend(count.map(|count| Facet::Count(keyword, count)));
    }
}

/// The types that a schema with no `type` is plainly about.
fn implied_types(pending: &mut PendingSchema<'_>) -> Vec<(&'static str, Kinds)> {
    let only = |name| TYPES.into_iter().filter(|(known, _)| *known == name).collect();
    let types: Vec<_> = match () {
        () if pending.has("enum") || pending.has("const") => {
            return TYPES.into_iter().filter(|(name, _)| *name != "integer").collect();
        }
        () if pending.has("properties") || pending.has("additionalProperties") => only("object"),
        () if pending.has("items") => only("array"),
        () => Vec::new(),
    };
    pending.quirks.extend((!types.is_empty()).then_some(Quirk::MissingType));
    types
}

fn literal_values(pending: &mut PendingSchema<'_>) -> Option<(Keyword, Vec<Value>)> {
    let (constant, listed) = (
        pending.left.shift_remove("const"),
        pending.take("enum", |values| values.as_array().cloned()),
    );
    match (constant, listed) {
        (Some(value), listed) => Some((
            Const,
            Vec::from_iter(listed.is_none_or(|values| values.contains(&value)).then_some(value)),
        )),
        (None, listed) => listed.map(|values| (Enum, values)),
    }
}
