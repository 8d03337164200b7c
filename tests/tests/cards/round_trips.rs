//! What is stored opens as the same value, or is refused.

use std::collections::{BTreeMap, HashSet};

use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Field, One, data, issues_of, submit, value_of};

data! {
    #[serde(from = "u32")]
    struct Cents(u32);

    #[serde(from = "u32", into = "u32")]
    struct Price(u32);

    #[serde(from = "u32")]
    struct Money {
        cents: u32,
    }

    #[serde(from = "Value")]
    struct Quoted(String);

    #[serde(from = "(i8, i8)")]
    struct Swapped(i8, i8);

    #[serde(try_from = "String")]
    struct Email(String);

    #[serde(from = "Vec<u8>")]
    struct Tags(HashSet<u8>);
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    u32 => Cents: |dollars| Cents(dollars * 100);
    u32 => Price: |dollars| Price(dollars * 100);
    Price => u32: |Price(cents)| cents / 100;
    u32 => Money: |dollars| Money { cents: dollars * 100 };
    Value => Quoted: |value: Value| Quoted(value.to_string());
    (i8, i8) => Swapped: |(x, y)| Swapped(y, x);
    Vec<u8> => Tags: |tags| Tags(HashSet::from_iter(tags));
}

impl TryFrom<String> for Email {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.contains('@').then(|| Self(text.trim().to_lowercase())).ok_or("is no address")
    }
}

/// Where the issues that ask for `into` are.
fn asking_for_into(issues: &[Issue]) -> Vec<String> {
    let asking = issues.iter().filter(|it| it.tier == Tier::Hard && it.message.contains("`into`"));
    asking.map(|issue| issue.path.pointer()).collect()
}

fn in_a_call<T: Field>(value: Value) -> Vec<String> {
    let issues = One::<T>::validate(&json!({"v": value})).err().expect("it is refused");
    asking_for_into(&issues)
}

fn in_a_thread<T: Field>(v: T) -> Vec<String> {
    let refused = CardThread::new().upsert(CardEnvelope::new("1", One { v })).err();
    let Some(UpsertErrorKind::Invalid(issues)) = refused.map(|it| it.kind) else { panic!() };
    asking_for_into(&issues)
}

#[test]
fn a_call_that_would_be_converted_twice_is_refused() {
    assert_eq!(issues_of::<Cents>("5"), ["v check hard"]);
    assert_eq!(in_a_call::<Cents>(json!(5)), ["/v"]);
    assert_eq!(in_a_call::<Vec<Cents>>(json!([0, 5])), ["/v/1"]);
    assert_eq!(in_a_call::<Money>(json!(5)), ["/v"]);
    assert_eq!(in_a_call::<Quoted>(json!("a")), ["/v"]);
    assert_eq!(in_a_call::<Swapped>(json!([1, 2])), ["/v/0"]);
}

#[test]
fn so_is_a_card_that_the_app_makes() {
    assert_eq!(in_a_thread(Cents(500)), ["/v"]);
    assert_eq!(in_a_thread(Money { cents: 500 }), ["/v"]);
    assert_eq!(in_a_thread(Email("Ada@example.com".into())), ["/v"]);
    assert_eq!(in_a_thread(Email("Ada".into())), [""; 0]);
}

#[test]
fn so_is_an_answer() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = One<Cents>)]
    struct Tip {}

    let answered = CardEnvelope::new("1", Tip {}).answer(&submit(json!({"v": 5})));
    let Err(AnswerError::Invalid(issues)) = answered else { panic!("{answered:?}") };
    assert_eq!(asking_for_into(&issues), ["/v"]);
}

#[test]
fn a_conversion_that_reads_back_is_kept() {
    assert_eq!(value_of::<Price>("5"), Price(500));
    assert_eq!(value_of::<Email>(r#"" Ada@Example.com ""#).0, "ada@example.com");
    let tags = json!(Vec::from_iter(0..50)).to_string();
    assert_eq!(value_of::<Tags>(&tags).0.len(), 50);
}

#[test]
fn a_map_with_integer_keys_reads_back_beside_a_none() {
    data! {
        struct Prices {
            by_size: BTreeMap<u8, Price>,
            note: Option<String>,
        }
    }

    assert_eq!(value_of::<Prices>(r#"{"by_size":{"6":1}}"#).by_size, [(6, Price(100))].into());
}
