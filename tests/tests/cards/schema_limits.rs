//! Schemas that are known only at run time, at sizes where worse than linear would not finish.

use kitn_cards::provider::{Anthropic, OpenAi, StrictRelaxed};
use kitn_cards::{Keyword, Registry, Validator, check_subset};
use serde_json::{Value, json};

use crate::on_a_small_stack;

fn to(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/{index}")})
}

fn numbered(count: usize, member: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|index| (index.to_string(), member(index))).collect()
}

/// A property `a` that leads through `count` definitions to the last.
fn chain(count: usize, link: fn(usize) -> Value, last: Value) -> Value {
    let definitions =
        numbered(count + 1, |index| if index < count { link(index + 1) } else { last.clone() });
    json!({"type": "object", "properties": {"a": to(0)}, "$defs": definitions})
}

fn under_a(depth: usize, leaf: Value) -> Value {
    (0..depth).fold(leaf, |inner, _| Value::from_iter([("a", inner)]))
}

fn registered(schema: Value) -> Result<Registry, String> {
    let mut registry = Registry::new();
    registry.add_schema("doc", schema).map_err(|error| error.to_string())?;
    Ok(registry)
}

#[test]
fn deep_and_branching_documents_give_a_tool_or_an_error() {
    on_a_small_stack(|| {
        let fork = |next| json!({"type": "object", "properties": {"l": to(next), "r": to(next)}});
        let forks = registered(chain(25, fork, json!({"type": "string"}))).unwrap();
        assert!(forks.tools::<OpenAi>().unwrap().json().len() < 5000);
        assert_eq!(forks.tools::<StrictRelaxed<Anthropic>>().unwrap_err().keywords(), ["limit"]);

        let deep = |depth| {
            let wrap = |inner, _| json!({"type": "object", "properties": {"a": inner}});
            registered((0..depth).fold(json!({"type": "string"}), wrap))
        };
        assert!(deep(62).unwrap().tools::<StrictRelaxed<OpenAi>>().is_ok());
        assert!(deep(64).unwrap_err().contains("128 levels"));
    });
}

#[test]
fn references_are_limited() {
    on_a_small_stack(|| {
        let reason = |schema| Validator::new(&schema).unwrap_err().to_string();
        assert!(reason(chain(4000, to, json!({}))).contains("over 32 deep"));
        assert!(
            reason(chain(20_000, |next| json!({"items": to(next)}), json!({}))).contains("4,096")
        );
        assert!(reason(chain(1, to, json!({"anyOf": [to(0), {}]}))).contains("in a circle"));
        assert!(reason(json!({"$anchor": "a", "not": {"$ref": "#a"}})).contains("in a circle"));
        let fork = |next| json!({"anyOf": [to(next), to(next), to(next), to(next)]});
        assert!(reason(chain(14, fork, json!(false))).contains("fan out"));
    });
}

#[test]
fn a_long_chain_lowers_the_depth_that_a_value_may_have() {
    on_a_small_stack(|| {
        let link = |next| json!({"anyOf": [to(next), {"type": "null"}]});
        let validator = Validator::new(&chain(14, link, json!({"$ref": "#"}))).unwrap();
        let keyword = |depth| validator.validate(&under_a(depth, json!(1))).unwrap_err()[0].keyword;
        assert_eq!((keyword(33), keyword(34)), (Keyword::Type, Keyword::Limit));
    });
}

#[test]
fn faults_under_a_recursive_choice_are_not_all_collected() {
    on_a_small_stack(|| {
        let branch = |name| json!({"properties": {"a": {"$ref": "#"}}, "required": [name]});
        let schema = json!({"type": "object", "anyOf": [branch("x"), branch("y")]});
        let issues = Validator::new(&schema).unwrap().validate(&under_a(90, json!(1))).unwrap_err();
        assert_eq!(issues.last().unwrap().keyword, Keyword::Limit);
        assert_eq!(issues[0].keyword, Keyword::Required);
    });
}

#[test]
fn many_faults_are_cut_short_and_none_is_made_up() {
    let list = json!({"items": {"type": "string"}});
    let schema = json!({"additionalProperties": list, "contains": {}, "required": ["z"]});
    let validator = Validator::new(&schema).unwrap();
    let keywords = |key: &str| {
        let issues = validator.validate(&json!({key: vec![1; 100_000], "z": []})).unwrap_err();
        Vec::from_iter(issues.iter().map(|issue| issue.keyword))
    };
    assert_eq!(keywords("a"), [&[Keyword::Type; 100][..], &[Keyword::Limit]].concat());
    assert_eq!(keywords(&"a".repeat(1 << 20)), [Keyword::Limit]);
}

#[test]
fn one_fault_is_found_among_many_values() {
    let schema = json!({"items": {"enum": [[1], {"a": 1}, 1.5], "uniqueItems": true}});
    let mut items = vec![json!([1]); 20_000];
    items.push(json!([2]));
    let issues = Validator::new(&schema).unwrap().validate(&Value::from(items)).unwrap_err();
    assert_eq!(Vec::from_iter(issues.iter().map(|issue| issue.path.pointer())), ["/20000"]);
}

#[test]
fn merging_cannot_multiply_a_document() {
    let names: Vec<_> = (0..20_000).map(|index| index.to_string()).collect();
    let properties = numbered(20_000, |_| json!({"$ref": "#/$defs/0", "minLength": 1}));
    let schema = json!({"type": "object", "properties": properties, "$defs": {"0": {"x": names}}});
    let error = check_subset::<OpenAi>([("doc", &schema)]).unwrap_err();
    assert!(error.keywords().contains(&"limit"));

    on_a_small_stack(|| {
        let members =
            (0..5000).map(|index| json!({"properties": {"a": {"title": index.to_string()}}}));
        let registry = registered(json!({"type": "object", "allOf": Vec::from_iter(members)}));
        assert!(registry.unwrap().validate("doc", r#"{"a":1}"#).is_ok());
    });
}
