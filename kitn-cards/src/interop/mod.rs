//! Client crates, UI protocols, and files for other languages.

#[cfg(feature = "a2ui")]
pub mod a2ui;
#[cfg(any(feature = "async-openai", feature = "genai", feature = "rig", feature = "rmcp"))]
pub mod adapter;
pub mod ag_ui;
#[cfg(feature = "ai-sdk")]
pub mod ai_sdk;
mod call_id;
pub mod export;
#[cfg(feature = "mcp-apps")]
pub mod mcp_apps;
#[cfg(any(feature = "ag-ui", feature = "ai-sdk"))]
mod relay;
