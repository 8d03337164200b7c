//! A valid card that is damaged as models damage them comes back whole. One that is cut off does not.

use fastrand::Rng;
use kitn_cards::{Card, Keyword, Reader};
use kitn_cards_tests::generate::pick;
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::{Value, json};

use crate::instances::{accepted, generator};

for_each_shape!(comes_back);
for_each_builtin!(comes_back);

/// The card's data, or the keywords of its issues.
type Read = fn(Reader, &str, &str) -> Result<Value, Vec<Keyword>>;

fn comes_back<C: Card + PartialEq>() {
    let read: Read = |reader, name, text| match reader.tool_call::<C>(name, text, "1").unwrap() {
        Ok(card) => Ok(json!(card)["data"].take()),
        Err(invalid) => Err(invalid.issues().iter().map(|issue| issue.keyword).collect()),
    };
    let instances = accepted(&generator(C::SCHEMA), |value| C::validate(value).map(drop));
    // As cards, because a `HashSet` is written in any order.
    let same =
        |left: &Value, right: &Value| C::validate(left).unwrap() == C::validate(right).unwrap();
    check(C::TOOL_NAME, read, same, &instances);
}

fn check(name: &str, read: Read, same: fn(&Value, &Value) -> bool, instances: &[Value]) {
    let (rng, mut checked) = (&mut Rng::with_seed(1), 0);
    let exactly = |value: &Value| read(Reader::new().repairs(false), name, &value.to_string());
    for instance in instances {
        // An instance may have keys that the schema allows and a call does not.
        let Ok(original) = exactly(instance) else { continue };
        let mut damaged = instance.clone();
        for _ in 0..4 {
            damage(&mut damaged, instance, rng, &exactly);
        }
        let text = loosely(&wrapped(damaged, name, rng, &exactly), rng);
        let sent = match rng.u8(..6) {
            0 => format!("Here it is:\n```json\n{text}\n```\nEnjoy."),
            1 => format!("```json\n{text}"),
            2 => format!("{text}\n{text}"),
            3 => format!("{text}}}"),
            _ => text.clone(),
        };
        let names =
            [format!("functions.{name}"), format!(" {name}<|end|>"), name.replace('-', "_")];
        let back = read(Reader::new(), &names[rng.usize(..3)], &sent);
        assert!(back.as_ref().is_ok_and(|back| same(back, &original)), "{sent} gave {back:?}");

        checked += 1;
        // No text at all is a call with no arguments.
        let ends = text.char_indices().skip(1).filter(|_| checked <= 4 && text.len() < 1500);
        for (end, _) in ends {
            assert!(read(Reader::new(), name, &text[..end]).is_err(), "{}", &text[..end]);
        }
    }
    assert!(checked >= 4, "only {checked} instances were calls");
}

type Exactly<'a> = &'a dyn Fn(&Value) -> Result<Value, Vec<Keyword>>;

/// Makes one mistake, at a place where the card's own refusal shows that it is one.
fn damage(damaged: &mut Value, valid: &Value, rng: &mut Rng, exactly: Exactly<'_>) {
    let (mut pointer, mut here) = (String::new(), valid);
    loop {
        let (step, child) = match here {
            Value::Array(items) if !items.is_empty() => {
                let index = rng.usize(..items.len());
                (index.to_string(), &items[index])
            }
            Value::Object(members) if !members.is_empty() => {
                let (key, member) = members.iter().nth(rng.usize(..members.len())).unwrap();
                (key.replace('~', "~0").replace('/', "~1"), member)
            }
            _ => break,
        };
        (pointer, here) = (format!("{pointer}/{step}"), child);
        if rng.u8(..4) == 0 {
            break;
        }
    }
    let (mistake, keyword) = match here {
        Value::Bool(value) => (json!(if *value { "True" } else { "False" }), Keyword::Type),
        Value::Number(number) => (json!(format!(" {number} ")), Keyword::Type),
        Value::String(text) if let Ok(number @ 1..) = text.parse::<u32>() => {
            (if number.to_string() == *text { json!(number) } else { return }, Keyword::Type)
        }
        Value::String(text) => (json!(format!(" {} ", text.replace('_', " "))), Keyword::Enum),
        Value::Array(_) => (json!(loosely(here, rng)), Keyword::Type),
        Value::Object(members) => {
            let respelled = members.iter().map(|(key, member)| match member {
                Value::Null => (key.clone(), Value::Null),
                _ => (key.to_uppercase(), member.clone()),
            });
            (respelled.collect(), Keyword::AdditionalProperties)
        }
        Value::Null => return,
    };
    let mut alone = valid.clone();
    *alone.pointer_mut(&pointer).unwrap() = mistake.clone();
    if exactly(&alone).is_err_and(|keywords| keywords.contains(&keyword))
        && let Some(place) = damaged.pointer_mut(&pointer)
    {
        *place = mistake;
    }
}

fn wrapped(arguments: Value, name: &str, rng: &mut Rng, exactly: Exactly<'_>) -> Value {
    let wrapped = match rng.u8(..5) {
        0 => json!({"arguments": arguments}),
        1 => json!({"name": name, "parameters": arguments.to_string()}),
        2 => json!([arguments]),
        _ => return arguments,
    };
    // A card that takes any key takes a wrapper's as its own.
    let has_own_keys = exactly(&json!({"arguments": {}}))
        .is_err_and(|keywords| keywords.contains(&Keyword::AdditionalProperties));
    if has_own_keys || wrapped.is_array() { wrapped } else { arguments }
}

/// As Python or JavaScript might have it.
fn loosely(value: &Value, rng: &mut Rng) -> String {
    let join = |parts: Vec<String>, rng: &mut Rng| {
        let last = if !parts.is_empty() && rng.bool() { "," } else { "" };
        parts.join(*pick(rng, &[",", ", // next\n", " /* and */, ", ",\\n"])) + last
    };
    match value {
        Value::Null if rng.bool() => "None".to_owned(),
        Value::Bool(true) if rng.bool() => "True".to_owned(),
        Value::String(text) => {
            let (quote, mut written) = (*pick(rng, &['"', '\'']), String::new());
            for character in text.chars() {
                match character {
                    '\'' => written.push_str("\\'"),
                    '"' if quote == '\'' => written.push('"'),
                    '\n' | '\t' => written.push(character),
                    _ => written.push_str(
                        json!(character)
                            .to_string()
                            .strip_prefix('"')
                            .unwrap()
                            .strip_suffix('"')
                            .unwrap(),
                    ),
                }
            }
            format!("{quote}{written}{quote}")
        }
        Value::Array(items) => {
            format!("[{}]", join(items.iter().map(|item| loosely(item, rng)).collect(), rng))
        }
        Value::Object(members) => {
            let mut parts = Vec::from_iter(members.iter().map(|(key, member)| {
                let is_bare =
                    !key.is_empty() && key.chars().all(char::is_alphanumeric) && rng.bool();
                let key = if is_bare { key.clone() } else { loosely(&json!(key), rng) };
                format!("{key}: {}", loosely(member, rng))
            }));
            parts.extend(parts.first().filter(|_| rng.u8(..8) == 0).cloned());
            format!("{{{}}}", join(parts, rng))
        }
        _ => value.to_string(),
    }
}
