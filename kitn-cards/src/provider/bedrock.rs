use super::{Dialect, OutputFrame, Provider, StrictProvider, Target, ToolFrame, anthropic};

/// Amazon Bedrock's Converse API. The tools go in `toolConfig.tools`.
///
/// Its strict mode is checked by Anthropic's rules, which hold for Claude. Other models differ.
pub struct Bedrock;

impl Provider for Bedrock {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Bedrock",
        tool: ToolFrame {
            before_name: r#"{"toolSpec":{"name":"#,
            before_schema: r#","inputSchema":{"json":"#,
            before_view: None,
            after_plain: "}}}",
            after_strict: r#"},"strict":true}}"#,
        },
        output: OutputFrame::NONE,
        plain: &anthropic::PLAIN,
        strict: Some(&anthropic::STRICT),
    });
}

impl StrictProvider for Bedrock {}
