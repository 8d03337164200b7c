//! Where the server-sent events come from.

use std::io::Read;

use serde_json::Value;

use crate::dialect::Dialect;
use crate::endpoint::Endpoint;
use crate::{Result, script, setting};

pub(crate) enum Model {
    Scripted,
    Remote(Endpoint),
}

impl Model {
    pub(crate) fn from_env() -> Result<Self> {
        let dialect = match setting("KITN_CHAT_PROVIDER").as_deref() {
            None => return Ok(Self::Scripted),
            Some("anthropic") => Dialect::Anthropic,
            Some("openai") => Dialect::OpenAi,
            Some(other) => {
                return Err(
                    format!("KITN_CHAT_PROVIDER is {other:?}, not anthropic or openai").into()
                );
            }
        };
        Endpoint::from_env(dialect).map(Self::Remote)
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Scripted => "Scripted model: fixed replies, no provider is called".to_owned(),
            Self::Remote(endpoint) => format!("Model: {}", endpoint.model),
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self {
            Self::Scripted => Dialect::OpenAi,
            Self::Remote(endpoint) => endpoint.dialect,
        }
    }

    pub(crate) fn respond(&self, messages: &[Value]) -> Result<Box<dyn Read>> {
        Ok(match self {
            Self::Scripted => Box::new(script::respond(messages)?),
            Self::Remote(endpoint) => Box::new(endpoint.respond(messages)?),
        })
    }
}
