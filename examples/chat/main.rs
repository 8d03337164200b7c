//! A chat you can click: `cargo run --example chat --features chat`.
//! See `docs/chat.md`.
//!
//! `chat.rs` is the loop and `cards.rs` the cards. Each front end has a file under `routes/`.

mod cards;
mod chat;
mod endpoint;
mod guard;
mod model;
mod routes;
mod script;
mod store;

use std::net::Ipv4Addr;
use std::process::ExitCode;

use tokio::net::TcpListener;

use crate::chat::App;
use crate::model::Backend;
use crate::store::Store;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match serve().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve() -> Result<()> {
    let path = setting("KITN_CHAT_DATABASE").unwrap_or_else(|| "chats.sqlite".to_owned());
    let backend = Backend::from_env()?;
    let store = Store::open(&path).map_err(|error| format!("cannot open {path}: {error}"))?;
    let port = match setting("PORT") {
        Some(port) => port.parse().map_err(|_| format!("PORT is {port:?}, not 0 to 65535"))?,
        None => 3000,
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| format!("cannot listen on port {port} (set PORT to another): {error}"))?;
    let address = listener.local_addr()?;
    println!("{}\nOpen http://{address}", backend.label());
    Ok(axum::serve(listener, routes::router(App { backend, store }, address.port())).await?)
}

/// An environment variable. An empty one counts as unset.
fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
