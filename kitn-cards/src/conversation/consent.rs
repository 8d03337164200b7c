//! What runs is what the user said yes to, across restarts, releases and changes to the offer.

use super::{Conversation, TranscriptPlace};
use crate::base::digest::digest;
use crate::builtin::Confirm;
use crate::card::envelope::validate_card;
use crate::card::tool::approval_of;
use crate::read::json::JsonRef;
use crate::schema::Audience;
use crate::turn::transcript::Entry;
use crate::{Approval, Called, CardSet, EnvelopeData, Issue, Issues, Offer, ToolSet};

pub(super) const CHANGED: &str = "The tool has changed since this call was made.";

/// A digest of a tool's arguments. It is the same in every process, and ignores the order of items,
/// which varies in a `HashSet`.
pub(super) fn digest_of<T: ToolSet>(arguments: &T) -> Option<u64> {
    fn unordered(json: JsonRef<'_>) -> u64 {
        let members = json.members().map(|(key, value)| (key, unordered(value)));
        let children = members.chain(json.items().map(|item| ("", unordered(item))));
        children
            .map(|(key, child)| digest(&[key.as_bytes(), &child.to_le_bytes()]))
            .reduce(u64::wrapping_add)
            .unwrap_or_else(|| digest(&[&serde_json::to_vec(&json).unwrap_or_default()]))
    }

    T::write_data(arguments, Audience::Server).ok().map(|written| unordered(written.json.root()))
}

/// The end of an approval's id, which is a digest of the question. Two tabs may get different calls
/// with one id, and only one is saved, so an approval in the other tab must not match it. No call's
/// own id has a dot.
pub(super) fn question_suffix<T: ToolSet>(approval: &Approval, arguments: &T) -> String {
    let shown = T::write_data(arguments, Audience::Browser);
    let shown = shown.and_then(|it| serde_json::to_vec(&it.json.root())).unwrap_or_default();
    let body = approval.body.as_deref().unwrap_or_default();
    let tool = T::contract_of(arguments).map_or("", |contract| contract.card_type);
    let [tool, heading, body] = [tool, &approval.heading, body].map(str::as_bytes);
    format!(".{:016x}", digest(&[tool, &shown, heading, body]))
}

/// The arguments as they will be after a restart, if that leaves the question the same.
pub(super) fn as_stored<T: ToolSet>(arguments: &T, approval: &Approval) -> Result<T, Issues> {
    let contract = T::contract_of(arguments).expect("a tool is typed");
    let json = T::write_data(arguments, Audience::Server).map_err(Issue::unwritable)?.json;
    let (stored, _) = T::open_data(contract.card_type, contract.version, json)?;
    match approval_of(&stored).is_some_and(|again| is_same(&again, &approval.clone().into())) {
        true => Ok(stored),
        false => Err(Issue::hard(NOT_STORED).into()),
    }
}

const NOT_STORED: &str = "the question depends on more than the stored arguments: write \
                          `#[card(server)]` in place of `#[serde(skip)]` on a field that it shows";

/// Whether two questions have the same words. A `HashSet` that they list may be in any order.
fn is_same(approval: &Approval, asked: &Confirm) -> bool {
    fn words(card: &Confirm) -> Vec<&str> {
        let texts = card.heading.iter().chain(&card.body);
        let words = texts
            .flat_map(|text| text.split(|it: char| it.is_whitespace() || ",[]{}".contains(it)));
        let mut words = Vec::from_iter(words);
        words.sort_unstable();
        words
    }

    words(&approval.clone().into()) == words(asked)
}

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    /// Whether a stored call may still run. The error is the reason, for the model.
    pub(super) fn recheck(
        &self,
        id: &str,
        arguments: &T,
        offer: &Offer<C, T>,
    ) -> Result<(), String> {
        let asked = self.approvals.get(id).map(|card| &card.data);
        match (approval_of(arguments), asked) {
            (None, None) => return Ok(()),
            (Some(now), Some(asked)) if is_same(&now, asked) => {}
            _ => return Err(CHANGED.to_owned()),
        }
        let invalid = |issues: Issues| {
            format!("It was approved, but is no longer valid: {}", issues.summary(10))
        };
        validate_card(arguments, offer.given_context()).map_err(invalid)?;
        // A value that the model sent is missing from the store if it was the default then. The
        // values themselves may differ between readings, as a default of the current time does.
        let size = |it: &T| T::write_data(it, Audience::Model).map_or(0, |it| it.json.nodes.len());
        let sent = self.read_again(id, offer).map_err(invalid)?;
        if size(&sent) > size(arguments) { Err(CHANGED.to_owned()) } else { Ok(()) }
    }

    /// The model's call, as this offer reads it.
    fn read_again(&self, id: &str, offer: &Offer<C, T>) -> Result<T, Issues> {
        let read = || {
            let TranscriptPlace { entry, call } = *self.places.get(id)?;
            let Entry::Model(exchange) = self.transcript.entries.get(entry)? else { return None };
            let call = exchange.turn.calls().get(call?)?;
            offer.tool(call.name(), call.arguments(), id)
        };
        match read().ok_or_else(|| Issue::hard("there is no such tool"))? {
            Ok(Called::Ready(arguments) | Called::NeedsApproval { arguments, .. }) => Ok(arguments),
            Err(invalid) => Err(invalid.issues().clone()),
        }
    }
}
