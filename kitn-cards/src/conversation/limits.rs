use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How far a [`Conversation`](super::Conversation) goes. Below these, each request, and storing and
/// opening it, cost time in proportion to its size.
///
/// ```
/// use kitn_cards::conversation::ConversationLimits;
///
/// let limits = ConversationLimits { retries: 1, ..ConversationLimits::DEFAULT };
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ConversationLimits {
    /// The user's messages, the model's turns and late answers, in all.
    pub messages: usize,
    /// One message of the user.
    pub message_bytes: usize,
    /// The calls in one turn.
    pub calls: usize,
    /// The requests after one message or answer, failed ones included.
    pub steps: u32,
    /// How many times in a row the model may try again after an invalid call.
    pub retries: u32,
    /// How long the user has to approve a call.
    pub approval_time: Duration,
}

impl ConversationLimits {
    /// 50,000 messages of up to 256 KiB, 128 calls a turn, 16 steps, 2 retries and a day.
    pub const DEFAULT: Self = Self {
        messages: 50_000,
        message_bytes: 256 << 10,
        calls: 128,
        steps: 16,
        retries: 2,
        approval_time: Duration::from_secs(24 * 60 * 60),
    };
}

impl Default for ConversationLimits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
