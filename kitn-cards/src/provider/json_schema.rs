use super::{Dialect, Provider, Subset, Target, ToolFrame};

/// `{name, description, schema}`, for SDKs that take a plain JSON Schema and wrap it themselves.
pub struct JsonSchema;

impl Provider for JsonSchema {
    const TARGET: Target = Target::plain(&Dialect {
        name: "JsonSchema",
        tool: ToolFrame {
            before_name: r#"{"name":"#,
            before_schema: r#","schema":"#,
            after_plain: "}",
            after_strict: "}",
        },
        plain: &Subset::EVERYTHING,
        strict: &Subset::EVERYTHING,
    });
}
