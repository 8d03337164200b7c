//! The AI SDK's UI message stream, for `useChat`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Result};
use axum::routing::{get, post};
use axum::{Json, Router};
use kitn_cards::ai_sdk::{self, ChatRequest, Run};

use super::stream;
use crate::chat::App;

pub(super) fn routes(_app: &Arc<App>) -> Router<Arc<App>> {
    Router::new().route("/ai-sdk", post(respond)).route("/ai-sdk/{id}", get(history))
}

async fn respond(State(app): State<Arc<App>>, body: Bytes) -> Result<impl IntoResponse> {
    let request = ChatRequest::from_slice(&body)
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let events = stream(move |send| {
        let mut run = Run::new(&request, send);
        let ran = app.open(request.chat_id()).and_then(|mut open| {
            let inputs = run.inputs(&open.chat)?;
            open.run(inputs, |update| run.update(update))
        });
        match ran {
            Ok(()) => run.finish(),
            Err(error) => run.fail(error),
        }
    });
    Ok((ai_sdk::HEADERS, events))
}

async fn history(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<impl IntoResponse> {
    let open = app.open(&id).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    Ok(Json(ai_sdk::history(&open.chat)))
}
