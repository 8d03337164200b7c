use super::{
    Dialect, KeyRule, KeywordSet, LiteralKinds, OutputFrame, OutputProvider, Provider, RegexRules,
    SizeLimits, Strict, StrictProvider, StrictRelaxed, Subset, Target, ToolFrame,
};
use crate::Keyword::*;
use crate::schema::Quirk;

/// OpenAI's Chat Completions API. For a server that copies it, use
/// [`OpenAiCompatible`](super::OpenAiCompatible).
pub struct OpenAi;

impl Provider for OpenAi {
    const TARGET: Target = Target::plain(&Dialect {
        name: "OpenAi",
        tool: ToolFrame {
            before_name: r#"{"type":"function","function":{"name":"#,
            hyphens: true,
            before_schema: r#","parameters":"#,
            before_view: None,
            after_plain: "}}",
            after_strict: r#","strict":true}}"#,
        },
        output: OutputFrame {
            before_name: Some(r#"{"type":"json_schema","json_schema":{"name":"#),
            before_schema: r#","schema":"#,
            schema_as_string: false,
            after_plain: r#","strict":false}}"#,
            after_strict: r#","strict":true}}"#,
        },
        plain: &PLAIN,
        strict: Some(&STRICT),
    });
}

impl StrictProvider for OpenAi {}
impl OutputProvider for OpenAi {}
impl OutputProvider for Strict<OpenAi> {}
impl OutputProvider for StrictRelaxed<OpenAi> {}

/// Every pattern must compile in Python's `re`, strict or not.
pub(super) const PLAIN: Subset = Subset {
    title: "OpenAI's tools",
    source: "the `openai` npm package, 7.83.0",
    regex: RegexRules { beyond_python: false, ..RegexRules::EVERYTHING },
    ..Subset::EVERYTHING
};

/// For base models: fine-tuned ones also lose lengths, patterns, formats and bounds.
pub(super) const STRICT: Subset = Subset {
    title: "OpenAI's strict mode",
    source: "https://developers.openai.com/api/docs/guides/structured-outputs",
    date: "2027-01-02",
    // `default` is taken today but was refused before, so it is said in the description.
    keywords: KeywordSet::of(&[
        Enum,
        Const,
        AnyOf,
        Title,
        MinLength,
        MaxLength,
        Pattern,
        Format,
        Minimum,
        Maximum,
        ExclusiveMinimum,
        ExclusiveMaximum,
        MultipleOf,
        MinItems,
        MaxItems,
    ]),
    unknown_keywords: false,
    formats: Some(&[
        "date-time",
        "time",
        "date",
        "duration",
        "email",
        "hostname",
        "ipv4",
        "ipv6",
        "uuid",
    ]),
    // Recorded requests passed with `int64`, `uint8` and `double`. The others are their kin.
    number_formats: &[
        r#""int""#,
        r#""int8""#,
        r#""int16""#,
        r#""int32""#,
        r#""int64""#,
        r#""uint""#,
        r#""uint8""#,
        r#""uint16""#,
        r#""uint32""#,
        r#""uint64""#,
        r#""float""#,
        r#""double""#,
    ],
    max_min_items: usize::MAX,
    max_max_items: usize::MAX,
    regex: RegexRules { backtracking: false, ..PLAIN.regex },
    optional_properties: false,
    untyped_values: false,
    recursion: true,
    required_cycles: true,
    ref_siblings: false,
    any_string_literal: false,
    literals: LiteralKinds::Any,
    exact_case: true,
    keys: KeyRule::Nowhere,
    quirks: &[Quirk::EnumBesideTypeList, Quirk::BothDefinitionKeywords],
    size: Some(SizeLimits {
        properties: 5_000,
        depth: 10,
        enum_values: 1_000,
        long_enum: 250,
        long_enum_characters: 15_000,
        characters: 120_000,
    }),
    budget: None,
};
