use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{InvalidCard, Reader, ReaderContext};
use crate::base::issue::abridged;
use crate::base::limits::too_large;
use crate::base::only;
use crate::card::set::read_member;
use crate::read::{Outcome, unwrap};
use crate::{CardEnvelope, CardSet, Issue, Issues, Keyword, Repair, RepairKind};

/// A choice among cards, as `output_format` asks for it.
#[derive(Deserialize)]
#[serde(expecting = r#"{"card": {"type": .., "data": ..}}"#)]
struct Chosen<'a> {
    #[serde(borrow)]
    card: Tagged<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = r#"{"type": .., "data": ..}"#)]
struct Tagged<'a> {
    #[serde(rename = "type")]
    card_type: String,
    #[serde(borrow)]
    data: &'a RawValue,
}

impl<C: ReaderContext> Reader<C> {
    /// Reads the text of a reply that [`output_format`](crate::output_format) asked for, as a card
    /// of this id. The text cannot show that the reply was refused or cut off;
    /// `Turn::output`, in the `turn` module, can.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, names no card of the set, or breaks that card's rules.
    pub fn output<S: CardSet>(
        &self,
        text: &str,
        id: &str,
    ) -> Result<CardEnvelope<S>, InvalidCard<S>> {
        let read = |card_type: &str, data: &str, unknown: Vec<Issue>| {
            let mut outcome = read_member(card_type, data.into(), &self.erased());
            if self.options.drops_unknown_keys {
                let dropped = |Issue { path, .. }| Repair { path, kind: RepairKind::UnknownKey };
                outcome.repairs.extend(unknown.into_iter().map(dropped));
            } else {
                outcome.issues.extend(unknown);
                Issues::cap(&mut outcome.issues, self.limits.issues);
            }
            self.conclude(outcome, card_type, data.into(), id)
        };
        let issue = match S::TYPES {
            [card_type] => return read(card_type, text, Vec::new()),
            _ if text.len() > self.limits.bytes => too_large(text.len(), self.limits.bytes),
            _ => {
                let (json, start) =
                    if self.options.repairs { unwrap(text, |_| ()) } else { (text, 0) };
                match serde_json::from_str(&json[start..]) {
                    Ok(Chosen { card }) => {
                        // Anthropic may change the case of an enum value, even in strict mode.
                        let by_case = S::TYPES
                            .iter()
                            .copied()
                            .filter(|known| known.eq_ignore_ascii_case(&card.card_type));
                        let known = only(by_case).filter(|_| self.options.repairs);
                        let unknown = unknown_keys(&json[start..], self.limits.issues);
                        return read(known.unwrap_or(&card.card_type), card.data.get(), unknown);
                    }
                    Err(error) => Issue::of(
                        if error.is_data() { Keyword::Type } else { Keyword::Syntax },
                        abridged(&error.to_string()),
                    ),
                }
            }
        };
        self.conclude(Outcome::refused(issue), "", text.into(), id)
    }
}

/// The keys with a value beside `card`, `type` and `data`, up to one more than the limit.
fn unknown_keys(chosen: &str, limit: usize) -> Vec<Issue> {
    fn members(json: &str) -> IndexMap<String, &RawValue> {
        serde_json::from_str(json).unwrap_or_default()
    }
    let mut outer = members(chosen);
    let mut inner = outer.shift_remove("card").map(|card| members(card.get())).unwrap_or_default();
    inner.retain(|key, _| key != "type" && key != "data");
    let message = r#"is not allowed beside "card", "type" or "data": a card's fields go in "data""#;
    let unknown = outer.iter().chain(&inner).filter(|(_, value)| value.get() != "null");
    let issue =
        |(key, _): (&String, _)| Issue::of(Keyword::AdditionalProperties, message).at(key.as_str());
    unknown.take(limit.saturating_add(1)).map(issue).collect()
}
