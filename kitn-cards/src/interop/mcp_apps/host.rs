//! What the other side can do.

use rmcp::model::{ClientCapabilities, ProtocolVersion};

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub(super) const MIME_TYPE: &str = "text/html;profile=mcp-app";

/// What a request's host can do with a card. The default is a host that takes only text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Host {
    pub(super) has_apps: bool,
    pub(super) has_elicitation: bool,
    /// From 2026-07-28 a server sends no requests. It returns its question, and is called again.
    pub(super) repeats_calls: bool,
}

impl Host {
    /// From `client_capabilities()` and `protocol_version()` of rmcp's `RequestContext`.
    pub fn new(capabilities: Option<ClientCapabilities>, version: Option<ProtocolVersion>) -> Self {
        let ClientCapabilities { extensions, elicitation, .. } = capabilities.unwrap_or_default();
        let types = extensions.as_ref().and_then(|all| all.get(EXTENSION)?.get("mimeTypes"));
        let mut types = types.and_then(|it| it.as_array()).into_iter().flatten();
        Self {
            has_apps: types.any(|it| it == MIME_TYPE),
            has_elicitation: elicitation.is_some_and(|it| it.supports_form()),
            repeats_calls: version.is_some_and(|it| !it.has_initialize()),
        }
    }
}
