//! A card's own rules, in every position of a registered schema.

use kitn_cards::{Issue, Keyword, PartialCard, Registry, Tier, Validator};
use serde_json::{Value, json};

const SCRIPT: &str = "javascript:alert(1)";
const SAFE: &str = "https://example.com/";

fn card(schema: &Value) -> Value {
    json!({"type": "object", "properties": {"v": schema}, "required": ["v"]})
}

fn registry(document: Value) -> Registry {
    let mut registry = Registry::new();
    registry.add_schema("card", document).unwrap();
    registry
}

fn issues(registry: &Registry, value: &Value) -> Vec<Issue> {
    let result = registry.tool_call("kai_card", &json!({"v": value}).to_string(), "1").unwrap();
    result.err().map_or(Vec::new(), |invalid| invalid.issues().to_vec())
}

/// Each document that puts `rule` somewhere, a value with `it` there, and the pointer to that.
fn positions(rule: &Value, it: &Value) -> Vec<(Value, Value, &'static str)> {
    let has = json!({"properties": {"u": rule}, "required": ["u"]});
    let other = json!({"required": ["other"]});
    let in_objects = [
        has.clone(),
        json!({"type": "object", "patternProperties": {"^u": rule}}),
        json!({"patternProperties": {"^x": true}, "additionalProperties": rule}),
        json!({"type": "object", "if": has, "then": true}),
        json!({"type": "object", "if": {"required": ["u"]}, "then": has}),
        json!({"type": "object", "if": other, "else": has}),
        json!({"type": "object", "dependentSchemas": {"u": has}}),
        json!({"type": "object", "unevaluatedProperties": rule}),
        json!({"properties": {"k": true}, "oneOf": [other, has]}),
        json!({"properties": {"k": true}, "anyOf": [has, {"required": ["a", "b"]}]}),
        json!({"properties": {"k": true}, "allOf": [{"additionalProperties": rule}]}),
        json!({"patternProperties": {"^u": {"$ref": "#/$defs/rule"}}}),
        json!({"patternProperties": {"^u": {"$ref": "#/elsewhere"}}}),
    ];
    let in_arrays = [
        json!({"type": "array", "prefixItems": [true, rule]}),
        json!({"type": "array", "prefixItems": [true], "items": rule}),
        json!({"type": "array", "prefixItems": [true], "unevaluatedItems": rule}),
        json!({"type": "array", "contains": rule}),
    ];
    let objects = in_objects.map(|schema| (schema, json!({"u": it}), "/v/u"));
    let arrays = in_arrays.map(|schema| (schema, json!([0, it]), "/v/1"));
    let all = objects.into_iter().chain(arrays).chain([(rule.clone(), it.clone(), "/v")]);
    all.map(|(schema, value, pointer)| {
        let mut document = card(&schema);
        document["$defs"] = json!({"rule": rule});
        document["elsewhere"] = rule.clone();
        (document, value, pointer)
    })
    .collect()
}

/// Each rule about URLs, with a URL that breaks it.
fn url_rules() -> Vec<(Value, &'static str)> {
    let formats = ["uri", "uri-reference", "iri", "iri-reference", "url"];
    let mut rules = formats.map(|format| (json!({"format": format}), SCRIPT)).to_vec();
    rules.extend([
        (json!({"type": "string", "format": "uri"}), "VBScript:x"),
        (json!({"x-kai-schemes": ["https"]}), "data:text/html,x"),
        (json!({"format": "uri", "x-kai-schemes": ["https"]}), "https:no-host"),
        (json!({"format": "uri"}), " javascript:x"),
    ]);
    rules
}

#[test]
fn an_unsafe_url_has_the_same_hard_issue_in_every_position() {
    for (rule, url) in url_rules() {
        let mut typed = rule.clone();
        typed["type"] = "string".into();
        let [expected] = &issues(&registry(card(&typed)), &url.into())[..] else {
            panic!("{rule}")
        };
        let safe = positions(&rule, &SAFE.into());
        for ((document, value, pointer), (_, safe, _)) in
            positions(&rule, &url.into()).into_iter().zip(safe)
        {
            let registry = registry(document.clone());
            assert_eq!(issues(&registry, &safe), [], "{document}");
            // A malformed URL does not fit a condition, so the condition's rules do not apply.
            let schema = &document["properties"]["v"];
            if url.starts_with(' ')
                && ["if", "contains", "oneOf"].iter().any(|it| schema.get(it).is_some())
            {
                continue;
            }
            let found = issues(&registry, &value);
            // These stop at the standard `format`, and do not say why.
            if url.starts_with(' ') && schema.to_string().contains("unevaluated") {
                assert_eq!(found[0].tier, Tier::Hard, "{document}");
                continue;
            }
            let found: Vec<_> = found
                .iter()
                .map(|it| (it.path.pointer(), it.keyword, &it.message, it.tier))
                .collect();
            assert_eq!(
                found,
                [(pointer.into(), expected.keyword, &expected.message, Tier::Hard)],
                "{document}"
            );
            assert!(registry.validate("card", &json!({"v": value})).is_err(), "{document}");
        }
    }
}

