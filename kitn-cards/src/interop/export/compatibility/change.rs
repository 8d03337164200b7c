//! A change between two releases, and its wording.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{SchemaPart, SchemaPath};
use crate::base::issue::{abridged, excerpt, printable};

/// One change to a card's schemas. It displays as one line, with the schemas' text escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SchemaChange {
    /// The card's type.
    pub card: String,
    /// Whether its data or its answer changed.
    pub part: SchemaPart,
    /// Where.
    pub path: SchemaPath,
    /// How. It serialises as `message`, in words.
    #[serde(rename = "message", serialize_with = "in_words")]
    pub kind: ChangeKind,
    /// Whom it breaks, if anyone.
    pub breaks: Vec<Broken>,
    /// The card's version, if that went up.
    pub new_version: Option<u32>,
}

/// Whom a change breaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Broken {
    /// A card that was stored under the old schema may not fit, or may read differently.
    StoredCards,
    /// A front end that was built on the old schema may get what it does not expect.
    FrontEnds,
    /// An answer that was recorded, or that an old front end sends, may not fit.
    Answers,
}

/// How a schema changed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's doc covers its fields")]
pub enum ChangeKind {
    /// The card is new.
    CardAdded,
    /// The card is gone.
    CardRemoved,
    /// The card's version went up or down.
    Version { from: u32, to: u32 },
    /// The card took no answer, and now does.
    AnswerAdded,
    /// The card no longer takes an answer.
    AnswerRemoved,
    /// The field is new.
    FieldAdded { required: bool },
    /// The field is gone.
    FieldRemoved { required: bool },
    /// The field became required, or optional.
    Required(bool),
    /// The value may now be `null`, or no longer.
    Nullable(bool),
    /// The object now refuses other fields, or no longer.
    Closed(bool),
    /// The value is now one of a list, or no longer.
    Listed(bool),
    /// The value's JSON types changed. They have JSON Schema's names.
    Type { from: Vec<&'static str>, to: Vec<&'static str> },
    /// An enum has a new value.
    ValueAdded(Value),
    /// An enum lost a value.
    ValueRemoved(Value),
    /// A union has a new variant, with this tag if it has one.
    VariantAdded(Option<String>),
    /// A union lost a variant.
    VariantRemoved(Option<String>),
    /// A keyword was added, removed or given another value.
    Keyword { name: String, from: Option<Value>, to: Option<Value> },
    /// A keyword changed, and what that does is not known.
    NotUnderstood(String),
    /// The schemas differ, and one is too large, too deep or has a `$ref` that leads nowhere.
    Incomparable,
}

impl SchemaChange {
    /// Whether it breaks nothing, or comes with a new version of its card.
    pub fn is_allowed(&self) -> bool {
        self.breaks.is_empty() || self.new_version.is_some()
    }
}

fn in_words<S: Serializer>(kind: &ChangeKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(kind)
}

impl fmt::Display for SchemaChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = if self.part == SchemaPart::Answer { " answer" } else { "" };
        write!(f, "{}{part}: {}: {}; breaks ", printable(&self.card), self.path, self.kind)?;
        if self.breaks.is_empty() {
            return f.write_str("nothing");
        }
        f.write_str(&Vec::from_iter(self.breaks.iter().map(Broken::to_string)).join(" and "))?;
        self.new_version.map_or(Ok(()), |version| write!(f, " (declared by version {version})"))
    }
}

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StoredCards => "stored cards",
            Self::FrontEnds => "front ends",
            Self::Answers => "answers",
        })
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = |value: &Value| abridged(&value.to_string());
        let presence = |required: &bool| if *required { "required" } else { "optional" };
        let now = |holds: &bool| if *holds { "now" } else { "no longer" };
        let types = |names: &[&str]| match names {
            [] => "nothing".to_owned(),
            _ => names.join(" or "),
        };
        let variant = |tag: &Option<String>| match tag {
            Some(tag) => format!("variant {}", excerpt(tag)),
            None => "variant".to_owned(),
        };
        match self {
            Self::CardAdded => f.write_str("card added"),
            Self::CardRemoved => f.write_str("card removed"),
            Self::Version { from, to } => {
                let verb = if to > from { "raised" } else { "lowered" };
                write!(f, "version {verb} from {from} to {to}")
            }
            Self::AnswerAdded => f.write_str("answer added"),
            Self::AnswerRemoved => f.write_str("answer removed"),
            Self::FieldAdded { required } => write!(f, "{} field added", presence(required)),
            Self::FieldRemoved { required } => write!(f, "{} field removed", presence(required)),
            Self::Required(required) => write!(f, "now {}", presence(required)),
            Self::Nullable(holds) => write!(f, "{} nullable", now(holds)),
            Self::Closed(holds) => write!(f, "{} closed to other fields", now(holds)),
            Self::Listed(holds) => write!(f, "{} limited to listed values", now(holds)),
            Self::Type { from, to } => {
                write!(f, "type changed from {} to {}", types(from), types(to))
            }
            Self::ValueAdded(value) => write!(f, "value {} added", json(value)),
            Self::ValueRemoved(value) => write!(f, "value {} removed", json(value)),
            Self::VariantAdded(tag) => write!(f, "{} added", variant(tag)),
            Self::VariantRemoved(tag) => write!(f, "{} removed", variant(tag)),
            Self::Keyword { name, from, to } => {
                write!(f, "`{}` ", abridged(name))?;
                match (from.as_ref().map(json), to.as_ref().map(json)) {
                    (Some(from), Some(to)) if from != to => {
                        write!(f, "changed from {from} to {to}")
                    }
                    (None, Some(to)) => write!(f, "{to} added"),
                    (Some(from), None) => write!(f, "{from} removed"),
                    _ => f.write_str("changed"),
                }
            }
            Self::NotUnderstood(name) => {
                write!(f, "`{}` changed, to an effect that is not known", abridged(name))
            }
            Self::Incomparable => {
                f.write_str("changed, but is too complex to compare or has a broken `$ref`")
            }
        }
    }
}
