use super::*;

fn server() -> Server {
    Server::new(host(json!({"elicitation": {"form": {}}})))
}

fn reply(server: &mut Server, asked: &Value, result: Value) -> Value {
    let (state, responses) = (&asked["requestState"], json!({"card": result}));
    server.send(json!({"name": "kai_confirm", "requestState": state, "inputResponses": responses}))
}

fn accept(server: &mut Server, asked: &Value, content: Value) -> Value {
    reply(server, asked, json!({"action": "accept", "content": content}))
}

fn message(asked: &Value) -> &str {
    text(&asked["inputRequests"]["card"]["params"]["message"])
}

fn schema(asked: &Value) -> &Value {
    &asked["inputRequests"]["card"]["params"]["requestedSchema"]
}

#[test]
fn groups_are_flattened_and_every_rule_is_checked() {
    let mut server = server();
    let asked = server.call("kai_invoice", json!({"due": 20}));
    let fields = &schema(&asked)["properties"];
    assert_eq!(fields["f-0"]["description"], "Enter a multiple of 5");
    assert_eq!(fields["f-1-0"]["title"], "Payer: Country");
    assert_eq!(schema(&asked)["required"], json!(["f-0", "f-1-0"]));

    let asked = accept(&mut server, &asked, json!({"f-0": 21, "f-1-0": "Norway", "f-1-1": true}));
    assert!(
        message(&asked).starts_with("Amount: Enter a multiple of 5\nPayer, Country: Check"),
        "{asked}"
    );
    assert_eq!(schema(&asked)["properties"]["f-1-1"]["default"], true);
    let asked = accept(&mut server, &asked, json!({"f-0": 15, "f-1-0": "NO"}));
    assert!(message(&asked).starts_with("This is less than is due"), "{asked}");
    let done = accept(&mut server, &asked, json!({"f-0": 20, "f-1-0": "NO", "f-1-1": true}));
    assert_eq!(status(&done)["answer"]["payer"], json!({"country": "NO", "is_business": true}));
    assert_eq!(server.answers.len(), 1);
}

#[test]
fn locked_tasks_are_stated_and_counted() {
    let mut server = server();
    let tasks = json!([
        {"id": "a", "label": "Backup", "checked": true, "disabled": true},
        {"id": "b", "label": "Build"},
        {"id": "c", "label": "Ship", "disabled": true},
        {"id": "d", "label": "Tell"},
    ]);
    let asked = server.call("kai_tasks", json!({"tasks": tasks, "max": 2}));
    let field = &schema(&asked)["properties"]["f-0"];
    let offered = json!([{"const": "1", "title": "Build"}, {"const": "3", "title": "Tell"}]);
    assert_eq!((&field["items"]["anyOf"], &field["maxItems"]), (&offered, &json!(1)));
    assert_eq!(message(&asked), "Backup: Yes");
    assert!(accept(&mut server, &asked, json!({"f-0": ["2"]}))["requestState"].is_string());
    let done = accept(&mut server, &asked, json!({"f-0": ["1"]}));
    assert_eq!(status(&done)["answer"]["selected"], json!(["a", "b"]));
}

#[test]
fn text_for_an_option_that_is_not_picked_is_not_lost() {
    let mut server = server();
    let choice = json!({"options": [{"id": "a", "label": "A"}], "allowOther": true});
    let asked = server.call("kai_choice", choice);
    let asked = accept(&mut server, &asked, json!({"f": "0", "f-1-1-0": "Mars"}));
    assert!(message(&asked).contains("Pick the option that you filled in"), "{asked}");
    let done = accept(&mut server, &asked, json!({"f": "1", "f-1-1-0": "Mars"}));
    assert!(status(&done)["answer"].to_string().contains("Mars"));
}

#[test]
fn times_are_taken_as_their_hints_write_them() {
    for format in ["time", "date-time"] {
        let mut server = server();
        let asked = server.call("kai_form", form_of(json!({"type": "string", "format": format})));
        let hint = text(&schema(&asked)["properties"]["f-0"]["description"]);
        let done = accept(&mut server, &asked, json!({"f-0": hint.strip_prefix("Like ")}));
        assert!(status(&done)["answer"].to_string().contains("09:30"));
    }
}

