//! A card and a post to its form: `[card, [name, value], ..]`. The first byte picks the card's type.
//! Anything else is read as an encoded body.
#![no_main]

use kitn_cards::a2ui::Surface;
use kitn_cards::view::html::Html;
use kitn_cards::view::{Control, Post, View};
use kitn_cards::{CardSet, CardThread};
use kitn_cards_fuzz::cards::{AnyCard, tool_name};
use kitn_cards_fuzz::chat::NOW;
use kitn_cards_fuzz::{json, target};
use serde_json::Value;

target!(check, "posts.txt");

const TAGS: &str = "article h2 h3 p div span form fieldset legend label input select option textarea button \
    a img iframe pre code dl dt dd ul li table thead tbody tr th td details summary";

fn check(choice: usize, text: &[u8]) {
    let Ok(parts) = serde_json::from_slice::<Vec<Value>>(text) else {
        return drop(Post::parse(text));
    };
    let Some((card, pairs)) = parts.split_first() else { return };
    let Some(Ok(card)) = AnyCard::from_tool_call(&tool_name(choice), card, "1") else { return };
    let mut thread = CardThread::new();
    let fresh = View::of(thread.upsert(card).unwrap());
    draw(&fresh);

    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let sent = post(pairs.iter().map(|pair| (text(&pair[0]), text(&pair[1]))));
    let mut view = fresh.clone();
    let event = view.read(&sent);
    draw(&view);
    let Some(event) = event else { return };

    // The form comes back holding what was typed, so to send it again is to send the same.
    let again = post(entries(&view).chain([("press".into(), sent.get("press").unwrap().into())]));
    assert_eq!(json(fresh.clone().read(&again)), json(&event));
    match thread.apply(&event, NOW) {
        Ok(_) => view = View::of(thread.get("1").unwrap()),
        Err(error) => {
            view.refuse(&event, &error);
            assert!(!view.problem_lines().is_empty(), "{error} is not shown");
        }
    }
    draw(&view);
}

fn post(pairs: impl Iterator<Item = (String, String)>) -> Post {
    let own = [("card", "1"), ("revision", "1")].map(|(name, value)| (name.into(), value.into()));
    // A browser posts each line break as CRLF.
    let pairs = pairs.map(|(name, value)| (name, value.replace('\n', "\r\n")));
    Post::from_pairs(own.into_iter().chain(pairs)).unwrap()
}

fn entries(view: &View) -> impl Iterator<Item = (String, String)> {
    view.form().into_iter().flat_map(|form| form.descendants()).flat_map(|field| {
        let values = match &field.control {
            Control::Rows { rows, .. } => vec![rows.len().to_string()],
            _ => field.entered.clone(),
        };
        values.into_iter().map(|value| (field.name.clone(), value))
    })
}

fn draw(view: &View) {
    let html = Html::new("/").sandbox("/sandbox").card(view);
    for tag in html.split('<').skip(1) {
        let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
        assert!(TAGS.split(' ').any(|known| known == name), "<{tag}");
        assert!(
            view.loads_remote || !tag.contains(" src=\"http") || !matches!(name, "img" | "iframe"),
            "<{tag}"
        );
    }
    assert!(!view.to_string().contains(|letter: char| letter.is_control() && letter != '\n'));
    json(Surface::of(view).messages());
}
