//! The checks and the parsing that lie between a [`Tool`] and a client's definition.

use serde::de::DeserializeOwned;

use super::ToolsError;
use crate::provider::Target;
use crate::{Tool, Tools};

/// A tool does not record its provider, but no two providers put the same JSON around it.
fn is_for(tool: Tool<'_>, provider: &Target) -> bool {
    let frame = &provider.dialect.tool;
    let schema_start = tool.schema().as_ptr().addr() - tool.json().as_ptr().addr();
    let head = &tool.json()[..schema_start];
    head.starts_with(frame.before_name) && head.ends_with(frame.before_schema)
}

/// Requires tools that were made for one of these providers, in any mode.
pub(super) fn require(tools: Tools<'_>, providers: &[Target]) -> Result<(), ToolsError> {
    let Some(stray) = tools.iter().find(|&tool| !providers.iter().any(|p| is_for(tool, p))) else {
        return Ok(());
    };
    let found = Target::all().find(|provider| is_for(stray, provider));
    Err(ToolsError::WrongProvider {
        found: found.map_or("another provider", |provider| provider.dialect.name),
        expected: providers.iter().map(|provider| provider.dialect.name).collect(),
    })
}

/// For a path on which `strict` may not reach the wire.
#[cfg(any(feature = "genai", feature = "rig"))]
pub(super) fn refuse_strict(tools: Tools<'_>, advice: &'static str) -> Result<(), ToolsError> {
    match tools.iter().find(Tool::is_strict) {
        Some(tool) => Err(ToolsError::StrictLost { tool: tool.name().to_owned(), advice }),
        None => Ok(()),
    }
}

/// Parses `json`, which is the tool or a part of it.
pub(super) fn parse<T: DeserializeOwned>(tool: Tool<'_>, json: &str) -> Result<T, ToolsError> {
    serde_json::from_str(json).map_err(|error| ToolsError::Unreadable {
        tool: tool.name().to_owned(),
        reason: error.to_string(),
    })
}

/// For a client whose type is the provider's own JSON.
#[cfg(any(feature = "async-openai", feature = "rmcp"))]
pub(super) fn verbatim<P: crate::provider::Provider, T: DeserializeOwned>(
    tools: Tools<'_>,
) -> Result<Vec<T>, ToolsError> {
    require(tools, &[P::TARGET])?;
    tools.iter().map(|tool| parse(tool, tool.json())).collect()
}
