use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kitn_cards::builtin::*;
use kitn_cards::*;
use serde_json::json;

use crate::{action, event, submit};

fn at(seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(seconds)
}

fn confirm(id: &str, heading: &str) -> CardEnvelope<Confirm> {
    let mut card = Confirm::new([Action::new("yes", "Yes"), Action::new("no", "No")]);
    card.dismissible = true;
    CardEnvelope::new(id, card.heading(heading))
}

fn thread() -> CardThread<Confirm> {
    let mut thread = CardThread::new().stale_after(Duration::from_secs(60));
    for card in [confirm("1", "First").with_title("T"), confirm("2", "Second")] {
        thread.upsert(card).unwrap();
    }
    thread
}

fn kind(kind: &str) -> CardEvent {
    event(json!({"kind": kind}))
}

#[test]
fn a_revision_keeps_its_place_and_title() {
    let mut thread = thread();
    let revised = thread.upsert(confirm("1", "Revised")).unwrap().clone();
    assert_eq!((revised.revision(), revised.title.as_deref()), (2, Some("T")));
    assert_eq!(revised.data, confirm("1", "Revised").data);
    assert_eq!(thread.upsert(confirm("1", "Revised")), Ok(&revised));
    assert_eq!(Vec::from_iter(thread.iter().cloned()), [revised, confirm("2", "Second")]);
}

#[test]
fn an_answer_counts_only_for_the_revision_that_was_shown() {
    let mut thread = thread();
    let current = thread.upsert(confirm("1", "Revised")).unwrap().clone();
    let click = |revision| event(json!({"kind": "action", "action": "yes", "revision": revision}));
    let stale = AnswerError::Stale(Box::new(current.to_untyped().unwrap()));
    for late in [action("yes"), click(1), click(3)] {
        assert_eq!(thread.apply(&late, at(0)).unwrap_err(), stale);
        assert_eq!(current.answer(&late).unwrap_err(), stale);
    }
    assert!(matches!(thread.apply(&click(2), at(0)), Ok(Applied::Answered(_))));
}

#[test]
fn a_thread_refuses_what_it_could_not_hold() {
    let mut thread = CardThread::new();
    let card = |data| CardEnvelope::new("1", data);
    let empty = thread.upsert(card(BuiltinCard::Confirm(Confirm::new([])))).unwrap_err();
    assert!(matches!(empty.kind, UpsertErrorKind::Invalid(_)), "{empty}");
    thread.upsert(card(BuiltinCard::Confirm(Confirm::new([Action::new("a", "A")])))).unwrap();
    let link = thread.upsert(card(BuiltinCard::Link(Link::new("https://example.com"))));
    assert_eq!(link.unwrap_err().kind, UpsertErrorKind::OtherType("confirm".into()));
    assert_eq!(thread.apply(&kind("dismiss"), at(0)), Err(AnswerError::NotDismissible));

    let mut thread = CardThread::new();
    assert!(thread.upsert(CardEnvelope::new("1", crate::One { v: f64::NAN })).is_err());
    assert!(thread.upsert(CardEnvelope::new("", crate::One { v: 1.0 })).is_err());
    assert_eq!(thread.iter().len(), 0);
}

#[test]
fn a_schema_cannot_silently_replace_a_cards_checks() {
    let refused = Registry::builtin().add_schema("confirm", json!({"type": "object"})).map(drop);
    assert!(matches!(refused, Err(RegistryError::WouldDropChecks(_))), "{refused:?}");
}

#[test]
fn nothing_changes_a_recorded_answer() {
    let mut thread = thread();
    assert!(thread.apply(&action("maybe"), at(1)).is_err());
    assert!(matches!(thread.apply(&action("yes"), at(1)), Ok(Applied::Answered(_))));
    let answered = thread.clone();
    assert_eq!(
        thread.get("1").unwrap().resolution,
        Some(CardResolution::Action {
            action: "yes".into(),
            payload: None,
            at: Some(at(1).into())
        })
    );
    assert_eq!(thread.apply(&action("no"), at(2)), Err(AnswerError::AlreadyAnswered));
    for harmless in [action("yes"), kind("dismiss"), kind("reopen"), kind("ready")] {
        assert_eq!(thread.apply(&harmless, at(999)), Ok(Applied::Unchanged));
    }
    assert_eq!(thread.upsert(confirm("1", "Swapped")).unwrap_err().id, "1");
    assert!(!thread.expire("1", None, at(3)));
    assert_eq!(thread, answered);
}

