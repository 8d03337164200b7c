use super::{Dialect, KeywordSet, OpenAi, Provider, Subset, Target};
use crate::Keyword::*;

/// Servers that copy OpenAI's Chat Completions API, such as llama.cpp, Ollama, Moonshot and xAI.
///
/// Its schemas use only what all of those take, and say the rest in descriptions.
pub struct OpenAiCompatible;

impl Provider for OpenAiCompatible {
    const TARGET: Target = Target::plain(&DIALECT);
}

const DIALECT: Dialect =
    Dialect { name: "OpenAiCompatible", plain: &SUBSET, strict: None, ..*OpenAi::TARGET.dialect };

const SUBSET: Subset = Subset {
    title: "the servers that copy OpenAI's format",
    keywords: KeywordSet::of(&[Enum, AnyOf, Title, Default, Minimum, Maximum]),
    unknown_keywords: false,
    untyped_values: false,
    ..Subset::EVERYTHING
};
