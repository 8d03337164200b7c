//! The names of fields and variants, and finding one by its spelling.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::fast::RandomState;

use crate::base::issue::{Segment, one_of};
use crate::base::rule::same_bytes;

/// A name, and the others that serde takes for it.
#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: Arc<str>,
    pub(crate) aliases: Vec<String>,
}

impl Name {
    #[inline]
    pub(crate) fn is(&self, text: &[u8]) -> bool {
        same_bytes(self.text.as_bytes(), text)
            || self.aliases.iter().any(|alias| alias.as_bytes() == text)
    }

    pub(crate) fn is_like(&self, text: &str) -> bool {
        fold(text) == fold(&self.text)
    }

    pub(crate) fn segment(&self) -> Segment {
        Segment::Key(self.text.clone())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Own,
    Alias,
    /// In another letter case or with other separators, which only this name fits.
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
            for spelling in name.aliases.iter().map(String::as_str).chain([&*name.text]) {
                let only = names.folded.entry(fold(spelling)).or_insert(Some(position));
                only.take_if(|other| all[*other].text != name.text);
            }
        }
        let listed = one_of(all.iter().map(|name| format!("{:?}", name.text)));
        Self { all, listed, ..names }
    }

    /// The position of the name that is spelled just so, if it is near `next`. Models mostly keep
    /// the schema's order, leaving out some optional fields.
    #[inline(always)]
    pub(crate) fn near(&self, text: &[u8], next: usize) -> Option<usize> {
        let is_it = |name: &Name| same_bytes(name.text.as_bytes(), text);
        if self.all.get(next).is_some_and(is_it) {
            return Some(next);
        }
        let first = next.saturating_sub(16);
        self.all.get(first..)?.iter().take(32).position(is_it).map(|at| first + at)
    }

    #[inline]
    pub(crate) fn find(&self, text: &str, repairs: bool) -> Option<(usize, Spelling)> {
        self.near(text.as_bytes(), 0)
            .map(|position| (position, Spelling::Own))
            .or_else(|| self.look_up(text, repairs))
    }

    fn look_up(&self, text: &str, repairs: bool) -> Option<(usize, Spelling)> {
        let repaired = || Some(((*self.folded.get(&fold(text))?)?, Spelling::Repaired));
        self.exact.get(text).copied().or_else(|| repairs.then(repaired).flatten())
    }
}

/// In lower case, without the separators between words. Others may carry meaning, as in `-1`, `A-`,
/// `1-2` and `UTC-5`.
fn fold(text: &str) -> String {
    let (lower, mut folded) = (text.trim().to_lowercase(), String::new());
    let mut characters = lower.chars().peekable();
    while let Some(character) = characters.next() {
        let neighbours = folded.chars().next_back().zip(characters.peek().copied());
        let separates = neighbours.is_some_and(|(before, after)| match character {
            _ if !before.is_alphanumeric() || !after.is_alphanumeric() => false,
            '-' => !after.is_numeric(),
            '_' | ' ' => !(before.is_numeric() && after.is_numeric()),
            _ => false,
        });
        folded.extend((!separates).then_some(character));
    }
    folded
}

impl Deref for Names {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.all
    }
}
