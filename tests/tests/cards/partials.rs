use kitn_cards::builtin::*;
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

/// Applies changes as a browser would.
fn apply(draft: &mut Value, changes: Vec<Change>) {
    for change in changes {
        match change {
            Change::Append { path, text } => {
                let target = draft.pointer_mut(&path).unwrap();
                *target = format!("{}{text}", target.as_str().unwrap()).into();
            }
            Change::Add { path, value } => match path
                .rsplit_once('/')
                .map(|(parent, key)| (draft.pointer_mut(parent).unwrap(), key))
                .unwrap()
            {
                (Value::Array(items), index) => items.insert(index.parse().unwrap(), value),
                (object, key) => object[key.replace("~1", "/").replace("~0", "~")] = value,
            },
            other => panic!("{other:?}"),
        }
    }
}

/// Every snapshot of the arguments, streamed a character at a time.
fn snapshots<C: Card>(arguments: &str) -> Vec<Value> {
    let (mut card, mut patched) = (PartialCard::new::<C>(C::TOOL_NAME, "1").unwrap(), json!({}));
    let mut snapshots = Vec::new();
    for character in arguments.chars() {
        card.push(character.encode_utf8(&mut [0; 4]));
        apply(&mut patched, card.take_changes().map(|changes| changes.changes).unwrap_or_default());
        assert_eq!(*card.snapshot().draft, patched);
        snapshots.push(patched.clone());
    }
    let mut at_once = PartialCard::new::<C>(C::TOOL_NAME, "1").unwrap();
    at_once.push(arguments);
    assert_eq!(*at_once.snapshot().draft, patched);
    snapshots.dedup();
    snapshots
}

fn seen(snapshots: &[Value], pointer: &str) -> Vec<Value> {
    let mut seen: Vec<_> =
        snapshots.iter().filter_map(|snapshot| snapshot.pointer(pointer).cloned()).collect();
    seen.dedup();
    seen
}

#[test]
fn text_grows_a_character_at_a_time_and_never_by_half_of_one() {
    let snapshots = snapshots::<Artifact>(
        "```json\n{ \"files\": [{\"path\":\"a\",\"code\":\"a\\n\\ud83d\\ude00é\"}], \"height\": 120 }\n```",
    );
    assert_eq!(seen(&snapshots, "/files/0/code"), ["", "a", "a\n", "a\n😀", "a\n😀é"]);
    assert_eq!(seen(&snapshots, "/height"), [120]);
}

#[test]
fn a_url_appears_only_whole_and_checked() {
    let snapshots = snapshots::<Artifact>(
        r#"{"src":"https://a.b/é","files":[{"path":"javascript:x","url":"javascript:y"},{"path":"ok"}],"stray":"javascript:z"}"#,
    );
    assert_eq!(seen(&snapshots, "/src"), ["https://a.b/%C3%A9"]);
    assert_eq!(
        *snapshots.last().unwrap(),
        json!({"src": "https://a.b/%C3%A9", "files": [{}, {"path": "ok"}]})
    );
}

#[derive(Card, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Note {
    Plain {
        text: String,
        at: (u8, u8),
    },
    Linked {
        #[card(format = "uri")]
        text: String,
    },
}

