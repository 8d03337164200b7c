//! What a `tools/call` request asks for.

use rmcp::model::{CallToolRequestParams, ElicitResult};

use super::Host;
use super::app::{self, AppCall};
use super::elicit::{self, Asked, Question};
use crate::is_card_tool;

/// A `tools/call` request about one card, for [`CardServer::run`](super::CardServer::run).
#[derive(Debug, Clone)]
pub struct Call {
    pub(super) host: Host,
    pub(super) card_id: String,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    /// The model calls a card's tool.
    Show(Box<CallToolRequestParams>),
    /// The host replies to a question, or could not ask it.
    Reply(Asked, Option<ElicitResult>),
    /// The view calls a tool of its own.
    App(AppCall),
    /// The request is malformed, or not this host's to make.
    Refused(String),
}

impl Call {
    /// Reads a request. `None` means that the tool is one of your own.
    pub fn new(request: &CallToolRequestParams, host: Host) -> Option<Self> {
        let read = if app::is_tool(&request.name) {
            // Only a host with the extension knows to keep these tools from its model.
            match host.has_apps {
                true => app::read(request).map(|(id, call)| (id, Kind::App(call))),
                false => Err(format!("only a card's view may call {}", request.name)),
            }
        } else if !is_card_tool(&request.name) {
            return None;
        } else if request.request_state.is_some() {
            let reply = elicit::read(request, host);
            reply.map(|(id, asked, result)| (Some(id), Kind::Reply(asked, Some(result))))
        } else {
            Ok((None, Kind::Show(Box::new(request.clone()))))
        };
        let (card_id, kind) = read.unwrap_or_else(|reason| (None, Kind::Refused(reason)));
        let card_id = card_id.unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
        Some(Self { host, card_id, kind })
    }

    /// The id of the card, by which to load its thread. A new card's is random, but the model sees
    /// it, and any other comes from the client. So look it up only among this user's threads.
    pub fn card_id(&self) -> &str {
        &self.card_id
    }

    /// Takes the host's reply to a question. Run the call again after this.
    ///
    /// `None` says that the request failed. The model then gets the card as text.
    pub fn resume(&mut self, question: Question, result: Option<ElicitResult>) {
        self.kind = Kind::Reply(question.asked, result);
    }
}
