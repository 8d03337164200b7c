//! A tool call's arguments. The first byte picks the card.
#![no_main]

use std::sync::LazyLock;

use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::{
    Arguments, Card, CardEnvelope, Issue, Keyword, Limits, Reader, Registry, Repair, RepairKind,
};
use kitn_cards_fuzz::cards::{AnyCard, Nested, Scalars, Unions, position};
use kitn_cards_fuzz::kept::is_kept;
use kitn_cards_fuzz::{
    any_part, are_harmless, has_encoding, has_huge_number, json, judge, parse, target,
};
use serde_json::Value;

target!(check, "arguments.txt");

/// The card's JSON and the repairs, or the issues.
type Reading = Result<(Value, Vec<Repair>), Vec<Issue>>;

struct Subject {
    card_type: &'static str,
    schema: Value,
    judge: jsonschema::Validator,
    /// With the card's `SCHEMA` as a document.
    registry: Registry,
    validate: fn(Arguments<'_>) -> Reading,
    by_serde: fn(&str) -> Option<Value>,
}

fn subject<C: Card>() -> Subject {
    fn data<C: Card>(card: C) -> Value {
        json(CardEnvelope::new("1", card))["data"].take()
    }
    let mut registry = Registry::new();
    registry.add_schema(C::TYPE, parse(C::SCHEMA)).unwrap();
    Subject {
        card_type: C::TYPE,
        schema: parse(C::SCHEMA),
        judge: judge(&parse(C::SCHEMA)),
        registry,
        validate: |input| {
            C::validate(input)
                .map(|card| (data(card), Vec::new()))
                .map_err(|issues| issues.to_vec())
        },
        by_serde: |text| serde_json::from_str::<C>(text).ok().map(data),
    }
}

static SUBJECTS: LazyLock<[Subject; 10]> = LazyLock::new(|| {
    [
        subject::<Confirm>(),
        subject::<Choice>(),
        subject::<Tasks>(),
        subject::<Form>(),
        subject::<Link>(),
        subject::<Embed>(),
        subject::<Artifact>(),
        subject::<Scalars>(),
        subject::<Unions>(),
        subject::<Nested>(),
    ]
});

fn check(choice: usize, bytes: &[u8]) {
    let subject = &SUBJECTS[position(choice)];
    let readings = subject.read(bytes.into());
    let Ok(text) = str::from_utf8(bytes) else {
        return assert!(readings.iter().all(is_malformed));
    };
    let Ok(value) = serde_json::from_str::<Value>(text) else {
        // serde_json stops one level before we do, and at numbers that we can skip.
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        return assert!(is_json || readings[0].is_err(), "accepted what is not JSON");
    };
    // Equal keys, of which `value` has lost one.
    if is_malformed(&readings[0]) {
        return assert!(!is_malformed(&(subject.validate)((&value.to_string()).into())));
    }
    if value.is_object() {
        assert_eq!(readings, subject.read((&spaced(text)).into()), "whitespace");
    }
    if let Ok((data, _)) = &readings[1] {
        // As text, because serde_json may have rounded `value`.
        assert_eq!(
            Ok(data),
            (subject.validate)((&data.to_string()).into()).as_ref().map(|it| &it.0)
        );
    }
    // From here on the input is `value`, which has rounded what serde_json cannot hold.
    let text = &value.to_string();
    let readings = subject.read(text.into());
    if value.is_object() {
        // A `Value` has lost a fraction's digits as written, which the repair to a string needs.
        let compared = if any_part(&value, &Value::is_f64) { 2 } else { 3 };
        let parsed = subject.read((&value).into());
        assert_eq!(readings[..compared], parsed[..compared], "text and `Value`");
    }
    let dropping = subject.call(text.into(), Reader::new().repairs(false).drop_unknown_keys(true));

    let [exact, plain, repaired] = &readings;
    if let (Ok((data, _)), Ok((same, repairs))) = (plain, repaired) {
        assert!(data == same, "repaired a valid value: {repairs:?}");
    }
    let is_valid = subject.judge.is_valid(&value);
    // A schema does not state the bounds of a 64-bit type, nor that a large float is inexact.
    let is_deliberate = |issue: &Issue| {
        let number = value.pointer(&issue.path.pointer()).filter(|it| it.is_number());
        is_deliberate(issue) || number.is_some_and(has_huge_number)
    };
    match exact {
        Ok((data, _)) => {
            assert!(is_valid, "accepted against the schema");
            // serde reads a `null` in an `Option<Value>` as `None`.
            if let Some(by_serde) = (subject.by_serde)(text)
                && !any_part(&value, &|part| part.get("any") == Some(&Value::Null))
            {
                assert_eq!(*data, by_serde, "serde builds another value");
            }
            if !has_encoding(&value) {
                let (read, repairs) = dropping.as_ref().unwrap();
                assert_eq!(read, data);
                assert_nothing_vanishes(&subject.schema, &value, data, repairs, plain);
            }
        }
        Err(issues) => assert!(!is_valid || issues.iter().all(is_deliberate), "{issues:?}"),
    }
    match subject.registry.validate(subject.card_type, text) {
        Ok(()) => assert!(is_valid, "the document accepted it against the schema"),
        Err(issues) => assert!(!is_valid || issues.iter().all(is_deliberate), "document: {issues}"),
    }
}

impl Subject {
    /// Exactly, as a call without repairs, and as a call with them.
    fn read(&self, input: Arguments<'_>) -> [Reading; 3] {
        let call = |repairs| self.call(input, Reader::new().repairs(repairs));
        [(self.validate)(input), call(false), call(true)]
    }

