//! A chat you can click: `cargo run --example chat --features chat`.
//! See `docs/chat.md`.
//!
//! `chat.rs` is the tool loop and `cards.rs` the cards. The rest is a web server and a model.

mod cards;
mod chat;
mod endpoint;
mod guard;
mod model;
mod script;
mod server;
mod wire;

use std::net::Ipv4Addr;
use std::process::ExitCode;

use tokio::net::TcpListener;

use crate::model::Model;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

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
    let model = Model::from_env()?;
    let port = match setting("PORT") {
        Some(port) => port.parse().map_err(|_| format!("PORT is {port:?}, not 0 to 65535"))?,
        None => 3000,
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| format!("cannot listen on port {port} (set PORT to another): {error}"))?;
    let address = listener.local_addr()?;
    println!("{}\nOpen http://{address}", model.label());
    Ok(axum::serve(listener, server::router(model, address.port())).await?)
}

/// An environment variable. An empty one counts as unset.
fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
