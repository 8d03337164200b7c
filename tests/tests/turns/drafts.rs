//! Deltas reach the draft of their call.

use kitn_cards::builtin::{BuiltinCard, Confirm};
use kitn_cards::turn::{Delta, Drafts};
use kitn_cards::{Limits, Registry};
use serde_json::json;

fn more<'a>(call: usize, name: &'a str, text: &'a str) -> Delta<'a> {
    Delta::Arguments { call, id: ["a", "b", "c"][call], name, text }
}

#[test]
fn interleaved_calls_grow_apart_and_other_deltas_are_passed_over() {
    let registry = Registry::builtin();
    for mut drafts in [Drafts::new::<BuiltinCard>(), Drafts::new_in(&registry)] {
        assert_eq!(drafts.push(Delta::Text("{")), None);
        assert_eq!(drafts.push(more(0, "search", r#"{"body":"x"#)), None);
        assert_eq!(drafts.push(more(2, "kai_link", r#"{"title":"L"#)).unwrap().id, "c");
        drafts.push(more(1, "kai_confirm", r#"{"body":"C"#));
        assert_eq!(
            json!(drafts.push(more(2, "kai_link", "ink")).unwrap().changes),
            json!([{"op": "append", "path": "/title", "text": "ink"}])
        );
        let snapshots = drafts.snapshots().map(|it| json!([it.id, it.card_type, it.draft]));
        assert_eq!(
            Vec::from_iter(snapshots),
            [json!(["b", "confirm", {"body": "C"}]), json!(["c", "link", {"title": "Link"}])]
        );
    }
}

#[test]
fn a_schemas_card_streams_its_text_and_holds_its_url() {
    let mut registry = Registry::new();
    let properties =
        json!({"text": {"type": "string"}, "url": {"type": "string", "format": "uri"}});
    registry.add_schema("note", json!({"type": "object", "properties": properties})).unwrap();
    let mut drafts = Drafts::new_in(&registry);
    drafts.push(more(0, "kai_note", r#"{"text":"Hi","url":"https://a"#));
    assert_eq!(*drafts.snapshots().next().unwrap().draft, json!({"text": "Hi"}));
}

#[test]
fn a_turns_drafts_share_one_limit() {
    let mut drafts = Drafts::new::<Confirm>();
    let start = r#"{"body":""#;
    drafts.push(more(0, "kai_confirm", "{}"));
    drafts.push(more(0, "kai_confirm", &" ".repeat(Limits::DEFAULT.bytes - 2 - start.len())));
    assert!(drafts.push(more(1, "kai_confirm", start)).is_some());
    assert_eq!(drafts.push(more(1, "kai_confirm", "x")), None);
}
