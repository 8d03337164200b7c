//! Cards over A2UI v0.9, both ways.
//!
//! Needs the feature `a2ui`.
//!
//! | To | Use |
//! |---|---|
//! | draw any card in a stock renderer | [`Surface::of`] its view |
//! | draw a set with components of your own | [`Catalog`] |
//! | send only what has changed | [`Surfaces`] |
//! | read a click | [`Action::read`] |
//! | do all of that for a conversation | `Session`, with the feature `conversation` |
//! | carry it over AG-UI | `AgUiRun`, with the feature `ag-ui` |
//!
//! ```
//! use kitn_cards::CardEnvelope;
//! use kitn_cards::a2ui::{Click, ClientMessage, Surface};
//! use kitn_cards::builtin::{Action, Confirm};
//! use kitn_cards::view::View;
//!
//! let card = CardEnvelope::new("1", Confirm::new([Action::new("go", "Go")]).heading("Ship?"));
//! for message in Surface::of(&View::of(&card)).messages() {
//!     println!("{}", serde_json::to_string(&message)?);
//! }
//!
//! let sent = r#"{"version": "v0.9", "action":
//!     {"name": "press", "surfaceId": "1", "context": {"revision": 1, "press": "0"}}}"#;
//! let ClientMessage::Action(action) = serde_json::from_str(sent)? else { panic!("an error") };
//! let Click::Form(post) = action.read()? else { panic!("a custom component's event") };
//! let event = View::of(&card).read(&post).expect("the button answers");
//! assert_eq!(card.answer(&event)?.action, "go");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
#[cfg(feature = "ag-ui")]
mod ag_ui;
mod basic;
mod catalog;
mod component;
mod message;
#[cfg(feature = "conversation")]
mod session;
mod surface;

pub use action::{Action, ActionError, Click, ClientError, ClientMessage};
#[cfg(feature = "ag-ui")]
pub use ag_ui::{AgUiError, AgUiRun, SURFACE_ACTIVITY};
pub use catalog::Catalog;
pub use component::Component;
pub use message::Message;
#[cfg(feature = "conversation")]
pub use session::{Reaction, Session};
pub use surface::{Surface, Surfaces};

/// The id of the basic catalog, which stock renderers have.
pub const BASIC_CATALOG: &str = "https://a2ui.org/specification/v0_9/catalogs/basic/catalog.json";

const VERSION: &str = "v0.9";
