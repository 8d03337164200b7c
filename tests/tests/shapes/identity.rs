//! Types that look alike stay apart, and a schema is written whole or not at all.
#![allow(non_local_definitions, unreachable_pub)]

use kitn_cards::{Card, CardData, Registry, RegistryError};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

trait Holds {
    type Inner;
}

/// Makes a type named `Same`, whose tokens are written at this one place.
macro_rules! same {
    ($key:ty, $leaf:ty) => {
        #[derive(CardData, Serialize, Deserialize)]
        pub struct Same {
            value: $leaf,
        }

        impl Holds for $key {
            type Inner = Same;
        }
    };
}

type Of<Key> = <Key as Holds>::Inner;

/// If a type shared an id with the one inside it, it would be taken for a recursive type.
fn assert_nests<T: CardData>() {
    let schema: Value = serde_json::from_str(kitn_cards::schema::<T>()).unwrap();
    assert_eq!(schema["properties"]["value"]["properties"]["value"], json!({"type": "boolean"}));
}

#[test]
fn one_macro_call_makes_distinct_types_from_different_tokens() {
    macro_rules! both {
        () => {
            const _: () = {
                same!(u8, bool);
            };
            const _: () = {
                same!(u16, Of<u8>);
            };
        };
    }
    both!();
    assert_nests::<Of<u16>>();
}

#[test]
fn two_macro_calls_make_distinct_types_from_the_same_tokens() {
    const _: () = {
        type Leaf = bool;
        same!(i8, Leaf);
    };
    const _: () = {
        type Leaf = Of<i8>;
        same!(i16, Leaf);
    };
    assert_nests::<Of<i16>>();
}

#[test]
fn a_registry_refuses_the_schema_of_an_oversized_type() {
    type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
    type Sixteen<T> = Four<Four<Four<Four<T>>>>;

    #[derive(Card, Serialize, Deserialize)]
    struct Deep {
        value: Sixteen<Sixteen<Sixteen<Sixteen<bool>>>>,
    }

    let mut registry = Registry::new();
    registry.add::<Deep>();
    let error = registry.schema("deep").unwrap_err();
    assert!(matches!(error, RegistryError::BadSchema { .. }));
    assert!(error.to_string().contains("over 64 levels"), "{error}");
    assert_eq!(registry.schema("other"), Err(RegistryError::UnknownCard("other".into())));
}