    fn call(&self, input: Arguments<'_>, reader: Reader) -> Reading {
        let name = kitn_cards::tool_name_for_card_type(self.card_type);
        match reader.tool_call::<AnyCard>(&name, input, "1").unwrap() {
            Ok(envelope) => {
                let mut stored = json(&envelope);
                envelope.validate().unwrap();
                assert!(self.judge.is_valid(&stored["data"]), "{stored} breaks the schema");
                assert_eq!(envelope, serde_json::from_value(stored.clone()).unwrap());
                Ok((stored["data"].take(), envelope.repairs().to_vec()))
            }
            Err(invalid) => {
                assert!(!invalid.issues().is_empty());
                assert!(!invalid.correction().contains(|c: char| c.is_control() && c != '\n'));
                let issues = invalid.issues().to_vec();
                if let Ok(drawn) = invalid.into_card() {
                    assert_eq!(drawn, serde_json::from_value(json(&drawn)).unwrap());
                }
                Err(issues)
            }
        }
    }
}

/// Each value that was sent is in the card, or is listed as dropped and refused by default.
fn assert_nothing_vanishes(
    schema: &Value,
    sent: &Value,
    data: &Value,
    repairs: &[Repair],
    by_default: &Reading,
) {
    let mut rest = sent.clone();
    let (dropped, others): (Vec<_>, Vec<_>) =
        repairs.iter().cloned().partition(|repair| repair.kind == RepairKind::UnknownKey);
    assert!(are_harmless(&others), "repaired a valid value: {others:?}");
    assert_eq!(by_default.is_ok(), dropped.is_empty(), "{by_default:?}");
    // No more repairs than this are listed.
    if repairs.len() >= Limits::DEFAULT.issues {
        return;
    }
    for repair in dropped {
        *rest.pointer_mut(&repair.path.pointer()).unwrap() = Value::Null;
    }
    // A built-in leaves out a field that is at its default.
    let mut data = data.clone();
    restore_defaults(schema, &rest, &mut data);
    assert!(is_kept(&rest, &data, |_, _| false), "{sent} became {data}");
}

fn restore_defaults(schema: &Value, sent: &Value, data: &mut Value) {
    match (sent, data) {
        (Value::Array(sent), Value::Array(data)) => {
            sent.iter().zip(data).for_each(|(own, other)| restore_defaults(schema, own, other));
        }
        (Value::Object(sent), Value::Object(data)) => {
            for (key, own) in sent {
                match data.get_mut(key) {
                    Some(other) => restore_defaults(schema, own, other),
                    None if is_default(schema, key, own) => {
                        _ = data.insert(key.clone(), own.clone())
                    }
                    None => {}
                }
            }
        }
        _ => {}
    }
}

fn is_default(schema: &Value, key: &str, value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => any_part(schema, &|part| part["properties"][key].get("default") == Some(value)),
    }
}

fn is_malformed(reading: &Reading) -> bool {
    reading.as_ref().is_err_and(|issues| issues.iter().any(|it| it.keyword == Keyword::Syntax))
}

/// The refusals that `docs/validation.md` lists, which a schema cannot state.
fn is_deliberate(issue: &Issue) -> bool {
    let pointer = issue.path.pointer();
    match issue.keyword {
        // A form's check holds a `default` to its field's own rules.
        _ if pointer.starts_with("/properties/") && pointer.contains("/default") => true,
        Keyword::UniqueBy | Keyword::Schemes | Keyword::Limit => true,
        Keyword::PropertyNames => issue.message == "is a reserved key",
        Keyword::Format => issue.message.starts_with("must have a host"),
        Keyword::Check => !issue.message.contains("expected") && !issue.message.contains("variant"),
        Keyword::Maximum => issue.path.pointer().contains("/by_number/"),
        _ => false,
    }
}

/// The same JSON with a space on each side of its punctuation.
fn spaced(text: &str) -> String {
    let (mut spaced, mut quoted, mut escaped) = (String::new(), false, false);
    for character in text.chars() {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        match character {
            '{' | '}' | '[' | ']' | ',' | ':' if !quoted => spaced.extend([' ', character, '\n']),
            _ => spaced.push(character),
        }
    }
    spaced
}
