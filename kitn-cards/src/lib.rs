//! Generative-UI cards from Rust types.
//!
//! `#[derive(Card)]` gives a struct its JSON Schema, its `kai_` tool name and each provider's tool
//! definition, all as constants. The model's tool call comes back validated and typed.
//!
//! ```
//! use kitn_cards::builtin::Confirm;
//! use kitn_cards::provider::Anthropic;
//! use kitn_cards::{Card, CardEnvelope, CardSet, tools};
//! use serde::{Deserialize, Serialize};
//!
//! /// Show the weather for one city.
//! #[derive(Card, Serialize, Deserialize)]
//! struct Weather {
//!     #[card(min_length = 1)]
//!     city: String,
//!     celsius: f64,
//! }
//!
//! #[derive(CardSet)]
//! enum AppCard {
//!     Confirm(Confirm),
//!     Weather(Weather),
//! }
//!
//! // Goes in the request.
//! const TOOLS: &str = tools::<AppCard, Anthropic>().json();
//!
//! match AppCard::from_tool_call("kai_weather", r#"{"city":"Oslo","celsius":-3}"#, "call_1") {
//!     None => println!("not a card: run your own tool"),
//!     Some(Ok(CardEnvelope { data: AppCard::Weather(weather), .. })) => println!("{}", weather.city),
//!     Some(Ok(envelope)) => println!("{}", serde_json::to_string(&envelope).unwrap()),
//!     Some(Err(invalid)) => println!("{}", invalid.correction()),
//! }
//! ```
//!
//! The crate calls no provider and has no async runtime.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `turn` (default) | `turn`: providers' replies and streams, their drafts, and tool results |
//! | `conversation` (default) | `Conversation`: the whole loop as one value |
//! | `offer` (default) | `Offer`: a set narrowed for one request |
//! | `bedrock` | Bedrock's binary stream, through `TurnReader::push` |
//! | `registry` (default) | `Registry`, `Validator` and `check_subset`, for schemas known only at run time |
//! | `async-openai`, `rig`, `genai`, `rmcp` | `adapter`: these clients' tools and calls |
//! | `url`, `uuid`, `chrono`, `time`, `jiff`, `indexmap`, `rust_decimal` | these crates' types as fields |
//! | `view` | `view`: what a person sees of any card, and its form read back as an event |
//! | `html` | `view::html`: views as accessible forms, with a stylesheet |
//! | `ai-sdk`, `ag-ui`, `a2ui`, `mcp-apps` | the module of that name: cards in that protocol, both ways |
//! | `testing` | `testing`: a scripted model and a user's events, for tests and demos |
//! | `cli` | the `kitn-cards` command |
#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate self as kitn_cards;

mod base;
pub mod builtin;
mod card;
#[cfg(feature = "conversation")]
pub mod conversation;
mod interop;
#[cfg(feature = "offer")]
mod offer;
mod project;
pub mod provider;
mod read;
#[cfg(feature = "registry")]
mod registry;
#[doc(hidden)] // The derives name its items through `__private`, and users never do.
mod schema;
#[cfg(feature = "testing")]
pub mod testing;
mod thread;
#[cfg(feature = "turn")]
pub mod turn;
#[cfg(feature = "view")]
pub mod view;

pub use base::issue::{Issue, Issues, Path, Repair, RepairKind, Segment, Tier};
pub use base::keyword::Keyword;
pub use base::limits::Limits;
pub use base::names::{
    KAI_TOOL_PREFIX, card_type_from_tool_name, is_card_tool, tool_name_for_card_type,
};
pub use card::Card;
pub use card::answer::{Accepted, AnswerError, NoAnswer};
pub use card::call::{InvalidCard, Reader, ReaderContext, card_from_tool_call};
#[cfg(feature = "offer")]
pub use card::catalog::Catalog;
pub use card::envelope::{CardEnvelope, CardResolution, EnvelopeData, Timestamp};
pub use card::event::{CardEvent, EventKind, OpenTarget, PromptMode};
pub use card::partial::{Changes, PartialCard, Snapshot};
pub use card::set::{CardSet, Offered, output_format, relaxations, tools};
pub use card::tool::{Approval, Called, NoTools, ToolSet};
#[cfg(feature = "conversation")]
pub use conversation::Conversation;
#[cfg(feature = "a2ui")]
pub use interop::a2ui;
#[cfg(any(feature = "async-openai", feature = "genai", feature = "rig", feature = "rmcp"))]
pub use interop::adapter;
#[cfg(feature = "ai-sdk")]
pub use interop::ai_sdk;
#[cfg(feature = "mcp-apps")]
pub use interop::mcp_apps;
pub use interop::{ag_ui, export};
pub use kitn_cards_derive::{Card, CardData, CardSet, Tool, ToolSet};
#[cfg(feature = "offer")]
pub use offer::{Offer, OfferError};
pub use project::{Finding, OutputFormat, Tool, ToolIter, Tools, schema};
#[cfg(feature = "offer")]
pub use project::{StrictError, ToolList};
pub use read::Arguments;
pub use read::draft::Change;
#[cfg(feature = "registry")]
pub use registry::{Registry, RegistryError, Require, Validator, check_subset};
pub use schema::data::{CardData, CheckFailure, ServerOnly};
pub use thread::{Applied, CardThread, OutdatedCard, ThreadCard, UpsertError, UpsertErrorKind};

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
