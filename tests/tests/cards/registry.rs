use kitn_cards::builtin::{BuiltinCard, Confirm, Embed};
use kitn_cards::provider::{Anthropic, OpenAi, Strict, StrictRelaxed};
use kitn_cards::*;
use serde_json::{Value, json, to_value};

use crate::parsed;

fn with_schema(schema: Value) -> Registry {
    let mut registry = Registry::new();
    registry.add_schema("doc", schema).unwrap();
    registry
}

fn issues(registry: &Registry, name: &str, arguments: Value) -> Vec<String> {
    let issues = registry
        .tool_call(name, &arguments, "1")
        .unwrap()
        .err()
        .map(|invalid| invalid.issues().to_vec());
    issues.iter().flatten().map(|issue| format!("{} {}", issue.path, issue.keyword)).collect()
}

fn first_schema(tools: &ToolList) -> Value {
    parsed(tools.iter().next().unwrap().schema())
}

#[test]
fn derived_cards_give_what_the_constants_give() {
    let registry = Registry::builtin();
    assert_eq!(registry.schema("embed").unwrap(), Embed::SCHEMA);
    assert_eq!(
        registry.tools::<Anthropic>().unwrap().json(),
        tools::<BuiltinCard, Anthropic>().json()
    );
    assert_eq!(
        registry.tools::<StrictRelaxed<OpenAi>>().unwrap().json(),
        tools::<BuiltinCard, StrictRelaxed<OpenAi>>().json()
    );
    let arguments = r#"{"tone":"DANGER","body":null,"actions":[{"id":"a","label":"A"}]}"#;
    let envelope = registry.tool_call("kai_confirm", arguments, "1").unwrap().unwrap();
    assert_eq!(
        (envelope.repairs().len(), envelope),
        (2, crate::read::<Confirm>(arguments).to_untyped().unwrap())
    );
}

#[test]
fn a_cards_own_schema_as_a_document_gives_the_same_tool_and_issues() {
    let mut registry = Registry::new();
    registry.add_schema("embed", parsed(Embed::SCHEMA)).unwrap();
    assert_eq!(
        to_value(registry.tools::<OpenAi>().unwrap()).unwrap(),
        to_value(tools::<Embed, OpenAi>()).unwrap()
    );
    let data = json!({"provider": "generic", "start": -1, "poster": "javascript:x", "x": 1});
    assert_eq!(registry.validate("embed", &data).unwrap_err(), Embed::validate(&data).unwrap_err());
}

#[test]
fn cards_can_be_selected_overridden_and_described() {
    let mut registry = Registry::builtin();
    registry
        .select(["link", "confirm"])
        .unwrap()
        .add_schema("link", json!({"description": "Mine."}))
        .unwrap();
    registry.describe("confirm", "Ask \"nicely\".").unwrap();
    let described: Vec<_> = registry
        .tools::<OpenAi>()
        .unwrap()
        .iter()
        .map(|tool| format!("{} {}", tool.name(), tool.description()))
        .collect();
    assert_eq!(described, ["kai_link Mine.", "kai_confirm Ask \"nicely\"."]);
    assert_eq!(registry.select(["tasks"]).unwrap_err(), RegistryError::UnknownCard("tasks".into()));
    assert_eq!(issues(&registry, "kai_tasks", json!({})), ["(root) unknownCard"]);
}

#[test]
fn a_schema_that_cannot_be_a_tool_is_refused() {
    let error = |name, schema| Registry::new().add_schema(name, schema).unwrap_err().to_string();
    assert!(error("a b", json!({})).contains("1 to 60"));
    for other in
        [json!({"type": "string"}), json!({"const": []}), json!({"type": "array", "items": [{}]})]
    {
        assert!(error("a", other).contains("must be an object"));
    }
    assert!(
        error("a", json!({"properties": {"a": {"minimum": "1"}}}))
            .contains("/properties/a/minimum")
    );
    assert!(
        error("a", json!({"properties": {"a": {"pattern": "(?=a"}}})).contains("cannot be used")
    );
    assert!(error("a", json!({"$ref": "file:///no/such/schema.json"})).contains("cannot be used"));
}

#[test]
fn keywords_that_no_derive_writes_are_kept_and_enforced() {
    let registry = with_schema(json!({
        "$id": "https://example.com/doc", "type": "object", "x-hint": 1,
        "properties": {"list": {"type": "array", "contains": {"$ref": "#/definitions/One", "x-hint": 1}}, "n": {"type": "integer"}},
        "definitions": {"One": {"const": 1}},
        "oneOf": [{"properties": {"a": {"type": "string"}}, "required": ["a"]}, {"properties": {"a": {"type": "null"}, "b": {}}, "required": ["b"]}],
    }));
    let tools = registry.tools::<Anthropic>().unwrap();
    let schema = first_schema(&tools);
    assert_eq!(schema["properties"]["list"]["contains"], json!({"$ref": "#/$defs/One"}));
    assert_eq!(crate::keys(&schema["properties"]), ["list", "n", "a", "b"]);
    assert!(
        schema.get("oneOf").is_none()
            && tools.iter().next().unwrap().description().contains("Must also fit `oneOf`")
    );
    assert_eq!(
        issues(&registry, "kai_doc", json!({"list": "[2]", "n": "3", "a": "x"})),
        ["(root).list contains"]
    );
    assert_eq!(issues(&registry, "kai_doc", json!({"a": 1})), ["(root).a type"]);
}

