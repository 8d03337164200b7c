//! AG-UI runs. With `?interrupts`, a card asks by interrupt and not by a pending tool call.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Result};
use axum::routing::{get, post};
use axum::{Json, Router};
use kitn_cards::ag_ui::{self, Run, RunAgentInput};

use super::stream;
use crate::chat::App;

pub(super) fn routes(_app: &Arc<App>) -> Router<Arc<App>> {
    Router::new().route("/ag-ui", post(respond)).route("/ag-ui/{id}", get(history))
}

async fn respond(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    body: Bytes,
) -> Result<impl IntoResponse> {
    let request = RunAgentInput::from_slice(&body)
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let events = stream(move |send| {
        let mut run = Run::new(&request, send).interrupts(query.as_deref() == Some("interrupts"));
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

async fn history(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<impl IntoResponse> {
    let open = app.open(&id).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    Ok(Json(ag_ui::history(&open.chat)))
}
