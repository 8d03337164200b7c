//! Serialising a card so that it fits its schema: a field that is `None` is left out.

mod is_none;

use serde::ser::{self, Error as _, Serialize, Serializer};

use is_none::is_none;

/// A value, a serialiser, or a part of one, that leaves out `None` fields at every depth.
pub(crate) struct Tidy<T>(pub(crate) T);

impl<T: Serialize + ?Sized> Serialize for Tidy<&T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Tidy(serializer))
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
}

macro_rules! compounds {
    ($($part:ident: $method:ident($($argument:ident: $type:ty),*);)*) => {$(
        type $part = Tidy<S::$part>;

        #[inline]
        fn $method(self, $($argument: $type),*) -> Result<Self::$part, S::Error> {
            self.0.$method($($argument),*).map(Tidy)
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Tidy<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    forward! {
        serialize_bool(value: bool); serialize_char(value: char); serialize_str(value: &str); serialize_bytes(value: &[u8]);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32); serialize_i64(value: i64);
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32); serialize_u64(value: u64);
        serialize_i128(value: i128); serialize_u128(value: u128);
        serialize_none(); serialize_unit(); serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        // A serializer that gives nothing back writes text, with an `f32`'s own digits.
        if size_of::<S::Ok>() == 0 && value.is_finite() {
            return self.0.serialize_f32(value);
        }
        // A `Value` would widen 0.1 to 0.10000000149, which breaks `maximum = 0.1`.
        self.serialize_f64(value.to_string().parse().map_err(S::Error::custom)?)
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        // serde_json would write `null`.
        if value.is_finite() {
            self.0.serialize_f64(value)
        } else {
            Err(S::Error::custom("JSON has no NaN or infinity"))
        }
    }

    compounds! {
        SerializeSeq: serialize_seq(len: Option<usize>);
        SerializeTuple: serialize_tuple(len: usize);
        SerializeTupleStruct: serialize_tuple_struct(name: Name, len: usize);
        SerializeTupleVariant: serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize);
        SerializeMap: serialize_map(len: Option<usize>);
        SerializeStruct: serialize_struct(name: Name, len: usize);
        SerializeStructVariant: serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize);
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_some(&Tidy(value))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_struct(name, &Tidy(value))
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_variant(name, index, variant, &Tidy(value))
    }

    fn collect_str<T: std::fmt::Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.collect_str(value)
    }
}

macro_rules! parts {
    ($($part:ident { $($method:item)* })*) => {$(
        impl<S: ser::$part> ser::$part for Tidy<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $($method)*

            #[inline]
            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

macro_rules! item {
    ($method:ident) => {
        #[inline]
        fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
            self.0.$method(&Tidy(value))
        }
    };
}

macro_rules! field {
    () => {
        #[inline]
        fn serialize_field<T: Serialize + ?Sized>(
            &mut self,
            key: Name,
            value: &T,
        ) -> Result<(), S::Error> {
            if is_none(value) {
                self.0.skip_field(key)
            } else {
                self.0.serialize_field(key, &Tidy(value))
            }
        }
    };
}

parts! {
    SerializeSeq { item!(serialize_element); }
    SerializeTuple { item!(serialize_element); }
    SerializeTupleStruct { item!(serialize_field); }
    SerializeTupleVariant { item!(serialize_field); }
    SerializeStruct { field!(); }
    SerializeStructVariant { field!(); }
    SerializeMap {
        item!(serialize_key);
        item!(serialize_value);

        #[inline]
        fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(&mut self, key: &K, value: &V) -> Result<(), S::Error> {
            // serde writes a struct with `flatten` as a map whose keys are `str`s. A real map's
            // keys are sized, and its `null`s are values.
            let is_field = size_of::<&K>() != size_of::<&()>();
            if is_field && is_none(value) { Ok(()) } else { self.0.serialize_entry(key, &Tidy(value)) }
        }
    }
}
