//! One stored thread, under each release of an app whose card changes.

use std::time::UNIX_EPOCH;

use kitn_cards::builtin::Link;
use kitn_cards::provider::OpenAi;
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
struct Approval {
    approved: bool,
}

#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(name = "refund", answer = Approval)]
struct V1 {
    cents: u32,
    memo: Option<String>,
}

/// Adds a field and renames one.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(name = "refund", answer = Approval, version = 2, upgrade_from = V1)]
struct V2 {
    cents: u32,
    currency: String,
    note: Option<String>,
}

impl From<V1> for V2 {
    fn from(V1 { cents, memo }: V1) -> Self {
        Self { cents, currency: "USD".into(), note: memo }
    }
}

/// Tightens a bound.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(name = "refund", answer = Approval, version = 3, upgrade_from = V2)]
struct V3 {
    #[card(maximum = 1000)]
    cents: u32,
    currency: String,
    note: Option<String>,
}

impl TryFrom<V2> for V3 {
    type Error = &'static str;

    fn try_from(V2 { cents, currency, note }: V2) -> Result<Self, Self::Error> {
        if cents <= 1000 { Ok(Self { cents, currency, note }) } else { Err("is over the limit") }
    }
}

#[derive(Debug, PartialEq, CardSet)]
enum Retiring {
    #[card(retired)]
    Refund(V3),
    Link(Link),
}

fn open<S: EnvelopeData>(stored: &Value) -> CardThread<S> {
    let thread = serde_json::from_str(&stored.to_string()).unwrap();
    assert_eq!(json!(thread).to_string(), stored.to_string(), "opening and saving changed it");
    thread
}

fn approval(id: &str) -> CardEvent {
    kitn_cards::testing::submit(id, &json!({"approved": true}))
}

fn first_release() -> Value {
    let mut thread = CardThread::new();
    for (id, cents) in [("paid", 5), ("small", 10), ("large", 5000)] {
        thread.upsert(CardEnvelope::new(id, V1 { cents, memo: Some(id.into()) })).unwrap();
    }
    thread.apply(&approval("paid"), UNIX_EPOCH).unwrap();
    json!(thread)
}

