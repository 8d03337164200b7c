//! What is stored opens as the same value, or is refused.

use std::collections::{BTreeMap, HashSet};
use std::net::Ipv4Addr;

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

fn one() -> u8 {
    1
}

fn is_few(count: &u8) -> bool {
    *count <= 5
}

fn is_blank(text: &Option<String>) -> bool {
    text.as_ref().is_none_or(|text| text.trim().is_empty())
}

fn nan() -> f64 {
    f64::NAN
}

fn is_nan(number: &f64) -> bool {
    number.is_nan()
}

/// It has no `PartialEq`.
#[derive(Default, CardData, Serialize, Deserialize)]
struct Size(u8);

impl Size {
    fn is_small(&self) -> bool {
        is_few(&self.0)
    }
}

#[derive(Tool, Serialize, Deserialize)]
#[card(approval)]
struct Restart {
    #[serde(default = "one", skip_serializing_if = "is_few")]
    times: u8,
    #[serde(default, skip_serializing_if = "is_few")]
    delay: u8,
    #[serde(skip_serializing_if = "is_few")]
    #[card(default = 2)]
    hosts: u8,
    #[serde(skip_serializing_if = "is_blank")]
    #[card(default = "none")]
    note: Option<String>,
    #[serde(default, skip_serializing_if = "Size::is_small")]
    size: Size,
    #[serde(default = "nan", skip_serializing_if = "is_nan")]
    load: f64,
    policy: Option<Policy>,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(default)]
struct Policy {
    #[serde(skip_serializing_if = "is_few")]
    retries: u8,
}

impl Default for Policy {
    fn default() -> Self {
        Self { retries: 4 }
    }
}

fn approval_body(arguments: &str) -> Result<Option<String>, InvalidCard> {
    match Reader::new().tool::<Restart>("restart", arguments, "1").unwrap()? {
        Called::NeedsApproval { approval, .. } => Ok(approval.body),
        Called::Ready(_) => panic!("it needs approval"),
    }
}

#[test]
fn a_sent_value_that_serde_would_skip_is_refused() {
    for (arguments, path) in [
        (r#"{"times":3}"#, "/times"),
        (r#"{"delay":3}"#, "/delay"),
        (r#"{"hosts":3}"#, "/hosts"),
        (r#"{"note":" "}"#, "/note"),
        (r#"{"size":3}"#, "/size"),
        (r#"{"policy":{"retries":3}}"#, "/policy/retries"),
    ] {
        let invalid = approval_body(arguments).expect_err(arguments);
        let [issue] = &invalid.issues()[..] else { panic!("{invalid}") };
        assert_eq!((issue.path.pointer().as_str(), issue.tier), (path, Tier::Hard));
        assert!(issue.message.contains("skip_serializing_if"), "{issue}");
    }
}

#[test]
fn a_skipped_default_needs_no_line_in_an_approval() {
    assert_eq!(approval_body("{}").unwrap(), None);
    let defaults = r#"{"times":1,"delay":0,"hosts":2,"size":0,"policy":{"retries":4}}"#;
    assert_eq!(approval_body(defaults).unwrap().unwrap(), "policy: {}");
    assert_eq!(
        approval_body(r#"{"times":6,"note":"a"}"#).unwrap().unwrap(),
        "times: 6\nnote: \"a\""
    );
}

#[test]
fn skipping_is_checked_in_variants_and_asks_nothing_more_of_a_type() {
    fn is_low(address: &Ipv4Addr) -> bool {
        address.octets()[0] < 128
    }

    fn localhost() -> Ipv4Addr {
        Ipv4Addr::LOCALHOST
    }

    data! {
        #[serde(tag = "kind")]
        enum Target {
            Host {
                #[serde(default = "localhost", skip_serializing_if = "is_low")]
                #[card(as = String)]
                address: Ipv4Addr,
            },
        }
    }

    /// Only ever written, as an `answer_with` function's answer may be.
    #[derive(CardData, Serialize)]
    struct Row<'a> {
        #[serde(default, skip_serializing_if = "str::is_empty")]
        name: &'a str,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cells: Vec<Cell>,
    }

    #[derive(CardData, Serialize)]
    struct Cell(u8);

    assert!(schema::<Row>().contains("cells"));
    value_of::<Target>(r#"{"kind":"Host","address":"127.0.0.1"}"#);
    let skipped = issues_of::<Target>(r#"{"kind":"Host","address":"10.0.0.1"}"#);
    assert_eq!(skipped, ["v.address check hard"]);
}

#[test]
fn a_server_field_is_not_skipped_unless_it_has_its_default() {
    #[derive(Card, Serialize, Deserialize)]
    struct Transfer {
        #[card(server)]
        #[serde(default, skip_serializing_if = "is_few")]
        fee: u8,
    }

    fn is_few(fee: &u8) -> bool {
        *fee < 5
    }

    let is_valid = |fee| kitn_cards::CardEnvelope::new("1", Transfer { fee }).validate().is_ok();
    assert_eq!([0, 3, 5].map(is_valid), [true, false, true]);
}