#[test]
fn strict_encodings_stream_into_the_envelopes_shape() {
    let form = snapshots::<Form>(
        r#"{"type":"object","title":null,"properties":[{"key":"a/b","value":{"title":"Hi","default":{"kai_json":"[1]"},"items":{"kai_json":"{}"}}},{"key":"c","value":{"default":{"kai_json":null}}}]}"#,
    );
    assert_eq!(seen(&form, "/properties/a~1b/title"), ["", "H", "Hi"]);
    assert_eq!(
        *form.last().unwrap(),
        json!({"type": "object", "properties": {"a/b": {"title": "Hi", "default": [1], "items": {}}, "c": {}}})
    );

    let note =
        snapshots::<Note>(r#"{"kai_value":{"kind":"Plain","text":"ab","at":{"_0":1,"_1":2}}}"#);
    assert_eq!(
        (seen(&note, "/text"), seen(&note, "/at")),
        (vec![json!(""), json!("a"), json!("ab")], vec![json!([1, 2])])
    );
}

#[test]
fn a_variant_whose_tag_comes_last_waits_for_it() {
    assert_eq!(
        seen(&snapshots::<Note>(r#"{"text":"https://a.b","kind":"Linked"}"#), "/text"),
        ["https://a.b"]
    );
}

#[test]
fn a_snapshot_is_not_an_envelope() {
    let mut card = PartialCard::new::<BuiltinCard>("kai_link", "1").unwrap();
    card.push(r#"{"url":"https://a.b"}"#);
    let wire = to_value(card.snapshot()).unwrap();
    assert_eq!(
        wire,
        json!({"partial": true, "type": "link", "id": "1", "draft": {"url": "https://a.b"}})
    );
    assert!(serde_json::from_value::<CardEnvelope>(wire).is_err());
    assert!(PartialCard::new::<BuiltinCard>("kai_chart", "1").is_none());
}

#[test]
fn malformed_or_oversized_text_stops_the_draft() {
    for rest in [
        r#","body":"again","heading":"no"}"#,
        r#"},{"heading":"no"}"#,
        r#","tone":],"heading":"no"}"#,
    ] {
        assert_eq!(
            *snapshots::<Confirm>(&format!(r#"{{"body":"a"{rest}"#)).last().unwrap(),
            json!({"body": "a"}),
            "{rest}"
        );
    }
    let mut card = PartialCard::new::<Confirm>("kai_confirm", "1")
        .unwrap()
        .limits(Limits { bytes: 12, ..Limits::DEFAULT });
    [r#"{"body":"a"#, "bcd", "e"].into_iter().for_each(|piece| card.push(piece));
    assert_eq!(*card.snapshot().draft, json!({"body": "a"}));
}

#[test]
fn a_value_that_is_held_whole_brings_no_script_with_it() {
    let files = r#"[{"path":"javascript:x"}]"#;
    let far = format!(r#"{{{}"files":{files}}}"#, " ".repeat(300));
    for arguments in [far, json!({"files": files}).to_string()] {
        assert_eq!(snapshots::<Artifact>(&arguments), [json!({})]);
    }
}

#[test]
fn changes_are_as_few_as_the_times_that_they_are_taken_allow() {
    let mut card = PartialCard::new::<Artifact>("kai_artifact", "1").unwrap();
    let mut changes = |text| {
        card.push(text);
        json!(card.take_changes().unwrap().changes)
    };
    assert_eq!(
        changes(r#"{"files":[{"code":"a"#),
        json!([{"op": "add", "path": "/files", "value": [{"code": "a"}]}])
    );
    assert_eq!(
        changes(r#"b","path":"p"},{"code":"c"}],"height":1,"#),
        json!([
            {"op": "append", "path": "/files/0/code", "text": "b"},
            {"op": "add", "path": "/files/0/path", "value": "p"},
            {"op": "add", "path": "/files/1", "value": {"code": "c"}},
            {"op": "add", "path": "/height", "value": 1},
        ])
    );
}

#[test]
fn what_lies_under_a_long_key_appears_whole() {
    let key = "k".repeat(2000);
    let form =
        json!({"properties": {"a": {}, &key: {"type": "string", "title": "Hi"}}, "title": "T"});
    let snapshots = snapshots::<Form>(&form.to_string());
    assert_eq!(seen(&snapshots, &format!("/properties/{key}/title")), ["Hi"]);
    assert_eq!(snapshots.last(), Some(&form));
}

#[test]
fn text_is_kept_up_to_a_fault_wherever_the_pieces_end() {
    for fault in [r"\-", "\n", r"\ud83dxxxxxx", r"\u00é0"] {
        let arguments = format!(r#"{{"body":"a\tb{fault}x"}}"#);
        assert_eq!(snapshots::<Confirm>(&arguments).pop(), Some(json!({"body": "a\tb"})));
    }
}
