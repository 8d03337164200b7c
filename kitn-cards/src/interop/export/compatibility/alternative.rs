//! One form that a value can take: one JSON type, at most one listed value, and no union.

use std::{ptr, slice};

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::keyword::{Role, role};
use crate::base::rule::Num;

pub(super) type Keywords = Map<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum JsonType {
    Boolean,
    Number,
    String,
    Array,
    Object,
    Null,
}

impl JsonType {
    pub(super) const ALL: [Self; 6] =
        [Self::Boolean, Self::Number, Self::String, Self::Array, Self::Object, Self::Null];

    fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
            Value::Null => Self::Null,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
            Self::Null => "null",
        }
    }
}

#[derive(Clone)]
pub(super) struct Alternative<'a> {
    pub(super) json_type: JsonType,
    pub(super) is_integer: bool,
    pub(super) literal: Option<&'a Value>,
    /// It is a branch of a `oneOf`.
    pub(super) exclusive: bool,
    /// The schemas that all apply to it.
    pub(super) parts: Vec<&'a Keywords>,
}

/// The same for one alternative, whichever reference led to it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity(JsonType, Option<*const Value>, Vec<*const Keywords>);

impl<'a> Alternative<'a> {
    /// One for each type, or each listed value, that all of the parts allow.
    pub(super) fn split(parts: &[&'a Keywords], exclusive: bool) -> Vec<Self> {
        let stated = |name| parts.iter().filter_map(move |part| well_formed(part, name));
        let lists =
            Vec::from_iter(stated("const").map(slice::from_ref).chain(stated("enum").map(list)));
        let allows = |names: &[&str]| {
            stated("type")
                .all(|types| list(types).iter().any(|it| names.iter().any(|own| it == own)))
        };
        let one = |json_type: JsonType, literal: Option<&'a Value>| {
            let is_integer = json_type == JsonType::Number && !allows(&["number"]);
            let is_allowed = if is_integer {
                allows(&["number", "integer"])
            } else {
                allows(&[json_type.name()])
            };
            let literal = literal.filter(|value| !value.is_null());
            is_allowed.then(|| Self {
                json_type,
                is_integer,
                literal,
                exclusive,
                parts: parts.to_vec(),
            })
        };
        let Some((first, others)) = lists.split_first() else {
            return JsonType::ALL
                .into_iter()
                .filter_map(|json_type| one(json_type, None))
                .collect();
        };
        (first.iter())
            .filter(|value| others.iter().all(|list| list.iter().any(|it| same(it, value))))
            .filter_map(|value| one(JsonType::of(value), Some(value)))
            .collect()
    }

    pub(super) fn identity(&self) -> Identity {
        let says_more = |part: &&Keywords| {
            part.iter()
                .any(|(name, value)| !matches!(role(name, value), Role::Note | Role::Applicator))
        };
        let parts = self.parts.iter().copied().filter(says_more).map(ptr::from_ref);
        Identity(self.json_type, self.literal.map(ptr::from_ref), parts.collect())
    }

    pub(super) fn type_name(&self) -> &'static str {
        if self.is_integer { "integer" } else { self.json_type.name() }
    }

    /// Each part's value for a keyword.
    pub(super) fn stated(&self, name: &'static str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| well_formed(part, name))
    }

    pub(super) fn required(&self) -> IndexSet<&'a str> {
        self.stated("required").flat_map(list).filter_map(Value::as_str).collect()
    }

    /// The fields that it declares or requires.
    pub(super) fn field_names(&self) -> IndexSet<&'a str> {
        let declared = self.stated("properties").filter_map(Value::as_object).flat_map(Map::keys);
        declared.map(String::as_str).chain(self.required()).collect()
    }

    /// The schemas that apply to the member of this name.
    pub(super) fn field(&self, name: &str) -> Vec<&'a Value> {
        let schema = |part: &&'a Keywords| {
            let declared = part.get("properties").and_then(|fields| fields.get(name));
            declared.or_else(|| well_formed(part, "additionalProperties"))
        };
        self.parts.iter().filter_map(schema).collect()
    }

    pub(super) fn is_closed(&self) -> bool {
        let refuses_others = |part: &&Keywords| {
            ["additionalProperties", "unevaluatedProperties"]
                .iter()
                .any(|name| part.get(*name).is_some_and(|others| *others == false))
        };
        self.parts.iter().any(refuses_others)
    }

    /// How many items have a schema of their own.
    pub(super) fn positions(&self) -> usize {
        self.stated("prefixItems").map(|items| list(items).len()).max().unwrap_or(0)
    }

    /// The schemas that apply to the item at this index.
    pub(super) fn item(&self, index: usize) -> Vec<&'a Value> {
        let schema = |part: &&'a Keywords| {
            let own = part.get("prefixItems").and_then(|items| items.get(index));
            own.or_else(|| well_formed(part, "items"))
        };
        self.parts.iter().filter_map(schema).collect()
    }
}

fn well_formed<'a>(part: &'a Keywords, name: &str) -> Option<&'a Value> {
    part.get(name).filter(|value| role(name, value) != Role::Unknown)
}

/// A list's items, or the value as a list of one.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(slice::from_ref(value), Vec::as_slice)
}

pub(super) fn number(value: &Value) -> Option<Num> {
    value.as_number().and_then(Num::of)
}

/// Equal, with `1` the same as `1.0`.
pub(super) fn same(a: &Value, b: &Value) -> bool {
    number(a).zip(number(b)).map_or_else(|| a == b, |(a, b)| a.compare(b).is_eq())
}