#[test]
fn strict_violations_are_a_structured_error() {
    let mut registry = Registry::builtin();
    registry
        .select(["link", "confirm"])
        .unwrap()
        .add_schema("doc", json!({"properties": {"a": {"type": "string", "odd": 1}}}))
        .unwrap();
    let error = registry.tools::<Strict<OpenAi>>().unwrap_err();
    assert_eq!(
        (error.provider, error.cards(), error.keywords()),
        ("OpenAi", vec!["link", "confirm", "doc"], vec!["format", "type", "odd"])
    );
    assert!(
        error.source.starts_with("https://")
            && error.to_string().contains("confirm: actions[].payload: `type`")
    );
}

#[test]
fn require_tightens_both_the_tool_and_the_reading() {
    let mut registry = Registry::builtin();
    registry.select(["artifact", "tasks", "form"]).unwrap();
    registry.require("artifact", Require::at("files").names(["code"]).min_items(2)).unwrap();
    registry.require("artifact", Require::at("files").min_items(1)).unwrap();
    registry.require("tasks", Require::at("tasks").names(["checked"])).unwrap();
    let files = &first_schema(&registry.tools::<OpenAi>().unwrap())["properties"]["files"];
    assert_eq!(
        (&files["minItems"], &files["maxItems"], &files["items"]["required"]),
        (&json!(2), &json!(500), &json!(["path", "code"]))
    );
    assert_eq!(
        issues(&registry, "kai_artifact", json!({"files": [{"path": "a"}]})),
        ["(root).files[0].code required", "(root).files minItems"]
    );
    assert_eq!(issues(&registry, "kai_artifact", json!({"src": "https://a.b"})), [""; 0]);
    assert_eq!(
        issues(
            &registry,
            "kai_tasks",
            json!({"tasks": [{"id": "a", "label": "A", "checked": false}]})
        ),
        [""; 0]
    );

    for bad in [
        Require::at("file"),
        Require::at("files").names(["cod"]),
        Require::at("src").min_items(1),
        Require::at("files").min_items(501),
    ] {
        assert!(matches!(registry.require("artifact", bad), Err(RegistryError::BadRequirement(_))));
    }
}

#[test]
fn require_reaches_one_level_of_a_recursive_document() {
    let mut registry = with_schema(
        json!({"type": "object", "properties": {"name": {"type": "string"}, "kids": {"type": "array", "items": {"$ref": "#"}}}}),
    );
    registry.require("doc", Require::at("kids").names(["name"])).unwrap();
    assert_eq!(
        issues(&registry, "kai_doc", json!({"kids": [{"kids": [{"name": true}, {}]}]})),
        ["(root).kids[0].kids[0].name type", "(root).kids[0].name required"]
    );
    Validator::new(&first_schema(&registry.tools::<OpenAi>().unwrap())).unwrap();
}

#[test]
fn an_extension_is_reported_by_its_name() {
    let schema = json!({"type": "object", "properties": {}, "additionalProperties": false, "x-a": 1, "x-b": 2});
    assert_eq!(check_subset::<Anthropic>([("a", &schema)]).unwrap_err().keywords(), ["x-a", "x-b"]);
}

#[test]
fn an_older_drafts_spellings_are_brought_up_to_date() {
    let registry = with_schema(json!({
        "$schema": "http://json-schema.org/draft-04/schema#", "type": "object",
        "properties": {
            "n": {"type": "number", "minimum": 1, "exclusiveMinimum": true},
            "list": {"type": "array", "items": [{"type": "string"}], "additionalItems": false},
            "first": {"$ref": "#/properties/list/items/0"},
        },
        "dependencies": {"first": ["list"]},
    }));
    let tool = Validator::new(&first_schema(&registry.tools::<OpenAi>().unwrap())).unwrap();
    for (data, valid) in [
        (json!({"n": 2, "list": ["a"], "first": "a"}), true),
        (json!({"n": 1}), false),
        (json!({"list": ["a", "b"]}), false),
        (json!({"list": [], "first": 1}), false),
        (json!({"first": "a"}), false),
    ] {
        assert_eq!(registry.validate("doc", &data).is_ok(), valid, "{data}");
        assert_eq!(tool.validate(&data).is_ok(), valid, "{data}");
    }
}

#[test]
fn a_tool_states_no_type_that_reading_does_not_enforce() {
    let registry = with_schema(json!({"properties": {"a": {"prefixItems": [{}], "items": false}}}));
    assert_eq!(registry.validate("doc", r#"{"a":"text"}"#), Ok(()));
    assert_eq!(parsed(&registry.schema("doc").unwrap())["properties"]["a"].get("type"), None);
}
