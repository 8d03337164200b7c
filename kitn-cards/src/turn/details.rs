use serde::{Deserialize, Serialize};

use super::Usage;

/// What a response says beside its text and calls. A turn has it whether it ended well or not.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    pub(super) id: String,
    pub(super) model: String,
    pub(super) container: String,
    pub(super) reasoning: String,
    pub(super) usage: Option<Usage>,
}

impl Details {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Keeps the first id, and the last model, since a fallback may take over.
    pub(super) fn identify(&mut self, id: &str, model: &str) {
        if self.id.is_empty() {
            self.id.push_str(id);
        }
        if !model.is_empty() && model != self.model {
            model.clone_into(&mut self.model);
        }
    }
}

/// Gives a turn, and a failed one, the same getters.
macro_rules! getters {
    ($($field:tt).+) => {
        /// The tokens that were used, if the provider said. Chat Completions streams say so only
        /// when the request has `"stream_options": {"include_usage": true}`.
        pub fn usage(&self) -> Option<$crate::turn::Usage> {
            self.$($field).+.usage
        }

        /// The response's id. Bedrock has it only in an HTTP header.
        pub fn response_id(&self) -> Option<&str> {
            Some(&*self.$($field).+.id).filter(|id| !id.is_empty())
        }

        /// The model that answered. Bedrock does not say.
        pub fn model(&self) -> Option<&str> {
            Some(&*self.$($field).+.model).filter(|model| !model.is_empty())
        }

        /// The id of Anthropic's container. A programmatic tool call needs it in the next
        /// request's `container`.
        pub fn container(&self) -> Option<&str> {
            Some(&*self.$($field).+.container).filter(|id| !id.is_empty())
        }

        /// As much of its reasoning as the model showed.
        pub fn reasoning(&self) -> &str {
            &self.$($field).+.reasoning
        }
    };
}

pub(super) use getters;
