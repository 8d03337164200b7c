use serde::Deserialize;
use serde_json::value::RawValue;

use super::{InvalidCard, Reader};
use crate::base::issue::abridged;
use crate::base::limits::too_large;
use crate::card::set::read_member;
use crate::read::{Outcome, unwrap};
use crate::{CardEnvelope, CardSet, Issue, Keyword};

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

impl Reader {
    /// Reads the text of a reply that [`output_format`](crate::output_format) asked for, as a card
    /// of this id. The text cannot show that the reply was refused or cut off;
    /// `Turn::output`, in the `turn` module, can.
    pub fn output<S: CardSet>(
        &self,
        text: &str,
        id: &str,
    ) -> Result<CardEnvelope<S>, InvalidCard<S>> {
        let read = |card_type: &str, data: &str| {
            self.conclude(
                read_member(card_type, data.into(), self.options, &self.limits),
                card_type,
                data.into(),
                id,
            )
        };
        let issue = match S::TYPES {
            [only] => return read(only, text),
            _ if text.len() > self.limits.bytes => too_large(text.len(), self.limits.bytes),
            _ => {
                let (json, start) =
                    if self.options.repairs { unwrap(text, |_| ()) } else { (text, 0) };
                match serde_json::from_str(&json[start..]) {
                    Ok(Chosen { card }) => {
                        // Anthropic may change the case of an enum value, even in strict mode.
                        let by_case = || {
                            S::TYPES
                                .iter()
                                .copied()
                                .filter(|known| known.eq_ignore_ascii_case(&card.card_type))
                        };
                        let only = by_case()
                            .next()
                            .filter(|_| self.options.repairs && by_case().count() == 1);
                        return read(only.unwrap_or(&card.card_type), card.data.get());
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
