use kitn_cards::builtin::*;
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

fn checked(field: Value, value: Value) -> Result<Value, String> {
    let form = Form::validate(&json!({"type": "object", "properties": {"f": field}})).unwrap();
    let issues = |issues: Issues| {
        Vec::from_iter(
            issues.iter().map(|issue| format!("{} {}", issue.path.pointer(), issue.keyword)),
        )
        .join(", ")
    };
    form.check(&json!({"f": value}))
        .map(|values| values.0.get("f").cloned().unwrap_or_default())
        .map_err(issues)
}

#[test]
fn the_front_ends_spellings_are_undone() {
    for (field, sent, meant) in [
        (json!({"type": "integer"}), json!("42"), json!(42)),
        (json!({"type": "number"}), json!(".5"), json!(0.5)),
        (json!({"type": "array", "items": {"enum": [1, 2]}}), json!(["2"]), json!([2])),
        (
            json!({"type": "string", "format": "date-time"}),
            json!("2027-01-02T03:04"),
            json!("2027-01-02T03:04:00"),
        ),
        (json!({"type": "string", "format": "time"}), json!("03:04"), json!("03:04:00")),
        (
            json!({"type": "string", "format": "url"}),
            json!("https://a.b/é"),
            json!("https://a.b/%C3%A9"),
        ),
        (
            json!({"type": "string", "format": "email"}),
            json!("zoë@example.com"),
            json!("zoë@example.com"),
        ),
        (json!({"type": "string", "minLength": 2}), json!(""), Value::Null),
        (json!({"type": "string", "readOnly": true, "default": "x"}), Value::Null, json!("x")),
        (
            json!({"type": "object", "properties": {"b": {"type": "boolean"}}, "required": ["b"]}),
            json!({}),
            json!({"b": false}),
        ),
    ] {
        assert_eq!(checked(field.clone(), sent), Ok(meant), "{field}");
    }
}

#[test]
fn forged_values_are_refused() {
    for (field, sent, issue) in [
        (json!({"type": "integer"}), json!("4.5"), "/f type"),
        (json!({"type": "number"}), json!("NaN"), "/f type"),
        (json!({"type": "string"}), json!({"a": 1}), "/f type"),
        (json!({"type": "integer", "x-kai-widget": "rating"}), json!(6), "/f maximum"),
        (json!({"type": "string", "enum": ["a"]}), json!("b"), "/f enum"),
        (json!({"type": "string", "pattern": "^a+$"}), json!("b"), "/f pattern"),
        (
            json!({"type": "string", "pattern": "^(a|a)*$"}),
            json!("a".repeat(99) + "b"),
            "/f pattern",
        ),
        (json!({"type": "string", "format": "date"}), json!("2027-02-30"), "/f format"),
        (
            json!({"type": "string", "format": "uri"}),
            json!("javascript:alert(1)"),
            "/f x-kai-schemes",
        ),
        (json!({"type": "string", "readOnly": true, "default": "x"}), json!("y"), "/f const"),
        (json!({"type": "array", "items": {"enum": ["a"]}}), json!(["a", "a"]), "/f/1 uniqueItems"),
        (json!({"type": "array", "maxItems": 1}), json!(["a", "b"]), "/f maxItems"),
        (json!({"type": "object"}), json!({"admin": true}), "/f/admin additionalProperties"),
    ] {
        assert_eq!(checked(field.clone(), sent), Err(issue.to_owned()), "{field}");
    }
}

/// Book a table.
#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Booking {
    /// Who it is for.
    #[card(title = "Name", "x-kai-placeholder" = "Ada")]
    full_name: String,
    #[card(multiple_of = 2)]
    seats: u8,
    #[card(format = "date-time")]
    at: Option<String>,
    #[serde(default)]
    room: Room,
    outside: bool,
    allergies: Vec<String>,
}

#[derive(Debug, PartialEq, Default, CardData, Serialize, Deserialize)]
enum Room {
    #[default]
    Main,
    Bar,
}

