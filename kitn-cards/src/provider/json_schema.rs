use super::{Dialect, OutputFrame, Provider, Subset, Target, ToolFrame};

/// `{name, description, schema}`, for SDKs that take a plain JSON Schema and wrap it themselves.
pub struct JsonSchema;

impl Provider for JsonSchema {
    const TARGET: Target = Target::plain(&Dialect {
        name: "JsonSchema",
        tool: ToolFrame::named(r#","schema":"#),
        output: OutputFrame::NONE,
        plain: &Subset::EVERYTHING,
        strict: None,
    });
}
