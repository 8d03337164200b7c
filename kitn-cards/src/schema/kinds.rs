use serde_json::Value;

use super::{Node, Peeled, Shape, Survey};
use crate::base::text::each;

/// A set of JSON's six kinds of value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Kinds(u8);

impl Kinds {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NULL: Self = Self(1);
    pub(crate) const BOOLEAN: Self = Self(2);
    pub(crate) const NUMBER: Self = Self(4);
    pub(crate) const STRING: Self = Self(8);
    pub(crate) const ARRAY: Self = Self(16);
    pub(crate) const OBJECT: Self = Self(32);
    pub(crate) const ALL: Self = Self(63);

    /// One bit for each kind.
    #[inline]
    pub(crate) const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn is(self, other: Self) -> bool {
        self.0 == other.0
    }

    /// The kind of the JSON value that starts with this byte.
    pub(crate) const fn starting_with(byte: u8) -> Self {
        match byte {
            b'n' => Self::NULL,
            b't' | b'f' => Self::BOOLEAN,
            b'-' | b'0'..=b'9' => Self::NUMBER,
            b'"' => Self::STRING,
            b'[' => Self::ARRAY,
            b'{' => Self::OBJECT,
            _ => Self::NONE,
        }
    }

    pub(crate) const fn of_json(json: &str) -> Self {
        if let [first, ..] = json.as_bytes() { Self::starting_with(*first) } else { Self::NONE }
    }

    #[inline]
    pub(crate) fn of_value(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    /// The kinds that a value may have. Where finding out would take long, all of them.
    pub(crate) const fn of<'a>(peeled: &Peeled<'a>, survey: Option<&Survey<'a>>) -> Self {
        Self::search(peeled, survey, &mut 1024, 0)
    }

    const fn search<'a>(
        peeled: &Peeled<'a>,
        survey: Option<&Survey<'a>>,
        fuel: &mut usize,
        depth: usize,
    ) -> Self {
        let kinds = match peeled.shape {
            Shape::Never => Self::NONE,
            Shape::Null => Self::NULL,
            Shape::Boolean => Self::BOOLEAN,
            Shape::Integer(_) | Shape::Number(_) => Self::NUMBER,
            Shape::String | Shape::Literals(_) => Self::STRING,
            Shape::Array(_) | Shape::Tuple(_) => Self::ARRAY,
            Shape::Map { .. } | Shape::Object(_) => Self::OBJECT,
            Shape::Named(link) if depth < 8 => {
                Self::search(&Peeled::of(link.node(), survey), survey, fuel, depth + 1)
            }
            Shape::Union(variants, _) if depth < 8 => {
                let mut kinds = Self::NONE;
                each!(for variant in variants {
                    if *fuel == 0 {
                        return Self::ALL;
                    }
                    *fuel -= 1;
                    kinds = kinds.with(Self::search(
                        &Peeled::of(variant, survey),
                        survey,
                        fuel,
                        depth + 1,
                    ));
                });
                kinds
            }
            _ => Self::ALL,
        };
        if peeled.nullable { kinds.with(Self::NULL) } else { kinds }
    }

    /// Whether the kind of a value is enough to tell which variant it is.
    pub(crate) const fn tell_apart(variants: &[Node<'_>]) -> bool {
        let mut seen = Self::NONE;
        each!(for variant in variants {
            let kinds = Self::of(&Peeled::of(variant, None), None);
            if seen.meets(kinds) {
                return false;
            }
            seen = seen.with(kinds);
        });
        true
    }

    /// The kind's name with its article, for messages.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::NULL => "null",
            Self::BOOLEAN => "a boolean",
            Self::NUMBER => "a number",
            Self::STRING => "a string",
            Self::ARRAY => "an array",
            Self::OBJECT => "an object",
            _ => "of more than one kind",
        }
    }

    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        [Self::STRING, Self::NUMBER, Self::BOOLEAN, Self::ARRAY, Self::OBJECT, Self::NULL]
            .into_iter()
            .filter(move |kind| self.meets(*kind))
    }
}
