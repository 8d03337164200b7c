//! The library takes a provider as a type. This picks one at run time.

use kitn_cards::provider::{Anthropic, OpenAi};
use kitn_cards::tools;
use kitn_cards::turn::{TurnReader, answer_message};
use serde::Serialize;
use serde_json::{Value, json};

use crate::cards::AppCard;

const SYSTEM: &str = "You are a helpful assistant. Show a card when it serves better than prose. \
    The user's answer to a card comes as a later message. Write plain text, not Markdown.";

#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    Anthropic,
    OpenAi,
}

impl Dialect {
    pub(crate) fn request(self, model: &str, messages: &[Value]) -> Value {
        match self {
            Self::Anthropic => json!({
                "model": model, "stream": true, "max_tokens": 8192, "system": SYSTEM,
                "tools": tools::<AppCard, Anthropic>(), "messages": messages,
            }),
            Self::OpenAi => {
                let system = json!({"role": "system", "content": SYSTEM});
                let messages = Vec::from_iter([&system].into_iter().chain(messages));
                json!({
                    "model": model, "stream": true,
                    "tools": tools::<AppCard, OpenAi>(), "messages": messages,
                })
            }
        }
    }

    pub(crate) fn reader(self) -> TurnReader {
        match self {
            Self::Anthropic => TurnReader::new::<Anthropic>(),
            Self::OpenAi => TurnReader::new::<OpenAi>(),
        }
    }

    pub(crate) fn answer(
        self,
        card_type: &str,
        id: &str,
        answer: &impl Serialize,
    ) -> serde_json::Result<Value> {
        match self {
            Self::Anthropic => answer_message::<Anthropic>(card_type, id, answer),
            Self::OpenAi => answer_message::<OpenAi>(card_type, id, answer),
        }
    }
}
