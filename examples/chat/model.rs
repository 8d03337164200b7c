//! Where the model's replies come from.

use std::io::Read;

use kitn_cards::provider::OpenAi;
use kitn_cards::turn::{Model, Request};

use crate::endpoint::Endpoint;
use crate::{Result, script, setting};

const SYSTEM: &str = "You are a helpful assistant. Show a card when it serves better than prose. \
    Ask one question at a time. Write plain text, not Markdown.";

pub(crate) enum Backend {
    Scripted,
    Remote(Box<Endpoint>),
}

impl Backend {
    pub(crate) fn from_env() -> Result<Self> {
        match setting("KITN_CHAT_PROVIDER") {
            None => Ok(Self::Scripted),
            Some(provider) => Ok(Self::Remote(Box::new(Endpoint::from_env(&provider)?))),
        }
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Scripted => "Scripted model: fixed replies, no provider is called".to_owned(),
            Self::Remote(endpoint) => format!("Model: {}", endpoint.model.name()),
        }
    }

    pub(crate) fn model(&self) -> Model {
        match self {
            Self::Scripted => Model::new::<OpenAi>("scripted"),
            Self::Remote(endpoint) => endpoint.model.clone().system(SYSTEM),
        }
    }

    pub(crate) fn respond(&self, request: &Request) -> Result<Box<dyn Read>> {
        Ok(match self {
            Self::Scripted => Box::new(script::respond(request)?),
            Self::Remote(endpoint) => Box::new(endpoint.respond(request)?),
        })
    }
}
