//! A model that plays a script.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde_json::Value;

use super::Reply;
use crate::turn::AnyProvider;

/// Answers each request with the next [`Reply`], and records the requests.
///
/// It takes `&self`, so a test can share it with the app in an `Arc`. Calls without an id are
/// numbered through the whole script: `call_1`, `call_2` and so on.
///
/// ```
/// use kitn_cards::testing::{Reply, ScriptedModel};
/// use kitn_cards::turn::AnyProvider;
///
/// let model = ScriptedModel::new([Reply::new().text("Hello.")]);
/// let mut reader = AnyProvider::Gemini.reader();
/// for packet in model.respond(AnyProvider::Gemini, &serde_json::json!({"contents": []})) {
///     reader.push(&packet, |_| ());
/// }
/// assert_eq!(reader.finish()?.text(), "Hello.");
/// assert!(model.is_finished());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ScriptedModel {
    replies: Vec<Reply>,
    requests: Mutex<Vec<Value>>,
}

impl ScriptedModel {
    /// With one reply for each request that the test expects.
    pub fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        Self { replies: Vec::from_iter(replies), requests: Mutex::default() }
    }

    /// Records the request, and gives the packets of the next reply, as [`Reply::stream`] does.
    ///
    /// # Panics
    ///
    /// If the script has run out, or the request cannot be written as JSON.
    #[track_caller]
    pub fn respond(&self, provider: AnyProvider, request: &impl Serialize) -> Vec<Vec<u8>> {
        let request = serde_json::to_value(request).expect("the request should be JSON");
        let mut requests = self.lock();
        let turn = requests.len();
        let Some(reply) = self.replies.get(turn) else {
            panic!("the script has run out: it has no reply to request {}:\n{request:#}", turn + 1)
        };
        requests.push(request);
        let earlier_calls = self.replies[..turn].iter().map(|reply| reply.calls.len()).sum();
        reply.stream_after(provider, turn, earlier_calls)
    }

    /// The requests that were answered, in order.
    pub fn requests(&self) -> Vec<Value> {
        self.lock().clone()
    }

    /// Whether every reply has been given.
    pub fn is_finished(&self) -> bool {
        self.lock().len() == self.replies.len()
    }

    /// The requests are still worth reading after the script has run out.
    fn lock(&self) -> MutexGuard<'_, Vec<Value>> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
