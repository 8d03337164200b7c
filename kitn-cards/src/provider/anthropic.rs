use super::{
    Budget, Dialect, KeyRule, KeywordSet, LiteralKinds, OutputFrame, OutputProvider, Provider,
    RegexRules, Strict, StrictProvider, StrictRelaxed, Subset, Target, ToolFrame,
};
use crate::Keyword::*;
use crate::schema::Quirk;

/// Anthropic's Messages API.
pub struct Anthropic;

impl Anthropic {
    /// What all the strict schemas of one request may use together.
    pub const LIMITS: Budget = Budget { tools: 20, optional: 24, unions: 16 };
}

impl Provider for Anthropic {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Anthropic",
        tool: ToolFrame::named(r#","input_schema":"#),
        output: OutputFrame {
            before_schema: r#"{"type":"json_schema","schema":"#,
            after_strict: "}",
            ..OutputFrame::NONE
        },
        plain: &PLAIN,
        strict: Some(&STRICT),
    });
}

impl StrictProvider for Anthropic {}
impl OutputProvider for Strict<Anthropic> {}
impl OutputProvider for StrictRelaxed<Anthropic> {}

pub(super) const PLAIN: Subset = Subset {
    title: "Anthropic's tools",
    source: "https://github.com/anthropics/claude-code/issues/79418",
    keys: KeyRule::AtTheRoot,
    ..Subset::EVERYTHING
};

pub(super) const STRICT: Subset = Subset {
    title: "Anthropic's strict mode",
    source: "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules",
    date: "2027-01-02",
    // Probes have seen string lengths accepted, but they are documented as refused.
    keywords: KeywordSet::of(&[Enum, Const, AnyOf, Title, Default, Pattern, Format, MinItems]),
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
        "uri",
    ]),
    number_formats: &[],
    max_min_items: 1,
    max_max_items: usize::MAX,
    // "Large" counted ranges are refused, with no figure given: 100 is our own line.
    regex: RegexRules {
        backtracking: false,
        word_boundaries: false,
        beyond_python: false,
        max_repeat: 100,
    },
    optional_properties: true,
    untyped_values: false,
    recursion: false,
    required_cycles: true,
    ref_siblings: true,
    any_string_literal: true,
    literals: LiteralKinds::Scalars,
    exact_case: false,
    keys: KeyRule::Everywhere,
    quirks: &[Quirk::AllOf, Quirk::MissingProperties, Quirk::RefWithAnnotations],
    size: None,
    budget: Some(Anthropic::LIMITS),
};
