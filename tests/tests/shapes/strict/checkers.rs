//! The constant, the registry and the checker of documents agree.

use kitn_cards::__private::strict_fails;
use kitn_cards::provider::{Anthropic, OpenAi, Strict, StrictProvider, StrictRelaxed};
use kitn_cards::{Card, CardSet, check_subset, relaxations, tools};
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use super::{only_schema, unlimited, wire_schema};

/// Some shapes are over the budget.
#[derive(CardSet)]
#[card(limits(optional = 9999, unions = 9999))]
enum Unlimited<C> {
    One(C),
}

for_each_shape!(agree);
for_each_builtin!(agree);

fn agree<C: Card>() {
    agree_on::<C, OpenAi>();
    agree_on::<C, Anthropic>();
}

fn agree_on<C: Card, P: StrictProvider>() {
    let mut registry = unlimited();
    registry.add::<C>();
    assert_in_subset::<P>(&wire_schema::<C, StrictRelaxed<P>>());
    let constant = const { tools::<Unlimited<C>, StrictRelaxed<P>>() };
    assert_eq!(registry.tools::<StrictRelaxed<P>>().unwrap().json(), constant.json());

    let fails = const { strict_fails::<Strict<P>>(C::SPEC) };
    assert_eq!(registry.tools::<Strict<P>>().is_err(), fails);
    // Not the converse: an integer type's range is relaxed without failing a build.
    assert!(!fails || !relaxations::<C, StrictRelaxed<P>>().is_empty());

    let mut registry = unlimited();
    registry.add_schema("document", parse(C::SCHEMA)).unwrap();
    assert_in_subset::<P>(&only_schema::<StrictRelaxed<P>>(&registry));
}

/// Going over the budget is an error with no violations.
fn assert_in_subset<P: StrictProvider>(schema: &str) {
    if let Err(error) = check_subset::<P>([("card", &parse(schema))]) {
        assert!(error.violations.is_empty(), "{error}\n{schema}");
    }
}
