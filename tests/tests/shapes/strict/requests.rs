//! The built-ins fit real requests, within the providers' own limits.

use kitn_cards::builtin::{BuiltinCard, Confirm, Tasks};
use kitn_cards::provider::{Anthropic, OpenAi, OpenAiResponses, StrictProvider, StrictRelaxed};
use kitn_cards::{Card, CardSet, Registry, check_subset, tools};
use kitn_cards_tests::for_each_builtin;
use kitn_cards_tests::oracle::parse;

for_each_builtin!(fits_alone);

fn fits_alone<C: Card>() {
    assert_fits::<C, OpenAi>(1);
    assert_fits::<C, OpenAiResponses>(1);
    assert_fits::<C, Anthropic>(1);
}

#[test]
fn all_seven_fit_one_openai_request() {
    assert_fits::<BuiltinCard, OpenAi>(7);
    assert_fits::<BuiltinCard, OpenAiResponses>(7);
}

#[test]
fn confirm_and_tasks_fit_one_anthropic_request() {
    #[derive(CardSet)]
    enum Both {
        Confirm(Confirm),
        Tasks(Tasks),
    }
    assert_fits::<Both, Anthropic>(2);
}

fn assert_fits<S: CardSet, P: StrictProvider>(count: usize) {
    let tools = const { tools::<S, StrictRelaxed<P>>() };
    assert_eq!(tools.iter().filter(|tool| tool.is_strict()).count(), count);
    let made = Registry::new().add::<S>().tools::<StrictRelaxed<P>>().unwrap();
    assert_eq!(made.json(), tools.json());
    let schemas: Vec<_> = tools.iter().map(|tool| (tool.name(), parse(tool.schema()))).collect();
    check_subset::<P>(schemas.iter().map(|(name, schema)| (*name, schema))).unwrap();
}