#[test]
fn a_form_made_from_a_struct_gives_that_struct_back() {
    let form = Form::of::<Booking>().unwrap();
    let card = CardEnvelope::new("1", form.clone());
    card.validate().unwrap();
    assert_eq!(
        serde_json::to_value(&form).unwrap(),
        json!({"type": "object", "description": "Book a table.", "required": ["fullName", "seats", "room"],
            "x-kai-order": ["fullName", "seats", "at", "room", "outside", "allergies"],
            "properties": {
                "fullName": {"type": "string", "title": "Name", "description": "Who it is for.", "x-kai-placeholder": "Ada"},
                "seats": {"type": "integer", "minimum": 0, "maximum": 255, "x-kai-step": 2},
                "at": {"type": "string", "format": "date-time"},
                "room": {"type": "string", "default": "Main", "enum": ["Main", "Bar"]},
                "outside": {"type": "boolean"},
                "allergies": {"type": "array", "items": {"type": "string"}},
        }})
    );
    let event = crate::submit(
        json!({"fullName": "Ada", "seats": "4", "at": "2027-01-02T19:30", "room": "Main"}),
    );
    let FormAnswer::Submitted(values) = card.answer(&event).unwrap() else {
        panic!("not a submission")
    };
    let at = Some("2027-01-02T19:30:00-03:30".to_owned());
    assert_eq!(
        values.parse_at_offset(-210),
        Ok(Booking {
            full_name: "Ada".into(),
            seats: 4,
            at,
            room: Room::Main,
            outside: false,
            allergies: vec![]
        })
    );
    assert_eq!(values.parse::<Booking>().unwrap_err()[0].keyword, Keyword::Format);
    assert_eq!(
        form.check(&json!({"fullName": "Ada", "seats": 3, "room": "Bar"}))
            .unwrap()
            .parse::<Booking>()
            .unwrap_err()[0]
            .keyword,
        Keyword::MultipleOf
    );
}

#[test]
fn a_type_with_no_control_is_an_error() {
    assert_eq!(Form::of::<Action>().unwrap_err().path.to_string(), "(root).payload");
    assert!(Form::of::<String>().is_err());
}

#[test]
fn many_empty_rows_of_many_fields_are_refused() {
    let fields: serde_json::Map<_, _> =
        (0..2000).map(|key| (key.to_string(), json!({"type": "string"}))).collect();
    let rows = json!({"type": "array", "items": {"type": "object", "properties": fields}});
    assert_eq!(checked(rows, json!(vec![json!({}); 200_000])), Err("/f/499 limit".to_owned()));
}

#[test]
fn rows_cannot_multiply_a_long_key_or_a_fixed_value() {
    let long = "a".repeat(1 << 20);
    let fixed = json!({"type": "string", "readOnly": true, "default": long});
    for fields in [json!({"a": fixed}), json!({&long: {"type": "boolean"}})] {
        let rows = json!({"type": "array", "items": {"type": "object", "properties": fields}});
        assert_eq!(checked(rows, json!(vec![json!({}); 100_000])), Err("/f/61 limit".to_owned()));
    }
}

#[test]
fn patterns_are_limited_together() {
    let form = |count: usize, pattern: &str| {
        let field = |index| FormField::new(FieldType::String).pattern(format!("{pattern}{index}"));
        (0..count).fold(Form::new(), |form, index| form.field(index.to_string(), field(index)))
    };
    let verdict = |form| CardEnvelope::new("1", form).validate();
    assert_eq!(verdict(form(500, r"^[a-z]{2,20}-\d+")), Ok(()));
    for heavy in ["(?:.?){1300}", &r"\cA".repeat(300)] {
        let issues = verdict(form(3000, heavy)).unwrap_err();
        assert!(issues[0].message.ends_with("too large together"), "{issues}");
    }
    // An app can also make a form without validating it.
    let values = (0..3000).map(|index| (index.to_string(), index.to_string())).collect();
    assert_eq!(form(3000, "(?:a?){1300}").check(&values).unwrap_err()[0].keyword, Keyword::Pattern);

    let field = |pattern| json!({"type": "string", "pattern": pattern});
    let text = json!("a".repeat(100_000));
    assert_eq!(checked(field("(?:[ab]?){2000}c"), text.clone()), Err("/f limit".to_owned()));
    assert_eq!(checked(field("^a"), text.clone()), Ok(text));
}

#[test]
fn a_cleared_default_is_empty() {
    crate::data! {
        struct Settings {
            #[card(default = ["Email"])]
            notify: Vec<String>,
            #[card(default = "Hi")]
            greeting: String,
            #[card(default = "Hi")]
            note: Option<String>,
            #[card(default = "Ada", min_length = 1)]
            name: String,
        }
    }
    let form = Form::of::<Settings>().unwrap();
    CardEnvelope::new("1", form.clone()).validate().unwrap();
    assert_eq!(form.required, ["name"]);
    let cleared =
        Settings { notify: vec![], greeting: String::new(), note: None, name: "A".into() };
    for sent in [json!({"name": "A"}), json!({"name": "A", "notify": [], "greeting": ""})] {
        assert_eq!(form.check(&sent).unwrap().parse(), Ok(cleared.clone()));
    }
}

