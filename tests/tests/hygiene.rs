//! The derives' output compiles, without a warning, whatever surrounds it.
#![deny(warnings)]
#![forbid(unsafe_code)]

use std::borrow::Cow;

use kitn_cards::{Card, CardData, CardSet, schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

fn properties<T: CardData>() -> Value {
    serde_json::from_str::<Value>(schema::<T>()).unwrap()["properties"].take()
}

fn names<T: CardData>() -> Vec<String> {
    properties::<T>().as_object().unwrap().keys().cloned().collect()
}

#[allow(dead_code, unused_macros, non_camel_case_types, non_upper_case_globals)]
mod shadowed {
    use ::std::{option::Option as Maybe, string::String as Text, vec::Vec as List};

    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Ok;
    struct Err;
    struct Box;
    struct Vec;
    struct String;
    struct Default;
    struct Sized;
    struct i128;
    mod core {}
    mod std {}
    mod kitn_cards {}
    macro_rules! shadow {
        ($($name:ident)*) => {$(macro_rules! $name { () => {}; })*};
    }
    shadow!(panic unreachable module_path concat assert);

    const MOST: u8 = 9;

    fn not_root(name: &str) -> ::std::result::Result<(), &'static str> {
        (name != "root").then_some(()).ok_or("choose another name")
    }

    #[derive(::kitn_cards::CardData, ::serde::Serialize, ::serde::Deserialize)]
    pub(crate) struct Tree<T> {
        value: T,
        #[card(max_items = 2)]
        children: List<Tree<T>>,
    }

    #[derive(::kitn_cards::CardData, ::serde::Serialize, ::serde::Deserialize)]
    #[serde(tag = "kind")]
    pub(crate) enum Step {
        Stop,
        Go {
            #[card(minimum = 0.5)]
            speed: f64,
        },
        Named(Name),
    }

    #[derive(::kitn_cards::Card, ::serde::Serialize, ::serde::Deserialize)]
    #[card(strict(openai, anthropic))]
    pub(crate) struct Name {
        #[card(pattern = "^[a-z]+$", check = not_root)]
        name: Text,
    }

    /// A plan.
    #[derive(::kitn_cards::Card, ::serde::Serialize, ::serde::Deserialize)]
    #[card(at_least_one_of(tree, steps), when(level = 9, require(tree)))]
    pub(crate) struct Plan {
        #[card(maximum = MOST, examples(1, 2), title = "Level", "x-unit" = "m")]
        level: u8,
        #[serde(skip_serializing_if = "Maybe::is_none")]
        tree: Maybe<Tree<bool>>,
        #[card(min_items = 1)]
        steps: Maybe<List<Step>>,
        #[serde(flatten)]
        name: Name,
    }

    #[derive(::kitn_cards::Card, ::serde::Serialize, ::serde::Deserialize)]
    #[card(strict(openai))]
    pub(crate) struct Table<T> {
        #[card(min_items = 1)]
        rows: List<T>,
    }

    #[derive(::kitn_cards::CardSet)]
    #[card(strict(openai), reserve(tools = 1), limits(optional = 30))]
    pub(crate) enum Set {
        Name(Name),
        Table(Table<bool>),
        #[card(non_strict)]
        Plan(Plan),
    }
}

