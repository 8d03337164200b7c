//! Whatever a wire schema admits reads as the right value, or breaks a rule that was relaxed.

use std::fmt::Debug;

use fastrand::Rng;
use kitn_cards::provider::{Anthropic, OpenAi, Provider, StrictRelaxed};
use kitn_cards::{Card, Finding, Issue, Keyword, relaxations};
use kitn_cards_tests::wire::Wire;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use super::{assert_reads_as, read, wire_schema};
use crate::differences::is_deliberate_issue;
use crate::instances::real_date;

for_each_shape!(reads);
for_each_builtin!(reads);

fn reads<C: Card + Debug + PartialEq>() {
    reads_from::<C, StrictRelaxed<OpenAi>>();
    reads_from::<C, StrictRelaxed<Anthropic>>();
}

fn reads_from<C: Card + Debug + PartialEq, P: Provider>() {
    let wire = Wire::new(&wire_schema::<C, P>(), C::SCHEMA);
    let (generator, relaxed) = (wire.generator(real_date), relaxations::<C, P>());
    let mut accepted = 0;
    for seed in 0..3000 {
        if seed >= 40 && accepted >= 5 {
            return;
        }
        let instance = generator.valid(&mut Rng::with_seed(seed));
        let data = wire.decode(&instance);
        if let Some(Ok(card)) = data.as_ref().map(C::validate) {
            assert_reads_as(&instance, &card);
            accepted += 1;
            continue;
        }
        for outcome in read::<C>(&instance, false) {
            let issues = outcome.expect_err(&format!("{instance} stands for {data:?}"));
            // With a key given twice there is no data to judge the issues by.
            let Some(data) = &data else { continue };
            for issue in issues.iter() {
                let is_fair = is_relaxed(issue, &relaxed) || is_deliberate_issue(issue, data);
                assert!(is_fair, "{issue:?} in {instance}\n{relaxed:?}");
            }
        }
    }
    panic!("only {accepted} instances were accepted");
}

fn is_relaxed(issue: &Issue, relaxed: &[Finding]) -> bool {
    relaxed.iter().any(|finding| match (finding.keyword.as_str(), issue.keyword) {
        // Rules that span fields are reported by what they demand.
        ("allOf" | "anyOf", Keyword::Required | Keyword::AnyOf) => true,
        // The text for a recursive type may be drawn from another type of the same name.
        ("$ref", Keyword::Type) => true,
        (keyword, broken) => keyword == broken.as_str(),
    })
}
