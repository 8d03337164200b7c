//! The app's own words for a view's phrases.

use std::fmt;
use std::sync::Arc;

use super::{Phrase, without_overrides};

type Translate = dyn Fn(&Phrase) -> Option<String> + Send + Sync;

/// The default one keeps the English.
#[derive(Clone, Default)]
pub(crate) struct Translator(Option<Arc<Translate>>);

impl Translator {
    pub(crate) fn new(to: impl Fn(&Phrase) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(to)))
    }

    /// What the model or the user wrote is never translated.
    pub(crate) fn say(&self, phrase: &Phrase) -> String {
        let to = self.0.as_ref().filter(|_| !matches!(phrase, Phrase::Text(_)));
        without_overrides(&to.and_then(|to| to(phrase)).unwrap_or_else(|| phrase.to_string()))
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Translated" } else { "English" })
    }
}