#[test]
fn a_thread_outlives_three_versions_and_the_cards_retirement() {
    let first = first_release();

    let mut thread = open::<V2>(&first);
    assert_eq!(
        thread.get("large").unwrap().data,
        V1 { cents: 5000, memo: Some("large".into()) }.into()
    );
    let euros = V2 { cents: 20, currency: "EUR".into(), note: None };
    thread.upsert(CardEnvelope::new("euros", euros)).unwrap();
    let second = json!(thread);

    let mut thread = open::<V3>(&second);
    assert_eq!(thread.get("small").unwrap().data.note.as_deref(), Some("small"));
    assert_eq!(
        Vec::from_iter(thread.outdated().map(ToString::to_string)),
        [
            r#"the card "large" is outdated: (root): cannot be upgraded from version 2: is over the limit"#
        ]
    );
    assert!(matches!(thread.apply(&approval("large"), UNIX_EPOCH), Err(AnswerError::Outdated(_))));
    assert_eq!(json!(Vec::from_iter(thread.all()))[2], first["cards"][2]);
    // A page from before the upgrades shows no currency.
    let stale = thread.apply(&approval("small"), UNIX_EPOCH);
    assert!(matches!(stale, Err(AnswerError::Stale(card)) if card.revision() == 3));
    thread.apply(&approval("small").with_revision(3), UNIX_EPOCH).unwrap();
    let third = json!(thread);

    let mut thread = open::<Retiring>(&third);
    assert_eq!((Retiring::TYPES, tools::<Retiring, OpenAi>().len()), (&["link"][..], 1));
    let call = Retiring::from_tool_call("kai_refund", r#"{"cents":1,"currency":"USD"}"#, "1");
    assert!(!matches!(call, Some(Ok(_))));
    let approved = RetiringAnswer::Refund(Approval { approved: true });
    assert_eq!(thread.answer("paid"), Ok(Some(approved.clone())));
    assert_eq!(
        thread.apply(&approval("euros").with_revision(2), UNIX_EPOCH),
        Ok(Applied::Answered(approved))
    );
    let fourth = json!(thread);

    let thread = open::<Link>(&fourth);
    assert_eq!((thread.iter().len(), thread.outdated().count()), (0, 4));

    // After a rollback, all that the first release wrote is there.
    let thread = open::<V1>(&json!(thread));
    assert!(thread.iter().map(|card| &card.data).eq(open::<V1>(&first).iter().map(|it| &it.data)));
    assert_eq!(thread.answer("small"), Ok(Some(Approval { approved: true })));
    assert_eq!(Vec::from_iter(thread.outdated().map(|card| &card.envelope.id)), ["euros"]);
}

#[test]
fn a_revision_of_an_upgraded_card_gets_a_number_that_no_page_has() {
    let mut thread = open::<V2>(&first_release());
    let revised = V2 { cents: 99, currency: "EUR".into(), note: None };
    assert_eq!(thread.upsert(CardEnvelope::new("small", revised)).unwrap().revision(), 3);
    assert_eq!(open::<V2>(&json!(thread)).get("small").unwrap().revision(), 3);
}

#[test]
fn a_change_without_a_version_loses_nothing() {
    #[derive(Debug, Clone, Card, Serialize, Deserialize)]
    #[card(name = "refund", answer = Approval)]
    struct Renamed {
        cents: u32,
        note: Option<String>,
    }
    #[derive(Debug, Card, Serialize, Deserialize)]
    #[card(name = "refund", answer = Approval)]
    struct Grown {
        cents: u32,
        currency: String,
    }

    let first = first_release();
    assert_eq!(open::<Renamed>(&first).iter().len(), 3);
    let envelope: CardEnvelope<Renamed> =
        serde_json::from_value(first["cards"][1].clone()).unwrap();
    assert_eq!(json!(envelope), first["cards"][1]);

    let mut thread = open::<Renamed>(&first);
    let mut edited = thread.get("small").unwrap().clone();
    edited.data.cents = 11;
    thread.upsert(edited).unwrap();
    assert_eq!(json!(thread)["cards"][1]["data"], json!({"cents": 11, "memo": "small"}));

    let thread = open::<Grown>(&first);
    assert!(thread.outdated().map(|card| card.to_string().contains("currency")).eq([true; 3]));
    let mut registry = Registry::new();
    registry.add::<Grown>();
    let refused = open::<Value>(&first).apply_in(&registry, &approval("small"), UNIX_EPOCH);
    assert!(matches!(refused, Err(AnswerError::Outdated(_))), "{refused:?}");
}

#[test]
fn an_envelope_and_a_registry_upgrade_too() {
    let first = first_release();
    let envelope: CardEnvelope<V3> = serde_json::from_value(first["cards"][1].clone()).unwrap();
    let data = json!({"cents": 10, "currency": "USD", "note": "small"});
    assert_eq!(
        json!(envelope),
        json!({"type": "refund", "id": "small", "data": data, "revision": 3, "version": 3})
    );

    let mut registry = Registry::new();
    registry.add::<V3>();
    let made = CardEnvelope::untyped("refund", "new", data);
    assert_eq!(CardThread::new().upsert_in(&registry, made).unwrap().version(), 3);

    let mut registry = Registry::new();
    registry.add::<Retiring>();
    let mut thread = open::<Value>(&first);
    assert!(thread.apply_in(&registry, &approval("small"), UNIX_EPOCH).is_ok());
    assert_eq!(thread.answer_in(&registry, "small"), Ok(Some(json!({"approved": true}))));
}

#[test]
fn an_untyped_envelope_becomes_a_typed_one() {
    let stored = |cents| {
        let data = json!({"cents": cents, "memo": "Late"});
        let resolution = json!({"kind": "dismissed"});
        let envelope = json!({"type": "refund", "id": "a", "data": data, "title": "T", "resolution": resolution, "revision": 4});
        serde_json::from_value::<CardEnvelope>(envelope).unwrap()
    };
    assert_eq!(json!(stored(5).into_typed::<V1>().unwrap()), json!(stored(5)));
    let typed = stored(5).into_typed::<Retiring>().unwrap();
    let upgraded = V3 { cents: 5, currency: "USD".into(), note: Some("Late".into()) };
    assert_eq!(
        (&typed.data, typed.version(), typed.revision()),
        (&Retiring::Refund(upgraded), 3, 6)
    );
    assert_eq!(typed.to_untyped().unwrap().into_typed().as_ref(), Ok(&typed));
    assert!(typed.to_untyped().unwrap().into_typed::<V2>().is_err());
    let mut broken = stored(5);
    broken.data["memo"] = Value::Null;
    assert!(broken.into_typed::<V3>().is_err(), "its own version's rules hold too");
    assert!(stored(1001).into_typed::<V3>().is_err());
    assert_eq!(stored(5).into_typed::<Link>().unwrap_err()[0].keyword, Keyword::UnknownCard);

    let made =
        |cents| CardEnvelope::untyped("refund", "a", json!({"cents": cents, "currency": "EUR"}));
    assert_eq!(made(1000).into_typed::<V3>().unwrap().data.currency, "EUR");
    assert_eq!(made(1001).into_typed::<V3>().unwrap_err()[0].keyword, Keyword::Maximum);
}

#[test]
fn typing_an_envelope_checks_who_set_what_and_keeps_its_call() {
    #[derive(Debug, Card, Serialize, Deserialize)]
    #[card(check_in_context = Offer::is_open)]
    struct Offer {
        #[card(server)]
        cents: Option<u32>,
        #[card(server)]
        floor: ServerOnly<u32>,
    }

    impl Offer {
        fn is_open(&self, is_open: &bool) -> Result<(), &'static str> {
            is_open.then_some(()).ok_or("is closed")
        }
    }

    let made = |data| CardEnvelope::untyped("offer", "a", data).into_typed_with::<Offer>(&true);
    let called = |data: Value| card_from_tool_call("kai_offer", data, "a").unwrap();
    assert_eq!(made(json!({"cents": 1})).unwrap().data.cents, Some(1));
    assert!(made(json!({"floor": 1})).is_err());
    assert!(called(json!({"cents": 1})).into_typed_with::<Offer>(&true).is_err());
    assert!(called(json!({})).into_typed_with::<Offer>(&false).is_err());
    assert!(CardEnvelope::untyped("offer", "a", json!({})).into_typed::<Offer>().is_err());

    #[derive(Tool, Serialize, Deserialize)]
    #[card(approval)]
    struct Wipe {}
    assert!(card_from_tool_call("kai_wipe", None, "a").unwrap().into_typed::<Wipe>().is_err());

    let mut thread = CardThread::new();
    for turn in [1, 2, 2] {
        let card = called(json!({})).in_turn(turn).into_typed_with::<Offer>(&true).unwrap();
        thread.upsert_with(card, &true).unwrap();
    }
    assert_eq!(Vec::from_iter(thread.iter().map(|card| &card.id)), ["a", "a_2"]);
}

#[test]
fn an_outdated_card_is_equal_however_its_float_was_spelled() {
    let open = |text: &str| serde_json::from_str::<CardThread<V1>>(text).unwrap();
    let thread =
        open(r#"{"version":1,"cards":[{"type":"refund","id":"1","data":{"cents":6e-324}}]}"#);
    assert_eq!(thread.outdated().count(), 1);
    assert_eq!(thread, open(&serde_json::to_string(&thread).unwrap()));
}
