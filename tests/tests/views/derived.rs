//! The default view of a derived card, and an author's own.

use std::collections::BTreeMap;

use kitn_cards::view::{Block, Button, Layout, Press, View};
use kitn_cards::{Card, CardData, CardEnvelope, ServerOnly};
use kitn_cards_tests::forms::{Ask, submission};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{card, press};

#[derive(Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[card(answer = Reply, check_answer = Self::is_open)]
struct Trip {
    title: String,
    #[card(format = "uri")]
    photo_url: String,
    legs: Vec<Leg>,
    #[card(server)]
    margin: ServerOnly<u32>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Leg {
    id: String,
    #[card(title = "Fare", "x-kai-unit" = "EUR")]
    price: u32,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
enum Reply {
    Book {
        #[card("x-kai-options" = "legs.id")]
        leg: String,
    },
    #[card(title = "Ask again later")]
    Wait {
        #[card(format = "date-time")]
        until: String,
    },
    NoThanks,
}

impl Trip {
    fn is_open(&self, reply: &Reply) -> Result<(), &'static str> {
        if matches!(reply, Reply::Book { leg } if leg == "B2") {
            Err("is sold out")
        } else {
            Ok(())
        }
    }
}

fn trip() -> Trip {
    let legs = json!([{"id": "A1", "price": 90}, {"id": "B2", "price": 70}]);
    let trip = card(json!({"title": "To Oslo", "photoUrl": "https://img.example/a", "legs": legs}));
    Trip { margin: 4242.into(), ..trip }
}

#[test]
fn a_schema_gives_a_heading_a_picture_a_table_and_variants() {
    let view = View::of(&CardEnvelope::new("id", trip()));
    assert_eq!(view.layout.title, Some("To Oslo".into()));
    assert!(
        matches!(&view.layout.blocks[..], [_, Block::Image(..), _, Block::Table { rows, .. }] if rows.len() == 2)
    );
    let text = view.to_string();
    assert!(text.contains("Fare: 90 EUR") && !text.contains("4242"), "{text}");
    assert!(text.ends_with("- Book\n- Ask again later\n- No thanks\n[Submit]\n"), "{text}");
}

#[test]
fn each_variant_is_read_from_its_own_fields() {
    let data = |entries| press(trip(), "0", entries).1["data"].take();
    assert_eq!(
        data(&[("f", "0"), ("f-0-1", "0"), ("f-1-1", "junk")]),
        json!({"decision": "book", "leg": "A1"})
    );
    assert_eq!(data(&[("f", "2")]), json!({"decision": "no_thanks"}));
    let wait = data(&[("f", "1"), ("f-1-1", "2030-01-31T09:30"), ("f-1-1", "+01:00")]);
    assert_eq!(wait["until"], "2030-01-31T09:30:00+01:00");

    let problems = |entries| press(trip(), "0", entries).0.problem_lines();
    assert_eq!(problems(&[("f", "0"), ("f-0-1", "1")]), ["Leg: This is sold out"]);
    assert_eq!(problems(&[("f", "1")]), ["Until: Fill this in"]);
    assert_eq!(problems(&[]), ["Answer: Pick one"]);
    assert_eq!(
        problems(&[("f", "1"), ("f-1-1", "2030-01-31T09:30")]),
        ["Until: Enter your offset from UTC too, like +01:00"]
    );
}

#[derive(Card, Serialize, Deserialize)]
struct Settings {
    #[card(default = "Hello")]
    greeting: String,
    #[card(default = true)]
    notify: bool,
    agrees: Option<bool>,
    limits: BTreeMap<String, u64>,
    extra: Option<Value>,
}

fn settings(entries: &[(&str, &str)]) -> (Vec<String>, Value) {
    let (view, mut resolution) = press(card::<Ask<Settings>>(json!({"title": "?"})), "0", entries);
    (view.problem_lines(), resolution["data"].take())
}

#[test]
fn what_the_user_cleared_does_not_come_back_as_its_default() {
    assert_eq!(settings(&[]).1, json!({"greeting": "", "notify": false, "limits": {}}));
}

#[test]
fn a_value_that_would_be_lost_or_rounded_is_refused() {
    let twice =
        [("f-3", "2"), ("f-3-0-0", "a"), ("f-3-0-1", "1"), ("f-3-1-0", "a"), ("f-3-1-1", "2")];
    assert_eq!(settings(&twice).0, ["Limits: Remove the repeated items"]);
    assert_eq!(
        settings(&[("f-3", "1"), ("f-3-0-1", "1")]).0,
        ["Limits, Item 1, Name: Fill this in"]
    );
    assert_eq!(
        settings(&[("f-4", "{oops")]).0,
        ["Extra: Enter JSON, with any text in double quotes"]
    );
    let limit = |typed| settings(&[("f-3", "1"), ("f-3-0-0", "a"), ("f-3-0-1", typed)]);
    assert_eq!(limit("9007199254740993").1["limits"]["a"], 9_007_199_254_740_993_u64);
    for typed in ["18446744073709551616", "1,000", "1.000", "1.5", "9007199254740993.0", "NaN"] {
        assert_eq!(limit(typed).0, ["Limits, Item 1, Value: Enter a whole number"], "{typed}");
    }
}

#[derive(Card, Serialize, Deserialize)]
#[card(name = "confirm", answer = bool, view = Self::view)]
struct Poll {
    question: String,
}

impl Poll {
    fn view(&self, mut default: Layout) -> Layout {
        default.form = None;
        let button =
            |(label, data): (&str, bool)| Button::new(label, Press::SubmitData(data.into()));
        default
            .title(&*self.question)
            .blocks([])
            .buttons([("Aye", true), ("Nay", false)].map(button))
    }
}

#[test]
fn an_author_replaces_the_view_even_of_a_card_with_a_built_in_name() {
    let (view, resolution) = press(Box::new(Poll { question: "Tea?".into() }), "1", &[]);
    assert_eq!(
        (view.to_string().as_str(), &resolution["data"]),
        ("Tea?\nAnswered: Nay\n", &json!(false))
    );
}

#[test]
fn no_default_is_recorded_unseen() {
    #[derive(Card, Serialize, Deserialize)]
    struct Tip {
        #[card(default = 15, "x-kai-unit" = "%")]
        share: u8,
        more: Option<Settings>,
    }

    let tip = |entries| press(card::<Ask<Tip>>(json!({"title": "?"})), "0", entries);
    assert_eq!(tip(&[]).0.problem_lines(), ["Share (%): Fill this in"]);
    assert_eq!(tip(&[("f-0", "5"), ("f-1-0-1", "on")]).1["data"], json!({"share": 5}));
    assert_eq!(tip(&[("f-0", "5"), ("f-1", "0")]).1["data"]["more"]["notify"], false);
}

#[test]
fn an_answer_is_held_to_the_cards_options_and_its_own_keys() {
    let card = CardEnvelope::new("id", trip());
    let refusal =
        |data| card.answer(&submission(&View::of(&card), data)).err().unwrap().to_string();
    assert!(
        refusal(json!({"decision": "book", "leg": "Z9"}))
            .ends_with("(root).leg: must be one of the card's `legs.id`")
    );
    assert!(
        refusal(json!({"decision": "book", "leg": "A1", "note": "Aisle"})).contains("(root).note")
    );
}

#[test]
fn a_default_that_only_serde_knows_never_stands_in() {
    fn yes() -> bool {
        true
    }
    fn nine() -> u8 {
        9
    }

    #[derive(Card, Serialize, Deserialize)]
    struct Page {
        #[serde(default = "yes")]
        manager: bool,
        #[serde(default = "nine")]
        level: u8,
    }

    let page = |entries| press(card::<Ask<Page>>(json!({"title": "?"})), "0", entries);
    assert_eq!(page(&[]).0.problem_lines(), ["Level: Fill this in"]);
    assert_eq!(page(&[("f-1", "2")]).1["data"], json!({"manager": false, "level": 2}));
}

#[test]
fn options_hold_in_untagged_variants_maps_and_other_number_types() {
    #[derive(CardData, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Account(#[card("x-kai-options" = "accounts")] String);

    #[derive(CardData, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Payee {
        New { account: String, bic: String },
        Saved { account: Account },
    }

    #[derive(CardData, Serialize, Deserialize)]
    struct Payment {
        payee: Option<Payee>,
        #[card("x-kai-options" = "tips")]
        tip: Option<f64>,
        shares: Option<BTreeMap<Account, u8>>,
        #[serde(flatten)]
        others: BTreeMap<String, Account>,
    }

    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = Payment)]
    struct Bill {
        accounts: Vec<String>,
        tips: Vec<u32>,
    }

    let bill = CardEnvelope::new("id", card::<Bill>(json!({"accounts": ["ours"], "tips": [5]})));
    let is_taken = |data: &Value| bill.answer(&submission(&View::of(&bill), data.clone())).is_ok();
    for (account, tip, is_offered) in [("ours", 5, true), ("other", 6, false)] {
        for data in [
            json!({"payee": {"account": account}}),
            json!({"tip": tip}),
            json!({"shares": {account: 1}}),
            json!({"x": account}),
        ] {
            assert_eq!(is_taken(&data), is_offered, "{data}");
        }
    }
    assert!(is_taken(&json!({"payee": {"account": "other", "bic": "B"}})));
}
