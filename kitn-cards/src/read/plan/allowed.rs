use crate::Keyword;
use crate::base::issue::one_of;
use crate::read::json::{Json, JsonRef};

/// A `const`, an `enum`, or the values of a rule's condition.
pub(crate) struct Allowed {
    pub(crate) keyword: Keyword,
    /// In the order of their digests.
    values: Vec<(u64, Json)>,
    /// As a message says them.
    pub(crate) listed: String,
}

impl Allowed {
    pub(super) fn new(keyword: Keyword, texts: &[&str]) -> Self {
        let parsed = texts.iter().filter_map(|text| Json::parse(text, 0, usize::MAX).ok());
        let mut values: Vec<_> = parsed.map(|json| (json.root().digest(), json)).collect();
        values.sort_unstable_by_key(|(digest, _)| *digest);
        Self { keyword, values, listed: one_of(texts.iter()) }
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
