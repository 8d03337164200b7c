//! The seven cards that the kitn-ai/ui front end draws. They are ordinary derived types, and their
//! doc comments are what the model reads.
//!
//! Each has public fields, a `new` for what it requires, and a setter for the rest:
//!
//! ```
//! use kitn_cards::CardEnvelope;
//! use kitn_cards::builtin::{Action, ActionStyle, Confirm, ConfirmAnswer, Tone};
//!
//! let card = Confirm::new([
//!     Action::new("drop", "Drop the table").style(ActionStyle::Destructive),
//!     Action::new("keep", "Keep it"),
//! ])
//! .body("This cannot be undone.")
//! .tone(Tone::Danger);
//! assert!(CardEnvelope::new("card_1", card).validate().is_ok());
//! ```

/// Methods that set a field and give the value back. `some` fields are `Option`s.
macro_rules! setters {
    ($(some $optional:ident: $inner:ty,)* $(plain $field:ident: $type:ty,)*) => {
        $(
            #[doc = concat!("Sets `", stringify!($optional), "`.")]
            #[must_use]
            pub fn $optional(mut self, $optional: $inner) -> Self {
                self.$optional = Some($optional.into());
                self
            }
        )*
        $(
            #[doc = concat!("Sets `", stringify!($field), "`.")]
            #[must_use]
            pub fn $field(mut self, $field: $type) -> Self {
                self.$field = $field;
                self
            }
        )*
    };
}

mod artifact;
mod choice;
mod confirm;
mod embed;
mod form;
mod lean;
mod link;
mod tasks;

pub use artifact::{Artifact, ArtifactFile, ArtifactTab, FileKind, FileStatus, Height};
#[cfg(feature = "view")]
pub(crate) use choice::OTHER;
pub use choice::{AllowOther, Choice, ChoiceAnswer, ChoiceMedia, ChoiceOption};
pub use confirm::{Action, ActionStyle, Confirm, ConfirmAnswer, Tone};
pub use embed::{AspectRatio, Embed, EmbedProvider};
pub use form::{
    ButtonVariant, EnumValue, FieldFormat, FieldType, Form, FormAction, FormAnswer, FormField,
    FormRoot, FormValues, Widget,
};
pub use lean::{LeanAnswer, LeanCard};
pub use link::Link;
pub use tasks::{Task, Tasks, TasksAnswer, TasksMode};

use crate::base::issue::excerpt;
use crate::{AnswerError, CardSet, Issue, Keyword};

/// Any of the seven built-in cards.
#[derive(Debug, Clone, PartialEq, CardSet)]
#[card(answer = BuiltinAnswer)]
#[expect(missing_docs, reason = "each variant is the card of its name")]
pub enum BuiltinCard {
    Confirm(Confirm),
    Choice(Choice),
    Tasks(Tasks),
    Form(Form),
    Link(Link),
    Embed(Embed),
    Artifact(Artifact),
}

fn not_offered(action: &str) -> AnswerError {
    let issue = Issue::hard(format!("{} is not on offer", excerpt(action)));
    Issue { keyword: Keyword::Enum, ..issue }.at("action").into()
}

/// Defaults are left out of the JSON: the front end has the same ones.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
