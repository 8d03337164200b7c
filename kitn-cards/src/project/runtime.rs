//! The projector at run time, where its findings are values.

use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use super::findings::{FIELD, FindingSink, RECORD};
use super::projector::Projector;
use super::writer::JsonWriter;
use crate::base::issue::printable;
use crate::base::text::Text;
use crate::provider::Target;
use crate::schema::CardSpec;

/// Something in a schema that a provider's grammar lacks.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The card's type.
    pub card: String,
    /// Where, as in `plans[].name`. A map's values are `*`.
    pub path: String,
    /// The JSON Schema keyword, known to us or not.
    pub keyword: String,
    /// Why it cannot be sent as it is.
    pub reason: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { card, path, keyword, reason } = self;
        write!(f, "{}", printable(&format!("{card}: {path}: `{keyword}`: {reason}")))
    }
}

pub(crate) struct Findings {
    #[cfg_attr(not(feature = "offer"), expect(dead_code))]
    pub(crate) violations: Vec<Finding>,
    pub(crate) relaxations: Vec<Finding>,
}

impl Findings {
    pub(crate) fn in_tool(card: &CardSpec<'_>, target: Target) -> Self {
        Self::by(card.card_type, target, |projector| projector.tool(card, target)).0
    }

    pub(super) fn by<'a, R>(
        card: &str,
        target: Target,
        walk: impl Fn(&mut Projector<'a, '_>) -> R,
    ) -> (Self, R) {
        let (records, result) = Text::collect(|out| {
            let mut projector = Projector::for_target(
                JsonWriter::discarding(),
                FindingSink::Records(out.take()),
                target,
            );
            let result = walk(&mut projector);
            *out = projector.findings.into_text();
            result
        });
        // The forms of an object share properties, and so repeat findings.
        let (mut violations, mut relaxations) = (IndexSet::new(), IndexSet::new());
        for record in records.split_terminator(RECORD) {
            let mut fields = record.split(FIELD).map(str::to_owned);
            let [kind, path, keyword, reason] = [(); 4].map(|()| fields.next().unwrap_or_default());
            let list = if kind == "violation" { &mut violations } else { &mut relaxations };
            list.insert(Finding { card: card.to_owned(), path, keyword, reason });
        }
        (
            Self {
                violations: Vec::from_iter(violations),
                relaxations: Vec::from_iter(relaxations),
            },
            result,
        )
    }
}
