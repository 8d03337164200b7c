//! The cards as an MCP server. The host brings the model, so there is no chat here, only cards.

use std::sync::Arc;
use std::time::SystemTime;

use axum::Router;
use kitn_cards::CardThread;
use kitn_cards::mcp_apps::{Call, CardServer, Host, Next};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use rusqlite::{OptionalExtension, params};

use crate::cards::AppCard;
use crate::chat::App;

type Context = RequestContext<RoleServer>;

pub(super) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    let server = Server { app: app.clone(), cards: CardServer::new() };
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    Router::new().route_service("/mcp", service)
}

#[derive(Clone)]
struct Server {
    app: Arc<App>,
    cards: CardServer<AppCard>,
}

fn host(context: &Context) -> Host {
    Host::new(context.client_capabilities(), context.protocol_version())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let name = Implementation::new("kitn-cards-chat", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(self.cards.capabilities()).with_server_info(name)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        self.cards.list_tools(host(&context))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(self.cards.list_resources())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.cards.read_resource(&request.uri).map(Into::into)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut call = Call::new(&request, host(&context))
            .ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?;
        loop {
            let (server, running) = (self.clone(), call.clone());
            let next = tokio::task::spawn_blocking(move || server.run(&running)).await;
            let next = next.unwrap_or_else(|panic| Err(panic.into()));
            match next.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
                Next::Respond(response) => return Ok(response),
                Next::Elicit(question) => {
                    let reply = context.peer.create_elicitation(question.params()).await;
                    call.resume(question, reply.ok());
                }
            }
        }
    }
}

impl Server {
    /// MCP names no conversation, so each card is a thread of its own, under the card's id.
    fn run(&self, call: &Call) -> crate::Result<Next> {
        let (id, database) = (call.card_id(), || self.app.store.database());
        database().execute_batch(
            "CREATE TABLE IF NOT EXISTS mcp_threads (card_id TEXT PRIMARY KEY, counter INTEGER NOT NULL, state TEXT NOT NULL)",
        )?;
        loop {
            let select = "SELECT counter, state FROM mcp_threads WHERE card_id = ?1";
            let row: Option<(u64, String)> =
                database().query_row(select, [id], |row| row.try_into()).optional()?;
            let (counter, mut thread) = match row {
                Some((counter, state)) => (counter, serde_json::from_str(&state)?),
                None => (0, CardThread::new()),
            };
            let handled = self.cards.run(call, &mut thread, SystemTime::now());
            if handled.is_changed {
                // Compare-and-swap. The server that loses runs the call again, on the winner's record.
                let upsert = "INSERT INTO mcp_threads VALUES (?1, ?2 + 1, ?3) \
                    ON CONFLICT (card_id) DO UPDATE SET counter = ?2 + 1, state = ?3 WHERE counter = ?2";
                let state = serde_json::to_string(&thread)?;
                if database().execute(upsert, params![id, counter, state])? == 0 {
                    continue;
                }
            }
            if handled.answer.is_some() {
                // An app acts on the typed answer here. It may hold a password, so it is not printed.
                println!("Answered {id}");
            }
            return Ok(handled.next);
        }
    }
}
