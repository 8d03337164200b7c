//! Small seeded changes to an instance, which may or may not leave it valid.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::generate::{any, pick, text};

/// A copy of `instance` with one value, anywhere in it, changed.
pub fn mutate(instance: &Value, rng: &mut Rng) -> Value {
    let mut pointers = Vec::new();
    collect(instance, String::new(), &mut pointers);
    // Borrowing from elsewhere in the instance mixes up variants and makes duplicates.
    let donor = instance.pointer(pick::<String>(rng, &pointers)).expect("just listed");
    let mut copy = instance.clone();
    let target = copy.pointer_mut(pick::<String>(rng, &pointers)).expect("just listed");
    match rng.u8(..10) {
        0 => *target = Value::Null,
        1 => *target = any(rng, 1),
        2 => match (target, donor.clone()) {
            (Value::Object(members), Value::Object(more)) => members.extend(more),
            (target, donor) => *target = donor,
        },
        _ => nudge(target, rng),
    }
    copy
}

fn collect(value: &Value, pointer: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect(item, format!("{pointer}/{index}"), all);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                let key = key.replace('~', "~0").replace('/', "~1");
                collect(member, format!("{pointer}/{key}"), all);
            }
        }
        _ => {}
    }
    all.push(pointer);
}

fn nudge(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Null => *value = any(rng, 1),
        Value::Bool(flag) => *value = json!(flag.to_string()),
        Value::Number(number) => {
            let float = number.as_f64().expect("a finite number");
            let step = *pick(rng, &[-1, 1]);
            let next = number.as_i128().and_then(|n| serde_json::Number::from_i128(n + step));
            *value = match (rng.u8(..7), next) {
                (0..=2, Some(next)) => next.into(),
                (0 | 3, _) => json!(float + 0.5),
                (1 | 4, _) => json!(-float),
                (5, _) => json!(number.to_string()),
                _ => json!(float),
            };
        }
        Value::String(string) => match rng.u8(..6) {
            0 => string.clear(),
            1 => *string = string.chars().skip(1).collect(),
            2 => *string = string.to_uppercase(),
            3 => *string = string.repeat(2),
            4 => *value = json!({ string.as_str(): null }),
            _ => string.push_str(&text(rng, 1)),
        },
        Value::Array(items) => match rng.u8(..5) {
            0 => items.clear(),
            1 => drop(items.pop()),
            2 => items.extend(items.first().cloned()),
            3 => items.reverse(),
            _ => items.push(any(rng, 1)),
        },
        Value::Object(members) => {
            let key = members.keys().nth(rng.usize(..members.len().max(1))).cloned();
            match (rng.u8(..6), key) {
                (0 | 1, Some(key)) => drop(members.remove(&key)),
                (2, Some(key)) => {
                    let member = members.remove(&key).expect("just listed");
                    members.insert(format!("{}{key}", pick(rng, &["0", "-", "X"])), member);
                }
                // serde alone would read a struct from its values in order.
                (3, _) => *value = members.values().cloned().collect(),
                _ => drop(members.insert("extra".to_owned(), any(rng, 1))),
            }
        }
    }
}
