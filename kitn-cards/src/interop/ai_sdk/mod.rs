//! Cards over the [AI SDK](https://ai-sdk.dev)'s UI message stream, for `useChat`.
//!
//! Needs the feature `ai-sdk`.
//!
//! A [`ChatRequest`] is read into a conversation's inputs, and a [`Run`] writes its updates as the
//! response. [`history`] gives a reloaded page its messages.

mod history;
mod request;
mod run;
mod wire;

pub use history::{Message, history};
pub use request::ChatRequest;
pub use run::Run;
pub use wire::HEADERS;

pub use super::relay::RequestError;
