//! The built-in cards' own views.

use kitn_cards::builtin::{Action, Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::view::{Control, Phrase, State, View};
use kitn_cards::{Card, CardEnvelope};
use kitn_cards_tests::forms::post;
use serde_json::json;

use crate::{card, press};

fn choice() -> Choice {
    card(json!({"prompt": "Where?", "allowOther": true, "options": [
        {"id": "a", "label": "Oslo", "payload": 1}, {"id": "b", "label": "Rome", "disabled": true}]}))
}

fn rows() -> Form {
    card(json!({"type": "object", "required": ["people"], "properties": {"people": {
        "type": "array", "maxItems": 2, "items": {"type": "object", "required": ["age"], "properties": {
            "name": {"type": "string"}, "age": {"type": "integer", "maximum": 120}}}}}}))
}

#[test]
fn an_answered_card_shows_the_record_and_takes_no_input() {
    let confirm = Confirm::new([Action::new("go", "Deploy"), Action::new("wait", "Not yet")]);
    let (view, resolution) = press(confirm, "1", &[]);
    assert_eq!(
        (view.to_string().as_str(), &resolution["action"]),
        ("Answered: Not yet\n", &json!("wait"))
    );
    assert!(view.form().is_none() && view.buttons().next().is_none());

    assert_eq!(press(choice(), "0", &[("f", "0")]).0.to_string(), "Where?\nAnswered: Oslo\n");
    let (view, resolution) = press(choice(), "0", &[("f", "2"), ("f-2-1-0", " Lima ")]);
    assert_eq!(view.to_string(), "Where?\nAnswered: Other\n  Lima\n");
    assert_eq!(resolution["payload"], json!({"text": "Lima"}));
}

#[test]
fn a_choice_says_what_is_missing() {
    for (entries, problem) in [
        (&[][..], "Where? Pick one"),
        (&[("f", "2")], "Other: Fill this in"),
        (&[("f", "1")], "Where? Pick one"),
        (&[("f", "9")], "Where? That answer was not accepted. Try again"),
        (&[("f", "0"), ("f", "2")], "Where? That answer was not accepted. Try again"),
    ] {
        let (view, resolution) = press(choice(), "0", entries);
        assert_eq!((view.problem_lines(), resolution), (vec![problem.to_owned()], json!(null)));
    }
}

#[test]
fn a_locked_task_is_kept_and_select_all_answers_nothing() {
    let tasks = || {
        card::<Tasks>(json!({"selectAll": true, "min": 2, "tasks": [
        {"id": "a", "label": "A", "checked": true, "disabled": true},
        {"id": "b", "label": "B", "disabled": true}, {"id": "c", "label": "C"}]}))
    };
    assert_eq!(press(tasks(), "0", &[]).0.problem_lines(), ["Answer: Pick at least 2"]);
    assert_eq!(press(tasks(), "0", &[("f-0", "2")]).1["data"], json!({"selected": ["a", "c"]}));
    let (view, resolution) = press(tasks(), "all:f-0", &[]);
    assert_eq!(
        (view.form().unwrap().descendants()[1].picks(), resolution),
        (vec![true, false, true], json!(null))
    );
}

#[test]
fn a_refusal_keeps_what_was_typed_and_finds_its_row_past_a_blank_one() {
    let (view, _) = press(
        rows(),
        "0",
        &[("f-0", "3"), ("f-0-1-0", "Ada"), ("f-0-1-1", "old"), ("f-0-2-1", "200")],
    );
    let problems = Vec::from_iter(view.all_problems().map(|(field, problem)| {
        (&*field.unwrap().name, &*field.unwrap().entered[0], problem.clone())
    }));
    assert_eq!(
        problems,
        [
            ("f-0-1-1", "old", Phrase::EnterWholeNumber),
            ("f-0-2-1", "200", Phrase::AtMost("120".into()))
        ]
    );
    assert_eq!(view.focus(), Some("f-0-1-1"));

    let view = view.translate(|phrase| match phrase {
        Phrase::AtMost(most) => Some(format!("Höchstens {most}")),
        Phrase::Label(label) if label == "Age" => Some("Alter".into()),
        _ => None,
    });
    assert_eq!(view.problem_lines()[1], "People, Item 3, Alter: Höchstens 120");
}

#[test]
fn rows_are_added_and_removed_by_a_post() {
    let entries = [("f-0", "2"), ("f-0-0-0", "Ada"), ("f-0-1-0", "Bo")];
    let names = |button| {
        let (view, _) = press(rows(), button, &entries);
        let Control::Rows { rows, .. } = &view.form().unwrap().descendants()[1].control else {
            panic!()
        };
        Vec::from_iter(
            rows.iter()
                .map(|row| row.descendants()[1])
                .map(|it| format!("{}={}", it.name, it.entered.concat())),
        )
    };
    assert_eq!(names("add:f-0"), ["f-0-0-0=Ada", "f-0-1-0=Bo", "f-0-2-0="]);
    assert_eq!(names("remove:f-0-0"), ["f-0-0-0=Bo"]);
    assert_eq!(names("remove:f-0-7").len(), 2);
}

#[test]
fn a_post_cannot_ask_for_endless_rows() {
    let (view, resolution) = press(rows(), "0", &[("f-0", "99999999999"), ("f-0-0-1", "3")]);
    assert!(resolution.is_null() && view.all_problems().any(|(_, it)| *it == Phrase::TooLarge));
}

#[test]
fn a_post_for_another_revision_is_not_read_by_position() {
    let mut view = View::of(&CardEnvelope::new("id", choice()));
    let stale = post(&view, "0", &[("f", "0")]);
    view.revision = 2;
    assert!(view.read(&stale).is_none() && view.form().unwrap().entered.is_empty());
    assert_eq!(view.problems, [Phrase::Changed]);
}

#[test]
fn a_password_is_not_shown_again() {
    let form = json!({"type": "object", "properties": {"pin": {"type": "string", "x-kai-widget": "password"}}});
    let (view, resolution) = press(card::<Form>(form), "0", &[("f-0", "hunter2")]);
    assert!(resolution["data"]["pin"] == "••••••" && !view.to_string().contains("hunter2"));
}

#[test]
fn a_dismissed_card_has_only_a_way_back() {
    let (view, _) = press(choice().dismissible(true), "1", &[]);
    assert_eq!(
        (view.state, view.to_string().as_str()),
        (State::Dismissed, "Where?\n[Reopen]\nDismissed\n")
    );
}

#[test]
fn media_names_its_real_host() {
    fn view(card: impl Card) -> View {
        View::of(&CardEnvelope::new("id", card))
    }

    let link =
        Link::new("https://bank.example@other.example/").title("Log in").site_name("Your bank");
    assert!(view(link).to_string().ends_with("other.example · Your bank\n"));
    let embed = card::<Embed>(
        json!({"provider": "youtube", "url": "https://youtu.be/abc?x=1", "start": 5}),
    );
    assert_eq!(view(embed).remote_hosts(), ["www.youtube-nocookie.com"]);
    let site = json!({"src": "https://a.example/app/", "activeFile": "//b.example/x", "files": [{"path": "//b.example/x"}]});
    assert_eq!(view(card::<Artifact>(site)).remote_hosts(), ["b.example"]);
}

#[test]
fn a_draft_of_a_built_in_card_has_its_own_view() {
    let draft = json!({"prompt": "Where?", "options": [{"id": "a", "label": "Os"}, {"id": "b"}]});
    assert_eq!(
        View::of_draft::<Choice>("choice", "id", &draft).to_string(),
        "Where?\n- Os\n- \n[Submit]\n"
    );
}

#[test]
fn an_answer_to_a_dismissed_card_is_what_was_posted() {
    let tasks =
        json!({"allowEmpty": true, "tasks": [{"id": "pay", "label": "Pay", "checked": true}]});
    let mut view = View::of(&CardEnvelope::new("id", card::<Tasks>(tasks)));
    view.state = State::Dismissed;
    let event = view.read(&post(&view, "0", &[("other", "")])).unwrap();
    assert_eq!(json!(event)["data"], json!({"selected": []}));
}

#[test]
fn all_that_is_on_the_screen_is_submitted() {
    let form = card::<Form>(json!({"type": "object", "properties": {
        "fee": {"type": "object", "properties": {"cents": {"type": "integer", "readOnly": true, "default": 900}}},
        "mail": {"type": "object", "properties": {"on": {"type": "boolean", "default": true}, "to": {"type": "string"}}},
        "at": {"type": "string", "format": "time", "default": "03:04:00+01:00"}}}));
    let expected = json!({"fee": {"cents": 900}, "mail": {"on": false}, "at": "03:04:00+01:00"});
    assert_eq!(press(form, "0", &[("f-2", "03:04"), ("f-2", "+01:00")]).1["data"], expected);
}

#[test]
fn a_thousand_with_a_point_is_not_recorded_as_one() {
    let (view, resolution) = press(rows(), "0", &[("f-0", "1"), ("f-0-0-1", "1.000")]);
    assert!(resolution.is_null() && view.problem_lines()[0].ends_with("Enter a whole number"));
}
