use super::{
    Dialect, KeywordSet, OutputFrame, OutputProvider, Provider, Subset, Target, ToolFrame,
};
use crate::Keyword::*;

/// Gemini's `generateContent`. The tools go in `tools[].functionDeclarations`.
///
/// It has no strict flag on a tool: the request's calling mode `VALIDATED` does that job.
pub struct Gemini;

impl Provider for Gemini {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Gemini",
        tool: ToolFrame::named(r#","parametersJsonSchema":"#),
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
    keywords: KeywordSet::of(&[Enum, AnyOf, Title, Format, Minimum, Maximum, MinItems, MaxItems]),
    unknown_keywords: false,
    required_cycles: false,
    ref_siblings: false,
    compound_literal: false,
    ..Subset::EVERYTHING
};
