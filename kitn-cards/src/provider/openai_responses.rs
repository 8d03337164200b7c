use super::{
    Dialect, OutputFrame, OutputProvider, Provider, Strict, StrictProvider, StrictRelaxed, Target,
    ToolFrame, openai,
};

/// OpenAI's Responses API.
pub struct OpenAiResponses;

impl Provider for OpenAiResponses {
    const TARGET: Target = Target::plain(&Dialect {
        name: "OpenAiResponses",
        tool: ToolFrame {
            before_name: r#"{"type":"function","name":"#,
            hyphens: true,
            before_schema: r#","parameters":"#,
            before_view: None,
            // Without the flag the server makes the schema strict itself, and fills in optional
            // fields.
            after_plain: r#","strict":false}"#,
            after_strict: r#","strict":true}"#,
        },
        output: OutputFrame {
            before_name: Some(r#"{"type":"json_schema","name":"#),
            before_schema: r#","schema":"#,
            schema_as_string: false,
            after_plain: r#","strict":false}"#,
            after_strict: r#","strict":true}"#,
        },
        plain: &openai::PLAIN,
        strict: Some(&openai::STRICT),
    });
}

impl StrictProvider for OpenAiResponses {}
impl OutputProvider for OpenAiResponses {}
impl OutputProvider for Strict<OpenAiResponses> {}
impl OutputProvider for StrictRelaxed<OpenAiResponses> {}
