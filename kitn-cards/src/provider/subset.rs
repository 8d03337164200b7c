use crate::Keyword;
use crate::base::text::{contains, each};
use crate::schema::{Facet, Kinds, Quirk};

/// The part of JSON Schema that a provider takes in one mode.
pub(crate) struct Subset {
    /// Whose rules these are, as in "does not fit ...".
    pub(crate) title: &'static str,
    pub(crate) source: &'static str,
    /// The day the source was read.
    pub(crate) date: &'static str,
    pub(crate) keywords: KeywordSet,
    /// Whether keywords that the tree does not know pass.
    pub(crate) unknown_keywords: bool,
    /// `None` takes any.
    pub(crate) formats: Option<&'static [&'static str]>,
    /// The formats of numbers that it takes, as JSON. To the tree they are unknown keywords.
    pub(crate) number_formats: &'static [&'static str],
    pub(crate) max_min_items: usize,
    pub(crate) max_max_items: usize,
    pub(crate) regex: RegexRules,
    pub(crate) optional_properties: bool,
    /// Whether a value may have no `type`, as any JSON has none.
    pub(crate) untyped_values: bool,
    pub(crate) recursion: bool,
    /// Whether a cycle may pass through required properties only.
    pub(crate) required_cycles: bool,
    pub(crate) ref_siblings: bool,
    /// Whether a string in an `enum` or a `const` may hold a newline or a `"`.
    pub(crate) any_string_literal: bool,
    /// What an `enum` or a `const` may hold.
    pub(crate) literals: LiteralKinds,
    /// Whether the model keeps the letter case of enum values.
    pub(crate) exact_case: bool,
    pub(crate) keys: KeyRule,
    /// The spellings that it takes as written.
    pub(crate) quirks: &'static [Quirk],
    pub(crate) size: Option<SizeLimits>,
    pub(crate) budget: Option<Budget>,
}

#[derive(Clone, Copy)]
pub(crate) enum LiteralKinds {
    Any,
    Scalars,
    StringsAndNumbers,
}

/// Where property keys must match `^[a-zA-Z0-9_.-]{1,64}$`.
#[derive(Clone, Copy)]
pub(crate) enum KeyRule {
    Nowhere,
    AtTheRoot,
    Everywhere,
}

pub(crate) struct RegexRules {
    /// Lookaround and backreferences.
    pub(crate) backtracking: bool,
    pub(crate) word_boundaries: bool,
    /// `\p{..}`, `\u{..}` and `(?<name>..)`.
    pub(crate) beyond_python: bool,
    pub(crate) max_repeat: usize,
}

/// Limits on one schema.
pub(crate) struct SizeLimits {
    pub(crate) properties: usize,
    pub(crate) depth: usize,
    pub(crate) enum_values: usize,
    /// An enum of more than this many values...
    pub(crate) long_enum: usize,
    /// ...may have this many characters.
    pub(crate) long_enum_characters: usize,
    /// Over property names, definition names and literals.
    pub(crate) characters: usize,
}

/// An amount of what Anthropic limits per request, summed over its strict schemas.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize)]
pub struct Budget {
    /// Strict tools.
    pub tools: usize,
    /// Properties that are not required.
    pub optional: usize,
    /// Schemas that are an `anyOf` or a list of types.
    pub unions: usize,
}

impl Budget {
    /// None of anything.
    pub const ZERO: Self = Self { tools: 0, optional: 0, unions: 0 };

