use super::Subset;

/// One provider's rules and shapes.
pub(crate) struct Dialect {
    /// The marker type's name.
    pub(crate) name: &'static str,
    pub(crate) tool: ToolFrame,
    pub(crate) output: OutputFrame,
    pub(crate) plain: &'static Subset,
    pub(crate) strict: Option<&'static Subset>,
}

/// The JSON around a tool's name, description and schema.
#[derive(Clone, Copy)]
pub(crate) struct ToolFrame {
    pub(crate) before_name: &'static str,
    /// Whether a name keeps its hyphens. If not, each is sent as `_`.
    pub(crate) hyphens: bool,
    pub(crate) before_schema: &'static str,
    /// Opens two objects, for the address of a card's view.
    pub(crate) before_view: Option<&'static str>,
    pub(crate) after_plain: &'static str,
    pub(crate) after_strict: &'static str,
}

impl ToolFrame {
    /// `{"name": .., "description": .., <schema>}`
    pub(super) const fn named(before_schema: &'static str) -> Self {
        Self {
            before_name: r#"{"name":"#,
            hyphens: true,
            before_schema,
            before_view: None,
            after_plain: "}",
            after_strict: r#","strict":true}"#,
        }
    }
}

/// The JSON around a structured output's name and schema.
#[derive(Clone, Copy)]
pub(crate) struct OutputFrame {
    pub(crate) before_name: Option<&'static str>,
    pub(crate) before_schema: &'static str,
    /// Whether the schema is sent as JSON text in a string.
    pub(crate) schema_as_string: bool,
    pub(crate) after_plain: &'static str,
    pub(crate) after_strict: &'static str,
}

impl OutputFrame {
    /// The bare schema.
    pub(super) const NONE: Self = Self {
        before_name: None,
        before_schema: "",
        schema_as_string: false,
        after_plain: "",
        after_strict: "",
    };
}
