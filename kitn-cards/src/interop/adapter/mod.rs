//! Tools and calls in the types of other crates' clients. Each module needs the feature of its
//! name, which leaves the client's default features off.
//!
//! A module's functions turn [`Tools`](crate::Tools) into the client's tools, or give a
//! [`ToolsError`] if they would not arrive as they are. [`ClientCall`] reads the client's calls.

#[cfg(feature = "async-openai")]
pub mod async_openai;
mod call;
mod definition;
mod error;
#[cfg(feature = "genai")]
pub mod genai;
#[cfg(feature = "rig")]
pub mod rig;
#[cfg(feature = "rmcp")]
pub mod rmcp;

pub use call::ClientCall;
pub use error::ToolsError;
