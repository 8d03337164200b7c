//! The names of fields and variants, and finding one by its spelling.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::fast::RandomState;

use crate::base::issue::{Segment, one_of};
use crate::base::rule::same_text;

/// A name, and the others that serde takes for it.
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

    pub(crate) fn segment(&self) -> Segment {
        Segment::Key(self.text.clone())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Own,
    Alias,
    /// In another letter case, which only this name fits.
    Repaired,
}

#[derive(Default)]
pub(crate) struct Names {
    all: Vec<Name>,
    /// Names and aliases.
    exact: HashMap<String, (usize, Spelling), RandomState>,
    /// `None` where two names fold to the same text.
    folded: HashMap<String, Option<usize>, RandomState>,
    /// As a message says them.
    pub(crate) listed: String,
}

impl Names {
    pub(super) fn new(all: Vec<Name>) -> Self {
        let mut names = Self::default();
        for (position, name) in all.iter().enumerate().rev() {
            let aliases =
                name.aliases.iter().map(|alias| (alias.clone(), (position, Spelling::Alias)));
            names.exact.extend(aliases.chain([(name.text.to_string(), (position, Spelling::Own))]));
            let only = names.folded.entry(fold(&name.text)).or_insert(Some(position));
            only.take_if(|other| all[*other].text != name.text);
        }
        let listed = one_of(all.iter().map(|name| format!("{:?}", name.text)));
        Self { all, listed, ..names }
    }

    /// The position of the name that the text is. `next` is the likeliest: models mostly keep the
    /// schema's order, leaving out some optional fields.
    #[inline]
    pub(crate) fn find_from(&self, text: &str, next: usize) -> Option<(usize, Spelling)> {
        let mut likely = self.all.iter().enumerate().skip(next).take(8);
        match likely.find(|(_, name)| same_text(&name.text, text)) {
            Some((position, _)) => Some((position, Spelling::Own)),
            None if self.all.is_empty() => None,
            None => self.look_up(text),
        }
    }

    fn look_up(&self, text: &str) -> Option<(usize, Spelling)> {
        self.exact.get(text).copied()
    }

    pub(crate) fn find(&self, text: &str, repairs: bool) -> Option<(usize, Spelling)> {
        let repaired = || Some(((*self.folded.get(&fold(text))?)?, Spelling::Repaired));
        self.find_from(text, 0).or_else(|| repairs.then(repaired).flatten())
    }
}

fn fold(text: &str) -> String {
    text.to_lowercase()
}

impl Deref for Names {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.all
    }
}
