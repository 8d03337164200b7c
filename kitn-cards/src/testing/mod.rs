//! A scripted model, a user's events and a check of a card, for your tests and demos.
//!
//! Needs the feature `testing`.
//!
//! A [`Reply`] is streamed in a provider's own format, so a test runs the code that reads the real
//! thing.
//!
//! ```
//! use kitn_cards::builtin::{Action, Confirm};
//! use kitn_cards::testing::Reply;
//! use kitn_cards::turn::AnyProvider;
//!
//! let confirm = Confirm::new([Action::new("go", "Go")]);
//! let reply = Reply::new().text("Ready?").call(&confirm);
//!
//! let mut reader = AnyProvider::Anthropic.reader();
//! for packet in reply.stream(AnyProvider::Anthropic) {
//!     reader.push(&packet, |_| ());
//! }
//! let turn = reader.finish()?;
//! assert_eq!(turn.calls()[0].card::<Confirm>().unwrap()?.data, confirm);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod events;
mod format;
mod model;
mod reply;
mod round_trip;

pub use events::{action, dismiss, reopen, submit};
pub use model::ScriptedModel;
pub use reply::Reply;
pub use round_trip::{assert_round_trip, assert_round_trip_with};
