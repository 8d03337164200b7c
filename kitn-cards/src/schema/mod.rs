//! The schema tree, and the queries that the projector, the reader and the views share.
//!
//! A derive sees one type, so each type has a constant tree that points at its fields' trees.
//! Documents known only at run time are parsed into the same tree. All text in it is
//! JSON-escaped, without the quotes, so that writers can copy it whole.

mod alter;
pub(crate) mod data;
mod declared;
#[cfg(feature = "registry")]
pub(crate) mod document;
mod edit;
mod extras;
mod facet;
mod facets;
mod fingerprint;
mod kinds;
mod link;
pub mod lint;
mod members;
mod node;
mod peeled;
mod survey;

pub(crate) use alter::may_alter;
pub use declared::{Declared, More, NO_ALIASES, UNDESCRIBED, USUAL, named, properties};
pub use edit::{Demand, Edit, check_edit};
#[cfg(feature = "offer")]
pub(crate) use edit::{FoundField, find_field};
pub(crate) use extras::{Extras, Quirk, Raw};
use facet::Side;
pub use facet::{Facet, Number, integer_bound};
pub(crate) use facets::{Facets, each_facet};
pub(crate) use fingerprint::{fingerprint_property, mix_text};
pub use fingerprint::{instance, origin};
pub(crate) use kinds::Kinds;
pub(crate) use link::Link;
pub(crate) use members::{Forms, Members};
pub use node::{
    Audience, Condition, Exclusion, Literal, Literals, Node, Object, Presence, Rule, Shape,
};
pub(crate) use node::{Property, Range};
pub(crate) use peeled::Peeled;
pub(crate) use survey::Survey;

/// What the library needs to know of one card, or of one of the app's own tools.
#[derive(Clone, Copy)]
pub struct CardSpec<'a> {
    pub card_type: &'a str,
    pub tool_name: &'a str,
    pub description: &'a str,
    /// The MCP Apps view that draws the card, or `""`.
    pub resource_uri: &'a str,
    pub node: &'a Node<'a>,
    pub is_tool: bool,
    /// Whether a strict mode applies to it. Its set may say no.
    pub strict: bool,
}

/// Text as the tree holds it.
#[cfg(feature = "offer")]
pub(crate) fn escaped<'a>(text: &str, arena: &'a bumpalo::Bump) -> &'a str {
    let json = serde_json::Value::from(text).to_string();
    arena.alloc_str(&json[1..json.len() - 1])
}

/// The keys of the strict modes' wire encodings, which the projector writes and the reader undoes.
pub(crate) mod wire {
    /// `{"kai_json": "<JSON text>"}` stands for any value.
    pub(crate) const JSON: &str = "kai_json";
    /// `{"kai_value": value}` stands for a root that is not one plain object.
    pub(crate) const VALUE: &str = "kai_value";
    /// `[{"key": k, "value": v}]` stands for a map.
    pub(crate) const ENTRY_KEY: &str = "key";
    pub(crate) const ENTRY_VALUE: &str = "value";
    /// `{"card": {"type": t, "data": d}}` is a structured output that chooses among cards.
    pub(crate) const CARD: &str = "card";
    /// `{"_0": a, "_1": b}` stands for a tuple.
    pub(crate) const POSITION_PREFIX: &str = "_";
}
