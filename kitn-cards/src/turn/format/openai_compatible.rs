//! Chat Completions, as the strictest of the servers that copy it take it back.

use serde_json::json;

use super::{ACKNOWLEDGEMENT, Format, openai};

/// The rules on ids and roles are Mistral's.
pub(in crate::turn) const FORMAT: Format = Format {
    takes_id: |id| id.len() == 9 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
    after_results: Some(|| json!({"role": "assistant", "content": ACKNOWLEDGEMENT})),
    body: |parts| openai::body_with("max_tokens", parts),
    ..openai::FORMAT
};
