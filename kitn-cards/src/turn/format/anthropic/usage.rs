use serde::Deserialize;

use crate::turn::Usage;

/// Each event has the totals so far, and may leave any of them out.
#[derive(Default, Deserialize)]
pub(super) struct Counts {
    r#type: Option<String>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens_details: Option<OutputDetails>,
    iterations: Option<Vec<Counts>>,
}

#[derive(Deserialize)]
struct OutputDetails {
    thinking_tokens: Option<u64>,
}

#[derive(Default)]
pub(super) struct Totals {
    /// With the cache left out of the input, as Anthropic counts it.
    messages: Usage,
    /// The top-level counts leave these out.
    compactions: Usage,
}

impl Counts {
    fn over(&self, earlier: Usage) -> Usage {
        let thinking = self.output_tokens_details.as_ref().and_then(|it| it.thinking_tokens);
        Usage {
            input: self.input_tokens.unwrap_or(earlier.input),
            output: self.output_tokens.unwrap_or(earlier.output),
            cached: self.cache_read_input_tokens.unwrap_or(earlier.cached),
            cache_written: self.cache_creation_input_tokens.unwrap_or(earlier.cache_written),
            reasoning: thinking.unwrap_or(earlier.reasoning),
        }
    }
}

impl Totals {
    pub(super) fn update(&mut self, counts: &Counts) -> Usage {
        self.messages = counts.over(self.messages);
        if let Some(iterations) = &counts.iterations {
            let compactions =
                iterations.iter().filter(|it| it.r#type.as_deref() == Some("compaction"));
            self.compactions =
                compactions.fold(Usage::default(), |sum, it| sum + it.over(Usage::default()));
        }
        (self.messages + self.compactions).with_cache_in_input()
    }
}
