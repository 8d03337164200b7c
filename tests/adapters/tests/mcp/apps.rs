use kitn_cards::Offer;
use kitn_cards::builtin::Choice;

use super::*;

fn show(server: &mut Server, name: &str, arguments: Value) -> String {
    text(&server.call(name, arguments)["structuredContent"]["id"]).to_owned()
}

fn post(server: &mut Server, id: &str, fields: &[(&str, &str)]) -> Value {
    let fields = [&[("card", id), ("revision", "1")], fields].concat();
    server.call("answer_card", json!({"fields": fields}))
}

#[test]
fn each_card_has_a_view_unless_it_names_its_own() {
    let cards = CardServer::<AppCard>::new().media_origins(["https://cdn.example.com"]);
    for tool in json!(cards.list_tools(apps_host()).unwrap().tools).as_array().unwrap() {
        let (name, ui) = (text(&tool["name"]), &tool["_meta"]["ui"]);
        match name {
            "kai_note" => assert_eq!(ui["resourceUri"], "ui://app/note"),
            _ if name.ends_with("_card") => assert_eq!(ui["visibility"], json!(["app"])),
            _ => {
                let view =
                    &json!(cards.read_resource(text(&ui["resourceUri"])).unwrap().contents)[0];
                assert!(text(&view["text"]).contains(&format!(r#"data-tool="{name}""#)));
                assert_eq!(
                    view["_meta"]["ui"]["csp"]["frameDomains"][0],
                    "https://cdn.example.com"
                );
            }
        }
    }
    assert!(cards.read_resource("ui://kitn-cards/nothing").is_err());
}

#[test]
fn the_views_tools_are_only_for_a_host_that_draws_our_type() {
    let other =
        json!({"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/plain"]}}});
    for host in [Host::default(), host(other), host(json!({"elicitation": {}}))] {
        let mut server = Server::new(apps_host());
        let id = show(&mut server, "kai_confirm", confirm());
        server.host = host;
        assert_eq!(server.cards.list_tools(host).unwrap().tools.len(), AppCard::TYPES.len());
        assert_error(&post(&mut server, &id, &[("press", "0")]), "only a card's view");
        assert!(server.answers.is_empty());
    }
}

#[test]
fn another_tool_is_left_to_the_app() {
    assert!(Call::new(&from_value(json!({"name": "confirm"})).unwrap(), apps_host()).is_none());
}

#[test]
fn an_offer_holds_for_tools_calls_and_drafts() {
    let offer = Offer::new().only::<Choice>().narrow("choice", "options.id", ["a"]).unwrap();
    let mut server = Server { cards: offer.into(), ..Server::new(apps_host()) };
    let empty = server.stored.clone();
    assert_eq!(server.cards.list_resources().resources.len(), 1);
    let invented = json!({"options": [{"id": "b", "label": "B"}]});
    assert_error(&server.call("kai_choice", invented), "Fix these issues");
    assert_error(&server.call("kai_confirm", confirm()), "choice");
    let draft = json!({"tool": "kai_confirm", "arguments": {}, "maxBytes": 9999});
    assert_error(&server.call("draft_card", draft), "there is no tool");
    assert_eq!(server.stored, empty);
}

#[test]
fn equal_calls_are_two_cards_and_each_answer_counts_once() {
    let mut server = Server::new(apps_host());
    let [first, second] = [(); 2].map(|()| show(&mut server, "kai_confirm", confirm()));
    assert_ne!(first, second);
    let [answer, again, other] = ["0", "0", "1"]
        .map(|press| post(&mut server, &first, &[("press", press)])["structuredContent"].take());
    assert!(text(&answer["message"]).contains(r#""action":"pay""#));
    assert_eq!((&again["message"], &again["earlierMessage"]), (&Value::Null, &answer["message"]));
    assert!(text(&other["html"]).contains("the first answer stands"));
    assert_eq!(server.answers.len(), 1);
    let read = server.call("read_card", json!({"id": second}));
    assert!(text(&read["structuredContent"]["html"]).contains(r#"data-state="open""#));
}

#[test]
fn the_app_gets_its_own_type_after_its_own_check() {
    let mut server = Server::new(apps_host());
    let id = show(&mut server, "kai_invoice", json!({"due": 20}));
    let mut pay = |sum| post(&mut server, &id, &[("f-0", sum), ("f-1-0", "NO"), ("press", "0")]);
    assert!(text(&pay("15")["structuredContent"]["html"]).contains("is less than is due"));
    pay("20");
    assert!(matches!(server.answers[..], [AppCardAnswer::Invoice(Payment { amount: 20, .. })]));
}

#[test]
fn a_password_is_kept_from_the_model() {
    let mut server = Server::new(apps_host());
    let form = form_of(json!({"type": "string", "x-kai-widget": "password"}));
    let id = show(&mut server, "kai_form", form);
    let result = post(&mut server, &id, &[("f-0", "hunter2"), ("press", "0")]);
    assert!(text(&result["structuredContent"]["message"]).contains("••••••"));
    assert!(!result.to_string().contains("hunter2"));
    assert!(json!(server.answers).to_string().contains("hunter2"));
}

#[test]
fn a_card_that_no_longer_fits_is_drawn_closed() {
    let mut server = Server::new(apps_host());
    let id = show(&mut server, "kai_invoice", json!({"due": 20}));
    server.stored = server.stored.replace(r#""due":20"#, r#""due":"soon""#);
    let result = post(&mut server, &id, &[("press", "0")]);
    assert!(text(&result["structuredContent"]["html"]).contains("from an earlier version"));
    assert!(server.answers.is_empty());
}

#[test]
fn a_draft_has_no_unsafe_or_unfinished_url() {
    let mut server = Server::new(apps_host());
    let mut draw = |arguments, max_bytes| {
        let draft = json!({"tool": "kai_link", "arguments": arguments, "maxBytes": max_bytes});
        server.call("draft_card", draft)["structuredContent"]["html"].take()
    };
    let whole = json!({"url": "https://example.com/", "title": "<b>"});
    assert!(text(&draw(whole.clone(), 9999)).contains("&lt;b&gt;"));
    assert!(text(&draw(whole.clone(), 9999)).contains("href"));
    assert_eq!(draw(whole, 10), Value::Null);
    assert!(!text(&draw(json!({"title": "A", "url": "https://exa"}), 9999)).contains("exa"));
    assert!(!text(&draw(json!({"url": "javascript:x", "title": "A"}), 9999)).contains("href"));
}

#[test]
fn malformed_calls_say_what_is_wrong() {
    let mut server = Server::new(apps_host());
    assert_error(&server.call("answer_card", json!({"fields": "x"})), "do not fit the schema");
    assert_error(&server.call("answer_card", json!({"fields": []})), "names no card");
    assert_error(&post(&mut server, "gone", &[("press", "0")]), "there is no card");
    assert_error(&post(&mut server, "gone", &[("f", &"x".repeat(3 << 20))]), "is over");
    assert_error(&server.send(json!({"name": "read_card"})), "do not fit the schema");
}
