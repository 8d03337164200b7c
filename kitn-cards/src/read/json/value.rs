//! Nodes from a `Value`, and as a `Value` or in any other format.

use serde::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::{Map, Number, Value};

use super::{Json, JsonRef, Node};
use crate::base::issue::Issue;
use crate::base::limits::too_deep;
use crate::base::rule::is_exact;

impl Json {
    pub(crate) fn from_value(value: &Value, max_depth: usize) -> Result<Self, Issue> {
        let mut json = Self::with_room(0);
        json.push_value(value, max_depth).ok_or_else(|| too_deep(max_depth))?;
        json.check_size().map(|()| json)
    }

    fn push_value(&mut self, value: &Value, levels: usize) -> Option<()> {
        let start = self.nodes.len();
        self.nodes.push(Node::Null);
        self.nodes[start] = match value {
            Value::Null => Node::Null,
            Value::Bool(value) => Node::Bool(*value),
            Value::Number(number) => self.number_node(number),
            Value::String(text) => Node::String(self.text.push(text)),
            Value::Array(items) => {
                let levels = levels.checked_sub(1)?;
                items.iter().try_for_each(|item| self.push_value(item, levels))?;
                Node::array(&self.nodes, start, items.len())
            }
            Value::Object(members) => {
                let levels = levels.checked_sub(1)?;
                for (key, member) in members {
                    self.nodes.push(Node::String(self.text.push(key)));
                    self.push_value(member, levels)?;
                }
                Node::object(&self.nodes, start, members.len(), 0)
            }
        };
        Some(())
    }

    fn number_node(&mut self, number: &Number) -> Node {
        // With `arbitrary_precision`, a number may have more digits than its float.
        let holds_it = |float: &f64| Number::from_f64(*float).as_ref() == Some(number);
        let short = number.as_i64().map(Node::Integer);
        short
            .or_else(|| number.as_f64().filter(holds_it).map(|float| Node::Float(float, None)))
            .unwrap_or_else(|| Node::Digits(self.text.push(&number.to_string())))
    }
}

impl JsonRef<'_> {
    /// [`Self::to_value`] for what a Rust value wrote, where a `u128` may be too long for a
    /// `Value`.
    pub(crate) fn to_exact_value(self) -> Result<Value, serde_json::Error> {
        let nodes = &self.json.nodes[self.at..][..self.node().size()];
        match nodes.iter().any(|node| matches!(node, Node::Digits(_))) {
            true => serde_json::to_value(self),
            false => Ok(self.to_value()),
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self.node() {
            Node::Null | Node::None | Node::Some | Node::Decoy => Value::Null,
            Node::Bool(value) => value.into(),
            Node::Integer(integer) => integer.into(),
            Node::Float(float, _) => float.into(),
            Node::Digits(_) => to_number(self.text()).map_or(Value::Null, Value::Number),
            Node::String(_) | Node::Field(_) => self.text().into(),
            Node::Array { len, .. } => {
                let mut items = Vec::with_capacity(len as usize);
                items.extend(self.items().map(Self::to_value));
                Value::Array(items)
            }
            Node::Object { len, .. } => {
                let mut members = Map::with_capacity(len as usize);
                for (key, value) in self.members() {
                    if !matches!(value.node(), Node::Decoy) {
                        members.insert(key.to_owned(), value.to_value());
                    }
                }
                Value::Object(members)
            }
        }
    }
}

impl Serialize for JsonRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.node() {
            Node::Null | Node::None | Node::Some | Node::Decoy => serializer.serialize_unit(),
            Node::Bool(value) => serializer.serialize_bool(value),
            Node::Integer(integer) => serializer.serialize_i64(integer),
            Node::Float(float, _) => serializer.serialize_f64(float),
            Node::Digits(_) => serialize_digits(self.text(), serializer),
            Node::String(_) | Node::Field(_) => serializer.serialize_str(self.text()),
            Node::Array { len, .. } => {
                let mut items = serializer.serialize_seq(Some(len as usize))?;
                self.items().try_for_each(|item| items.serialize_element(&item))?;
                items.end()
            }
            Node::Object { len, .. } => {
                let mut members = serializer.serialize_map(Some(len as usize))?;
                self.members().try_for_each(|(key, value)| members.serialize_entry(key, &value))?;
                members.end()
            }
        }
    }
}

fn serialize_digits<S: Serializer>(digits: &str, serializer: S) -> Result<S::Ok, S::Error> {
    match (digits.parse(), digits.parse(), digits.parse()) {
        (Ok(integer), ..) => serializer.serialize_u64(integer),
        (_, Ok(integer), _) => serializer.serialize_i128(integer),
        (.., Ok(integer)) => serializer.serialize_u128(integer),
        _ => to_number(digits)
            .ok_or_else(|| S::Error::custom("a number is too large"))?
            .serialize(serializer),
    }
}

/// serde_json's own parsing of a float can be off in the last digit.
fn to_number(digits: &str) -> Option<Number> {
    let is_float = |float: &f64| digits.contains(['.', 'e', 'E']) && is_exact(digits, *float);
    digits.parse().ok().filter(is_float).and_then(Number::from_f64).or_else(|| digits.parse().ok())
}