#[test]
fn prelude_names_may_be_shadowed() {
    assert_eq!(shadowed::Set::TYPES, ["name", "table", "plan"]);
    assert_eq!(names::<shadowed::Plan>(), ["level", "tree", "steps", "name"]);
    assert_eq!(properties::<shadowed::Plan>()["level"]["maximum"], 9);
    assert!(shadowed::Name::validate(r#"{"name":"ada"}"#).is_ok());
    assert!(shadowed::Name::validate(r#"{"name":"root"}"#).is_err());
}

#[allow(dead_code, non_camel_case_types)]
mod primitives {
    struct u64;
    struct usize;
    struct bool;
    struct str;

    #[derive(kitn_cards::CardData)]
    pub(crate) struct Count {
        #[card(maximum = 3)]
        count: u8,
    }
}

#[test]
fn primitive_names_may_be_shadowed() {
    assert_eq!(properties::<primitives::Count>()["count"]["maximum"], 3);
}

mod facade {
    pub(crate) use kitn_cards as cards;
}

#[test]
fn the_library_may_be_named_by_a_path() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(crate = facade::cards)]
    struct Note {
        text: String,
    }
    #[derive(CardSet)]
    #[card(crate = "crate::facade::cards")]
    enum Set {
        Note(Note),
    }
    assert_eq!(Set::TYPES, ["note"]);
    assert_eq!(names::<Note>(), ["text"]);
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    #[derive(CardData, Serialize, Deserialize)]
    enum Kind {
        Loop { r#in: bool },
    }
    #[derive(Card, Serialize, Deserialize)]
    #[card(when(r#type = "a", require(r#ref)))]
    struct r#Match {
        r#type: String,
        r#ref: Option<Kind>,
    }
    assert_eq!(Match::TYPE, "match");
    assert_eq!(names::<Match>(), ["type", "ref"]);
    assert!(Match::validate(r#"{"type":"a"}"#).is_err());
    assert!(Match::validate(r#"{"type":"a","ref":{"Loop":{"in":true}}}"#).is_ok());
}

#[test]
fn cfg_decides_fields_and_attributes() {
    #[derive(Card, Serialize, Deserialize)]
    struct Note {
        #[cfg(not(test))]
        absent: NoSuchType,
        #[cfg(test)]
        #[cfg_attr(test, card(min_length = 2))]
        present: String,
    }
    assert_eq!(properties::<Note>(), json!({"present": {"type": "string", "minLength": 2}}));
}

#[test]
fn a_macro_may_make_the_types() {
    macro_rules! card {
        ($name:ident, $doc:literal, $field:ident: $type:ty, $least:expr, $pattern:literal, $check:path) => {
            #[doc = $doc]
            #[derive(Card, Serialize, Deserialize)]
            #[card(strict(openai))]
            struct $name {
                #[card(min_items = $least, items(pattern = $pattern), check = $check)]
                $field: $type,
            }
        };
    }
    fn short(words: &[String]) -> Result<(), &'static str> {
        if words.len() < 3 { Ok(()) } else { Err("too many") }
    }
    card!(First, "The first.", words: Vec<String>, 1, "^a", short);
    card!(Second, "The second.", tags: Vec<String>, 1 + 1, "^b", short);
    assert_eq!(First::DESCRIPTION, "The first.");
    assert_eq!(properties::<First>()["words"]["items"]["pattern"], "^a");
    assert_eq!(properties::<Second>()["tags"]["minItems"], 2);
    assert!(First::validate(r#"{"words":["a","a","a"]}"#).is_err());
}

#[test]
fn lifetimes_and_const_generics_work() {
    #[derive(Card, Serialize, Deserialize)]
    struct Quote<'a> {
        #[card(min_length = 1)]
        text: Cow<'a, str>,
        replies: Vec<Quote<'a>>,
    }
    #[derive(Card, Serialize, Deserialize)]
    struct Few<'a, T, const N: usize = 2> {
        #[card(max_items = N)]
        items: Vec<T>,
        label: Cow<'a, str>,
    }
    assert!(Quote::validate(r#"{"text":"a","replies":[{"text":"b","replies":[]}]}"#).is_ok());
    assert!(Quote::validate(r#"{"text":"a","replies":[{"text":"","replies":[]}]}"#).is_err());
    assert_eq!(properties::<Few<bool>>()["items"]["maxItems"], 2);
    assert_eq!(properties::<Few<bool, 5>>()["items"]["maxItems"], 5);
}

#[test]
fn constants_may_be_bounds() {
    const LOW: i8 = -4;
    #[derive(Card, Serialize, Deserialize)]
    struct Reading {
        #[card(minimum = LOW, maximum = i16::MAX)]
        level: i32,
        #[card(max_length = Self::LONGEST * 2)]
        label: String,
    }
    impl Reading {
        const LONGEST: usize = 8;
    }
    assert_eq!(
        properties::<Reading>(),
        json!({
            "level": {"type": "integer", "minimum": -4, "maximum": 32767},
            "label": {"type": "string", "maxLength": 16},
        })
    );
}

#[test]
fn a_macro_may_pass_any_part_of_an_attribute() {
    macro_rules! card {
        ($whole:meta, $key:ident = $value:expr, $most:literal, $(#[$own:meta])* $field:ident) => {
            #[derive(CardData, Serialize, Deserialize)]
            struct Made {
                #[card($whole, $key = $value, maximum = $most, default = $value)]
                $(#[$own])*
                $field: i64,
            }
        };
    }
    card!(
        multiple_of = 2,
        minimum = -8,
        -2,
        #[doc = "Low."]
        #[card(examples(-4))]
        level
    );
    assert_eq!(
        properties::<Made>()["level"],
        json!({
            "type": "integer", "description": "Low.", "multipleOf": 2, "minimum": -8,
            "maximum": -2, "default": -8, "examples": [-4],
        })
    );
}

#[test]
fn a_value_may_have_commas_between_generic_arguments() {
    fn refuse<T, U>(_: &T) -> Result<(), &'static str> {
        Err(std::any::type_name::<U>())
    }
    #[derive(Debug, Card, Serialize, Deserialize)]
    struct Sizes {
        #[card(minimum = size_of::<Result<u8, u8>>(), maximum = 1 << 3, check = refuse::<u8, bool>)]
        size: u8,
    }
    assert_eq!(
        properties::<Sizes>()["size"],
        json!({"type": "integer", "minimum": 2, "maximum": 8})
    );
    assert_eq!(Sizes::validate(r#"{"size":2}"#).unwrap_err()[0].message, "bool");
}

#[test]
fn a_packed_struct_and_cfg_on_variants_work() {
    #[derive(Clone, Copy, CardData, Serialize, Deserialize)]
    enum Unit {
        #[cfg(not(test))]
        Absent(NoSuchType),
        #[cfg_attr(test, serde(rename = "m"))]
        Metre,
    }
    #[derive(Card, Serialize, Deserialize)]
    #[repr(C, packed)]
    struct Length {
        unit: Unit,
        amount: u32,
    }
    assert_eq!(properties::<Length>()["unit"]["const"], "m");
    assert_eq!({ Length::validate(r#"{"unit":"m","amount":3}"#).unwrap().amount }, 3);
}
