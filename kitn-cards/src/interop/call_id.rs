//! The id of the tool call that carries a card. Each revision is a call of its own.

const REVISION: &str = "-rev";

pub(super) fn tool_call_id(card_id: &str, revision: u32) -> String {
    match (revision, card_and_revision(card_id)) {
        (1, (_, None)) => card_id.to_owned(),
        _ => format!("{card_id}{REVISION}{revision}"),
    }
}

pub(super) fn card_and_revision(tool_call_id: &str) -> (&str, Option<u32>) {
    let parts = tool_call_id.rsplit_once(REVISION);
    parts
        .and_then(|(id, number)| Some((id, Some(number.parse().ok()?))))
        .unwrap_or((tool_call_id, None))
}
