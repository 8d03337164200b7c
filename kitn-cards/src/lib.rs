//! Generative-UI cards from Rust types.
//!
//! A *card* is a piece of interface that a language model shows by calling a tool: a confirmation,
//! a form, a table. You write it as a struct. This crate gives you its tool definition for each
//! provider, reads the model's call into the struct, and checks the user's answer against the card
//! that was shown.
//!
//! # Should you use it?
//!
//! Use it if a Rust backend lets a model put interface in front of users, and acts on what they
//! answer. It treats both the model and the browser as untrusted.
//!
//! It is not a model client or an agent framework: you send the HTTP requests and store the state.
//! If you only need a JSON Schema for a type, schemars is enough.
//!
//! # Example
//!
//! One card, from its type to the user's checked answer:
//!
//! ```
//! use kitn_cards::provider::Anthropic;
//! use kitn_cards::{Card, CardData, CardEvent, CardSet, tools};
//! use serde::{Deserialize, Serialize};
//!
//! /// Offer seats on a flight. The model reads this comment.
//! #[derive(Card, Serialize, Deserialize)]
//! #[card(answer = Booking)]
//! struct Flight {
//!     #[card(min_length = 1)]
//!     to: String,
//!     euros: u32,
//! }
//!
//! #[derive(CardData, Serialize, Deserialize)]
//! struct Booking {
//!     #[card(minimum = 1, maximum = 8)]
//!     seats: u8,
//! }
//!
//! // 1. Put the tools in your request. They are a constant.
//! const TOOLS: &str = tools::<Flight, Anthropic>().json();
//!
//! // 2. Read the model's call. Its quoted number is repaired.
//! let card = Flight::from_tool_call("kai_flight", r#"{"to":"Oslo","euros":"90"}"#, "call_1")
//!     .expect("the tool is a card's")?;
//! assert_eq!(card.data.euros, 90);
//!
//! // 3. Send the envelope to the browser.
//! let json = serde_json::to_string(&card)?;
//! assert_eq!(json, r#"{"type":"flight","id":"call_1","data":{"to":"Oslo","euros":90}}"#);
//!
//! // 4. Check the event that comes back.
//! let event = r#"{"kind":"submit","cardId":"call_1","data":{"seats":2}}"#;
//! let booking: Booking = card.answer(&serde_json::from_str::<CardEvent>(event)?)?;
//! assert_eq!(booking.seats, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Most apps offer several cards as a [`CardSet`](trait@CardSet), perhaps with the [`builtin`]
//! ones, and let a `Conversation` run these four steps.
//!
//! # The ideas
//!
//! **A type is the only source.** Its fields, doc comments, serde attributes and `#[card(..)]`
//! rules give the schema, the tools, the validation and the view, so these cannot disagree.
//! [`derive(Card)`](macro@Card) lists the attributes.
//!
//! **Tools are constants, and mistakes are compile errors.** [`tools`] builds nothing at run time.
//! Under [`Strict`](provider::Strict), a card that the provider would refuse fails the build.
//!
//! **A call is read, repaired or refused.** A mistake with just one meaning is fixed, and listed as
//! a [`Repair`]. Any other gives an [`InvalidCard`], whose correction tells the model what to fix.
//! Input past the [`Limits`] is refused at once.
//!
//! **Envelope, event, answer.** A [`CardEnvelope`] goes to the browser, and a [`CardEvent`] comes
//! back. Only checking the event against its card gives a typed answer. A [`CardThread`] also
//! records that answer, once.
//!
//! **`_in` and `_with` name a method's variants.** A plain method gets its cards from a type
//! parameter. `_in` takes them from a run-time `Offer` or `Registry`. `_with` takes one more input,
//! usually the app's context for check functions, or a [`Reader`] with options.
//!
//! **There is no I/O.** The crate calls no provider, reads no clock and needs no async runtime. You
//! pass in bytes and the time, and store state with serde. Only [`export`] touches files.
//!
//! **A view is what a person sees.** Any card has a `View`: text, fields and buttons. HTML, A2UI
//! and MCP's forms are written from it, and it reads a posted form back as an event.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `conversation` (default) | `Conversation`: the whole loop as one value |
//! | `turn` (default) | `turn`: providers' requests, replies and streams, drafts, and tool results |
//! | `offer` (default) | `Offer`: a set narrowed for one request |
//! | `registry` (default) | `Registry`, `Validator` and `check_subset`, for schemas known only at run time |
//! | `bedrock` | Bedrock's binary stream, through `TurnReader::push` |
//! | `view` (default) | `view`: what a person sees of any card, and its form read back as an event |
//! | `html` | `view::html`: views as accessible forms, with a stylesheet |
//! | `ai-sdk` | `ai_sdk`: a conversation as the AI SDK's UI message stream |
//! | `ag-ui` | a conversation as AG-UI runs, in [`ag_ui`] |
//! | `a2ui` | `a2ui`: views as A2UI surfaces |
//! | `mcp-apps` | `mcp_apps`: cards in an MCP host, on rmcp |
//! | `async-openai`, `genai`, `rig`, `rmcp` | `adapter`: these clients' tools and calls |
//! | `chrono`, `indexmap`, `jiff`, `rust_decimal`, `time`, `url`, `uuid` | these crates' types as fields |
//! | `testing` | `testing`: a scripted model and a user's events, for tests and demos |
//! | `cli` | the `kitn-cards` command |
#![warn(missing_docs, clippy::missing_errors_doc)]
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
