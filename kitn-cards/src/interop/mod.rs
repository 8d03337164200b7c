//! Client crates, UI protocols, and files for other languages.

#[cfg(any(feature = "async-openai", feature = "genai", feature = "rig", feature = "rmcp"))]
pub mod adapter;
pub mod ag_ui;
pub mod export;
