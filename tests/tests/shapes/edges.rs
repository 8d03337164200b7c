//! Cases that the generator does not reach, or that plain serde cannot read.

use std::collections::BTreeMap;

use kitn_cards::{Card, CardEnvelope};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::shapes::Numbers;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[test]
fn a_flattened_map_may_have_integer_keys() {
    /// Numbered flags beside a field.
    #[derive(Debug, Card, Serialize, Deserialize)]
    struct Flags {
        name: String,
        #[serde(flatten)]
        flags: BTreeMap<u8, bool>,
    }
    let validator = validator(&parse(Flags::SCHEMA));
    let (good, bad) = (json!({ "name": "", "2": true }), json!({ "name": "", "two": true }));
    assert!(validator.is_valid(&good) && !validator.is_valid(&bad));
    assert_eq!(Flags::validate(&good).unwrap().flags, [(2, true)].into());
    assert!(Flags::validate(&bad).is_err());
}

#[test]
fn the_extremes_of_wide_numbers_survive_text() {
    let text = format!(
        r#"{{"u8":0,"u16":0,"u32":0,"u64":0,"u128":{},"usize":0,"i8":0,"i16":0,"i32":0,"i64":0,
            "i128":{},"isize":0,"f32":0,"f64":{:e},"positive":1,"nonzero":-1}}"#,
        u128::MAX,
        i128::MIN,
        f64::MAX,
    );
    let card = Numbers::validate(text.as_str()).unwrap();
    assert_eq!((card.u128, card.i128, card.f64), (u128::MAX, i128::MIN, f64::MAX));
    let written = serde_json::to_string(&CardEnvelope::new("id", card)).unwrap();
    assert!(written.contains(&u128::MAX.to_string()) && written.contains(&i128::MIN.to_string()));
}

#[test]
fn the_largest_f32_reads_back() {
    /// One float.
    #[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
    struct Float {
        value: f32,
    }
    let envelope = CardEnvelope::new("id", Float { value: f32::MAX });
    assert!(envelope.validate().is_ok());
    let written = serde_json::to_string(&envelope).unwrap();
    assert_eq!(serde_json::from_str::<CardEnvelope<Float>>(&written).unwrap(), envelope);
    assert!(Float::validate(r#"{"value":3.5e38}"#).is_err());
}
