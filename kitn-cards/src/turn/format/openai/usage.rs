use serde::Deserialize;

use crate::turn::Usage;

/// As Chat Completions counts, or under the names that Responses gives the same things.
#[derive(Deserialize)]
pub(in crate::turn::format) struct Counts {
    prompt_tokens: Option<u64>,
    input_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    output_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<Details>,
    input_tokens_details: Option<Details>,
    completion_tokens_details: Option<Details>,
    output_tokens_details: Option<Details>,
    /// DeepSeek's.
    prompt_cache_hit_tokens: Option<u64>,
    /// Moonshot's.
    cached_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
struct Details {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
    reasoning_tokens: Option<u64>,
}

impl Counts {
    pub(in crate::turn::format) fn usage(self) -> Option<Usage> {
        let input = self.prompt_tokens.or(self.input_tokens)?;
        let output = self.completion_tokens.or(self.output_tokens).unwrap_or(0);
        let read = self.prompt_tokens_details.or(self.input_tokens_details).unwrap_or_default();
        let written = self.completion_tokens_details.or(self.output_tokens_details);
        let cached = read.cached_tokens.or(self.prompt_cache_hit_tokens).or(self.cached_tokens);
        Some(Usage {
            input,
            // xAI and Gemini count reasoning in the total alone.
            output: output.max(self.total_tokens.unwrap_or(0).saturating_sub(input)),
            cached: cached.unwrap_or(0),
            cache_written: read.cache_write_tokens.unwrap_or(0),
            reasoning: written.and_then(|it| it.reasoning_tokens).unwrap_or(0),
        })
    }
}
