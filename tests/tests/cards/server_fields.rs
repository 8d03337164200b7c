//! Fields that the app fills in, and checks that take its context.

use std::time::UNIX_EPOCH;

use kitn_cards::provider::{Anthropic, Gemini, OpenAi, Strict};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{parsed, refusal, submit};

/// Offer items.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(strict(openai), answer = Bid, check_answer = Offer::is_within_cap)]
struct Offer {
    lines: Vec<Line>,
    #[card(server)]
    secret_cap: ServerOnly<u32>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
struct Line {
    item: String,
    #[card(server, minimum = 1)]
    #[serde(default)]
    server_cents: u32,
    #[card(server)]
    secret_supplier: ServerOnly<String>,
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
struct Bid {
    cents: u32,
}

impl Offer {
    fn is_within_cap(&self, bid: &Bid) -> Result<(), &'static str> {
        self.secret_cap.get().filter(|cap| bid.cents <= **cap).map(drop).ok_or("is over the cap")
    }
}

const CALL: &str = r#"{"lines":[{"item":"Lamp"}]}"#;

fn filled() -> CardEnvelope<Offer> {
    let mut card = crate::read::<Offer>(CALL);
    card.data.secret_cap.set(7777);
    card.data.lines[0].server_cents = 900;
    card.data.lines[0].secret_supplier.set("Hidden Ltd".into());
    card
}

fn stored() -> String {
    let mut thread = CardThread::new();
    thread.upsert(filled()).unwrap();
    serde_json::to_string(&thread).unwrap()
}

#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(!text.contains("7777") && !text.contains("Hidden"), "{text}");
}

#[test]
fn a_model_neither_sees_nor_sets_one() {
    let mut registry = Registry::new();
    registry.add::<Offer>();
    let offered = [
        tools::<Offer, Strict<OpenAi>>().to_string(),
        tools::<Offer, Anthropic>().to_string(),
        tools::<Offer, Gemini>().to_string(),
        registry.tools::<OpenAi>().unwrap().as_tools().to_string(),
    ];
    assert!(offered.iter().all(|tool| !tool.contains("server_") && !tool.contains("secret_")));

    let forged = r#"{"lines":[{"item":"Lamp","server_cents":1}],"secret_cap":1}"#;
    assert_eq!(refusal::<Offer>(forged).len(), 2);
    let lenient =
        Reader::new().drop_unknown_keys(true).tool_call::<Offer>("kai_offer", forged, "1");
    assert_eq!(lenient.unwrap().unwrap(), crate::read(CALL));
    let soft = Offer::from_tool_call("kai_offer", forged, "1").unwrap().unwrap_err();
    assert_eq!(soft.into_card().unwrap(), crate::read(CALL));
    assert!(registry.tool_call("kai_offer", forged, "1").unwrap().is_err());

    let mut draft = PartialCard::new::<Offer>("kai_offer", "1").unwrap();
    draft.push(forged);
    assert_eq!(json!(draft.snapshot())["draft"], parsed(CALL));
}

#[test]
fn a_browser_gets_all_but_the_secrets() {
    assert!(Offer::SCHEMA.contains("server_cents") && !Offer::SCHEMA.contains("secret_"));
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("server_fields");
    export::write::<Offer>(&folder).unwrap();
    let declarations = std::fs::read_to_string(folder.join("cards.d.ts")).unwrap();
    assert!(declarations.contains("server_cents") && !declarations.contains("secret_"));
    assert_eq!(json!(filled())["data"], json!({"lines": [{"item": "Lamp", "server_cents": 900}]}));

    let typed: CardThread<Offer> = serde_json::from_str(&stored()).unwrap();
    let untyped: CardThread = serde_json::from_str(&stored()).unwrap();
    let outdated: CardThread<builtin::Link> = serde_json::from_str(&stored()).unwrap();
    for text in [
        json!(filled().data).to_string(),
        json!(filled().to_untyped().unwrap()).to_string(),
        json!(ag_ui::events(&filled(), None).unwrap()).to_string(),
        json!(Vec::from_iter(typed.all())).to_string(),
        json!(Vec::from_iter(untyped.all())).to_string(),
        json!(Vec::from_iter(outdated.all())).to_string(),
        format!("{typed:?} {untyped:?} {outdated:?}"),
    ] {
        assert_no_secret(&text);
    }
    for saved in [json!(typed), json!(untyped), json!(outdated)] {
        assert_eq!(saved, parsed(&stored()));
    }
}

#[test]
fn a_reopened_card_checks_answers_by_its_secrets() {
    let mut thread: CardThread<Offer> = serde_json::from_str(&stored()).unwrap();
    assert_eq!(thread.get("1"), Some(&filled()));
    assert!(thread.apply(&submit(json!({"cents": 7778})), UNIX_EPOCH).is_err());
    let answered = thread.apply(&submit(json!({"cents": 7777})), UNIX_EPOCH);
    assert_eq!(answered, Ok(Applied::Answered(Bid { cents: 7777 })));

    let mut registry = Registry::new();
    registry.add::<Offer>();
    let mut thread: CardThread = serde_json::from_str(&stored()).unwrap();
    assert!(thread.apply_in(&registry, &submit(json!({"cents": 7778})), UNIX_EPOCH).is_err());
    assert!(thread.apply_in(&registry, &submit(json!({"cents": 1})), UNIX_EPOCH).is_ok());
}

