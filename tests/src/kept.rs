//! Whether a card still has all that was sent. It uses nothing of the library, and the fuzzers
//! share it.

use serde_json::Value;

/// Whether two scalars of one JSON kind are spellings of one value.
pub type Alike = fn(&Value, &Value) -> bool;

/// Whether each value of `sent` has its own place in `card`, which may have defaults besides.
/// Lists may be in another order, as sets are. A field that is `null` may be left out.
pub fn is_kept(sent: &Value, card: &Value, alike: Alike) -> bool {
    match (sent, card) {
        (Value::Object(sent), Value::Object(card)) => {
            let sent = sent.iter().filter(|(key, own)| !own.is_null() || card.contains_key(*key));
            let fits = |(key, own): &(&String, &Value), (name, other): &(&String, &Value)| {
                (key == name || alike(&key.as_str().into(), &name.as_str().into()))
                    && is_kept(own, other, alike)
            };
            pair_off(sent, card.iter().collect(), fits)
        }
        (Value::Array(sent), Value::Array(card)) => {
            let fits = |own: &&Value, other: &&Value| is_kept(own, other, alike);
            sent.len() == card.len()
                && (sent.iter().zip(card).all(|(own, other)| fits(&own, &other))
                    || pair_off(sent.iter(), card.iter().collect(), fits))
        }
        (Value::Number(own), Value::Number(other)) => {
            let is_same = match (own.as_i128(), other.as_i128()) {
                (Some(own), Some(other)) => own == other,
                _ => own.as_f64() == other.as_f64(),
            };
            is_same || (other.as_f64() != Some(0.0) && alike(sent, card))
        }
        (Value::String(own), Value::String(other)) => own == other || alike(sent, card),
        _ => sent == card,
    }
}

/// Whether each of `own` fits a different one of `others`, by augmenting paths.
fn pair_off<T>(
    own: impl Iterator<Item = T>,
    others: Vec<T>,
    fits: impl Fn(&T, &T) -> bool,
) -> bool {
    fn place(
        at: usize,
        options: &[Vec<usize>],
        owners: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        options[at].iter().any(|&other| {
            let is_free = !std::mem::replace(&mut seen[other], true)
                && owners[other].is_none_or(|owner| place(owner, options, owners, seen));
            if is_free {
                owners[other] = Some(at);
            }
            is_free
        })
    }
    let options: Vec<Vec<usize>> =
        own.map(|own| (0..others.len()).filter(|at| fits(&own, &others[*at])).collect()).collect();
    let mut owners = vec![None; others.len()];
    (0..options.len()).all(|at| place(at, &options, &mut owners, &mut vec![false; others.len()]))
}
