//! Bounds on a decimal, which is a string in JSON.

use kitn_cards::builtin::{Form, FormValues};
use kitn_cards::provider::{Anthropic, OpenAi, Strict};
use kitn_cards::{Card, Registry};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{data, issues_of, parsed, refusal, tool_of, value_of};

#[derive(Debug, Card, Serialize, Deserialize)]
#[card(strict(openai))]
struct Pay {
    /// In euros.
    #[card(exclusive_minimum = 0, maximum = 1e3, multiple_of = 0.01)]
    amount: Decimal,
}

data! {
    #[card(minimum = -1e-7, maximum = 0.1000000000000000000000000002)]
    struct Fine(Decimal);

    // As floats, the two upper limits are equal.
    #[card(maximum = 0.1000000000000000000000000003)]
    struct Looser(Fine);

    #[card(exclusive_maximum = 79228162514264337593543950335, multiple_of = 0.0000000000000000000000000003)]
    struct Wide(Decimal);
}

#[test]
fn bounds_are_exact() {
    for amount in ["0.01", "1000", "1000.000", "0.070"] {
        assert!(Pay::validate(&json!({"amount": amount})).is_ok(), "{amount}");
    }
    for (amount, keyword) in [
        (r#""0.00""#, "exclusiveMinimum"),
        (r#""-0""#, "exclusiveMinimum"),
        ("1000.01", "maximum"),
        (r#""0.015""#, "multipleOf"),
        (r#""ten""#, "pattern"),
    ] {
        let issues = refusal::<Pay>(&format!(r#"{{"amount":{amount}}}"#));
        assert_eq!(issues, [format!("(root).amount {keyword} soft")]);
    }
    value_of::<Looser>(r#""0.1000000000000000000000000002""#);
    value_of::<Looser>(r#""-0.0000001""#);
    assert_eq!(issues_of::<Looser>(r#""0.1000000000000000000000000003""#), ["v maximum soft"]);
    assert_eq!(issues_of::<Fine>(r#""-0.00000010000000000000000001""#), ["v minimum soft"]);
    assert_eq!(issues_of::<Fine>(r#""-79228162514264337593543950335""#), ["v minimum soft"]);
    value_of::<Wide>(r#""79228162514264337593543950332""#);
    assert_eq!(issues_of::<Wide>(r#""79228162514264337593543950334""#), ["v multipleOf soft"]);
    assert_eq!(
        issues_of::<Wide>(r#""79228162514264337593543950335""#),
        ["v exclusiveMaximum soft"]
    );
}

#[test]
fn the_model_is_told_in_words() {
    for (schema, _) in [tool_of::<Pay, Anthropic>(), tool_of::<Pay, Strict<OpenAi>>()] {
        let amount = &schema["properties"]["amount"];
        assert_eq!(crate::keys(amount).len(), 3, "{amount}");
        assert_eq!(
            amount["description"].as_str().unwrap().replace('\n', " "),
            "In euros. Greater than 0. At most 1000.0. A multiple of 0.01."
        );
    }
    let issues = Pay::validate(r#"{"amount":"1001"}"#).unwrap_err();
    assert_eq!(issues[0].message, r#"must be at most 1000.0, but is "1001""#);
}

#[test]
fn an_exported_schema_keeps_the_bounds() {
    let schema = parsed(Pay::SCHEMA);
    assert_eq!(schema["properties"]["amount"]["x-kai-maximum"], "1000.0");
    let hidden = json!({"type": "object", "patternProperties": {"^a": {"x-kai-maximum": "1000"}}});
    for schema in [schema, hidden] {
        let mut registry = Registry::new();
        registry.add_schema("pay", schema).unwrap();
        let is_valid = |amount| {
            registry.tool_call("kai_pay", &json!({"amount": amount}), "1").unwrap().is_ok()
        };
        assert_eq!(["1000", "1000.01", "ten"].map(is_valid), [true, false, false]);
    }
}

#[test]
fn a_form_enforces_them_when_it_is_parsed() {
    let form = Form::of::<Pay>().unwrap();
    assert_eq!(form.properties["amount"].maximum, None);
    let values: FormValues = form.check(&json!({"amount": "1001"})).unwrap();
    assert!(values.parse::<Pay>().is_err());
}
