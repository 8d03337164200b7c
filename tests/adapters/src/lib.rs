//! Compiles the Rust in the docs that needs a client crate.

#[cfg(all(doctest, feature = "mcp"))]
#[doc = include_str!("../../../docs/mcp.md")]
struct McpPage;
