//! Tools, sets inside sets, and cards that a set or an offer narrows.

use std::collections::BTreeMap;

use kitn_cards::builtin::{Artifact, BuiltinAnswer, BuiltinCard, Choice, Confirm, LeanCard, Link};
use kitn_cards::provider::{Anthropic, JsonSchema, OpenAi, Strict, StrictRelaxed, Target};
use kitn_cards::{
    Applied, Approval, Called, Card, CardData, CardEnvelope, CardSet, CardThread, Keyword, Offer,
    PartialCard, Reader, Registry, Tool, ToolSet, Tools, tools,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Find flights.
#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
#[card(strict(openai))]
struct SearchFlights {
    /// A city.
    #[card(min_length = 1)]
    to: String,
    cabin: Option<Cabin>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    airlines: Vec<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    seats: u8,
}

fn one() -> u8 {
    1
}

fn is_one(seats: &u8) -> bool {
    *seats == 1
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
enum Cabin {
    Economy,
    Business,
}

#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
#[card(approval)]
struct Book {
    flight: String,
    #[card(server, minimum = 1)]
    cents: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
#[card(name = "pay", approval = Self::ask)]
struct Payment {
    cents: u32,
}

impl Payment {
    fn ask(&self) -> Option<Approval> {
        (self.cents > 100).then(|| Approval::new("Pay?"))
    }
}

#[derive(Debug, Clone, PartialEq, ToolSet)]
enum Money {
    Book(Book),
    Pay(Payment),
}

#[derive(Debug, Clone, PartialEq, ToolSet)]
enum AppTool {
    Search(SearchFlights),
    Money(Money),
}

#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tree {
    Leaf { note: Option<String> },
    Branch { note: Option<String>, children: BTreeMap<String, Tree> },
}

#[derive(Debug, Clone, PartialEq, CardSet)]
enum AppCard {
    Builtin(BuiltinCard),
    #[card(require("note"), hide("children.note"), non_strict)]
    Tree(Tree),
}

type AppOffer = Offer<AppCard, AppTool>;

fn schema(tools: Tools<'_>, name: &str) -> Value {
    serde_json::from_str(tools.iter().find(|tool| tool.name() == name).unwrap().schema()).unwrap()
}

/// The tool's schema and the reader agree on each call, and say this.
fn assert_verdicts(offer: &AppOffer, name: &str, calls: &[(Value, bool)]) {
    let schema = schema(offer.tools::<OpenAi>().unwrap().as_tools(), name);
    for (call, is_valid) in calls {
        let read = offer.tool(name, call, "1").map(|it| it.is_ok());
        let read = read.or_else(|| offer.tool_call(name, call, "1").map(|it| it.is_ok()));
        assert_eq!(
            (read, jsonschema::is_valid(&schema, call)),
            (Some(*is_valid), *is_valid),
            "{call}"
        );
    }
}

#[test]
fn a_tool_has_no_prefix_and_gets_a_cards_repairs() {
    assert_eq!(
        (SearchFlights::TOOL_NAME, AppTool::TYPES),
        ("search_flights", &["search_flights", "book", "pay"][..])
    );
    let read = |name, arguments| Reader::new().tool::<AppTool>(name, arguments, "1");
    let search = SearchFlights { to: "Oslo".into(), cabin: None, airlines: vec![], seats: 2 };
    let repaired = read("functions.search-flights", "{to: 'Oslo', seats: '2'}");
    assert_eq!(repaired.unwrap().unwrap(), Called::Ready(search.into()));
    let correction = read("search_flights", r#"{"to":""}"#).unwrap().unwrap_err().correction();
    assert!(correction.starts_with("The tool was not run.") && correction.contains(".to: "));
    assert!(read("other.search_flights", "{}").is_none() && read("kai_pay", "{}").is_none());
    assert!(AppTool::from_tool_call("kai_pay", r#"{"cents":900}"#, "1").is_none());
}

#[test]
fn an_approval_is_made_from_the_arguments() {
    let ask =
        |name, arguments| match Reader::new().tool::<Money>(name, arguments, "1").unwrap().unwrap()
        {
            Called::NeedsApproval { approval, .. } => Some(approval),
            Called::Ready(_) => None,
        };
    assert_eq!(
        (ask("pay", r#"{"cents":5}"#), ask("pay", r#"{"cents":500}"#)),
        (None, Some(Approval::new("Pay?")))
    );
    let listed = ask("book", r#"{"flight":"A\ncents: 1"}"#).unwrap();
    assert_eq!((&*listed.heading, listed.body.unwrap().lines().count()), ("Allow book?", 1));
    let soft = Reader::new().tool::<Money>("pay", r#"{"cents":500,"x":1}"#, "1").unwrap();
    assert!(soft.unwrap_err().into_card().is_err());
}

#[test]
fn cards_and_tools_go_in_one_request_and_share_its_budget() {
    const BOTH: Tools<'_> = tools::<(Confirm, AppTool), StrictRelaxed<Anthropic>>();
    assert_eq!(
        Vec::from_iter(BOTH.iter().map(|it| it.name())),
        ["kai_confirm", "search_flights", "book", "pay"]
    );
    let offer = AppOffer::new().only::<(Confirm, AppTool)>();
    assert_eq!(offer.tools::<StrictRelaxed<Anthropic>>().unwrap().json(), BOTH.json());
    let error = AppOffer::new().tools::<StrictRelaxed<Anthropic>>().unwrap_err();
    assert!(
        error.shares.iter().any(|(name, share)| name == "search_flights" && share.optional > 0)
    );
    assert_eq!(
        offer.tools::<Strict<Anthropic>>().unwrap_err().cards()[..2],
        ["confirm", "search_flights"]
    );
}

#[test]
fn a_set_inside_a_set_is_read_answered_and_stored() {
    assert_eq!(AppCard::TYPES, [BuiltinCard::TYPES, &["tree"]].concat());
    let card =
        AppCard::from_tool_call("kai_confirm", r#"{"actions":[{"id":"go","label":"Go"}]}"#, "1");
    let mut thread = CardThread::new();
    thread.upsert(card.unwrap().unwrap()).unwrap();
    let mut thread: CardThread<AppCard> = serde_json::from_value(json!(thread)).unwrap();
    let Ok(Applied::Answered(answer)) = thread.apply(&crate::action("go"), std::time::UNIX_EPOCH)
    else {
        panic!()
    };
    assert_eq!(json!(answer), json!({"action": "go"}));
    assert!(matches!(answer, AppCardAnswer::Builtin(BuiltinAnswer::Confirm(_))));
    let card =
        CardEnvelope::new("2", AppCard::from(BuiltinCard::from(Link::new("https://a.example"))));
    assert_eq!(card.card_type(), "link");
}

#[test]
fn a_sets_edits_pass_through_variants_maps_and_recursion() {
    let leaf = |note: Value| json!({"kind": "Leaf", "note": note});
    let branch = |child| json!({"kind": "Branch", "note": "n", "children": {"a": child}});
    let deep = json!({"kind": "Branch", "children": {"b": leaf("free".into())}});
    let calls = [
        (leaf("n".into()), true),
        (json!({"kind": "Leaf"}), false),
        (branch(json!({"kind": "Leaf"})), true),
        (branch(deep), true),
    ];
    assert_verdicts(&AppOffer::new(), "kai_tree", &calls);
    let hidden = branch(leaf("n".into()));
    let mut registry = Registry::new();
    registry.add::<AppCard>();
    assert!(registry.clone().tool_call("kai_tree", &hidden, "1").unwrap().is_err());
    let issues = AppCard::from_tool_call("kai_tree", &hidden, "1").unwrap().unwrap_err();
    assert_eq!(issues.issues()[0].path.to_string(), "(root).children.a.note");
    for json in
        [registry.tools::<OpenAi>().unwrap(), Offer::<AppCard>::new().tools::<OpenAi>().unwrap()]
    {
        assert_eq!(json.json(), tools::<AppCard, OpenAi>().json());
    }
}

#[test]
fn a_narrowed_field_is_an_enum_and_is_enforced() {
    let search = SearchFlights::TYPE;
    let offer = (|| {
        AppOffer::new()
            .narrow(search, "to", ["Oslo", "Rome", "Bern"])?
            .narrow(search, "to", ["Oslo", "Rome", "Nice"])?
            .narrow(search, "cabin", [Cabin::Economy])?
            .narrow(search, "airlines", ["SK"])?
            .narrow(search, "seats", [1, 2])
    })();
    let offer = offer.unwrap();
    let with = |key: &str, value: Value| {
        let mut call = json!({"to": "Oslo", "seats": 1});
        call[key] = value;
        call
    };
    let calls = [
        (with("cabin", "Economy".into()), true),
        (with("airlines", json!(["SK"])), true),
        (with("to", "Nice".into()), false),
        (with("to", "Bern".into()), false),
        (with("cabin", "Business".into()), false),
        (with("airlines", json!(["SK", "LH"])), false),
        (with("seats", 3.into()), false),
        (json!({"to": "Oslo"}), false),
    ];
    assert_verdicts(&offer, search, &calls);
    let offer = offer.only::<SearchFlights>();
    for target in Target::all().flat_map(|it| [Some(it), it.strict_relaxed()]).flatten() {
        let json = offer.tools_for(target).unwrap().json().to_owned();
        assert!(json.contains(r#""enum":["Oslo","Rome"]"#) && !json.contains("Business"), "{json}");
        assert_eq!(json, offer.clone().tools_for(target).unwrap().json());
    }
}

#[test]
fn with_no_values_a_field_is_hidden_or_its_tool_is_withdrawn() {
    let none = |field| {
        AppOffer::new().only::<AppTool>().narrow(SearchFlights::TYPE, field, [""; 0]).unwrap()
    };
    assert!(!none("cabin").tools::<OpenAi>().unwrap().json().contains("cabin"));
    assert!(
        none("cabin")
            .tool("search_flights", r#"{"to":"a","cabin":"Economy"}"#, "1")
            .unwrap()
            .is_err()
    );
    assert_eq!(Vec::from_iter(none("to").types()), ["book", "pay"]);
    let refused = none("to").tool("search_flights", r#"{"to":"a"}"#, "1").unwrap().unwrap_err();
    assert!(refused.correction().ends_with("the tools on offer are: book, pay"));
}

#[test]
fn an_offer_hides_requires_and_describes() {
    let offer =
        AppOffer::new().retain(|name| name != "link").hide(Choice::TYPE, "options.meta").unwrap();
    let offer = offer
        .require(Choice::TYPE, "prompt")
        .unwrap()
        .describe(Choice::TYPE, "Velg \"én\".")
        .unwrap();
    let offer = offer.describe_field(Choice::TYPE, "options.label", "Tekst").unwrap();
    let list = offer.tools::<JsonSchema>().unwrap();
    assert_eq!(list.iter().nth(1).unwrap().description(), "Velg \"én\".");
    let row =
        &schema(list.as_tools(), "kai_choice")["properties"]["options"]["items"]["properties"];
    assert_eq!((&row["label"]["description"], row.get("meta")), (&"Tekst".into(), None));
    let options = json!([{"id": "a", "label": "A"}]);
    let calls = [
        (json!({"prompt": "?", "options": options}), true),
        (json!({"options": options}), false),
        (json!({"prompt": null, "options": options}), false),
    ];
    assert_verdicts(&offer, "kai_choice", &calls);
    let left_out =
        offer.tool_call("kai_link", r#"{"url":"https://a.example"}"#, "1").unwrap().unwrap_err();
    assert_eq!(left_out.issues()[0].keyword, Keyword::UnknownCard);
    assert!(PartialCard::new_in(&offer, "kai_link", "1").is_none());
    let mut draft = PartialCard::new_in(&offer, "kai_choice", "1").unwrap();
    draft.push(r#"{"options":[{"meta":"hidden","label":"A"#);
    assert_eq!(*draft.snapshot().draft, json!({"options": [{"label": "A"}]}));
}

#[test]
fn a_mistake_in_an_offer_says_what_there_is() {
    let reason = |offer: Result<AppOffer, kitn_cards::OfferError>| offer.unwrap_err().reason;
    assert!(reason(AppOffer::new().hide("nope", "a")).contains("confirm, choice"));
    assert!(reason(AppOffer::new().hide("pay", "cent")).ends_with("the fields there are `cents`"));
    assert!(reason(AppOffer::new().hide("pay", "cents")).ends_with("it is required"));
    assert!(reason(AppOffer::new().hide(Artifact::TYPE, "src")).contains("a rule"));
    assert!(reason(AppOffer::new().narrow("pay", "cents", ["1"])).contains("not a value"));
    assert!(
        reason(AppOffer::new().narrow("search_flights", "cabin", ["First"]))
            .contains("not a value")
    );
    assert!(reason(AppOffer::new().require("book", "cents")).starts_with("there is no field"));
}

#[test]
fn server_fields_are_filled_and_checked_before_approval_is_asked() {
    let offer = AppOffer::new().fill_tools(|tool| {
        if let AppTool::Money(Money::Book(book)) = tool {
            book.cents = Some(if book.flight == "A" { 900 } else { 0 });
        }
    });
    let Called::NeedsApproval { approval, .. } =
        offer.tool("book", r#"{"flight":"A"}"#, "1").unwrap().unwrap()
    else {
        panic!()
    };
    assert_eq!(approval.body.unwrap(), "flight: \"A\"\ncents: 900");
    assert!(offer.tool("book", r#"{"flight":"B"}"#, "1").unwrap().is_err());
    assert!(offer.tool("book", r#"{"flight":"A","cents":1}"#, "1").unwrap().is_err());
}

#[test]
fn the_lean_cards_are_small_all_strict_and_give_the_same_envelopes() {
    const STRICT: Tools<'_> = tools::<LeanCard, StrictRelaxed<Anthropic>>();
    let sizes = [STRICT, tools::<LeanCard, Anthropic>()].map(|it| it.json().len());
    assert!(sizes.iter().all(|size| *size <= 5_000), "{sizes:?}");
    assert!(STRICT.len() == 7 && STRICT.iter().all(|tool| tool.is_strict()));
    let row = json!([{"id": "a", "label": "A"}]);
    let calls = [
        ("confirm", "heading", json!({"heading": "?", "actions": row})),
        ("choice", "prompt", json!({"prompt": "?", "options": row})),
        ("tasks", "heading", json!({"heading": "?", "tasks": row})),
        (
            "form",
            "title",
            json!({"type": "object", "title": "?", "properties": {"a": {"type": "string", "title": "A"}}}),
        ),
        ("link", "url", json!({"url": "https://a.example"})),
        ("embed", "url", json!({"provider": "vimeo", "url": "https://vimeo.com/1"})),
        ("artifact", "files", json!({"files": [{"path": "a.rs", "code": ""}]})),
    ];
    for (card_type, question, mut call) in calls {
        let name = format!("kai_{card_type}");
        let lean = LeanCard::from_tool_call(&name, &call, "1").unwrap().unwrap();
        assert_eq!(
            json!(lean),
            json!(BuiltinCard::from_tool_call(&name, &call, "1").unwrap().unwrap())
        );
        call.as_object_mut().unwrap().remove(question);
        assert!(LeanCard::from_tool_call(&name, &call, "1").unwrap().is_err(), "{name}");
    }
    println!("{sizes:?}\n{}", tools::<LeanCard, Anthropic>());
}

#[test]
fn narrowing_to_nothing_never_lets_a_default_through() {
    #[derive(CardData, Serialize, Deserialize)]
    struct Coupon {
        code: String,
    }

    #[derive(CardData, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Target {
        One { id: String },
        Many { id: Vec<String> },
    }

    #[derive(Tool, Serialize, Deserialize)]
    struct Order {
        coupon: Option<Coupon>,
        #[serde(default = "one")]
        account: u8,
        target: Option<Target>,
    }

    let narrowed = |field| Offer::<Link, Order>::new().narrow("order", field, [""; 0]);
    assert!(narrowed("account").unwrap().types().eq(["link"]));
    let offer = narrowed("coupon.code").unwrap();
    assert!(offer.tool("order", "{}", "1").unwrap().is_ok());
    assert!(!offer.tools::<OpenAi>().unwrap().json().contains("coupon"));
    assert!(offer.require("order", "coupon").unwrap().types().eq(["link"]));
    assert!(narrowed("target.id").unwrap_err().reason.contains("a list in some variants only"));
}

#[test]
fn a_listed_approval_keeps_combining_marks_and_escapes_reordering() {
    let called = Reader::new().tool::<Book>("book", r#"{"flight":"दिल्ली\u202e"}"#, "1");
    let Some(Ok(Called::NeedsApproval { approval, .. })) = called else { panic!() };
    assert_eq!(approval.body.unwrap(), r#"flight: "दिल्ली\u{202e}""#);
}

#[test]
fn a_set_can_box_a_set() {
    #[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
    struct Ping {}

    #[derive(Debug, PartialEq, CardSet)]
    enum Small {
        Builtin(Box<BuiltinCard>),
        Ping(Ping),
    }

    assert!(size_of::<Small>() <= 2 * size_of::<usize>());
    assert_eq!(Small::TYPES, [BuiltinCard::TYPES, &["ping"]].concat());
    let sent = r#"{"actions":[{"id":"go","label":"Go"}]}"#;
    let card = crate::read::<Small>(sent);
    assert_eq!(card.data, crate::read::<BuiltinCard>(sent).data.into());
    assert_eq!(card, serde_json::from_str(&serde_json::to_string(&card).unwrap()).unwrap());
    let answer = card.answer(&crate::action("go")).unwrap();
    assert!(
        matches!(answer, SmallAnswer::Builtin(BuiltinAnswer::Confirm(it)) if it.action == "go")
    );
}

#[test]
fn an_id_in_another_letter_case_is_another_id() {
    let offer = Offer::<Choice>::new().narrow(Choice::TYPE, "options.id", ["acct_Ab"]).unwrap();
    let arguments = r#"{"options":[{"id":"acct_aB","label":"A"}]}"#;
    let invalid = offer.tool_call("kai_choice", arguments, "1").unwrap().unwrap_err();
    assert_eq!(invalid.issues()[0].keyword, Keyword::Enum);
}
