//! Mutations that keep JSON well formed, which few of libFuzzer's own do.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

const EDGES: &str = r#"[null, true, false, 0, -0.0, 1, -1, 1.0, 0.5, 0.07, 255, 256, -129, 1e2, 1e39,
    4294967296, 9007199254740993, 18446744073709551615, -9223372036854775808, 1e308, 5e-324,
    "", " ", "1", "true", "null", "é", "😀", "a/b~c", "\"\\\n\u0000", [], {}, [[]], [null]]"#;

pub struct Mutator {
    values: Vec<Value>,
    members: Vec<(String, Value)>,
    edges: Vec<Value>,
}

impl Mutator {
    /// Takes its words from seeds, one to a line.
    pub fn new(seeds: &str) -> Self {
        let edges = serde_json::from_str(EDGES).unwrap();
        let mut mutator = Self { values: Vec::new(), members: Vec::new(), edges };
        for seed in seeds.lines().filter_map(|line| serde_json::from_str(&line[1..]).ok()) {
            mutator.learn(&seed);
        }
        mutator
    }

    fn learn(&mut self, value: &Value) {
        self.values.push(value.clone());
        for item in value.as_array().into_iter().flatten() {
            self.learn(item);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            self.members.push((key.clone(), member.clone()));
            self.learn(member);
        }
    }

    pub fn mutate(&self, input: &mut [u8], len: usize, max_len: usize, seed: u32) -> usize {
        let rng = &mut Rng::with_seed(seed.into());
        let text = input.get(1..len).filter(|_| rng.u8(..4) > 0);
        if let Some(mut root) = text.and_then(|text| serde_json::from_slice::<Value>(text).ok()) {
            let donor = some_part(&mut root, rng).clone();
            self.change(some_part(&mut root, rng), donor, rng);
            let text = root.to_string();
            if text.len() < max_len {
                input[1..=text.len()].copy_from_slice(text.as_bytes());
                return text.len() + 1;
            }
        }
        fuzzer_mutate(input, len, max_len)
    }

    fn change(&self, part: &mut Value, donor: Value, rng: &mut Rng) {
        let (key, member) = rng.choice(&self.members).unwrap().clone();
        let other = match rng.u8(..3) {
            0 => donor,
            1 => rng.choice(&self.values).unwrap().clone(),
            _ => rng.choice(&self.edges).unwrap().clone(),
        };
        match (rng.u8(..12), part) {
            (0..3, Value::Object(members)) => {
                drop(members.insert(key, member));
            }
            (3, Value::Object(members)) => drop(members.insert(key, other)),
            (4..8, Value::Object(members)) if !members.is_empty() => {
                let old = members.keys().nth(rng.usize(..members.len())).unwrap().clone();
                let moved = members.shift_remove(&old).unwrap();
                let keys = [Some(old), Some(key), None];
                members.extend(rng.choice(keys).flatten().map(|key| (key, moved)));
            }
            (0..5, Value::Array(items)) => {
                let twin = rng.choice(&*items).filter(|_| rng.bool()).cloned();
                items.insert(rng.usize(..=items.len()), twin.unwrap_or(other));
            }
            (5..8, Value::Array(items)) if !items.is_empty() => {
                items.remove(rng.usize(..items.len()));
            }
            (0..6, Value::String(text)) => {
                let (mut bytes, len) = (text.clone().into_bytes(), text.len());
                bytes.resize(len + 16, 0);
                let len = fuzzer_mutate(&mut bytes, len, len + 16);
                *text = String::from_utf8_lossy(&bytes[..len]).into_owned();
            }
            (8, part) => {
                let text = part.to_string();
                let wrapped =
                    [json!({"kai_json": text}), json!(text), json!([part]), json!({key: part})];
                *part = rng.choice(wrapped).unwrap();
            }
            (_, part) => *part = other,
        }
    }
}

fn some_part<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let len = value.as_array().map(Vec::len).or(value.as_object().map(|members| members.len()));
    let Some(index) = rng.choice(0..len.unwrap_or(0)).filter(|_| rng.u8(..5) > 0) else {
        return value;
    };
    match value {
        Value::Array(items) => some_part(&mut items[index], rng),
        Value::Object(members) => some_part(members.values_mut().nth(index).unwrap(), rng),
        scalar => scalar,
    }
}
