//! A tool's name carries its card's type: `kai_confirm` shows a `confirm` card.

/// What the name of every card's tool starts with.
pub const KAI_TOOL_PREFIX: &str = "kai_";

/// `"confirm"` gives `"kai_confirm"`.
pub fn tool_name_for_card_type(card_type: &str) -> String {
    format!("{KAI_TOOL_PREFIX}{card_type}")
}

/// `"kai_confirm"` gives `"confirm"`. Any type passes, known or not; other tools give `None`.
#[inline]
pub fn card_type_from_tool_name(tool_name: &str) -> Option<&str> {
    tool_name.strip_prefix(KAI_TOOL_PREFIX).filter(|card_type| !card_type.is_empty())
}

/// Whether the name is that of a card's tool, known or not.
pub fn is_card_tool(tool_name: &str) -> bool {
    card_type_from_tool_name(tool_name).is_some()
}
