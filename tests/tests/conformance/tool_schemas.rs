//! The schemas of public MCP servers' tools, in every mode.

use std::collections::BTreeMap;

use fastrand::Rng;
use kitn_cards::Registry;
use kitn_cards::provider::{Budget, Target};
use kitn_cards_tests::generate::Generator;
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::wire::{every_mode, registry_of, round_trip};
use serde_json::Value;

const VALUES: usize = 30;

#[derive(Debug, Default)]
struct Counts {
    projected: usize,
    over_budget: usize,
    inexact: usize,
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn each_projects_in_every_mode_and_its_values_read_back_the_same() {
    let lines = std::fs::read_to_string(crate::data("tool-schemas.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 174);
    let (mut counts, mut faults) = (BTreeMap::<_, Counts>::new(), Vec::new());
    for tool in lines.lines().map(parse) {
        let (generator, rng) = (Generator::new(&tool["schema"]), &mut Rng::with_seed(1));
        let values = Vec::from_iter((0..VALUES).map(|_| generator.valid(rng)));
        for target in every_mode() {
            let counts = counts.entry(format!("{target:?}")).or_default();
            if let Err(fault) = check(registry_of(&tool["schema"]), target, &values, counts) {
                faults.push(format!("{} {target:?}: {fault}", tool["name"]));
            }
        }
    }
    counts.iter().for_each(|(mode, counts)| println!("{mode}: {counts:?}"));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn check(
    mut registry: Registry,
    target: Target,
    values: &[Value],
    counts: &mut Counts,
) -> Result<(), String> {
    match registry.tools_for(target) {
        Ok(_) => counts.projected += 1,
        Err(error) if error.violations.is_empty() => {
            counts.over_budget += 1;
            // The budget is a request's. The schema must still be right for a model that allows more.
            registry.limits(Budget { tools: 1000, optional: 1000, unions: 1000 });
        }
        Err(error) if target.strict() == Some(target) => {
            counts.inexact += 1;
            let listed = registry.relaxations_for(target.strict_relaxed().unwrap());
            let is_explained = error.violations == listed;
            return is_explained.then_some(()).ok_or_else(|| format!("{error} lists {listed:?}"));
        }
        Err(error) => return Err(error.to_string()),
    }
    round_trip(&registry, target, values)
}
