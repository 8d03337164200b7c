//! `tools` and `check`.

use kitn_cards::Registry;
use kitn_cards::provider::{
    Anthropic, Bedrock, Gemini, JsonSchema, Mcp, OpenAi, OpenAiResponses, Provider, StrictRelaxed,
};
use serde_json::{Value, json};

use crate::run::{run, run_on};
use crate::samples::GAUGE;

#[test]
fn tools_prints_what_the_library_gives() {
    fn same<P: Provider>(options: &str) {
        let tools = serde_json::to_value(Registry::builtin().tools::<P>().unwrap()).unwrap();
        assert_eq!(run(&format!("tools --provider {options}")).json(0), [tools], "{options}");
    }

    same::<OpenAi>("openai");
    same::<OpenAiResponses>("openai-responses");
    same::<Anthropic>("anthropic");
    same::<Gemini>("gemini");
    same::<Bedrock>("bedrock");
    same::<Mcp>("mcp");
    same::<JsonSchema>("jsonschema");
    same::<StrictRelaxed<OpenAi>>("openai --strict-relaxed");
}

#[test]
fn tools_offers_only_the_cards_that_are_named() {
    let names = |options: &str| -> Vec<Value> {
        let tools = run_on(&format!("tools --provider anthropic {options}"), GAUGE).json(0);
        tools[0].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect()
    };
    assert_eq!(names("--card link --card confirm"), ["kai_link", "kai_confirm"]);
    assert_eq!(names("--schema gauge=input"), ["kai_gauge"]);
    assert_eq!(names("--schema gauge=input --card link"), ["kai_link", "kai_gauge"]);
}

#[test]
fn tools_refuses_wrong_usage() {
    for (options, cause) in [
        ("--schema input", "TYPE=FILE"),
        ("--schema a.b=input", "cannot be a card's type"),
        ("--card link --schema link=input", "given twice"),
        ("--strict --strict-relaxed", "cannot be used with"),
    ] {
        run_on(&format!("tools --provider openai {options}"), GAUGE).fails(2, &[cause]);
    }
}

#[test]
fn strict_tools_fit_or_give_findings_and_a_way_out() {
    let tools = run("tools --provider openai --strict --card tasks").json(0);
    assert_eq!(tools[0][0]["function"]["strict"], true);

    let line = "tools --provider anthropic --strict --card link";
    run(line).fails(1, &["link: ", "`maxLength`", "help: --strict-relaxed"]);
    assert_eq!(run(&format!("{line} --json")).json(1)[0]["violations"][0]["keyword"], "maxLength");
    run("tools --provider anthropic --strict-relaxed").fails(1, &["optional", "fewer cards"]);
}

#[test]
fn explain_lists_each_relaxation_and_leaves_the_array_alone() {
    let line = "tools --provider anthropic --strict-relaxed --schema gauge=input";
    let (plain, explained) = (run_on(line, GAUGE), run_on(&format!("{line} --explain"), GAUGE));
    assert_eq!((explained.code, &explained.stdout), (0, &plain.stdout));
    assert_eq!(explained.stderr, "gauge: 1 relaxed\n  - level: `minimum`: not in the grammar\n");

    let relaxation = json!({
        "card": "gauge", "path": "level", "keyword": "minimum", "reason": "not in the grammar"
    });
    assert_eq!(
        run_on(&format!("{line} --explain --json"), GAUGE).json(0),
        [json!({"tools": plain.json(0)[0], "relaxations": [relaxation]})]
    );
    let nothing = run("tools --provider openai --strict-relaxed --card tasks --explain");
    assert_eq!(nothing.stderr, "tasks: nothing relaxed\n");
}

#[test]
fn explain_lists_relaxations_even_if_the_request_is_over_budget() {
    let line = "tools --provider anthropic --strict-relaxed --explain";
    run(line).fails(1, &["  - actions: `maxItems`", "would refuse"]);
    let verdict = &run(&format!("{line} --json")).json(1)[0];
    assert_eq!(
        (&verdict["ok"], &verdict["relaxations"][0]["card"]),
        (&json!(false), &json!("confirm"))
    );
}

#[test]
fn check_judges_schemas_as_written() {
    assert!(run_on("check --provider openai input", GAUGE).json(0).is_empty());
    assert_eq!(
        run_on("check --provider openai input --json", GAUGE).json(0),
        [json!({"ok": true})]
    );
    run_on("check --provider anthropic input", GAUGE).fails(1, &["input: level: `minimum`"]);

    let open = run_on("check --provider openai input --json", GAUGE.replace("false", "true"));
    assert_eq!(open.json(1)[0]["violations"][0]["keyword"], "additionalProperties");
}

#[test]
fn checked_files_share_one_budget() {
    let schema = GAUGE.replace(r#", "minimum": 0"#, "");
    let check = |count| {
        run_on(&format!("check --json --provider anthropic {}", "input ".repeat(count)), &schema)
    };
    assert_eq!(check(20).json(0)[0]["ok"], true);
    assert_eq!(check(21).json(1)[0]["excess"].as_array().unwrap().len(), 1);
}

#[test]
fn a_provider_without_a_strict_mode_is_wrong_usage() {
    for provider in ["gemini", "mcp", "jsonschema"] {
        for command in ["tools --strict", "tools --strict-relaxed", "check input"] {
            run_on(&format!("{command} --provider {provider}"), GAUGE)
                .fails(2, &[&format!("`{provider}` has no strict mode")]);
        }
    }
}
