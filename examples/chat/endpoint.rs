//! Anthropic's Messages API, or any OpenAI-compatible one, over HTTP.

use std::io::Read;
use std::time::Duration;

use kitn_cards::turn::{AnyProvider, Model, Request};
use ureq::Agent;

use crate::{Result, setting};

pub(crate) struct Endpoint {
    pub(crate) model: Model,
    url: String,
    key: Option<String>,
    agent: Agent,
}

impl Endpoint {
    /// Reads only this example's own variables, so that no other key is spent by accident.
    pub(crate) fn from_env(provider: &str) -> Result<Self> {
        let (provider, default, path) = match provider.parse() {
            Ok(it @ AnyProvider::Anthropic) => (it, "https://api.anthropic.com/v1", "messages"),
            Ok(it @ (AnyProvider::OpenAi | AnyProvider::OpenAiCompatible)) => {
                (it, "https://api.openai.com/v1", "chat/completions")
            }
            _ => Err(format!(
                "KITN_CHAT_PROVIDER is {provider:?}, not anthropic, openai or openai-compatible"
            ))?,
        };
        let model = setting("KITN_CHAT_MODEL").ok_or("KITN_CHAT_MODEL is not set")?;
        let (key, base) = (setting("KITN_CHAT_API_KEY"), setting("KITN_CHAT_BASE_URL"));
        if key.is_none() && base.is_none() {
            return Err("set KITN_CHAT_API_KEY, or KITN_CHAT_BASE_URL if no key is needed".into());
        }
        let url = format!("{}/{path}", base.as_deref().unwrap_or(default).trim_end_matches('/'));
        // The key goes to that URL alone: not through a proxy variable, nor after a redirect.
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(Duration::from_secs(300)))
            .build();
        Ok(Self { model: provider.model(model), url, key, agent: config.into() })
    }

    pub(crate) fn respond(&self, body: &Request) -> Result<impl Read + use<>> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        let key = if self.model.provider() == AnyProvider::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
            self.key.clone().map(|key| ("x-api-key", key))
        } else {
            self.key.as_ref().map(|key| ("authorization", format!("Bearer {key}")))
        };
        if let Some((header, key)) = key {
            request = request.header(header, key);
        }
        let response = request
            .send(body.to_string())
            .map_err(|error| format!("cannot reach the endpoint: {error}"))?;
        let status = response.status();
        let body = response.into_body().into_reader();
        if !status.is_success() {
            let mut start = Vec::new();
            body.take(1000).read_to_end(&mut start)?;
            let start = String::from_utf8_lossy(&start);
            return Err(format!("the endpoint answered {status}: {start}").into());
        }
        Ok(body)
    }
}
