//! A2UI, as lines of JSON and over AG-UI. With `?custom`, cards are on the app's own catalog.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Result};
use axum::routing::{get, post};
use axum::{Json, Router};
use kitn_cards::a2ui::{AgUiRun, Catalog, ClientMessage, Reaction, Session};
use kitn_cards::ag_ui::{self, RunAgentInput};
use kitn_cards::conversation::{Item, Update};
use serde::{Deserialize, Serialize};

use super::{json_line, stream};
use crate::cards::AppCard;
use crate::chat::App;

const LINES: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/x-ndjson")];

/// `{"message": ".."}`, or `{"a2ui": ..}` with a renderer's message.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Posted {
    Message(String),
    A2ui(ClientMessage),
}

/// A line that is not for the renderer.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Line<'a> {
    Text(&'a str),
    Failed(String),
}

pub(super) fn routes(_app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/a2ui-catalog.json", get(Json(catalog().to_json())))
        .route("/a2ui/{id}", get(history).post(respond))
        .route("/ag-ui/a2ui", post(over_ag_ui))
}

fn catalog() -> Catalog<AppCard> {
    Catalog::new("https://example.com/kitn-cards-chat/1")
}

fn session(RawQuery(query): RawQuery) -> Session<AppCard> {
    match query.as_deref() {
        Some("custom") => Session::new().catalog(catalog()),
        _ => Session::new(),
    }
}

fn bad_request(error: impl ToString) -> (StatusCode, String) {
    (StatusCode::BAD_REQUEST, error.to_string())
}

async fn history(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    query: RawQuery,
) -> Result<impl IntoResponse> {
    let (chat, mut session) = (app.open(&id).map_err(bad_request)?.chat, session(query));
    let messages = chat.history().flat_map(|item| match item {
        Item::Card(card) => session.show(Update::Card(card)),
        _ => Vec::new(),
    });
    Ok((LINES, String::from_iter(messages.map(|it| json_line(&it)))))
}

async fn respond(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    query: RawQuery,
    Json(posted): Json<Posted>,
) -> impl IntoResponse {
    let lines = stream(move |send| {
        if let Err(error) = take(&app, &id, session(query), posted, send) {
            send(json_line(&Line::Failed(error.to_string())));
        }
    });
    (LINES, lines)
}

fn take(
    app: &App,
    id: &str,
    mut session: Session<AppCard>,
    posted: Posted,
    send: &mut dyn FnMut(String),
) -> crate::Result<()> {
    let mut open = app.open(id)?;
    let input = match posted {
        Posted::Message(text) => text.into(),
        Posted::A2ui(ClientMessage::Action(action)) => match session.read(&open.chat, &action)? {
            Reaction::Event(event) => event.into(),
            Reaction::Redraw(messages) => {
                messages.iter().for_each(|it| send(json_line(it)));
                return Ok(());
            }
        },
        Posted::A2ui(report) => {
            eprintln!("The renderer reports: {report:?}");
            return Ok(());
        }
    };
    open.run([input], |update| match update {
        Update::Text(text) => send(json_line(&Line::Text(text))),
        _ => session.show(update).iter().for_each(|it| send(json_line(it))),
    })
}

async fn over_ag_ui(
    State(app): State<Arc<App>>,
    query: RawQuery,
    body: Bytes,
) -> Result<impl IntoResponse> {
    let request = RunAgentInput::from_slice(&body).map_err(bad_request)?;
    let events = stream(move |send| {
        let mut run = AgUiRun::new(&request, session(query), send);
        let ran = app.open(request.chat_id()).and_then(|mut open| {
            let inputs = run.inputs(&open.chat)?;
            open.run(inputs, |update| run.update(update))
        });
        match ran {
            Ok(()) => run.finish(),
            Err(error) => run.fail(error),
        }
    });
    Ok((ag_ui::HEADERS, events))
}
