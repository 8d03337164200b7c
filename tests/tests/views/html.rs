//! The HTML writer's options and guards. `tests/browser` has the rest.

use kitn_cards::CardEnvelope;
use kitn_cards::builtin::{Action, Artifact, ArtifactFile, Confirm, Link};
use kitn_cards::view::html::{Html, element_id};
use kitn_cards::view::{Post, PostError, Url, View};
use serde_json::json;

#[test]
fn urls_are_checked_again_when_they_are_drawn() {
    for url in [
        "javascript:alert(1)",
        " java\nscript:1",
        "data:text/html,a",
        "//a.example",
        "https:///",
        "https://a.example\\@b.example",
    ] {
        assert_eq!(Url::new(url), None, "{url}");
        let mut view = View::of(&CardEnvelope::new("id", Link::new(url).image(url).favicon(url)));
        view.loads_remote = true;
        let html = Html::new("/").card(&view);
        assert!(!html.contains("href=") && !html.contains("src="), "{html}");
    }
}

#[test]
fn remote_media_loads_only_after_its_button() {
    let mut view = View::of(&CardEnvelope::new(
        "id",
        Link::new("https://a.example").image("https://b.example/?secret"),
    ));
    let html = Html::new("/").card(&view);
    assert!(html.contains("Load from b.example") && !html.contains("secret"));
    assert!(view.read(&Post::parse(b"card=id&revision=1&press=load").unwrap()).is_none());
    assert!(Html::new("/").card(&view).contains(r#"src="https://b.example/?secret""#));
}

#[test]
fn an_artifact_runs_only_in_the_sandbox() {
    let mut view = View::of(&CardEnvelope::new(
        "id",
        Artifact::code([ArtifactFile::new("a.html").code("<p>")]),
    ));
    let waiting = Html::new("/").sandbox("/box").card(&view);
    assert!(waiting.contains("Run the preview") && !waiting.contains("<iframe"));
    view.loads_remote = true;
    assert!(!Html::new("/").card(&view).contains("<iframe"));
    assert!(
        Html::new("/")
            .sandbox("/box")
            .card(&view)
            .contains(r#"src="/box#html=%3Cp%3E" title="Preview" sandbox="allow-scripts""#)
    );
}

#[test]
fn the_options_are_written() {
    let view =
        View::of(&CardEnvelope::new("id", Confirm::new([Action::new("go", "Go")]).heading("Go?")));
    let html = Html::new("/a?b&c").hidden("token", "\"").heading_level(4).htmx().card(&view);
    let id = format!(r#"id="{}""#, element_id("id"));
    for part in [&id, r#"hx-post="/a?b&amp;c""#, r#"name="token" value="&quot;""#, "Go?</h4>"] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
}

#[test]
fn a_post_is_decoded_or_refused() {
    assert_eq!(Post::parse(b"card=a%2Fb&revision=1&x=1%0D%0A+2").unwrap().get("x"), Some("1\n 2"));
    assert_eq!(Post::parse(b"card=a&revision=-1"), Err(PostError::NotACard));
    assert_eq!(Post::parse(&vec![b'&'; Post::MAX_BYTES + 1]), Err(PostError::TooLarge));
}

#[test]
fn an_untyped_card_is_drawn_and_its_text_cannot_steer_a_terminal() {
    let card = CardEnvelope::untyped("stock-quote", "id", json!({"symbol": "A\u{1b}[2J"}));
    assert_eq!(View::of_untyped(&card).to_string(), "Stock quote\nsymbol: A\\u{1b}[2J\n");
}

#[test]
fn an_override_cannot_reverse_an_amount() {
    let card = Confirm::new([Action::new("go", "Go")]).body("Pay \u{202E}0001");
    assert!(
        Html::new("/").card(&View::of(&CardEnvelope::new("id", card))).contains("Pay \u{FFFD}0001")
    );
}
