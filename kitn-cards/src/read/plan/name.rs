use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use crate::base::issue::Segment;
use crate::base::rule::same_text;

/// A variant's or a field's name, and the others that serde takes for it.
#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: Arc<str>,
    pub(crate) aliases: Vec<String>,
}

impl Name {
    #[inline]
    pub(crate) fn is(&self, text: &str) -> bool {
        same_text(&self.text, text) || self.aliases.iter().any(|alias| alias == text)
    }

    #[inline]
    pub(crate) fn segment(&self) -> Segment {
        Segment::Key(self.text.clone())
    }

    /// The one name that the text is in another letter case.
    pub(crate) fn only_by_case<'n>(
        names: impl Iterator<Item = &'n Name>,
        text: &str,
    ) -> Option<&'n Name> {
        fn folded(text: &str) -> impl Iterator<Item = char> {
            text.chars().flat_map(char::to_lowercase)
        }
        let mut found = names.filter(|name| match name.text.is_ascii() && text.is_ascii() {
            true => name.text.eq_ignore_ascii_case(text),
            false => folded(&name.text).eq(folded(text)),
        });
        let first = found.next()?;
        found.all(|other| other.text == first.text).then_some(first)
    }
}

/// The values of an enum.
pub(crate) struct Names {
    all: Vec<Name>,
    /// Empty where a search is quicker.
    positions: HashMap<Arc<str>, usize, foldhash::fast::RandomState>,
}

impl Names {
    const SEARCHED: usize = 24;

    /// The one that is spelled just so, and not by an alias.
    #[inline(always)]
    pub(crate) fn spelled(&self, text: &str) -> Option<&Name> {
        if self.all.len() > Self::SEARCHED {
            return self.positions.get(text).map(|position| &self.all[*position]);
        }
        self.all.iter().find(|name| same_text(&name.text, text))
    }
}

impl FromIterator<Name> for Names {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Self {
        let all = Vec::from_iter(names);
        let indexed = if all.len() > Self::SEARCHED { &all[..] } else { &[] };
        Self { positions: indexed.iter().map(|name| name.text.clone()).zip(0..).collect(), all }
    }
}

impl Deref for Names {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.all
    }
}
