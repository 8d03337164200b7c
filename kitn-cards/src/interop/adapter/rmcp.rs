//! For an MCP server on the rmcp crate, 3. It needs the feature `rmcp`.
//!
//! ```
//! use kitn_cards::adapter::{self, ClientCall};
//! use kitn_cards::builtin::Link;
//! use kitn_cards::provider::Mcp;
//! use kitn_cards::tools;
//! use rmcp::model::{CallToolRequestParams, ListToolsResult};
//!
//! // In `list_tools`.
//! let listed = ListToolsResult::with_all_items(adapter::rmcp::tools(tools::<Link, Mcp>())?);
//!
//! // In `call_tool`.
//! let request: CallToolRequestParams =
//!     serde_json::from_str(r#"{"name": "kai_link", "arguments": {"url": "https://example.com"}}"#)?;
//! let link = adapter::rmcp::with_id(&request, "card_1").card::<Link>().expect("a card's tool")?;
//! assert_eq!(link.data.url, "https://example.com");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;

use rmcp::model::{CallToolRequestParams, Tool};
use serde_json::Value;

use super::call::{CallParts, Sealed, Sent};
use super::definition::verbatim;
use super::{ClientCall, ToolsError};
use crate::Tools;
use crate::provider::Mcp;

/// The tools for `tools/list`. A card's `resource_uri` is kept, as `_meta.ui.resourceUri`.
///
/// # Errors
///
/// If the tools were not made for [`Mcp`].
pub fn tools(tools: Tools<'_>) -> Result<Vec<Tool>, ToolsError> {
    verbatim::<Mcp, _>(tools)
}

/// A `tools/call` request with the id that its card will have, since MCP gives a call none.
///
/// The id has to be unique in the conversation. A JSON-RPC request id is not: it may start again
/// with each connection.
pub fn with_id<'a>(request: &'a CallToolRequestParams, id: &'a str) -> impl ClientCall + 'a {
    Identified { request, id }
}

struct Identified<'a> {
    request: &'a CallToolRequestParams,
    id: &'a str,
}

impl ClientCall for Identified<'_> {}

impl Sealed for Identified<'_> {
    fn parts(&self) -> Option<CallParts<'_>> {
        let arguments = Value::Object(self.request.arguments.clone().unwrap_or_default());
        let sent = Sent::Value(Cow::Owned(arguments));
        Some(CallParts { name: &self.request.name, id: self.id.into(), sent })
    }
}
