//! Where `validate` differs from the schema on purpose.

use kitn_cards::{Card, Issue, Issues, Keyword};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::shapes::{Maps, Renamed};
use serde_json::{Value, json};

/// Whether every issue is one that a schema validator cannot be expected to find.
pub(crate) fn is_deliberate(issues: &Issues, instance: &Value) -> bool {
    issues.iter().all(|issue| is_deliberate_issue(issue, instance))
}

pub(crate) fn is_deliberate_issue(issue: &Issue, instance: &Value) -> bool {
    matches!(issue.keyword, Keyword::UniqueBy | Keyword::Schemes)
        || is_from_a_check(issue)
        || is_of_a_fields_default(issue)
        || is_beyond_its_type(issue, instance)
        || is_key_out_of_range(issue)
}

/// serde's own refusals have this keyword too, and must not pass for a check function's.
fn is_from_a_check(issue: &Issue) -> bool {
    const MESSAGES: &[&str] = &[
        "ends before it starts",
        "is not a key of",
        "so it needs a `default`",
        "cannot be drawn",
        "cannot be used",
        "must not be above",
        "video's URL",
        "must be https",
        "can be ticked",
        "locked as ticked",
    ];
    issue.keyword == Keyword::Check && MESSAGES.iter().any(|part| issue.message.contains(part))
}

/// A form's schema takes any `default`, and its check holds that to the field's own rules.
fn is_of_a_fields_default(issue: &Issue) -> bool {
    let pointer = issue.path.pointer();
    pointer.starts_with("/properties/") && pointer.split('/').skip(3).any(|key| key == "default")
}

fn is_beyond_its_type(issue: &Issue, instance: &Value) -> bool {
    let Some(Value::Number(number)) = instance.pointer(&issue.path.pointer()) else { return false };
    let is_inexact = number.is_f64() && number.as_f64().is_some_and(|n| n.abs() >= 2f64.powi(53));
    let is_long = number.as_i128().is_some() && !number.is_i64();
    match issue.keyword {
        Keyword::Type => is_inexact,
        Keyword::Minimum | Keyword::Maximum => is_inexact || is_long,
        _ => false,
    }
}

fn is_key_out_of_range(issue: &Issue) -> bool {
    let pointer = issue.path.pointer();
    let key = pointer.rsplit('/').next().and_then(|key| key.parse::<i128>().ok());
    matches!(issue.keyword, Keyword::Minimum | Keyword::Maximum)
        && key.is_some_and(|key| key.abs() > u32::MAX.into())
}

#[test]
fn an_alias_is_read_but_not_advertised() {
    let instance = json!({ "FIRST-NAME": "", "a.b-c": 1, "properties": true, "color": "red" });
    assert!(!validator(&parse(Renamed::SCHEMA)).is_valid(&instance));
    assert!(Renamed::validate(&instance).unwrap().colour.is_some());
}

#[test]
fn an_integer_key_must_fit_its_type() {
    let instance = json!({
        "by_text": {}, "by_unsigned": { "4294967296": true }, "by_signed": {}, "by_colour": {},
        "by_letter": {}, "by_address": {},
    });
    assert!(validator(&parse(Maps::SCHEMA)).is_valid(&instance));
    assert!(Maps::validate(&instance).unwrap_err().iter().all(is_key_out_of_range));
}
