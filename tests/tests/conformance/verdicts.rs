//! Anthropic's recorded answers to real strict requests.

use kitn_cards::check_subset;
use kitn_cards::provider::Anthropic;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Verdict {
    name: String,
    status: u16,
    strict_schemas: Vec<Value>,
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn the_checker_agrees_with_every_verdict() {
    let verdicts: Vec<Verdict> = crate::load("anthropic-verdicts.json");
    assert_eq!(verdicts.len(), 68);
    let disagreements = verdicts.iter().filter_map(|verdict| {
        let ours =
            check_subset::<Anthropic>(verdict.strict_schemas.iter().map(|schema| ("tool", schema)));
        (ours.is_ok() != (verdict.status == 200)).then(|| format!("{}: {ours:?}", verdict.name))
    });
    assert_eq!(Vec::from_iter(disagreements), [""; 0]);
}
