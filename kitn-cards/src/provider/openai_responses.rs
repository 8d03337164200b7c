use super::{Dialect, Provider, StrictProvider, Target, ToolFrame, openai};

/// OpenAI's Responses API.
pub struct OpenAiResponses;

impl Provider for OpenAiResponses {
    const TARGET: Target = Target::plain(&Dialect {
        name: "OpenAiResponses",
        tool: ToolFrame {
            before_name: r#"{"type":"function","name":"#,
            before_schema: r#","parameters":"#,
            // Without the flag the server makes the schema strict itself, and fills in optional fields.
            after_plain: r#","strict":false}"#,
            after_strict: r#","strict":true}"#,
        },
        plain: &openai::PLAIN,
        strict: &openai::STRICT,
    });
}

impl StrictProvider for OpenAiResponses {}
