use kitn_cards::builtin::*;
use kitn_cards::{CardEnvelope, CardSet};
use serde_json::json;

use crate::{read, refusal};

#[test]
fn each_card_can_be_built_in_rust() {
    let cards = [
        BuiltinCard::Confirm(
            Confirm::new([Action::new("go", "Go").payload(json!(1)).default(true)]).heading("Go?"),
        ),
        BuiltinCard::Choice(
            Choice::new([ChoiceOption::new("a", "A").recommended(true)]).allow_other(true),
        ),
        BuiltinCard::Tasks(Tasks::new([Task::new("a", "A").checked(true)]).max(1)),
        BuiltinCard::Form(
            Form::new()
                .field("size", FormField::one_of(["S", "M"]).default_value("M"))
                .required_field("age", FormField::new(FieldType::Integer).minimum(18)),
        ),
        BuiltinCard::Link(Link::new("https://example.com").title("Example")),
        BuiltinCard::Embed(Embed::youtube("abc").start(30)),
        BuiltinCard::Artifact(
            Artifact::code([ArtifactFile::new("a.rs").code("fn main() {}")]).height(300),
        ),
    ];
    for (card, card_type) in cards.into_iter().zip(BuiltinCard::TYPES) {
        let envelope = CardEnvelope::new("1", card);
        assert_eq!((envelope.card_type(), envelope.validate()), (*card_type, Ok(())));
    }
}

#[test]
fn combinators_formats_and_extra_properties_are_enforced() {
    assert_eq!(refusal::<Embed>(r#"{"provider":"youtube"}"#), ["(root) anyOf hard"]);
    assert_eq!(
        refusal::<Embed>(r#"{"provider":"generic","id":"a"}"#),
        ["(root).url required hard"]
    );
    assert_eq!(refusal::<Artifact>("{}"), ["(root) anyOf hard"]);
    assert_eq!(refusal::<Link>(r#"{"url":"nope"}"#), ["(root).url format hard"]);
    assert_eq!(
        refusal::<Link>(r#"{"url":"https://a.b","more":1}"#),
        ["(root).more additionalProperties soft"]
    );
}

#[test]
fn ids_are_unique_and_not_reserved() {
    let rows = r#"[{"id":"a","label":"A"},{"id":"b","label":"B"},{"label":"C","id":"\u0061"}]"#;
    assert_eq!(
        refusal::<Confirm>(&format!(r#"{{"actions":{rows}}}"#)),
        ["(root).actions[2].id x-kai-unique-by soft"]
    );
    assert_eq!(
        refusal::<Tasks>(&format!(r#"{{"tasks":{rows}}}"#)),
        ["(root).tasks[2].id x-kai-unique-by soft"]
    );
    assert_eq!(
        refusal::<Choice>(r#"{"options":[{"id":"__other__","label":"A"}]}"#),
        ["(root).options[0].id check hard"]
    );
}

#[test]
fn tasks_must_be_answerable() {
    let tasks = |rest: &str| {
        let locked = r#""label":"x","checked":true,"disabled":true"#;
        format!(
            r#"{{"tasks":[{{"id":"a",{locked}}},{{"id":"b",{locked}}},{{"id":"c","label":"x","disabled":true}}],{rest}}}"#
        )
    };
    assert_eq!(refusal::<Tasks>(&tasks(r#""min":3,"max":2"#)), ["(root).min check hard"]);
    assert_eq!(refusal::<Tasks>(&tasks(r#""min":3"#)), ["(root).min check hard"]);
    assert_eq!(refusal::<Tasks>(&tasks(r#""max":1"#)), ["(root).max check hard"]);
    assert_eq!(read::<Tasks>(&tasks(r#""min":2,"max":2"#)).data.tasks.len(), 3);
    assert_eq!(
        read::<Tasks>(&tasks(r#""max":1,"mode":"progress""#)).data.mode,
        TasksMode::Progress
    );
}

#[test]
fn a_form_must_be_submittable() {
    let form = |field: &str| {
        format!(r#"{{"type":"object","properties":{{"a":{field}}},"required":["a"]}}"#)
    };
    assert_eq!(
        refusal::<Form>(r#"{"type":"object","properties":{},"required":["a"]}"#),
        ["(root).required[0] check hard"]
    );
    for pattern in ["(", "(?=a)", "(a{100}){100}", "[z-a]"] {
        let field = json!({"type": "string", "pattern": pattern}).to_string();
        assert_eq!(
            refusal::<Form>(&form(&field)),
            ["(root).properties.a.pattern check hard"],
            "{pattern}"
        );
    }
    assert_eq!(refusal::<Form>(&form("{}")), ["(root).properties.a.type check hard"]);
    assert_eq!(
        refusal::<Form>(&form(r#"{"type":"number","minimum":2,"maximum":1.5}"#)),
        ["(root).properties.a.minimum check hard"]
    );
    assert_eq!(
        refusal::<Form>(&form(r#"{"type":"number","multipleOf":2}"#)),
        ["(root).properties.a.multipleOf additionalProperties soft"]
    );
    // The front end compiles patterns with no flags, so an escaped hyphen is fine.
    read::<Form>(&form(r#"{"type":"string","pattern":"^\\d{3}\\-\\d{4}$"}"#));
}

#[test]
fn an_embed_must_be_playable() {
    assert_eq!(
        refusal::<Embed>(r#"{"provider":"twitch","id":"a"}"#),
        ["(root).provider enum hard"]
    );
    let embed = |provider: &str, url: &str| json!({"provider": provider, "url": url}).to_string();
    for (provider, url) in [
        ("generic", "http://a.b/1"),
        ("youtube", "https://example.com/?v=a"),
        ("vimeo", "https://vimeo.com/about"),
    ] {
        assert_eq!(refusal::<Embed>(&embed(provider, url)), ["(root).url check hard"]);
    }
    for url in [
        "https://youtu.be/a",
        "https://www.youtube.com/watch?t=1&v=a",
        "https://m.youtube.com/shorts/a",
    ] {
        assert_eq!(read::<Embed>(&embed("youtube", url)).data.url.unwrap(), url);
    }
}

#[test]
fn a_script_url_is_refused_however_it_is_spelled() {
    for url in [
        "javascript:x",
        "JaVaScRiPt:x",
        " javascript:x",
        "java\tscript:x",
        "\u{1}java\nscript\r:x",
        "vbscript:x",
    ] {
        let issues = [
            refusal::<Link>(&json!({"url": url}).to_string()),
            refusal::<Link>(&json!({"url": "https://a.b", "image": url}).to_string()),
            refusal::<Artifact>(&json!({"src": url}).to_string()),
            refusal::<Artifact>(&json!({"files": [{"path": url}]}).to_string()),
            refusal::<Embed>(&json!({"provider": "vimeo", "id": "1", "poster": url}).to_string()),
            refusal::<Choice>(
                &json!({"options": [{"id": "a", "label": "A", "media": {"image": url}}]})
                    .to_string(),
            ),
        ];
        assert!(
            issues.iter().all(|issues| issues.len() == 1 && issues[0].ends_with("hard")),
            "{url:?}: {issues:?}"
        );
    }
    assert_eq!(refusal::<Link>(r#"{"url":"data:text/html,x"}"#), ["(root).url x-kai-schemes hard"]);
    assert_eq!(refusal::<Link>(r#"{"url":"https:///x"}"#), ["(root).url format hard"]);
    assert!(read::<Artifact>(r#"{"src":"data:text/html,x"}"#).data.src.is_some());
}
