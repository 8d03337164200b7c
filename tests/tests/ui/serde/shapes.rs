use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

mod text {
    pub fn serialize<T, S: serde::Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("cannot be written"))
    }

    pub fn deserialize<'de, T, D: serde::Deserializer<'de>>(_: D) -> Result<T, D::Error> {
        Err(serde::de::Error::custom("cannot be read"))
    }
}

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[serde(with = "text")]
    start: std::time::Instant,
    #[serde(with = "text")]
    #[card(as = Option<String>)]
    end: Option<std::time::Instant>,
    #[serde(rename(serialize = "out", deserialize = "in"))]
    way: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    #[serde(flatten)]
    days: u8,
}

#[derive(Clone, CardData, Serialize, Deserialize)]
#[serde(into = "String")]
struct Code(u8);

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.0.to_string()
    }
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(from = "u8")]
struct Level(#[card(maximum = 9)] u8);

impl From<u8> for Level {
    fn from(level: u8) -> Self {
        Self(level)
    }
}

#[derive(CardData, Serialize, Deserialize)]
struct Pair(u8, #[serde(skip_serializing_if = "Option::is_none")] Option<u8>);

#[derive(CardData, Serialize, Deserialize)]
enum Mode {
    Rail,
    #[serde(skip_deserializing)]
    Air,
}

fn even(number: &u8) -> Result<(), &'static str> {
    if number % 2 == 0 { Ok(()) } else { Err("odd") }
}

#[derive(CardData, Serialize, Deserialize)]
struct Even(#[card(check = even)] u8);

#[derive(CardData, Serialize, Deserialize)]
struct Seats {
    #[card(as = Even)]
    count: u8,
    #[serde(flatten)]
    #[card(max_properties = 3)]
    rest: std::collections::BTreeMap<String, u8>,
}

fn main() {}
