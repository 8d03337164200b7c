//! Cards over [AG-UI](https://docs.ag-ui.com) 1.0.
//!
//! With the feature `ag-ui`, a `RunAgentInput` is read into a conversation's inputs, and a `Run`
//! writes its updates as a whole run.
//!
//! Without it, a card goes out as a tool call in a run of your own, and its answer comes back as
//! that call's tool message:
//!
//! ```
//! use kitn_cards::builtin::{Action, Confirm};
//! use kitn_cards::{CardEnvelope, ag_ui};
//!
//! let card = CardEnvelope::new("call_1", Confirm::new([Action::new("go", "Go")]));
//! for event in ag_ui::events(&card, None)? {
//!     println!("data: {}\n", serde_json::to_string(&event)?);
//! }
//!
//! let message: ag_ui::ToolMessage = serde_json::from_str(
//!     r#"{"id":"m2","role":"tool","toolCallId":"call_1","content":"{\"kind\":\"action\",\"action\":\"go\"}"}"#,
//! )?;
//! assert_eq!(card.answer(&message.to_event()?)?.action, "go");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
#[cfg(feature = "ag-ui")]
mod history;
#[cfg(feature = "ag-ui")]
mod request;
#[cfg(feature = "ag-ui")]
mod run;
#[cfg(feature = "ag-ui")]
mod wire;

pub use call::{Event, ToolMessage, events};
#[cfg(feature = "ag-ui")]
pub use {
    super::relay::RequestError,
    history::{Message, history},
    request::RunAgentInput,
    run::Run,
    wire::{CARD_ACTIVITY, HEADERS},
};
