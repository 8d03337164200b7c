//! A tool call's arguments. The first byte picks the card.
#![no_main]

use std::sync::LazyLock;

use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::{Arguments, Card, CardEnvelope, Issue, Keyword, Reader, Registry, Repair};
use kitn_cards_fuzz::cards::{AnyCard, Nested, Scalars, Unions, position};
use kitn_cards_fuzz::{
    any_part, are_harmless, has_encoding, has_huge_number, json, judge, parse, target,
};
use serde_json::Value;

target!(check, "arguments.txt");

/// The card's JSON and the repairs, or the issues.
type Reading = Result<(Value, Vec<Repair>), Vec<Issue>>;

struct Subject {
    card_type: &'static str,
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
    // serde_json makes a float of `-0`, as it does of a huge integer.
    let is_minus_zero =
        |part: &Value| part.as_f64().is_some_and(|it| it == 0.0 && it.is_sign_negative());
    if has_huge_number(&value) || any_part(&value, &is_minus_zero) {
        return;
    }
    if value.is_object() {
        assert_eq!(readings, subject.read((&value).into()), "text and `Value`");
    }

    let [exact, _, repaired] = &readings;
    let is_valid = subject.judge.is_valid(&value);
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
                let (read, repairs) = repaired.as_ref().unwrap();
                assert!(read == data && are_harmless(repairs), "{data} became {repaired:?}");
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
        [(self.validate)(input), self.call(input, false), self.call(input, true)]
    }

    fn call(&self, input: Arguments<'_>, repairs: bool) -> Reading {
        let name = kitn_cards::tool_name_for_card_type(self.card_type);
        match Reader::new().repairs(repairs).tool_call::<AnyCard>(&name, input, "1").unwrap() {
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
                Err(invalid.issues().to_vec())
            }
        }
    }
}

fn is_malformed(reading: &Reading) -> bool {
    reading.as_ref().is_err_and(|issues| issues.iter().any(|it| it.keyword == Keyword::Syntax))
}

/// The refusals that `docs/validation.md` lists, which a schema cannot state.
fn is_deliberate(issue: &Issue) -> bool {
    match issue.keyword {
        Keyword::UniqueBy | Keyword::Schemes | Keyword::Limit => true,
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
