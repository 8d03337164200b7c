use std::sync::OnceLock;

use super::{Name, Names, Spelling};
use crate::Keyword;
use crate::base::issue::one_of;
use crate::read::json::{Json, JsonRef};
use crate::schema::Kinds;

/// A `const`, an `enum`, or the values of a rule's condition.
pub(crate) struct Allowed {
    pub(crate) keyword: Keyword,
    /// In the order of their digests.
    values: Vec<(u64, Json)>,
    /// As a message says them.
    pub(crate) listed: String,
    /// The strings among the values. An offer may list thousands, and few calls need these.
    names: OnceLock<Box<Names>>,
}

impl Allowed {
    pub(super) fn new(keyword: Keyword, texts: &[&str]) -> Self {
        let parsed = texts.iter().filter_map(|text| Json::parse(text, 0, usize::MAX).ok());
        let mut values: Vec<_> = parsed.map(|json| (json.root().digest(), json)).collect();
        values.sort_unstable_by_key(|(digest, _)| *digest);
        Self { keyword, values, listed: one_of(texts.iter()), names: OnceLock::new() }
    }

    /// The one value that differs from this text only in letter case or separators.
    pub(crate) fn respelled(&self, text: &str) -> Option<&str> {
        let (position, spelling) = self.names().find(text, true)?;
        (spelling == Spelling::Repaired).then(|| &*self.names()[position].text)
    }

    pub(crate) fn has_text(&self, text: &str) -> bool {
        self.names().find(text, false).is_some()
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let values = self.values.iter().map(|(_, json)| json.root());
            let strings = values.filter(|value| value.node().kind() == Kinds::STRING);
            let name = |value: JsonRef<'_>| Name { text: value.text().into(), aliases: Vec::new() };
            Box::new(Names::new(strings.map(name).collect()))
        })
    }

    pub(crate) fn has(&self, value: JsonRef<'_>) -> bool {
        if self.values.len() <= 4 {
            return self.values.iter().any(|(_, json)| json.root() == value);
        }
        let digest = value.digest();
        let from = &self.values[self.values.partition_point(|(own, _)| *own < digest)..];
        from.iter().take_while(|(own, _)| *own == digest).any(|(_, json)| json.root() == value)
    }
}
