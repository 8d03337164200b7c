//! Where the server-sent events come from.

use std::io::Read;

use kitn_cards::turn::AnyProvider;
use serde_json::Value;

use crate::endpoint::Endpoint;
use crate::{Result, script, setting};

pub(crate) enum Model {
    Scripted,
    Remote(Endpoint),
}

impl Model {
    pub(crate) fn from_env() -> Result<Self> {
        match setting("KITN_CHAT_PROVIDER") {
            None => Ok(Self::Scripted),
            Some(provider) => Endpoint::from_env(&provider).map(Self::Remote),
        }
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Scripted => "Scripted model: fixed replies, no provider is called".to_owned(),
            Self::Remote(endpoint) => format!("Model: {}", endpoint.model),
        }
    }

    pub(crate) fn provider(&self) -> AnyProvider {
        match self {
            Self::Scripted => AnyProvider::OpenAi,
            Self::Remote(endpoint) => endpoint.provider,
        }
    }

    pub(crate) fn respond(&self, messages: &[Value]) -> Result<Box<dyn Read>> {
        Ok(match self {
            Self::Scripted => Box::new(script::respond(messages)?),
            Self::Remote(endpoint) => Box::new(endpoint.respond(messages)?),
        })
    }
}