#[test]
fn a_dismissed_card_reopens_until_it_is_stale() {
    let mut thread = thread();
    assert_eq!(thread.apply(&kind("dismiss"), at(0)), Ok(Applied::Dismissed));
    assert_eq!(thread.apply(&kind("reopen"), at(59)), Ok(Applied::Reopened));
    assert_eq!(thread.apply(&kind("dismiss"), at(100)), Ok(Applied::Dismissed));
    assert_eq!(thread.apply(&kind("dismiss"), at(150)), Ok(Applied::Unchanged));
    assert_eq!(thread.apply(&action("yes"), at(160)), Err(AnswerError::Expired));
    assert_eq!(thread.apply(&kind("reopen"), at(160)), Ok(Applied::Expired));
    assert_eq!(thread.apply(&action("yes"), at(161)), Err(AnswerError::Expired));
    assert!(thread.expire("2", Some("moved on"), at(200)) && !thread.expire("3", None, at(200)));
}

#[test]
fn a_forms_extra_action_leaves_it_open() {
    let mut thread = CardThread::new();
    thread
        .upsert(CardEnvelope::new(
            "1",
            Form::new().field("n", FormField::new(FieldType::Integer)).action("help", "Help"),
        ))
        .unwrap();
    assert_eq!(
        thread.apply(&action("help"), at(0)),
        Ok(Applied::Answered(FormAnswer::Pressed { action: "help".into() }))
    );
    assert!(matches!(
        thread.apply(&submit(json!({"n": "1"})), at(1)),
        Ok(Applied::Answered(FormAnswer::Submitted(_)))
    ));
    assert_eq!(thread.apply(&submit(json!({"n": 1})), at(2)), Ok(Applied::Unchanged));
    assert_eq!(thread.apply(&submit(json!({"n": 2})), at(2)), Err(AnswerError::AlreadyAnswered));
}

#[test]
fn only_safe_urls_open_and_prompts_are_only_composed() {
    let apply = |fields| thread().apply(&event(fields), at(0));
    assert_eq!(
        apply(json!({"kind": "open", "url": "mailto:a@b.c"})),
        Ok(Applied::Open { url: "mailto:a@b.c".into(), target: OpenTarget::Tab })
    );
    for url in [" Java\tScript:x", "data:text/html,x", "file:///x"] {
        assert_eq!(
            apply(json!({"kind": "open", "url": url})),
            Err(AnswerError::UnsafeUrl(url.into()))
        );
    }
    assert_eq!(
        apply(json!({"kind": "send-prompt", "text": "Hi", "mode": "send"})),
        Ok(Applied::Compose { text: "Hi".into(), context: None })
    );
}

#[test]
fn a_card_at_the_nesting_limit_does_not_make_its_thread_unreadable() {
    let payload = format!("{}{}", "[".repeat(125), "]".repeat(125));
    let mut thread = CardThread::new();
    thread
        .upsert(crate::read::<Confirm>(&format!(
            r#"{{"actions":[{{"id":"a","label":"A","payload":{payload}}}]}}"#
        )))
        .unwrap();
    thread.apply(&action("a"), at(0)).unwrap();
    let stored = serde_json::to_vec(&thread).unwrap();
    assert_eq!(serde_json::from_reader::<_, CardThread<Confirm>>(&stored[..]).unwrap(), thread);
}

#[test]
fn an_envelope_opens_inside_a_type_that_serde_buffers() {
    #[derive(serde::Deserialize)]
    #[serde(tag = "frame")]
    enum Frame {
        Card { card: CardEnvelope<Confirm> },
    }
    let Frame::Card { card } =
        serde_json::from_str(&json!({"card": confirm("1", "A"), "frame": "Card"}).to_string())
            .unwrap();
    assert_eq!(card, confirm("1", "A"));
}

#[test]
fn a_registrys_thread_checks_answers_and_is_stored_like_a_sets() {
    let mut registry = Registry::builtin();
    registry.add_schema("gauge", json!({"type": "object"})).unwrap();
    let (mut typed, mut untyped) =
        (thread(), CardThread::new().stale_after(Duration::from_secs(60)));
    for card in typed.iter() {
        untyped.upsert(card.to_untyped().unwrap()).unwrap();
    }
    assert!(untyped.apply_in(&registry, &action("maybe"), at(1)).is_err());
    let answered = untyped.apply_in(&registry, &action("yes"), at(1));
    assert_eq!(answered, Ok(Applied::Answered(json!({"action": "yes"}))));
    typed.apply(&action("yes"), at(1)).unwrap();
    assert_eq!(json!(untyped), json!(typed));
    assert_eq!(serde_json::from_value::<CardThread>(json!(typed)).unwrap(), untyped);

    let mut gauges = CardThread::new();
    gauges.upsert(registry.tool_call("kai_gauge", "{}", "1").unwrap().unwrap()).unwrap();
    assert_eq!(
        gauges.apply_in(&registry, &submit(json!({})), at(1)),
        Err(AnswerError::NotAnAnswer)
    );
    assert_eq!(gauges.apply_in(&registry, &kind("dismiss"), at(1)), Ok(Applied::Dismissed));
}
