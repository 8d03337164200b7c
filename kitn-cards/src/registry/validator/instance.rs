//! What the jsonschema crate validates: a `Value` or the reader's nodes. They are one type, so that
//! a schema is compiled once, and so is the crate's generic code.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{self, Array, NodeIdentity, Object, SerdeJson};
use serde_json::{Map, Number, Value};

use super::meter::Meter;
use crate::read::json::{Json, JsonRef, Node, repeats};

/// A lookup in the reader's nodes is linear, so a wider object is validated as a `Value`.
pub(super) const MAX_SCANNED_MEMBERS: usize = 64;

pub(super) struct Instances;

impl json::Json for Instances {
    type Node<'a> = Instance<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    const KEYS_PER_LOOKUP: usize = 8;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, with: impl FnOnce(Self::Node<'_>) -> T) -> T {
        SerdeJson::with_string_node(&mut (), text, |name| with(Instance::Value(name, None, 0)))
    }
}

/// A value. One that has a meter also has the length of its path.
#[derive(Clone, Copy)]
pub(super) enum Instance<'a, T = Value> {
    Value(&'a T, Option<&'a Meter>, u32),
    Flat(&'a Json, u32),
}

impl<'a> From<JsonRef<'a>> for Instance<'a> {
    #[inline]
    fn from(value: JsonRef<'a>) -> Self {
        Self::Flat(value.json, value.at as u32)
    }
}

/// Binds the `Value` or the `JsonRef`, and gives the expression for the one that it is.
macro_rules! either {
    ($instance:expr, $value:pat => $of_value:expr, $flat:pat => $of_flat:expr $(,)?) => {
        match *$instance {
            Instance::Value($value, ..) => $of_value,
            Instance::Flat(json, at) => {
                let $flat = json.at(at as usize);
                $of_flat
            }
        }
    };
}

impl<'a> Instance<'a> {
    #[inline]
    fn narrowed<T>(
        &self,
        of_value: impl FnOnce(&'a Value) -> Option<&'a T>,
        is_kind: impl FnOnce(Node) -> bool,
    ) -> Option<Instance<'a, T>> {
        match *self {
            Self::Value(value, meter, path) => Some(Instance::Value(of_value(value)?, meter, path)),
            Self::Flat(json, at) => {
                is_kind(json.nodes[at as usize]).then_some(Instance::Flat(json, at))
            }
        }
    }

    /// `None` once the meter has run out.
    #[inline]
    fn child(value: &'a Value, key: &str, meter: Option<&'a Meter>, path: u32) -> Option<Self> {
        let path = meter.map_or(Some(0), |meter| meter.descend(path, key))?;
        Some(Self::Value(value, meter, path))
    }

    /// Whether it is an array in which two items have the same value in this field.
    pub(super) fn repeats_field(&self, field: &str) -> bool {
        either!(self,
            value => {
                let items = value.as_array().into_iter().flatten();
                let fields: Vec<_> = items.filter_map(|item| item.get(field).cloned()).collect();
                !json::unique::is_unique(&fields)
            },
            flat => has_repeats(flat.items().filter_map(|item| item.get(field)), flat.node().len()),
        )
    }
}

fn has_repeats<'a>(values: impl Iterator<Item = JsonRef<'a>>, most: usize) -> bool {
    !repeats(values.map(Some), most).is_empty()
}

impl<'a> json::Node<'a, Instances> for Instance<'a> {
    type Object = Instance<'a, Map<String, Value>>;
    type Array = Instance<'a, Vec<Value>>;
    type Number = Number;

    #[inline]
    fn as_object(&self) -> Option<Self::Object> {
        self.narrowed(Value::as_object, |node| matches!(node, Node::Object { .. }))
    }

    #[inline]
    fn as_array(&self) -> Option<Self::Array> {
        self.narrowed(Value::as_array, |node| matches!(node, Node::Array { .. }))
    }

    #[inline]
    fn as_string(&self) -> Option<Cow<'a, str>> {
        let text = either!(self,
            value => value.as_str(),
            flat => matches!(flat.node(), Node::String(_)).then(|| flat.text()),
        );
        text.map(Cow::Borrowed)
    }

    #[inline]
    fn as_number(&self) -> Option<Number> {
        either!(self, value => value.as_number().cloned(), flat => match flat.node() {
            Node::Integer(integer) => Some(integer.into()),
            Node::Float(float, _) => Number::from_f64(float),
            Node::Digits(_) => parse_number(flat),
            _ => None,
        })
    }

    #[inline]
    fn is_number(&self) -> bool {
        self.json_type() == JsonType::Number
    }

    #[inline]
    fn as_boolean(&self) -> Option<bool> {
        either!(self, value => value.as_bool(), flat => match flat.node() {
            Node::Bool(value) => Some(value),
            _ => None,
        })
    }

    #[inline]
    fn is_null(&self) -> bool {
        self.json_type() == JsonType::Null
    }

    #[inline]
    fn json_type(&self) -> JsonType {
        either!(self, value => json::Node::<SerdeJson>::json_type(&value), flat => match flat.node() {
            Node::Null | Node::None | Node::Some | Node::Decoy => JsonType::Null,
            Node::Bool(_) => JsonType::Boolean,
            Node::Integer(_) | Node::Float(..) | Node::Digits(_) => JsonType::Number,
            Node::String(_) | Node::Field(_) => JsonType::String,
            Node::Array { .. } => JsonType::Array,
            Node::Object { .. } => JsonType::Object,
        })
    }

    /// A code point takes one to four bytes, so most strings need no counting.
    #[inline]
    fn string_length_within(&self, min: u64, max: u64) -> Option<bool> {
        let text = self.as_string()?;
        let bytes = text.len() as u64;
        let surely_fits = min <= bytes.div_ceil(4) && bytes <= max;
        Some(surely_fits || (min..=max).contains(&(text.chars().count() as u64)))
    }

    #[inline]
    fn equals_value(&self, expected: &Value) -> bool {
        either!(self, value => json::cmp::equal(value, expected), flat => equals(flat, expected))
    }

    /// The jsonschema crate calls this once for each error, and keeps the borrow. That is how the
    /// meter counts errors. The `private_names` tests pin it.
    fn to_value(&self) -> Cow<'a, Value> {
        match *self {
            Self::Value(value, meter, _) => {
                Cow::Borrowed(meter.map_or(value, |it| it.count(value)))
            }
            Self::Flat(json, at) => Cow::Owned(json.at(at as usize).to_value()),
        }
    }

    #[inline]
    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(either!(self,
            value => std::ptr::from_ref(value).addr(),
            flat => std::ptr::from_ref(&flat.json.nodes[flat.at]).addr(),
        )))
    }
}

