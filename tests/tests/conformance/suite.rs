//! The JSON Schema Test Suite, draft 2020-12.

use kitn_cards::{Card, Registry, Validator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{data, load};

#[derive(Deserialize)]
struct Group {
    description: String,
    schema: Value,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    description: String,
    data: Value,
    valid: bool,
}

fn groups(folder: &str) -> Vec<(String, Group)> {
    let names = std::fs::read_dir(data(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files = names.filter(|name| name.ends_with(".json"));
    files
        .flat_map(|name| {
            load::<Vec<Group>>(&format!("{folder}/{name}"))
                .into_iter()
                .map(move |group| (name.clone(), group))
        })
        .collect()
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn the_validator_passes() {
    let (mut passed, mut remote, mut failures) = (0, 0, Vec::new());
    for (file, group) in
        groups("json-schema-suite").into_iter().chain(groups("json-schema-suite/format"))
    {
        let validator = match Validator::new(&group.schema) {
            Ok(validator) => validator,
            Err(error) => {
                assert!(
                    group.schema.to_string().contains("localhost:1234"),
                    "{file}: {}: {error}",
                    group.description
                );
                remote += group.tests.len();
                continue;
            }
        };
        for case in group.tests {
            // These cases are for a validator with formats off. The two `idn-` formats stay off.
            let is_off = case.description.contains("only an annotation")
                && !case.description.contains("idn-");
            let valid = case.valid && !(file == "format.json" && is_off);
            if validator.validate(&case.data).is_ok() == valid
                && validator.validate(&case.data.to_string()).is_ok() == valid
            {
                passed += 1;
            } else {
                failures.push(format!("{file}: {}: {}", group.description, case.description));
            }
        }
    }
    println!("{passed} cases pass; {remote} need remote references");
    assert_eq!(failures, [""; 0]);
    assert!(passed > 1200);
}

/// A registered document is read by our own plan first, which must not change a verdict.
#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn a_registered_document_is_judged_as_the_suite_says() {
    let (mut compared, mut failures) = (0, Vec::new());
    for (file, mut group) in groups("json-schema-suite") {
        let text = group.schema.to_string();
        if file == "format.json"
            || ["$ref", "$id", "nchor", "$dynamicRef", "localhost"]
                .iter()
                .any(|word| text.contains(word))
        {
            continue;
        }
        group.schema.as_object_mut().map(|keywords| keywords.remove("$schema"));
        let mut registry = Registry::new();
        registry
            .add_schema(
                "case",
                json!({"type": "object", "properties": {"v": group.schema}, "required": ["v"]}),
            )
            .unwrap();
        let tool = registry.tools::<kitn_cards::provider::JsonSchema>().unwrap();
        let tool = Validator::new(&crate::parse(tool.iter().next().unwrap().schema())).unwrap();
        for case in group.tests {
            let data = json!({"v": case.data});
            compared += 1;
            // A schema with `properties` or `items` and no `type` is taken to be of an object or an array.
            let is_about =
                |keys: &[&str]| keys.iter().any(|key| text.contains(&format!("\"{key}\"")));
            let untyped = is_about(&["properties", "additionalProperties", "items"]);
            let verdict = registry.validate("case", &data);
            let excused = untyped
                && verdict.as_ref().is_err_and(|issues| {
                    issues.iter().all(|issue| issue.keyword == kitn_cards::Keyword::Type)
                });
            if (verdict.is_ok(), tool.validate(&data).is_ok()) != (case.valid, case.valid)
                && !(case.valid && excused)
            {
                failures.push(format!(
                    "{file}: {}: {}: {verdict:?}",
                    group.description, case.description
                ));
            }
        }
    }
    assert_eq!(failures, [""; 0]);
    assert!(compared > 800);
}

macro_rules! formats {
    ($($field:ident = $name:literal),*) => {
        #[derive(Card, Serialize, Deserialize)]
        struct Formats {
            $(#[serde(rename = $name)] #[card(format = $name)] $field: Option<String>,)*
        }
    };
}

formats!(
    a = "date-time",
    b = "date",
    c = "duration",
    d = "email",
    e = "hostname",
    f = "ipv4",
    g = "ipv6",
    h = "time",
    i = "uri",
    j = "uuid"
);

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn derived_fields_pass_the_format_cases() {
    let (mut compared, mut failures) = (0, Vec::new());
    for (file, group) in groups("json-schema-suite/format") {
        for case in group.tests.iter().filter(|case| case.data.is_string()) {
            compared += 1;
            if Formats::validate(&json!({file.trim_end_matches(".json"): case.data})).is_ok()
                != case.valid
            {
                failures.push(format!("{file}: {}", case.description));
            }
        }
    }
    assert_eq!(failures, [""; 0]);
    assert!(compared > 300);
}
