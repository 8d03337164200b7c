use super::{
    Dialect, KeywordSet, LiteralKinds, OutputFrame, OutputProvider, Provider, Subset, Target,
    ToolFrame,
};
use crate::Keyword::*;

/// Gemini's `generateContent`. The tools go in `tools[].functionDeclarations`.
///
/// It has no strict flag on a tool: the request's calling mode `VALIDATED` does that job.
///
/// A tool's name has `_` for each `-`, which is how Gemini would call it anyway.
pub struct Gemini;

impl Provider for Gemini {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Gemini",
        tool: ToolFrame { hyphens: false, ..ToolFrame::named(r#","parametersJsonSchema":"#) },
        output: OutputFrame::NONE,
        plain: &SUBSET,
        strict: None,
    });
}

impl OutputProvider for Gemini {}

/// Documented for `responseJsonSchema`, and assumed for tools.
const SUBSET: Subset = Subset {
    title: "Gemini's JSON Schema",
    source: "the `@google/genai` npm package, 2.32.0",
    keywords: KeywordSet::of(&[
        Enum,
        AnyOf,
        Title,
        Format,
        Minimum,
        Maximum,
        MinItems,
        MaxItems,
        PrefixItems,
        AdditionalProperties,
    ]),
    unknown_keywords: false,
    // A request whose `maxItems` add up to about 960 is refused (googleapis/python-genai#2170).
    max_max_items: 16,
    required_cycles: false,
    ref_siblings: false,
    literals: LiteralKinds::StringsAndNumbers,
    ..Subset::EVERYTHING
};
