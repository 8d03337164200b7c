//! Anthropic's Messages API, or any OpenAI-compatible one, over HTTP.

use std::io::Read;
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;

use crate::dialect::Dialect;
use crate::{Result, setting};

pub(crate) struct Endpoint {
    pub(crate) dialect: Dialect,
    pub(crate) model: String,
    url: String,
    key: Option<String>,
    agent: Agent,
}

impl Endpoint {
    /// Reads only this example's own variables, so that no other key is spent by accident.
    pub(crate) fn from_env(dialect: Dialect) -> Result<Self> {
        let model = setting("KITN_CHAT_MODEL").ok_or("KITN_CHAT_MODEL is not set")?;
        let (key, base) = (setting("KITN_CHAT_API_KEY"), setting("KITN_CHAT_BASE_URL"));
        if key.is_none() && base.is_none() {
            return Err("set KITN_CHAT_API_KEY, or KITN_CHAT_BASE_URL if no key is needed".into());
        }
        let (default, path) = match dialect {
            Dialect::Anthropic => ("https://api.anthropic.com/v1", "messages"),
            Dialect::OpenAi => ("https://api.openai.com/v1", "chat/completions"),
        };
        let url = format!("{}/{path}", base.as_deref().unwrap_or(default).trim_end_matches('/'));
        // The key goes to that URL alone: not through a proxy variable, nor after a redirect.
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(Duration::from_secs(300)))
            .build();
        Ok(Self { dialect, model, url, key, agent: config.into() })
    }

    pub(crate) fn respond(&self, messages: &[Value]) -> Result<impl Read + use<>> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Dialect::Anthropic = self.dialect {
            request = request.header("anthropic-version", "2023-06-01");
        }
        if let Some(key) = &self.key {
            request = match self.dialect {
                Dialect::Anthropic => request.header("x-api-key", key),
                Dialect::OpenAi => request.header("authorization", format!("Bearer {key}")),
            };
        }
        let response = request
            .send(self.dialect.request(&self.model, messages).to_string())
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
