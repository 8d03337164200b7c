//! Cards in an MCP host: drawn by MCP Apps, asked by elicitation, or given as plain text.
//!
//! Needs the feature `mcp-apps`. It works on rmcp's model types, and does no I/O. A [`CardServer`]
//! gives what each method of an rmcp `ServerHandler` returns, and the cards' state is a
//! [`CardThread`](crate::CardThread) that you store.
//!
//! ```
//! use std::time::SystemTime;
//!
//! use kitn_cards::CardThread;
//! use kitn_cards::builtin::Confirm;
//! use kitn_cards::mcp_apps::{Call, CardServer, Host, Next};
//! use rmcp::model::ProtocolVersion;
//! use serde_json::{from_value, json};
//!
//! let cards = CardServer::<Confirm>::new();
//! let capabilities = from_value(json!({"elicitation": {}}))?;
//! let host = Host::new(Some(capabilities), Some(ProtocolVersion::V_2025_11_25));
//!
//! let arguments = json!({"body": "Ship?", "actions": [{"id": "go", "label": "Go"}]});
//! let request = from_value(json!({"name": "kai_confirm", "arguments": arguments}))?;
//! let mut call = Call::new(&request, host).expect("a card's tool");
//! let mut thread = CardThread::new();
//! let Next::Elicit(question) = cards.run(&call, &mut thread, SystemTime::now()).next else {
//!     panic!("this host is asked");
//! };
//!
//! call.resume(question, Some(from_value(json!({"action": "accept", "content": {"press": "0"}}))?));
//! let outcome = cards.run(&call, &mut thread, SystemTime::now());
//! assert_eq!(outcome.answer.expect("it is accepted").action, "go");
//! # Ok::<(), serde_json::Error>(())
//! ```

mod app;
mod call;
mod elicit;
mod flat;
mod host;
mod page;
mod run;
mod status;

use std::fmt;

use rmcp::ErrorData;
use rmcp::model::{
    JsonObject, ListResourcesResult, ListToolsResult, MetaObject, ReadResourceResult, Resource,
    ResourceContents, ServerCapabilities, Tool,
};
use serde_json::{Value, json};

pub use call::Call;
pub use elicit::Question;
pub use host::Host;
use host::{EXTENSION, MIME_TYPE};
pub use run::{Next, RunOutcome};

use crate::base::issue::excerpt;
use crate::provider::Mcp;
use crate::{CardSet, Offer, adapter};

/// Each card has a view of its own, because partial input does not name its tool.
const VIEWS: &str = "ui://kitn-cards/";

/// Serves the cards `S` as MCP tools. It holds no state, and is cheap to make for each request.
///
/// The [module](self) has an example.
pub struct CardServer<S> {
    offer: Offer<S>,
    media_origins: Vec<String>,
}

impl<S: CardSet> CardServer<S> {
    /// With all of the set's cards. For fewer, or for checks that take a context, convert an
    /// [`Offer`].
    pub fn new() -> Self {
        Offer::new().into()
    }

    /// Asks the host to let the view load images and frames from these origins, such as
    /// `https://cdn.example.com`. Hosts block all others. Media still loads only on a click.
    #[must_use]
    pub fn media_origins(self, origins: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { media_origins: origins.into_iter().map(Into::into).collect(), ..self }
    }

    /// For `get_info`: tools, resources and the MCP Apps extension.
    pub fn capabilities(&self) -> ServerCapabilities {
        let mut capabilities = ServerCapabilities::default();
        capabilities.tools = Some(<_>::default());
        capabilities.resources = Some(<_>::default());
        let settings = object(json!({"mimeTypes": [MIME_TYPE]}));
        capabilities.extensions = Some([(EXTENSION.to_owned(), settings)].into());
        capabilities
    }

    /// For `list_tools`: a tool for each card. A host with MCP Apps also gets each card's view, and
    /// the tools that only the view may call. A card with a `resource_uri` keeps that view.
    ///
    /// # Errors
    ///
    /// If a schema nests deeper than rmcp's types can hold.
    pub fn list_tools(&self, host: Host) -> Result<ListToolsResult, ErrorData> {
        let tools = self.offer.tools::<Mcp>().map_err(internal)?;
        let mut tools: Vec<Tool> = adapter::rmcp::tools(tools.as_tools()).map_err(internal)?;
        if host.has_apps {
            for (tool, card_type) in tools.iter_mut().zip(self.offer.types()) {
                let view = json!({"resourceUri": format!("{VIEWS}{card_type}")});
                tool.meta.get_or_insert_with(|| ui_meta(view));
            }
            tools.extend(app::tools());
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    /// For `list_resources`: each card's view.
    pub fn list_resources(&self) -> ListResourcesResult {
        let resource = |card_type| {
            Resource::new(format!("{VIEWS}{card_type}"), card_type).with_mime_type(MIME_TYPE)
        };
        ListResourcesResult::with_all_items(self.offer.types().map(resource).collect())
    }

    /// For `read_resource`: a card's view, as one page that loads nothing.
    ///
    /// # Errors
    ///
    /// If the URI is not that of one of these views.
    pub fn read_resource(&self, uri: &str) -> Result<ReadResourceResult, ErrorData> {
        let card_type = self.offer.types().find(|own| uri.strip_prefix(VIEWS) == Some(own));
        let card_type = card_type.ok_or_else(|| {
            ErrorData::resource_not_found(format!("there is no view {}", excerpt(uri)), None)
        })?;
        let csp =
            json!({"resourceDomains": self.media_origins, "frameDomains": self.media_origins});
        let contents = ResourceContents::text(page::page(card_type), uri)
            .with_mime_type(MIME_TYPE)
            .with_meta(ui_meta(json!({"csp": csp, "prefersBorder": false})));
        Ok(ReadResourceResult::new(vec![contents]))
    }
}

impl<S> From<Offer<S>> for CardServer<S> {
    fn from(offer: Offer<S>) -> Self {
        Self { offer, media_origins: Vec::new() }
    }
}

impl<S: CardSet> Default for CardServer<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Clone for CardServer<S> {
    fn clone(&self) -> Self {
        Self { offer: self.offer.clone(), media_origins: self.media_origins.clone() }
    }
}

impl<S: CardSet> fmt::Debug for CardServer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CardServer").field(&self.offer).field(&self.media_origins).finish()
    }
}

fn internal(error: impl fmt::Display) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

fn ui_meta(ui: Value) -> MetaObject {
    MetaObject(object(json!({"ui": ui})))
}

/// The members of a `json!({..})`.
fn object(value: Value) -> JsonObject {
    match value {
        Value::Object(members) => members,
        _ => JsonObject::new(),
    }
}
