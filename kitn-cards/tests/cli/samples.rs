//! Small inputs, each on several lines.

pub(crate) const LINK: &str = "{\n\"url\": \"https://example.com\"\n}";

/// Fits OpenAI's strict mode. Anthropic's lacks `minimum`.
pub(crate) const GAUGE: &str = r#"{
"type": "object",
"properties": {"level": {"type": "integer", "minimum": 0}},
"required": ["level"],
"additionalProperties": false
}"#;

pub(crate) const SSE: &str = r#"data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"f","arguments":"{\"n\":"}}]}}]}

data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":" 1}"}}]}}]}

data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}]}"#;

pub(crate) const EVENTS: &str = r#"{"contentBlockStart":{"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"c1","name":"f"}}}}
{"contentBlockDelta":{"contentBlockIndex":0,"delta":{"toolUse":{"input":"{\"n\":1}"}}}}
{"messageStop":{"stopReason":"tool_use"}}"#;

pub(crate) const RESPONSE: &str = r#"{"type": "message", "stop_reason": "tool_use", "content": [
{"type": "tool_use", "id": "c1", "name": "f", "input": {
"n": 1
}}]}"#;
