use std::fmt;

use serde::ser::{Impossible, Serialize, Serializer};

/// Whether the value serialises as `None`. It stops at the value's first call, so once inlined it
/// is a look at a discriminant.
#[inline]
pub(super) fn is_none<T: Serialize + ?Sized>(value: &T) -> bool {
    value.serialize(Probe).is_ok()
}

struct Probe;

#[derive(Debug)]
struct Something;

impl fmt::Display for Something {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not None")
    }
}

impl std::error::Error for Something {}

impl serde::ser::Error for Something {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

macro_rules! something {
    ($($method:ident $(<$value:ident>)? ($($type:ty),*) $(-> $part:ident)?;)*) => {$(
        $(type $part = Impossible<(), Something>;)?

        #[inline]
        fn $method $(<$value: ?Sized>)? (self, $(_: $type),*) -> Result<output!($($part)?), Something> {
            Err(Something)
        }
    )*};
}

macro_rules! output {
    () => {
        ()
    };
    ($part:ident) => {
        Self::$part
    };
}

type Name = &'static str;

impl Serializer for Probe {
    type Ok = ();
    type Error = Something;

    #[inline]
    fn serialize_none(self) -> Result<(), Something> {
        Ok(())
    }

    something! {
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64); serialize_f32(f32);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64); serialize_f64(f64);
        serialize_unit(); serialize_unit_struct(Name); serialize_unit_variant(Name, u32, Name);
        serialize_some<T>(&T); serialize_newtype_struct<T>(Name, &T); serialize_newtype_variant<T>(Name, u32, Name, &T);
        collect_str<T>(&T);
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(Name, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(Name, u32, Name, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct(Name, usize) -> SerializeStruct;
        serialize_struct_variant(Name, u32, Name, usize) -> SerializeStructVariant;
    }
}
