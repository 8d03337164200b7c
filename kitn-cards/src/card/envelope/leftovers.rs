//! Stored members that a card's type no longer has. Opening and saving must not drop them.

use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Leftovers {
    pub(super) card_type: &'static str,
    /// The data as it was stored, and as the type wrote it once it was opened.
    stored: Value,
    opened: Value,
}

impl Leftovers {
    /// `whole` is `opened` with its `ServerOnly` values.
    pub(super) fn new(
        card_type: &'static str,
        mut stored: Value,
        whole: &Value,
        opened: Value,
    ) -> Self {
        remove_secrets(&mut stored, whole, &opened);
        Self { card_type, stored, opened }
    }

    pub(super) fn restore(&self, data: &mut Value) {
        restore(data, &self.stored, &self.opened);
    }
}

/// A member goes back wherever the object that held it still is.
fn restore(now: &mut Value, stored: &Value, opened: &Value) {
    match (now, stored) {
        (Value::Object(now), Value::Object(stored)) => {
            for (key, stored) in stored {
                match (now.get_mut(key), opened.get(key)) {
                    (Some(now), Some(opened)) => restore(now, stored, opened),
                    (None, None) if !stored.is_null() => {
                        _ = now.insert(key.clone(), stored.clone())
                    }
                    _ => {}
                }
            }
        }
        (now, _) if now == opened => now.clone_from(stored),
        // In a list that has changed, only an item that has not is known to be the same one.
        (Value::Array(now), Value::Array(stored)) => {
            for (index, (now, stored)) in now.iter_mut().zip(stored).enumerate() {
                if *now == opened[index] {
                    restore(now, stored, &opened[index]);
                }
            }
        }
        _ => {}
    }
}

/// A member that has become `ServerOnly` since it was stored is no leftover.
fn remove_secrets(stored: &mut Value, whole: &Value, opened: &Value) {
    match stored {
        Value::Object(members) => members.retain(|key, member| {
            remove_secrets(member, &whole[key], &opened[key]);
            whole.get(key).is_none() || opened.get(key).is_some()
        }),
        Value::Array(items) => (items.iter_mut().enumerate())
            .for_each(|(index, item)| remove_secrets(item, &whole[index], &opened[index])),
        _ => {}
    }
}