#[test]
fn a_fraction_is_kept() {
    let mut server = server();
    let asked = server.call("kai_form", form_of(json!({"type": "number", "minimum": 0.5})));
    assert_eq!(schema(&asked)["properties"]["f-0"]["minimum"], 0.5);
    let done = accept(&mut server, &asked, json!({"f-0": 1.25}));
    assert_eq!(done["structuredContent"]["resolution"]["data"], json!({"key": 1.25}));
}

#[test]
fn a_reply_outside_the_schema_answers_nothing() {
    let mut server = server();
    let approval = server.call("kai_confirm", confirm());
    let replies = [
        json!(null),
        json!({}),
        json!({"press": 0}),
        json!({"press": "2"}),
        json!({"press": "0", "x": 1}),
    ];
    for content in replies {
        assert!(message(&accept(&mut server, &approval, content)).contains("not accepted"));
    }
    let form = server.call("kai_form", form_of(json!({"type": "boolean"})));
    assert!(message(&accept(&mut server, &form, json!({"f-0": "no"}))).contains("not accepted"));
    assert!(server.answers.is_empty());
}

#[test]
fn a_repeated_call_changes_nothing() {
    for (first, then, count) in [("accept", "answered", 1), ("decline", "expired", 0)] {
        let mut server = server();
        let asked = server.call("kai_confirm", confirm());
        reply(&mut server, &asked, json!({"action": first, "content": {"press": "1"}}));
        let again = accept(&mut server, &asked, json!({"press": "0"}));
        assert_eq!(status(&again)["status"], then);
        assert_ne!(status(&again)["answer"]["action"], "pay");
        assert_eq!(server.answers.len(), count);
    }
}

#[test]
fn a_forms_other_button_needs_no_fields_and_counts_once() {
    let mut server = server();
    let mut form = form_of(json!({"type": "string"}));
    form["required"] = json!(["key"]);
    form["x-kai-actions"] = json!([{"id": "skip", "label": "Skip"}]);
    let asked = server.call("kai_form", form);
    assert_eq!(schema(&asked)["required"], json!(["press"]));
    assert!(message(&accept(&mut server, &asked, json!({"press": "0"}))).contains("Fill this in"));
    assert_eq!(status(&accept(&mut server, &asked, json!({"press": "1"})))["status"], "answered");
    accept(&mut server, &asked, json!({"press": "1"}));
    assert_eq!(server.answers.len(), 1);
}

#[test]
fn an_answer_is_for_the_revision_that_was_asked() {
    let mut server = server();
    let asked = server.call("kai_confirm", confirm());
    let mut thread: CardThread<AppCard> = serde_json::from_str(&server.stored).unwrap();
    let id = thread.iter().next().unwrap().id.clone();
    let dearer = json!({"body": "Pay double?", "actions": confirm()["actions"]});
    thread.upsert(AppCard::from_tool_call("kai_confirm", &dearer, &id).unwrap().unwrap()).unwrap();
    server.stored = json!(thread).to_string();
    let asked = accept(&mut server, &asked, json!({"press": "0"}));
    assert!(message(&asked).starts_with("This card has changed"), "{asked}");
    assert!(message(&asked).ends_with("Pay double?") && server.answers.is_empty());
}

#[test]
fn a_state_is_taken_only_from_a_host_that_is_asked() {
    let mut server = server();
    let asked = server.call("kai_confirm", confirm());
    assert_error(&reply(&mut server, &asked, json!(7)), "no elicitation result");
    let unknown = json!({"requestState": "1.1.gone"});
    assert_error(&accept(&mut server, &unknown, json!({})), "there is no card");
    server.host = host(json!({"elicitation": {"url": {}}}));
    assert_error(&accept(&mut server, &asked, json!({"press": "0"})), "requestState");
}