#[cold]
fn parse_number(digits: JsonRef<'_>) -> Option<Number> {
    digits.text().parse().ok()
}

/// It copies no container, so the work is bounded by what is expected.
fn equals(flat: JsonRef<'_>, expected: &Value) -> bool {
    match (flat.node(), expected) {
        (Node::String(_), _) => expected.as_str() == Some(flat.text()),
        (Node::Array { len, .. }, Value::Array(items)) if len as usize == items.len() => {
            flat.items().zip(items).all(|(own, item)| equals(own, item))
        }
        (Node::Object { len, .. }, Value::Object(members)) if len as usize == members.len() => {
            flat.members().all(|(key, own)| members.get(key).is_some_and(|it| equals(own, it)))
        }
        (Node::Array { .. } | Node::Object { .. }, _) => false,
        _ => json::cmp::equal(&flat.to_value(), expected),
    }
}

impl<'a> Object<'a, Instances> for Instance<'a, Map<String, Value>> {
    type Node = Instance<'a>;
    type MemberName = &'a str;
    type MembersIter = Children<'a, serde_json::map::Iter<'a>>;

    #[inline]
    fn len(&self) -> usize {
        either!(self, members => members.len(), flat => flat.node().len())
    }

    #[inline]
    fn get(&self, key: &String) -> Option<Instance<'a>> {
        match *self {
            Self::Value(members, meter, path) => {
                Instance::child(Object::<SerdeJson>::get(&members, key)?, key, meter, path)
            }
            Self::Flat(..) => self.members().find(|(own, _)| *own == key).map(|it| it.1),
        }
    }

    #[inline]
    fn members(&self) -> Self::MembersIter {
        self.children(Map::iter)
    }
}

impl<'a> Array<'a, Instances> for Instance<'a, Vec<Value>> {
    type Node = Instance<'a>;
    type ElementsIter = Children<'a, std::slice::Iter<'a, Value>>;

    #[inline]
    fn len(&self) -> usize {
        either!(self, items => items.len(), flat => flat.node().len())
    }

    fn is_unique(&self) -> bool {
        either!(self,
            items => json::unique::is_unique(items),
            flat => !has_repeats(flat.items(), flat.node().len()),
        )
    }

    #[inline]
    fn elements(&self) -> Self::ElementsIter {
        self.children(|items| items.iter())
    }
}

impl<'a, T> Instance<'a, T> {
    #[inline]
    fn children<I>(&self, iterate: impl FnOnce(&'a T) -> I) -> Children<'a, I> {
        match *self {
            Self::Value(value, meter, path) => Children::Value(iterate(value), meter, path),
            Self::Flat(json, at) => Children::Flat(json.at(at as usize).children()),
        }
    }
}

pub(super) enum Children<'a, I> {
    Value(I, Option<&'a Meter>, u32),
    Flat(crate::read::json::Children<'a>),
}

impl<'a> Iterator for Children<'a, serde_json::map::Iter<'a>> {
    type Item = (&'a str, Instance<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Value(members, meter, path) => {
                let (key, member) = members.next()?;
                Some((key, Instance::child(member, key, *meter, *path)?))
            }
            Self::Flat(nodes) => Some((nodes.next()?.text(), nodes.next()?.into())),
        }
    }
}

impl<'a> Iterator for Children<'a, std::slice::Iter<'a, Value>> {
    type Item = Instance<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Value(items, meter, path) => Instance::child(items.next()?, "", *meter, *path),
            Self::Flat(nodes) => nodes.next().map(Instance::from),
        }
    }
}
