use super::{
    Dialect, OutputFrame, OutputProvider, Provider, Strict, StrictProvider, StrictRelaxed, Target,
    ToolFrame, anthropic,
};

/// Amazon Bedrock's Converse API. The tools go in `toolConfig.tools`.
///
/// Its strict mode is checked by Anthropic's rules, which hold for Claude. Other models differ.
///
/// A tool's name has `_` for each `-`, because Nova fails on a hyphen.
pub struct Bedrock;

impl Provider for Bedrock {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Bedrock",
        tool: ToolFrame {
            before_name: r#"{"toolSpec":{"name":"#,
            hyphens: false,
            before_schema: r#","inputSchema":{"json":"#,
            before_view: None,
            after_plain: "}}}",
            after_strict: r#"},"strict":true}}"#,
        },
        output: OutputFrame {
            before_name: Some(r#"{"type":"json_schema","structure":{"jsonSchema":{"name":"#),
            before_schema: r#","schema":"#,
            schema_as_string: true,
            after_plain: "}}}",
            after_strict: "}}}",
        },
        plain: &anthropic::PLAIN,
        strict: Some(&anthropic::STRICT),
    });
}

impl StrictProvider for Bedrock {}
impl OutputProvider for Strict<Bedrock> {}
impl OutputProvider for StrictRelaxed<Bedrock> {}
