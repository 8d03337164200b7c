use super::{Dialect, KeywordSet, OpenAi, OutputProvider, Provider, Subset, Target};
use crate::Keyword::*;

/// Servers that copy OpenAI's Chat Completions API, such as llama.cpp, Ollama, Moonshot and xAI.
///
/// Its schemas use only what all of those take, and say the rest in descriptions.
pub struct OpenAiCompatible;

impl Provider for OpenAiCompatible {
    const TARGET: Target = Target::plain(&DIALECT);
}

impl OutputProvider for OpenAiCompatible {}

const DIALECT: Dialect =
    Dialect { name: "OpenAiCompatible", plain: &SUBSET, strict: None, ..*OpenAi::TARGET.dialect };

/// Ollama sets most of it: of a property it keeps only `type`, `description`, `enum`, `anyOf`,
/// `items`, `properties` and `required`. That also leaves out the lengths and counts that xAI
/// refuses, and the large counts and the patterns that make llama.cpp drop its grammar.
const SUBSET: Subset = Subset {
    title: "the servers that copy OpenAI's format",
    source: "https://github.com/ollama/ollama/issues/17142, and llama.cpp build 9222",
    date: "2027-01-02",
    keywords: KeywordSet::of(&[Enum, AnyOf]),
    unknown_keywords: false,
    // Moonshot refuses a property without a type (MoonshotAI/kimi-cli#1595).
    untyped_values: false,
    // Ollama drops `$ref`.
    recursion: false,
    ..Subset::EVERYTHING
};
