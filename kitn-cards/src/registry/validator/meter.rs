//! A `Value` that counts the errors made of it. The jsonschema crate collects every error before it
//! gives the first, and under a recursive `anyOf` they double with each level. So once there are
//! enough, arrays and objects seem empty, which ends the walk.

use std::borrow::Cow;
use std::cell::Cell;

use jsonschema::json::{Array, Json, Node, NodeIdentity, Object, SerdeJson};
use jsonschema::{JsonType, ValidationError};
use serde_json::{Map, Number, Value};

/// Each error holds a copy of its path.
const MAX_PATH_BYTES: usize = 4096;

/// The instance of each error that came after the meter ran out.
static LATE: Value = Value::Null;

/// Whether the error may be only for what the meter hid.
pub(super) fn is_late(error: &ValidationError<'_>) -> bool {
    std::ptr::eq::<Value>(&**error.instance(), &LATE)
}

pub(super) struct Metered;

impl Json for Metered {
    type Node<'a> = Place<'a, Value>;
    type PreparedKey = String;
    type StringBuffer = ();

    const KEYS_PER_LOOKUP: usize = SerdeJson::KEYS_PER_LOOKUP;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, with: impl FnOnce(Self::Node<'_>) -> T) -> T {
        SerdeJson::with_string_node(&mut (), text, |name| with(Place::root(name, None)))
    }
}

pub(super) struct Place<'a, T> {
    value: &'a T,
    path_bytes: usize,
    errors_left: Option<&'a Cell<usize>>,
}

impl<T> Clone for Place<'_, T> {
    fn clone(&self) -> Self {
        self.with(self.value)
    }
}

impl<'a, T> Place<'a, T> {
    pub(super) fn root(value: &'a T, errors_left: Option<&'a Cell<usize>>) -> Self {
        Self { value, path_bytes: 0, errors_left }
    }

    fn with<U>(&self, value: &'a U) -> Place<'a, U> {
        Place { value, path_bytes: self.path_bytes, errors_left: self.errors_left }
    }

    fn child(&self, key: &str, value: &'a Value) -> Option<Place<'a, Value>> {
        let path_bytes = self.path_bytes + key.len();
        match self.errors_left {
            Some(left) if left.get() == 0 || path_bytes > MAX_PATH_BYTES => {
                left.set(0);
                None
            }
            _ => Some(Place { path_bytes, ..self.with(value) }),
        }
    }
}

impl<'a> Node<'a, Metered> for Place<'a, Value> {
    type Object = Place<'a, Map<String, Value>>;
    type Array = Place<'a, Vec<Value>>;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self::Object> {
        Value::as_object(self.value).map(|members| self.with(members))
    }

    fn as_array(&self) -> Option<Self::Array> {
        Value::as_array(self.value).map(|items| self.with(items))
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.value.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<&'a Number> {
        Value::as_number(self.value)
    }

    fn as_boolean(&self) -> Option<bool> {
        self.value.as_bool()
    }

    fn is_null(&self) -> bool {
        Value::is_null(self.value)
    }

    fn json_type(&self) -> JsonType {
        Node::<SerdeJson>::json_type(&self.value)
    }

    fn equals_value(&self, expected: &Value) -> bool {
        Node::<SerdeJson>::equals_value(&self.value, expected)
    }

    /// Each error asks for it once.
    fn to_value(&self) -> Cow<'a, Value> {
        match self.errors_left.map(|left| left.replace(left.get().saturating_sub(1))) {
            Some(0) => Cow::Borrowed(&LATE),
            _ => Cow::Borrowed(self.value),
        }
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Node::<SerdeJson>::identity(&self.value)
    }
}

impl<'a> Object<'a, Metered> for Place<'a, Map<String, Value>> {
    type Node = Place<'a, Value>;
    type MemberName = &'a str;
    type MembersIter = Children<'a, serde_json::map::Iter<'a>>;

    fn len(&self) -> usize {
        self.value.len()
    }

    fn get(&self, key: &String) -> Option<Self::Node> {
        self.child(key, Object::<SerdeJson>::get(&self.value, key)?)
    }

    fn members(&self) -> Self::MembersIter {
        Children(self.with(&()), self.value.iter())
    }
}

impl<'a> Array<'a, Metered> for Place<'a, Vec<Value>> {
    type Node = Place<'a, Value>;
    type ElementsIter = Children<'a, std::slice::Iter<'a, Value>>;

    fn len(&self) -> usize {
        self.value.len()
    }

    fn is_unique(&self) -> bool {
        jsonschema::json::unique::is_unique(self.value)
    }

    fn elements(&self) -> Self::ElementsIter {
        Children(self.with(&()), self.value.iter())
    }
}

pub(super) struct Children<'a, I>(Place<'a, ()>, I);

impl<'a> Iterator for Children<'a, serde_json::map::Iter<'a>> {
    type Item = (&'a str, Place<'a, Value>);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, member) = self.1.next()?;
        Some((key, self.0.child(key, member)?))
    }
}

impl<'a> Iterator for Children<'a, std::slice::Iter<'a, Value>> {
    type Item = Place<'a, Value>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.child("", self.1.next()?)
    }
}
