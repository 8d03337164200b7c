//! Plain JSON, for a front end of your own or the kit's: an `Input` in, and a line for each `Update` out.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use kitn_cards::conversation::Input;
use serde::Serialize;

use super::{json_line, stream};
use crate::chat::App;

#[derive(Serialize)]
struct Failed {
    error: String,
}

pub(super) async fn post(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Json(input): Json<Input>,
) -> impl IntoResponse {
    let lines = stream(move |send| {
        let ran =
            app.open(&id).and_then(|mut open| open.run([input], |update| send(json_line(&update))));
        if let Err(error) = ran {
            send(json_line(&Failed { error: error.to_string() }));
        }
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], lines)
}
