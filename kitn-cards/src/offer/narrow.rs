//! Changing what an offer says of one card or tool.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::edits::{Edits, Values};
use super::{Offer, OfferEntry};
use crate::base::issue::{excerpt, printable};
use crate::schema::{Demand, FoundField, Kinds, Node, Shape};
use crate::{CardSet, ToolSet};

/// An [`Offer`] was asked for something that does not fit its sets.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OfferError {
    /// The type of the card or tool.
    pub card_type: String,
    /// What is wrong.
    pub reason: String,
}

impl fmt::Display for OfferError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot change {}: {}", excerpt(&self.card_type), printable(&self.reason))
    }
}

impl std::error::Error for OfferError {}

impl<C: CardSet, T: ToolSet> Offer<C, T> {
    /// Holds a field, or each item of a list, to these values: an `enum` in the tool, and enforced
    /// on reading. Narrowing twice leaves the values that both have.
    ///
    /// A field that has a default becomes required. With no values, the field is hidden, or else
    /// the nearest optional field around it. If there is none, the card or tool leaves the offer.
    ///
    /// # Errors
    ///
    /// If there is no such type or field, a value is not of the field's type, or the field is a
    /// list in some variants only.
    pub fn narrow(
        self,
        card_type: &str,
        field: &str,
        values: impl IntoIterator<Item: Serialize>,
    ) -> Result<Self, OfferError> {
        let values = as_json(values).map(Arc::new);
        self.edit(card_type, |edits, node| {
            let mut values = values.as_ref().map_err(ToString::to_string)?.clone();
            let (is_list, has_default) = edits.inspect(node, field, |found| {
                Ok((check_values(&found, &values)?, found.is_optional && !found.peeled.option))
            })?;
            let own = edits.at(field);
            if let Some(earlier) = &own.values {
                Arc::make_mut(&mut values).retain(|value| earlier.contains(value));
            }
            if has_default && !is_list && own.presence != Demand::Hidden {
                own.presence = Demand::Required;
            }
            let is_empty = values.is_empty();
            (own.values, own.is_list) = (Some(values), is_list);
            Ok(!is_empty || hide_nearest(edits, node, field)?)
        })
    }

    /// Takes an optional field out of the tool. A call that sets it is refused.
    ///
    /// # Errors
    ///
    /// If there is no such type or field, the field is required, or a rule of the card needs it.
    pub fn hide(self, card_type: &str, field: &str) -> Result<Self, OfferError> {
        self.edit(card_type, |edits, node| {
            let needed = edits.inspect(node, field, |found| Ok(found.needed))?;
            let own = edits.at(field);
            match needed.or((own.presence == Demand::Required).then_some("it is required")) {
                Some(reason) => {
                    return Err(format!("\"{field}\" cannot be hidden, because {reason}"));
                }
                None => own.presence = Demand::Hidden,
            }
            Ok(true)
        })
    }

    /// Makes an optional field required, even one that was hidden.
    ///
    /// # Errors
    ///
    /// If the sets have no such type, or it has no such field.
    pub fn require(self, card_type: &str, field: &str) -> Result<Self, OfferError> {
        self.edit(card_type, |edits, node| {
            edits.inspect(node, field, |_| Ok(()))?;
            let own = edits.at(field);
            own.presence = Demand::Required;
            Ok(own.values.as_ref().is_none_or(|values| !values.is_empty()))
        })
    }

    /// Replaces what the model is told that a card or tool is for.
    ///
    /// # Errors
    ///
    /// If the sets have no such type.
    pub fn describe(self, card_type: &str, text: impl Into<String>) -> Result<Self, OfferError> {
        let text = text.into();
        self.change(card_type, |member| {
            member.description = Some(text.clone());
            Ok(())
        })
    }

    /// Replaces a field's description.
    ///
    /// # Errors
    ///
    /// If the sets have no such type, or it has no such field.
    pub fn describe_field(
        self,
        card_type: &str,
        field: &str,
        text: impl Into<String>,
    ) -> Result<Self, OfferError> {
        let text = text.into();
        self.edit(card_type, |edits, node| {
            edits.inspect(node, field, |_| Ok(()))?;
            edits.at(field).description = Some(text.clone());
            Ok(true)
        })
    }

    /// `edit` says whether any call can still be valid.
    fn edit(
        self,
        card_type: &str,
        edit: impl Fn(&mut Edits, &Node<'_>) -> Result<bool, String>,
    ) -> Result<Self, OfferError> {
        self.change(card_type, |member| {
            let (node, own) = member.spec.node.split_edits();
            member.is_offered &=
                edit(member.edits.get_or_insert_with(|| Edits::from_constant(own)), node)?;
            member.plan = Arc::default();
            Ok(())
        })
    }

    fn change(
        mut self,
        card_type: &str,
        change: impl Fn(&mut OfferEntry) -> Result<(), String>,
    ) -> Result<Self, OfferError> {
        let error = |reason| OfferError { card_type: card_type.to_owned(), reason };
        if !self.members.iter().any(|member| member.spec.card_type == card_type) {
            let known = Vec::from_iter(self.members.iter().map(|member| member.spec.card_type));
            return Err(error(format!("the sets have only {}", known.join(", "))));
        }
        let mut named = self.members.iter_mut().filter(|it| it.spec.card_type == card_type);
        named.try_for_each(change).map_err(error)?;
        Ok(self)
    }
}

fn as_json(values: impl IntoIterator<Item: Serialize>) -> Result<Values, serde_json::Error> {
    let mut buffer = Vec::new();
    let texts = values.into_iter().map(|value| {
        buffer.clear();
        serde_json::to_writer(&mut buffer, &value)?;
        Ok(String::from_utf8_lossy(&buffer).into())
    });
    // The set is sized once, which collecting through a `Result` would not do.
    texts.collect::<Result<Vec<_>, _>>().map(Values::from_iter)
}

/// Hides a field that can have no value, or the nearest one around it, and says whether it could.
fn hide_nearest(edits: &mut Edits, node: &Node<'_>, field: &str) -> Result<bool, String> {
    let paths = std::iter::successors(Some(field), |path| Some(path.rsplit_once('.')?.0));
    for path in paths {
        // A field with a default is not hidden, because the default might not be an allowed value.
        let can_hide = edits.inspect(node, path, |found| {
            let stays_empty = found.peeled.option || matches!(found.peeled.shape, Shape::Array(_));
            Ok(found.needed.is_none() && stays_empty)
        })?;
        let own = edits.at(path);
        if own.presence == Demand::Hidden || (can_hide && own.presence != Demand::Required) {
            (own.presence, own.values) = (Demand::Hidden, Some(Arc::default()));
            return Ok(true);
        }
    }
    Ok(false)
}

/// Says whether the field is a list, whose items the values are for.
fn check_values(found: &FoundField<'_>, values: &Values) -> Result<bool, String> {
    if found.is_mixed {
        return Err("the field is a list in some variants only: give each its own name".to_owned());
    }
    let (peeled, is_list) = match found.peeled.shape {
        Shape::Array(item) => (found.peeled.item(item, None), true),
        _ => (found.peeled, false),
    };
    let kinds = Kinds::of(&peeled, None);
    let fits = |json: &str| match peeled.shape {
        Shape::Literals(all) => {
            all.values.iter().any(|literal| json == format!("\"{}\"", literal.value))
        }
        _ => kinds.meets(Kinds::of_json(json)),
    };
    match values.iter().find(|json| !fits(json)) {
        Some(json) => Err(format!("{json} is not a value of the field's type")),
        None => Ok(is_list),
    }
}
