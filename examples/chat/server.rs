//! The routes: the page's files, a new chat, and a chat's next input.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;
use tokio::sync::{Mutex as AsyncMutex, mpsc};

use crate::chat::Chat;
use crate::guard::guard;
use crate::model::Model;
use crate::wire::{Frame, Input};

const MAX_REQUEST_BYTES: usize = 64 << 10;
/// Each page load starts a chat. Past this many, the oldest is forgotten.
const MAX_CHATS: usize = 32;

const FILES: [(&str, &str, &str); 8] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/sandbox", "text/html", include_str!("page/sandbox.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/app.js", "text/javascript", include_str!("page/app.js")),
    ("/cards.js", "text/javascript", include_str!("page/cards.js")),
    ("/dom.js", "text/javascript", include_str!("page/dom.js")),
    ("/draft.js", "text/javascript", include_str!("page/draft.js")),
    ("/fields.js", "text/javascript", include_str!("page/fields.js")),
];

struct App {
    model: Model,
    chats: Mutex<VecDeque<(String, Arc<AsyncMutex<Chat>>)>>,
}

#[derive(Serialize)]
struct Started {
    id: String,
    model: String,
}

pub(crate) fn router(model: Model, port: u16) -> Router {
    let mut router = Router::new().route("/chats", post(start)).route("/chats/{id}", post(input));
    for (path, kind, text) in FILES {
        let headers = [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
        router = router.route(path, get((headers, text)));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(Arc::new(App { model, chats: Mutex::default() }))
}

async fn start(State(app): State<Arc<App>>) -> Json<Started> {
    // Random, so that a page left open over a restart does not land in another page's chat.
    let id = format!("{:016x}", RandomState::new().hash_one(0));
    let mut chats = app.chats.lock().unwrap();
    chats.push_front((id.clone(), Arc::default()));
    chats.truncate(MAX_CHATS);
    Json(Started { id, model: app.model.label() })
}

/// Answers with one JSON frame a line, as they happen.
async fn input(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Json(input): Json<Input>,
) -> Response {
    let found = app.chats.lock().unwrap().iter().find(|(known, _)| *known == id).cloned();
    let Some((_, chat)) = found else {
        return (StatusCode::NOT_FOUND, "this chat is gone: reload the page").into_response();
    };
    let mut chat = chat.lock_owned().await;
    let (sender, mut receiver) = mpsc::channel(64);
    tokio::task::spawn_blocking(move || {
        let page = |frame: Frame<'_>| {
            sender.blocking_send(serde_json::to_string(&frame).map(|line| line + "\n")).is_ok()
        };
        if let Err(error) = chat.handle(input, &app.model, &page) {
            page(Frame::Failed(&error.to_string()));
        }
    });
    let lines = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
