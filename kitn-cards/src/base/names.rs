//! A tool's name carries its card's type: `kai_confirm` shows a `confirm` card.

use super::only;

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

/// The one card on offer that a model meant by a name with a namespace, spaces, a control token, or
/// a mix-up of `_` and `-`.
#[cold]
pub(crate) fn repaired_card_type<'a>(
    name: &str,
    offered: &mut dyn Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = only(name.split(['<', '>']).filter(|piece| piece.contains(KAI_TOOL_PREFIX)))?;
    let (namespace, sent) = name.split_once(KAI_TOOL_PREFIX)?;
    let namespace = namespace.trim();
    let is_ours =
        namespace.is_empty() || namespace.ends_with(['.', ':', '/']) || namespace.ends_with("__");
    let sent = || sent.trim().bytes().map(as_hyphen);
    only(offered.filter(|known| is_ours && known.bytes().map(as_hyphen).eq(sent())))
}

/// The type of the card that a tool's name means, and whether the name had to be repaired. Where it
/// means none on offer, the type is whatever follows `kai_`.
#[inline]
pub(crate) fn meant_card_type<'a>(
    name: &'a str,
    mut offered: impl Iterator<Item = &'a str> + Clone,
    repairs: bool,
) -> Option<(&'a str, bool)> {
    let as_sent = card_type_from_tool_name(name);
    if offered.clone().any(|known| Some(known) == as_sent) {
        return Some((as_sent?, false));
    }
    if let Some(sent) = as_sent
        && let Some(known) = only(offered.clone().filter(|known| is_underscored(known, sent)))
    {
        return Some((known, false));
    }
    if repairs && let Some(repaired) = repaired_card_type(name, &mut offered) {
        return Some((repaired, true));
    }
    Some((as_sent?, false))
}

/// The app's tool that a name means. Only the namespaces that models add are taken off, since any
/// other may be that of another server's tool.
pub(crate) fn meant_tool_name(
    name: &str,
    offered: &[&'static str],
    repairs: bool,
) -> Option<&'static str> {
    let offered = || offered.iter().copied();
    offered().find(|known| *known == name || is_underscored(known, name)).or_else(|| {
        let sent = name.split('<').next().filter(|_| repairs)?.trim();
        let namespaces = ["functions.", "functions:", "tools.", "default_api.", "default_api:"];
        let sent = namespaces.iter().find_map(|it| sent.strip_prefix(it)).unwrap_or(sent);
        only(offered().filter(|known| known.bytes().map(as_hyphen).eq(sent.bytes().map(as_hyphen))))
    })
}

/// Whether this is the card's type as Bedrock and Gemini get it, with `_` for each `-`.
fn is_underscored(card_type: &str, sent: &str) -> bool {
    card_type.bytes().map(|byte| if byte == b'-' { b'_' } else { byte }).eq(sent.bytes())
}

/// Models confuse `_`, a space and `-`, so names are compared with all three as `-`.
pub(crate) const fn as_hyphen(byte: u8) -> u8 {
    if matches!(byte, b'_' | b' ') { b'-' } else { byte }
}
