//! What a surface has in it.

use kitn_cards::CardEnvelope;
use kitn_cards::a2ui::{Catalog, Surface, Surfaces};
use kitn_cards::view::{Block, View};
use serde_json::{Value, json};

use crate::{Page, Renderer, card};

fn untyped(data: Value) -> Surface {
    Surface::of(&View::of_untyped(&CardEnvelope::untyped("data", "1", data)))
}

fn drawn(surface: &Surface) -> Renderer {
    let mut screen = Renderer::default();
    screen.take(&surface.messages());
    screen
}

#[test]
fn plain_words_get_no_backslashes() {
    let body = "It's 12.50 (or 10%), due 2027-02-03 at 10:30. Pay now: yes/no?";
    let page = Page::of("confirm", json!({"body": body, "actions": [{"id": "a", "label": "A"}]}));
    assert_eq!(page.screen.texts(), [body, "A"]);
}

#[test]
fn headings_with_markup_are_escaped_body_text() {
    let confirm = json!({"heading": "![](a.io)", "actions": [{"id": "a", "label": "A"}]});
    let page = Page::of("confirm", confirm);
    let heading = page.screen.all("Text")[0];
    assert_eq!(
        (&heading["text"], &heading["variant"]),
        (&json!(r"### !\[\](a\.io)"), &json!("body"))
    );
}

#[test]
fn a_link_names_its_real_host_and_opens_a_uri() {
    let page = Page::of("link", json!({"url": "https://b.example/", "title": "Your bank"}));
    assert_eq!(page.screen.texts()[0], r"Your bank (b\.example)");

    let mut view = View::from(page.chat.card("1").unwrap());
    view.layout.blocks = vec![Block::link("https://b.example/é", "Page")];
    let screen = drawn(&Surface::of(&view));
    let call = &screen.all("Button")[0]["action"]["functionCall"];
    assert_eq!(call["args"]["url"], "https://b.example/%C3%A9");
}

#[test]
fn hundreds_of_links_are_markdown() {
    let mut view = View::of(&card("link", json!({"url": "https://b/"})));
    let link = Block::link("https://b/)?a&lt;", "]");
    view.layout.blocks = vec![link; 201];
    assert_eq!(drawn(&Surface::of(&view)).texts(), [r"[\] (b)](<https://b/)?a\&lt;>)"; 201]);
}

#[test]
fn a_video_is_one_button_and_loads_nothing() {
    let page = Page::of("embed", json!({"provider": "youtube", "id": "aqz-KE-bpKQ"}));
    assert_eq!(page.screen.texts(), [r"Open on www\.youtube\.com"]);
}

#[test]
fn an_option_has_its_image_only_after_a_click() {
    let option = json!({"id": "a", "label": "A", "media": {"image": "https://img/a.png"}});
    let mut page = Page::of("choice", json!({"options": [option]}));
    assert!(page.screen.all("Image").is_empty());
    page.press("Load from img");
    page.press("Submit");
    assert_eq!(page.screen.all("Image")[0]["url"], "https://img/a.png");
}

#[test]
fn deep_data_is_all_drawn_in_shallow_markdown() {
    let screen = drawn(&untyped((0..100).fold(json!("needle"), |inner, _| json!([inner]))));
    let text = screen.texts().into_iter().find(|text| text.contains("needle")).unwrap();
    assert!(text.matches("- ").count() <= 8, "{text}");
}

#[test]
fn changes_lead_to_the_same_screen_as_a_fresh_draw() {
    let rows = |count| Value::from_iter((0..count).map(|at| json!({"at": at})));
    let (mut surfaces, mut screen) = (Surfaces::new(), Renderer::default());
    for data in [rows(1), rows(450), json!({"a": rows(2), "b": "c"}), json!("text"), rows(3)] {
        screen.take(&surfaces.draw(untyped(data.clone())));
        let fresh = drawn(&untyped(data));
        assert_eq!((screen.drawn(), &screen.data), (fresh.drawn(), &fresh.data));
    }
}

#[test]
fn a_custom_card_is_data_and_never_a_binding() {
    let action = json!({"id": "a", "label": "A", "payload": {"path": "/x"}});
    let card = card("confirm", json!({"actions": [action]}));
    let (mut surfaces, mut screen) = (Surfaces::new(), Renderer::default());
    screen.take(&surfaces.draw(Surface::of(&View::of(&card))));
    screen.take(&surfaces.draw(Catalog::new("own").surface(&card, &[]).unwrap()));
    assert_eq!(screen.data["card"], json!(card));
    assert_eq!(screen.components.len(), 1, "another catalog needs a new surface");
    assert_eq!(screen.all("confirm")[0]["card"], json!({"path": "/card"}));
}
