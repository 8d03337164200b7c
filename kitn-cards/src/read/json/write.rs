//! A `Serializer` that writes nodes. The JSON is serde_json's, but `None` stays apart from `null`,
//! an `f32` keeps its own digits, and NaN is an error.

use serde::ser::{self, Error as _, Serialize, Serializer};
use serde_json::Error;

use super::{Json, Node, Parser};
use crate::read::SERDE_JSON_PRIVATE;

pub(crate) struct Writer {
    pub(crate) json: Json,
    /// Whether any node is [`Node::None`].
    pub(crate) has_none: bool,
}

type WriteResult = Result<(), Error>;
type Name = &'static str;

impl Writer {
    pub(crate) fn new() -> Self {
        Self { json: Json::with_room(0), has_none: false }
    }

    fn push(&mut self, node: Node) -> WriteResult {
        self.json.nodes.push(node);
        Ok(())
    }

    fn digits(&mut self, integer: &dyn ToString) -> WriteResult {
        let span = self.json.text.push(&integer.to_string());
        self.push(Node::Digits(span))
    }

    fn field(&mut self, name: &str) {
        self.json.nodes.push(Node::Field(self.json.text.push(name)));
    }

    /// Opens an array or object, inside an object of one member if it is a variant's.
    fn open(&mut self, variant: Option<Name>) -> Result<Container<'_>, Error> {
        if let Some(variant) = variant {
            self.push(Node::Null)?;
            self.field(variant);
        }
        self.push(Node::Null)?;
        let start = self.json.nodes.len() - 1;
        Ok(Container { writer: self, start, len: 0, in_variant: variant.is_some(), is_raw: false })
    }

    /// A `None` inside another value is that value's `null`.
    fn wrapped<T: Serialize + ?Sized>(&mut self, value: &T) -> WriteResult {
        let start = self.json.nodes.len();
        value.serialize(&mut *self)?;
        if let Some(node @ Node::None) = self.json.nodes.get_mut(start) {
            *node = Node::Null;
        }
        Ok(())
    }
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {$(
        fn $method(self, value: $type) -> WriteResult {
            #[allow(clippy::unnecessary_fallible_conversions)]
            match i64::try_from(value).ok() {
                Some(integer) => self.push(Node::Integer(integer)),
                None => self.digits(&value),
            }
        }
    )*};
}

macro_rules! containers {
    ($($part:ident: $method:ident($($type:ty),* $(; $variant:ident)?);)*) => {$(
        type $part = Container<'w>;

        fn $method(self, $(_: $type,)* $($variant: Name, _: usize)?) -> Result<Container<'w>, Error> {
            self.open(None $(.or(Some($variant)))?)
        }
    )*};
}

impl<'w> Serializer for &'w mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeStruct = Container<'w>;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    containers! {
        SerializeSeq: serialize_seq(Option<usize>);
        SerializeTuple: serialize_tuple(usize);
        SerializeTupleStruct: serialize_tuple_struct(Name, usize);
        SerializeTupleVariant: serialize_tuple_variant(Name, u32; variant);
        SerializeMap: serialize_map(Option<usize>);
        SerializeStructVariant: serialize_struct_variant(Name, u32; variant);
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Container<'w>, Error> {
        Ok(Container { is_raw: name.starts_with(SERDE_JSON_PRIVATE), ..self.open(None)? })
    }

    fn serialize_bool(self, value: bool) -> WriteResult {
        self.push(Node::Bool(value))
    }

    fn serialize_f32(self, value: f32) -> WriteResult {
        self.serialize_f64(crate::base::rule::widen(value))
    }

    fn serialize_f64(self, value: f64) -> WriteResult {
        if !value.is_finite() {
            return Err(Error::custom("JSON has no NaN or infinity"));
        }
        self.push(Node::Float(value, None))
    }

    fn serialize_char(self, value: char) -> WriteResult {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> WriteResult {
        let span = self.json.text.push(value);
        self.push(Node::String(span))
    }

    fn serialize_bytes(self, value: &[u8]) -> WriteResult {
        self.collect_seq(value)
    }

    fn serialize_none(self) -> WriteResult {
        self.has_none = true;
        self.push(Node::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> WriteResult {
        self.wrapped(value)
    }

    fn serialize_unit(self) -> WriteResult {
        self.push(Node::Null)
    }

    fn serialize_unit_struct(self, _: Name) -> WriteResult {
        self.push(Node::Null)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> WriteResult {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> WriteResult {
        self.wrapped(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> WriteResult {
        let mut object = self.open(None)?;
        object.member(variant).wrapped(value)?;
        object.close_object()
    }
}

pub(crate) struct Container<'w> {
    writer: &'w mut Writer,
    start: usize,
    len: usize,
    in_variant: bool,
    /// It is how serde_json passes JSON text through serde, as a struct's one field.
    is_raw: bool,
}

impl Container<'_> {
    fn item(&mut self) -> &mut Writer {
        self.len += 1;
        self.writer
    }

    fn member(&mut self, name: &str) -> &mut Writer {
        self.writer.field(name);
        self.item()
    }

    /// Makes a key of the value at `at`.
    fn key(&mut self, at: usize) -> WriteResult {
        let Json { nodes, text } = &mut self.writer.json;
        nodes[at] = Node::String(match nodes[at] {
            Node::String(span) | Node::Digits(span) => span,
            Node::Integer(integer) => text.push(&integer.to_string()),
            Node::Float(float, _) => text.push(&serde_json::to_string(&float)?),
            Node::Bool(value) => text.push(&value.to_string()),
            _ => return Err(Error::custom("key must be a string")),
        });
        Ok(())
    }

    fn close_array(self) -> WriteResult {
        let node = Node::array(&self.writer.json.nodes, self.start, self.len);
        self.close(node)
    }

    fn close_object(self) -> WriteResult {
        let Json { nodes, text } = &mut self.writer.json;
        if let (true, Some(raw)) = (self.is_raw, nodes.last()) {
            let source = text.of(*raw).to_owned();
            nodes.truncate(self.start);
            let parser = Parser::new(&source, nodes, text, 0, crate::Limits::DEFAULT.depth);
            return parser.whole(0).map_err(Error::custom);
        }
        let node = Node::object(nodes, self.start, self.len, 0);
        self.close(node)
    }

    fn close(self, node: Node) -> WriteResult {
        let nodes = &mut self.writer.json.nodes;
        nodes[self.start] = node;
        if self.in_variant {
            nodes[self.start - 2] = Node::object(nodes, self.start - 2, 1, 0);
        }
        Ok(())
    }
}

macro_rules! parts {
    ($($part:ident: $method:ident($($name:ident)?) => $next:ident, $close:ident;)*) => {$(
        impl ser::$part for Container<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> WriteResult {
                value.serialize(self.$next($($name)?))
            }

            fn end(self) -> WriteResult {
                self.$close()
            }
        }
    )*};
}

parts! {
    SerializeSeq: serialize_element() => item, close_array;
    SerializeTuple: serialize_element() => item, close_array;
    SerializeTupleStruct: serialize_field() => item, close_array;
    SerializeTupleVariant: serialize_field() => item, close_array;
    SerializeStruct: serialize_field(name) => member, close_object;
    SerializeStructVariant: serialize_field(name) => member, close_object;
}

impl ser::SerializeMap for Container<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> WriteResult {
        let at = self.writer.json.nodes.len();
        key.serialize(&mut *self.writer)?;
        self.key(at)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> WriteResult {
        value.serialize(self.item())
    }

    fn end(self) -> WriteResult {
        self.close_object()
    }
}
