//! From a renderer's action to a checked answer.

use kitn_cards::a2ui::{Action, ActionError, Catalog, ClientMessage, Reaction, Session};
use kitn_cards::view::{Phrase, Post, PostError};
use kitn_cards::{CardEvent, EventKind};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Page, card};

fn confirm(body: &str) -> Value {
    json!({"body": body, "actions": [{"id": "pay", "label": "Pay"}]})
}

fn action(name: &str, id: &str, context: Value) -> Action {
    Action::deserialize(json!({"name": name, "surfaceId": id, "context": context})).unwrap()
}

#[test]
fn each_control_comes_back_as_its_type() {
    let properties = json!({
        "count": {"type": "integer"},
        "level": {"type": "integer", "minimum": 2, "maximum": 5, "x-kai-widget": "slider"},
        "size": {"type": "string", "enum": ["s", "l"]},
        "at": {"type": "string", "format": "date-time"},
        "agreed": {"type": "boolean"},
        "colour": {"type": "string", "enum": ["red", "blue"]},
        "note": {"type": "string"},
    });
    let required = ["count", "level", "size", "at"];
    let mut page =
        Page::of("form", json!({"type": "object", "required": required, "properties": properties}));
    let form = &mut page.screen.data["form"];
    (form["f-0"], form["f-2"]) = (json!("12"), json!(["1"]));
    form["f-3"] = "2027-02-03T04:05".into();
    page.press("Submit");
    let expected =
        json!({"count": 12, "level": 2, "size": "l", "at": "2027-02-03T04:05:00", "agreed": false});
    assert_eq!(page.answer()["data"], expected);
    assert_eq!(page.screen.data, json!({}), "nothing that was typed is left");
}

#[test]
fn locked_tasks_are_not_offered_and_stay_as_they_are() {
    let tasks = json!([
        {"id": "a", "label": "A", "checked": true, "disabled": true},
        {"id": "b", "label": "B", "disabled": true},
        {"id": "c", "label": "C"},
    ]);
    let mut page = Page::of("tasks", json!({"tasks": tasks, "selectAll": true}));
    assert_eq!(
        page.screen.all("ChoicePicker")[0]["options"],
        json!([{"label": "C", "value": "2"}])
    );
    page.press("Select all");
    assert_eq!(page.screen.data["form"], json!({"f-0": ["2"]}));
    page.press("Confirm");
    assert_eq!(page.answer()["data"], json!({"selected": ["a", "c"]}));
}

#[test]
fn a_variant_has_its_own_fields_and_translated_problems() {
    let choice = json!({"options": [{"id": "a", "label": "A"}], "allowOther": true});
    let mut page = Page::of("choice", choice);
    page.screen.data["form"]["f"] = json!(["1"]);
    let german = |phrase: &Phrase| (*phrase == Phrase::FillIn).then(|| "Bitte ausfüllen".into());
    page.press_in(Session::new().translate(german), "Submit");
    assert!(page.screen.texts().contains(&"⚠ **Bitte ausfüllen**"), "{:?}", page.screen.texts());

    let path = page.screen.all("TextField")[0]["value"]["path"].as_str().unwrap().to_owned();
    *page.screen.data.pointer_mut(&path).unwrap() = "Mine".into();
    page.press("Submit");
    assert_eq!(page.answer()["payload"], json!({"text": "Mine"}));
}

#[test]
fn a_click_on_an_earlier_revision_answers_nothing() {
    let mut page = Page::of("confirm", confirm("5 EUR"));
    page.chat.show(card("confirm", confirm("500 EUR")), |_| {}).unwrap();
    page.press("Pay");
    assert_eq!(page.answer(), Value::Null);
    assert!(page.screen.texts()[0].contains("This card has changed"));
    assert_eq!(page.screen.texts()[1], "500 EUR");
    page.press("Pay");
    assert_eq!(page.answer()["action"], "pay");
}

#[test]
fn a_custom_event_is_for_its_surface_and_revision() {
    let page = Page::of("confirm", confirm("5 EUR"));
    let event = json!({"kind": "dismiss", "cardId": "2", "revision": 9});
    let sent = action("card-event", "1", json!({"revision": 3, "event": event}));
    let expected = CardEvent { kind: EventKind::Dismiss, card_id: "1".into(), revision: Some(3) };
    let read = Session::new().catalog(Catalog::new("own")).read(&page.chat, &sent);
    assert_eq!(read, Ok(Reaction::Event(expected)));
}

#[test]
fn actions_that_no_card_sent_are_errors() {
    use ActionError::{Malformed, UnknownCard, UnknownName};
    let page = Page::of("confirm", confirm("5 EUR"));
    let form =
        |form: Value| action("press", "1", json!({"revision": 1, "press": "0", "form": form}));
    for (sent, error) in [
        (action("own", "1", json!({})), UnknownName("own".into())),
        (action("press", "2", json!({"revision": 1, "press": "0"})), UnknownCard("2".into())),
        (action("press", "1", json!({"press": "0"})), Malformed("revision")),
        (action("press", "1", json!({"revision": 1})), Malformed("press")),
        (
            action("card-event", "1", json!({"revision": 1, "event": {"kind": "?"}})),
            Malformed("event"),
        ),
        (form(json!([])), Malformed("form")),
        (form(json!({"f": [[]]})), Malformed("form")),
        (form(json!({"f": "x".repeat(Post::MAX_BYTES)})), ActionError::Post(PostError::TooLarge)),
    ] {
        assert_eq!(Session::new().read(&page.chat, &sent), Err(error));
    }
}

#[test]
fn a_message_has_a_known_version_and_one_body() {
    let error = json!({"code": "X", "surfaceId": "1", "message": "m"});
    let read = |message| ClientMessage::deserialize::<Value>(message).map_err(|it| it.to_string());
    assert!(matches!(
        read(json!({"version": "v0.9", "error": error})),
        Ok(ClientMessage::Error(_))
    ));
    assert!(read(json!({"version": "1.0", "error": error})).unwrap_err().contains("not v0.9"));
    assert!(read(json!({"version": "v0.9"})).unwrap_err().contains("either"));
}