#[test]
fn a_thread_holds_it_to_its_rules() {
    let unfilled = CardThread::new().upsert(crate::read::<Offer>(CALL)).map(drop).unwrap_err();
    assert!(unfilled.to_string().contains("server_cents"), "{unfilled}");
}

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
#[card(answer = Bid, check_answer_in_context = Shop::can_pay)]
struct Order {
    #[card(check_in_context = Shop::sells)]
    item: String,
}

struct Shop {
    item: &'static str,
    balance: u32,
}

impl Shop {
    fn sells(item: &str, shop: &Self) -> Result<(), &'static str> {
        if item == shop.item { Ok(()) } else { Err("is not for sale") }
    }

    fn can_pay(_: &Order, bid: &Bid, shop: &Self) -> Result<(), &'static str> {
        if bid.cents <= shop.balance { Ok(()) } else { Err("is over the balance") }
    }
}

#[test]
fn a_check_takes_the_apps_context_and_refuses_without_it() {
    let shop = Shop { item: "Lamp", balance: 10 };
    let read = |text: &str| Reader::new().context(&shop).tool_call::<Order>("kai_order", text, "1");
    assert!(read(r#"{"item":"Car"}"#).unwrap().is_err());
    let lamp = || read(r#"{"item":"Lamp"}"#).unwrap().unwrap();
    assert!(lamp().validate().unwrap_err().to_string().contains("Shop"));

    let mut thread = CardThread::new();
    assert!(thread.upsert(lamp()).is_err() && thread.upsert_with(lamp(), &"no shop").is_err());
    thread.upsert_with(lamp(), &shop).unwrap();
    let mut thread: CardThread<Order> = serde_json::from_value(json!(thread)).unwrap();
    let bid = |cents: u32| submit(json!({"cents": cents}));
    assert!(thread.apply(&bid(1), UNIX_EPOCH).is_err());
    assert!(thread.apply_with(&bid(11), UNIX_EPOCH, &shop).is_err());
    assert!(thread.apply_with(&bid(10), UNIX_EPOCH, &shop).is_ok());
    assert_eq!(thread.answer("1"), Ok(Some(Bid { cents: 10 })));
}

#[test]
fn a_secret_that_serde_buffers_is_kept_and_hidden() {
    #[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
    struct Deal {
        #[serde(flatten)]
        kind: Kind,
    }
    #[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
    enum Kind {
        Sale {
            item: String,
            #[card(server, maximum = 9000)]
            floor: ServerOnly<u32>,
        },
    }
    let deal = |floor: u32| {
        CardEnvelope::new(
            "1",
            Deal { kind: Kind::Sale { item: "Lamp".into(), floor: floor.into() } },
        )
    };
    let mut thread = CardThread::new();
    assert_no_secret(&thread.upsert(deal(77770)).unwrap_err().to_string());
    assert_no_secret(&deal(77770).validate().unwrap_err().to_string());
    assert_no_secret(&json!(thread.upsert(deal(7777)).unwrap()).to_string());
    let opened: CardThread<Deal> = serde_json::from_value(json!(thread)).unwrap();
    assert_eq!(opened.get("1"), Some(&deal(7777)));
}

#[test]
fn a_secret_stays_one_whatever_becomes_of_its_field() {
    #[derive(Debug, Card, Serialize, Deserialize)]
    #[card(name = "offer")]
    struct Removed(#[allow(dead_code)] Open);
    #[derive(Debug, CardData, Serialize, Deserialize)]
    struct Open {
        lines: Vec<serde_json::Value>,
    }
    #[derive(Debug, Card, Serialize, Deserialize)]
    #[card(name = "offer")]
    struct Retyped {
        #[card(server)]
        secret_cap: ServerOnly<bool>,
    }
    fn shown<S: CardSet>() -> String {
        let thread: CardThread<S> = serde_json::from_str(&stored()).unwrap();
        format!("{} {}", json!(Vec::from_iter(thread.all())), thread.outdated().next().unwrap())
    }
    assert_no_secret(&shown::<Removed>());
    assert_no_secret(&shown::<Retyped>());

    let was_public =
        json!({"type": "offer", "id": "1", "data": {"lines": [], "secret_cap": 7777, "old": 1}});
    let card: CardEnvelope<Offer> = serde_json::from_value(was_public).unwrap();
    assert_eq!(json!(card)["data"], json!({"lines": [], "old": 1}));
}

#[test]
fn an_untyped_thread_neither_loses_nor_takes_a_server_field() {
    let mut registry = Registry::new();
    registry.add::<Offer>();
    let mut thread: CardThread = serde_json::from_str(&stored()).unwrap();
    let mut card = thread.get("1").unwrap().clone().with_title("New");
    thread.upsert_in(&registry, card.clone()).unwrap();
    assert_eq!(
        json!(thread)["cards"][0]["serverData"],
        parsed(&stored())["cards"][0]["serverData"]
    );
    card.data["lines"][0]["item"] = "Desk".into();
    assert!(thread.upsert_in(&registry, card.clone()).is_err());
    let forged = card_from_tool_call("kai_offer", card.data, "2").unwrap();
    assert!(thread.upsert_in(&registry, forged).unwrap_err().to_string().contains("server_cents"));
}