/// What a model is told about a form with this one required field.
fn faults(field: &Value) -> Vec<String> {
    let form = json!({"type": "object", "properties": {"f": field}, "required": ["f"]});
    let call = Form::from_tool_call("kai_form", &form, "1").unwrap();
    let fault = |issue: &Issue| format!("{} {}", issue.path.pointer(), issue.keyword);
    call.err().map_or(Vec::new(), |invalid| invalid.issues().iter().map(fault).collect())
}

#[test]
fn a_field_that_cannot_be_submitted_as_it_starts_is_an_issue() {
    for (field, fault) in [
        (json!({"type": "integer", "default": "Age"}), "default type"),
        (json!({"type": "integer", "default": "4"}), "default type"),
        (json!({"type": "boolean", "default": "false"}), "default type"),
        (json!({"type": "integer", "default": 0, "minimum": 1}), "default minimum"),
        (json!({"type": "string", "default": "b", "enum": ["a"]}), "default enum"),
        (json!({"type": "string", "default": "b", "pattern": "a"}), "default pattern"),
        (json!({"type": "string", "default": "today", "format": "date"}), "default format"),
        (json!({"type": "array", "default": ["b"], "items": {"enum": ["a"]}}), "default/0 enum"),
        (
            json!({"type": "array", "items": {"type": "number", "default": "x"}}),
            "items/default type",
        ),
        (json!({"type": "string", "enum": []}), "enum minItems"),
    ] {
        assert_eq!(faults(&field), [format!("/properties/f/{fault}")], "{field}");
    }
    assert_eq!(faults(&json!({"type": "string", "readOnly": true})), ["/required/0 check"]);
    for field in [
        json!({"type": "integer", "default": 4.0}),
        json!({"type": "string", "default": "", "format": "date"}),
        json!({"type": "string", "default": "03:04", "format": "time"}),
        json!({"type": "boolean", "default": false, "enum": [true]}),
        json!({"type": "array", "default": ["a"], "minItems": 2}),
    ] {
        assert_eq!(faults(&field), [""; 0], "{field}");
    }
}

#[test]
fn a_stored_form_that_a_model_could_not_send_still_opens_and_takes_an_answer() {
    let stored = json!({"version": 1, "cards": [{"type": "form", "id": "1", "data": {"type": "object",
        "properties": {"a": {"type": "integer", "default": "Age"}, "b": {"type": "string", "enum": []}}}}]});
    let mut thread: CardThread<BuiltinCard> = serde_json::from_str(&stored.to_string()).unwrap();
    assert_eq!(serde_json::to_value(&thread).unwrap(), stored);
    thread.apply(&crate::submit(json!({"a": 3, "b": "x"})), std::time::UNIX_EPOCH).unwrap();
}

#[test]
fn an_untouched_switch_is_accepted_unless_it_must_be_on() {
    let consent = json!({"type": "boolean", "enum": [true]});
    let fixed = json!({"type": "boolean", "readOnly": true});
    assert_eq!(checked(fixed.clone(), json!(false)), Ok(json!(false)));
    assert_eq!(checked(fixed, json!(true)), Err("/f const".to_owned()));
    assert_eq!(checked(consent.clone(), json!(false)), Ok(Value::Null));
    let on = json!({"type": "boolean", "readOnly": true, "default": true});
    assert_eq!(checked(on, json!(false)), Err("/f const".to_owned()));
    let required = json!({"type": "object", "properties": {"b": consent}, "required": ["b"]});
    for sent in [json!({}), json!({"b": false})] {
        assert_eq!(checked(required.clone(), sent), Err("/f/b enum".to_owned()));
    }
}

#[test]
fn an_empty_order_reaches_the_front_end() {
    let sent = json!({"type": "object", "properties": {}, "x-kai-order": []});
    let form = crate::read::<Form>(&sent.to_string()).data;
    assert_eq!(serde_json::to_value(form).unwrap(), sent);
}

#[test]
fn an_echoed_float_is_accepted() {
    let floats = (1..200).map(|step| (f64::from(step) * 1234.567).sqrt().to_string());
    for float in floats.chain(["473.46801556999196".to_owned()]) {
        let form = format!(
            r#"{{"type":"object","properties":{{"a":{{"type":"number","enum":[{float}]}},
            "b":{{"type":"number","readOnly":true,"default":{float}}}}}}}"#
        );
        let event =
            format!(r#"{{"kind":"submit","cardId":"1","data":{{"a":{float},"b":{float}}}}}"#);
        crate::read::<Form>(&form).answer(&serde_json::from_str(&event).unwrap()).unwrap();
    }
    let whole = json!({"type": "array", "readOnly": true, "default": [5.0]});
    assert!(checked(whole, json!([5])).is_ok());
}
