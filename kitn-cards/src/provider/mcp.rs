use super::{Dialect, OutputFrame, Provider, Subset, Target, ToolFrame};

/// The Model Context Protocol's `tools/list`. A card's `resource_uri` becomes
/// `_meta.ui.resourceUri`, which links it to an MCP Apps view.
///
/// A choice at the root is legal in MCP but fails once a client forwards it, so it is moved into
/// the description here too.
pub struct Mcp;

impl Provider for Mcp {
    const TARGET: Target = Target::plain(&Dialect {
        name: "Mcp",
        tool: ToolFrame {
            before_view: Some(r#","_meta":{"ui":{"resourceUri":"#),
            ..ToolFrame::named(r#","inputSchema":"#)
        },
        output: OutputFrame::NONE,
        plain: &Subset::EVERYTHING,
        strict: None,
    });
}
