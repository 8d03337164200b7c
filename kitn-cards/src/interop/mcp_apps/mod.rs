//! Cards in an MCP host.