    pub(crate) const fn plus(self, other: Self) -> Self {
        Self {
            tools: self.tools.saturating_add(other.tools),
            optional: self.optional.saturating_add(other.optional),
            unions: self.unions.saturating_add(other.unions),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct KeywordSet(u64);

impl KeywordSet {
    pub(crate) const fn of(keywords: &[Keyword]) -> Self {
        let mut bits = 0;
        each!(for keyword in keywords {
            bits |= 1 << *keyword as u8;
        });
        Self(bits)
    }

    pub(crate) const fn has(self, keyword: Keyword) -> bool {
        self.0 & (1 << keyword as u8) != 0
    }
}

impl Subset {
    pub(crate) const EVERYTHING: Self = Self {
        title: "JSON Schema",
        source: "https://json-schema.org/draft/2020-12",
        date: "2027-01-02",
        keywords: KeywordSet(u64::MAX),
        unknown_keywords: true,
        formats: None,
        number_formats: &[],
        max_min_items: usize::MAX,
        max_max_items: usize::MAX,
        regex: RegexRules::EVERYTHING,
        optional_properties: true,
        untyped_values: true,
        recursion: true,
        required_cycles: true,
        ref_siblings: true,
        any_string_literal: true,
        literals: LiteralKinds::Any,
        exact_case: true,
        keys: KeyRule::Nowhere,
        quirks: &[],
        size: None,
        budget: None,
    };

    /// Why the provider refuses a facet that is written as `keyword`, if it does.
    pub(crate) const fn refusal(
        &self,
        keyword: Keyword,
        facet: &Facet<'_>,
    ) -> Option<&'static str> {
        match facet {
            // A one-value `enum` says the same.
            Facet::Const(json) => self.literal_refusal(json),
            _ if !self.keywords.has(keyword) => Some("not in the grammar"),
            Facet::Format(format) => match self.formats {
                Some(formats) if !contains(formats, format) => {
                    Some("this format is not in the grammar")
                }
                _ => None,
            },
            Facet::Count(Keyword::MinItems, count) if *count > self.max_min_items => {
                Some("the grammar has only 0 and 1")
            }
            Facet::Count(Keyword::MaxItems, count) if *count > self.max_max_items => {
                Some("the counts of a request share a limit, and this one is large")
            }
            Facet::Pattern(pattern) => self.regex.refusal(pattern),
            Facet::Enum(values) => {
                each!(for json in values {
                    if let Some(reason) = self.literal_refusal(json) {
                        return Some(reason);
                    }
                });
                None
            }
            _ => None,
        }
    }

    const fn literal_refusal(&self, json: &str) -> Option<&'static str> {
        let kind = Kinds::of_json(json);
        match self.literals {
            LiteralKinds::Scalars if kind.meets(Kinds::ARRAY.with(Kinds::OBJECT)) => {
                Some("only strings, numbers, booleans and null can be literals")
            }
            LiteralKinds::StringsAndNumbers if !kind.meets(Kinds::STRING.with(Kinds::NUMBER)) => {
                Some("only strings and numbers can be literals")
            }
            _ => self.string_refusal(json),
        }
    }

    pub(crate) const fn string_refusal(&self, escaped: &str) -> Option<&'static str> {
        let mut rest = if self.any_string_literal { &[] } else { escaped.as_bytes() };
        loop {
            rest = match rest {
                [b'\\', b'n', ..] => return Some("a literal cannot hold a newline"),
                [b'\\', b'"', ..] => return Some("a literal cannot hold a double quote"),
                [b'\\', _, tail @ ..] | [_, tail @ ..] => tail,
                [] => return None,
            };
        }
    }

    pub(crate) const fn takes_key(&self, key: &str, at_root: bool) -> bool {
        match self.keys {
            KeyRule::Nowhere => return true,
            KeyRule::AtTheRoot if !at_root => return true,
            _ => {}
        }
        let bytes = key.as_bytes();
        let mut rest = bytes;
        while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'-', tail @ ..] = rest {
            rest = tail;
        }
        matches!(rest, []) && matches!(bytes.len(), 1..=64)
    }

    pub(crate) const fn takes_quirk(&self, quirk: Quirk) -> bool {
        each!(for taken in self.quirks {
            if *taken as u8 == quirk as u8 {
                return true;
            }
        });
        false
    }
}