#[test]
fn a_draft_has_no_unsafe_url_in_any_position() {
    for (rule, url) in url_rules() {
        let mut all = positions(&rule, &url.into());
        all.push((
            card(&json!({"properties": {}, "propertyNames": rule, "additionalProperties": true})),
            json!({url: 1}),
            "",
        ));
        for (document, value, _) in all {
            let registry = registry(document.clone());
            let mut draft = PartialCard::new_in(&registry, "kai_card", "1").unwrap();
            json!({"v": value}).to_string().split_inclusive(|_| true).for_each(|it| draft.push(it));
            assert!(!draft.snapshot().draft.to_string().contains(&url[..7]), "{document}");
        }
    }
}

#[test]
fn keys_are_held_to_url_rules() {
    for schema in [json!({"type": "object"}), json!({"patternProperties": {"": true}})] {
        let mut schema = schema;
        schema["propertyNames"] = json!({"format": "uri"});
        let registry = registry(card(&schema));
        assert_eq!(issues(&registry, &json!({SAFE: 1})), []);
        let found = issues(&registry, &json!({SCRIPT: 1}));
        let found: Vec<_> =
            found.iter().map(|it| (it.path.pointer(), it.keyword, it.tier)).collect();
        assert_eq!(found, [(format!("/v/{SCRIPT}"), Keyword::Schemes, Tier::Hard)], "{schema}");
    }
}

#[test]
fn unique_by_holds_in_every_position() {
    let rule = json!({"x-kai-unique-by": "id"});
    for (document, value, _) in positions(&rule, &json!([{"id": 1}, {"id": 2}, {}, {}])) {
        assert_eq!(issues(&registry(document), &value), []);
    }
    for (document, value, pointer) in positions(&rule, &json!([{"id": 1}, {"id": 1.0}])) {
        let found = issues(&registry(document.clone()), &value);
        let found: Vec<_> = found.iter().map(|it| (it.path.pointer(), &*it.message)).collect();
        let message = "must be unique, but item 0 has the same id";
        assert_eq!(found, [(format!("{pointer}/1/id"), message)], "{document}");
    }
}

#[test]
fn a_rule_never_lets_through_what_the_plain_schema_refuses() {
    let url = json!({"format": "uri"});
    for (schema, value) in [
        (json!({"not": url}), json!(SCRIPT)),
        (json!({"not": {"$ref": "#/$defs/url"}}), json!(SCRIPT)),
        (json!({"if": url, "then": false}), json!(SCRIPT)),
        (json!({"oneOf": [url, {"type": "string"}]}), json!(SCRIPT)),
        (
            json!({"oneOf": [{"type": "string", "format": "uri"}, {"type": "string"}]}),
            json!(SCRIPT),
        ),
        (json!({"contains": url, "maxContains": 1}), json!([SAFE, SCRIPT])),
        (json!({"contains": url, "unevaluatedItems": false}), json!([SAFE, "no URL"])),
    ] {
        let mut document = card(&schema);
        document["$defs"] = json!({"url": url});
        assert!(Validator::new(&document).unwrap().validate(&json!({"v": value})).is_err());
        assert_ne!(issues(&registry(document), &value), [], "{schema}");
    }
}

#[test]
fn neither_a_soft_issue_nor_a_safe_neighbour_hides_an_unsafe_url() {
    let short_url = json!({"maxLength": 3, "format": "uri"});
    let schemes = |list| json!({"type": "string", "x-kai-schemes": list});
    for (schema, value) in [
        (
            json!({"type": "string", "maxLength": 3, "if": true, "then": {"format": "uri"}}),
            json!(SCRIPT),
        ),
        (json!({"unevaluatedProperties": short_url}), json!({"u": SCRIPT})),
        (json!({"unevaluatedItems": short_url}), json!([SCRIPT])),
        (json!({"propertyNames": short_url}), json!({SCRIPT: 1})),
        (json!({"contains": {"format": "uri"}}), json!([SAFE, SCRIPT])),
        (
            json!({"allOf": [schemes(["https", "data"]), schemes(["https", "ftp"])]}),
            json!("data:,"),
        ),
    ] {
        let found = issues(&registry(card(&schema)), &value);
        assert!(found.iter().any(|issue| issue.tier == Tier::Hard), "{schema}: {found:?}");
    }
}

#[test]
fn the_validator_keeps_to_the_standard() {
    let validator = Validator::new(&json!({"format": "uri", "x-kai-schemes": ["https"]})).unwrap();
    assert!(validator.validate(&json!(SCRIPT)).is_ok());
}

#[test]
fn text_and_values_get_the_same_verdict() {
    let wide: Value = (0..100).map(|key| (key.to_string(), key)).collect();
    let values = json!([null, true, 1, 1.0, 1.5, u64::MAX, 1e300, "", "éé", [1, 1.0], [1, {"a": 2.0}], {"a": 2}, wide]);
    let schemas = json!([
        {"type": "integer"}, {"maximum": 1}, {"minLength": 1, "maxLength": 2}, {"uniqueItems": true},
        {"enum": [1, null, "éé", [1, {"a": 2}], {"a": 2.0}]}, {"required": ["99"]},
        {"propertyNames": {"maxLength": 1}}, {"additionalProperties": {"const": 2}},
    ]);
    for schema in schemas.as_array().unwrap() {
        for schema in [schema, &json!({"not": schema})] {
            let validator = Validator::new(schema).unwrap();
            for value in values.as_array().unwrap() {
                assert_eq!(validator.validate(&value.to_string()), validator.validate(value));
            }
        }
    }
}
