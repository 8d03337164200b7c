//! What is built is what was checked, and nothing that the model sent vanishes.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::net::Ipv6Addr;
use std::path::PathBuf;

use fastrand::Rng;
use kitn_cards::{Card, CardEnvelope, Reader, RepairKind};
use kitn_cards_tests::generate::{Generator, pick};
use kitn_cards_tests::kept::{Alike, is_kept};
use kitn_cards_tests::mutate::mutate;
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::shapes::family::*;
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

macro_rules! combinations {
    ($($(#[$gate:meta])* $name:ident: $leaf:ty => $($wrapper:ident),+;)*) => {$(
        #[test]
        $(#[$gate])*
        fn $name() {
            $(holds(<$wrapper<$leaf>>::SCHEMA, accept::<$wrapper<$leaf>>, alike::<$leaf>);)+
        }
    )*};
}

combinations! {
    single: f32 => Placed;
    wide_integer: u128 => Placed;
    any: Value => Placed;
    defaulted: Filter => Placed;
    nullable: Deadline => Placed;
    refusing: Even => Placed;
    one_or_many: OneOrMany => Placed;
    narrow_or_wide: NarrowOrWide => Placed;
    word_or_map: WordOrMap => Placed;
    address: Ipv6Addr => Placed, Keyed;
    path: PathBuf => Keyed;
    integer: i64 => Keyed;
    #[cfg(feature = "foreign")] uuid: uuid::Uuid => Keyed;
    #[cfg(feature = "foreign")] url: url::Url => Keyed;
    #[cfg(feature = "foreign")] decimal: rust_decimal::Decimal => Placed, Keyed;
    #[cfg(feature = "foreign")] instant: chrono::DateTime<chrono::Utc> => Keyed;
}

for_each_shape!(any_card_reopens);
for_each_builtin!(any_card_reopens);

fn any_card_reopens<C: Card + Debug + PartialEq>() {
    let (generator, rng) = (crate::instances::generator(C::SCHEMA), &mut Rng::with_seed(1));
    for _ in 0..200 {
        let sent = mutate(&generator.candidate(rng), rng).to_string();
        accept::<C>(Reader::new(), &sent).unwrap_or_else(|fault| panic!("{sent}: {fault}"));
    }
}

/// The leaf's own type says which spellings are one value.
fn alike<L: DeserializeOwned + PartialEq>(left: &Value, right: &Value) -> bool {
    matches!((L::deserialize(left), L::deserialize(right)), (Ok(left), Ok(right)) if left == right)
}

struct Accepted {
    /// As it is stored.
    data: Value,
    /// How many strings were listed as standing for absence.
    blanks: usize,
}

/// `None` if the call is refused. Any card that it gives must reopen equal.
type Accept = fn(Reader, &str) -> Result<Option<Accepted>, String>;

fn accept<C: Card + Debug + PartialEq>(
    reader: Reader,
    sent: &str,
) -> Result<Option<Accepted>, String> {
    let call = reader.tool_call::<C>(C::TOOL_NAME, sent, "1").unwrap();
    let is_accepted = call.is_ok();
    let Ok(envelope) = call.or_else(|invalid| invalid.into_card()) else { return Ok(None) };
    let stored = serde_json::to_string(&envelope).map_err(|error| error.to_string())?;
    match serde_json::from_str::<CardEnvelope<C>>(&stored) {
        Ok(opened) if opened == envelope => {}
        other => return Err(format!("{stored} reopens as {other:?}")),
    }
    if is_accepted {
        envelope.validate().map_err(|issues| format!("{stored} is invalid: {issues}"))?;
    }
    let blanks =
        envelope.repairs().iter().filter(|it| it.kind == RepairKind::BlankAsAbsent).count();
    Ok(is_accepted.then(|| Accepted { data: parse(&stored)["data"].take(), blanks }))
}

/// Values that are easily mistaken for one another.
fn lookalike(schema: &Value, rng: &mut Rng) -> Option<Value> {
    let choices = match (schema["type"].as_str()?, schema["format"].as_str()) {
        _ if rng.u8(..4) == 0 || schema.get("enum").or(schema.get("const")).is_some() => {
            return None;
        }
        ("number", _) => json!([0.1, 0.100000001, 1e-50, 1e300, 7.0385307e-26, 16777217, 0]),
        ("string", Some("ipv6")) => json!(["::1", "0::1", "::a", "::A"]),
        ("string", Some("uri")) => json!(["https://a.example", "https://A.example:443/", "a:b"]),
        ("string", Some("date-time")) => {
            json!(["2030-01-31T09:30:00Z", "2030-01-31T10:30:00+01:00", "2031-01-01T00:00:00Z"])
        }
        ("string", None) if schema.get("pattern").is_some() => json!(["1", "1.0", "01", "-2"]),
        ("string", None) => json!(["a/b", "a//b", "a/b/", "Red"]),
        _ => return None,
    };
    Some(pick(rng, choices.as_array()?).clone())
}

/// How many values there are other than containers and `null`.
fn scalars(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(scalars).sum(),
        Value::Object(members) => members.values().map(scalars).sum(),
        scalar => usize::from(!scalar.is_null()),
    }
}

fn holds(schema: &str, accept: Accept, alike: Alike) {
    let schema = parse(schema);
    let generator = Generator::new(&schema).with_hook(lookalike);
    let is_valid = |value: &Value| generator.validator().is_valid(value);
    let check = |sent: &Value| {
        let text = sent.to_string();
        // No `Value` holds this number, so it is put into the text.
        accept(Reader::new(), &text.replace(&u64::MAX.to_string(), "18446744073709551617"))?;
        if let Some(Accepted { data, .. }) = accept(Reader::new().repairs(false), &text)?
            && is_valid(sent)
            && !is_kept(sent, &data, alike)
        {
            return Err(format!("became {data}"));
        }
        // Repairs and encodings change a value's form, so there it can only be counted.
        match accept(Reader::new(), &text)? {
            Some(Accepted { data, blanks })
                if scalars(sent) > scalars(&data) + blanks || !is_valid(&data) =>
            {
                Err(format!("was repaired to {data}"))
            }
            data => Ok(data.is_some()),
        }
    };
    let (rng, mut accepted, mut faults) = (&mut Rng::with_seed(1), BTreeSet::new(), Vec::new());
    for _ in 0..200 {
        // One place at a time, so that a refusal in one hides no fault in another.
        for (place, value) in generator.candidate(rng).as_object().unwrap() {
            let drawn = json!({ place: value });
            for sent in [mutate(&drawn, rng), mutate(&drawn, rng), drawn] {
                match check(&sent) {
                    Ok(true) if sent.get(place).is_some() => _ = accepted.insert(place.clone()),
                    Ok(_) => {}
                    Err(fault) => faults.push(format!("{sent}: {fault}")),
                }
            }
        }
    }
    faults.sort_by_key(String::len);
    faults.dedup();
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n")
    );
    let places = schema["properties"].as_object().unwrap();
    assert_eq!(accepted, places.keys().cloned().collect(), "some place refuses everything");
}
