//! One file for each front end. They all serve the same chats.

mod a2ui;
mod ag_ui;
mod ai_sdk;
mod mcp;
mod page;
mod updates;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::DefaultBodyLimit;
use axum::http::header;
use axum::routing::{get, post};
use axum::{Router, middleware};
use kitn_cards::view::html;
use tokio::sync::mpsc;

use crate::chat::App;
use crate::guard::guard;

/// The AI SDK and AG-UI post a chat's whole history each time.
const MAX_REQUEST_BYTES: usize = 16 << 20;

const FILES: [(&str, &str, &str); 5] = [
    ("/cards.css", "text/css", html::STYLESHEET),
    ("/cards.js", "text/javascript", html::SCRIPT),
    ("/sandbox", "text/html", html::SANDBOX_PAGE),
    ("/app.js", "text/javascript", include_str!("../page/app.js")),
    ("/style.css", "text/css", include_str!("../page/style.css")),
];

pub(crate) fn router(app: App, port: u16) -> Router {
    let app = Arc::new(app);
    let mut router = Router::new()
        .route("/", get(page::start))
        .route("/chats/{id}", get(page::show).post(page::post))
        .route("/chats/{id}/updates", post(updates::post))
        .merge(ai_sdk::routes(&app))
        .merge(ag_ui::routes(&app))
        .merge(a2ui::routes(&app))
        .merge(mcp::routes(&app));
    for (path, kind, text) in FILES {
        let headers = [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
        router = router.route(path, get((headers, text)));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(app)
}

/// A body of the pieces that `work` sends, as it sends them. The work goes on if the client leaves,
/// so that a reload finds the whole reply.
fn stream(work: impl FnOnce(&mut dyn FnMut(String)) + Send + 'static) -> Body {
    let (sender, mut receiver) = mpsc::channel(64);
    tokio::task::spawn_blocking(move || {
        work(&mut |piece| drop(sender.blocking_send(Ok::<_, Infallible>(piece))));
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| receiver.poll_recv(context)))
}

fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("it serialises as JSON") + "\n"
}
