//! `validate` and the jsonschema crate give the same verdict.

use fastrand::Rng;
use kitn_cards::{Card, Issues};
use kitn_cards_tests::mutate::mutate;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use crate::differences::is_deliberate;
use crate::instances::{Validate, accepted, generator};

for_each_shape!(agrees);
for_each_builtin!(agrees);

fn agrees<C: Card>() {
    compare(C::SCHEMA, |value| C::validate(value).map(drop), |text| C::validate(text).map(drop));
}

fn compare(schema: &str, from_value: Validate, from_text: fn(&str) -> Result<(), Issues>) {
    let generator = generator(schema);
    let rng = &mut Rng::with_seed(1);
    let (mut passed, mut refused, mut disagreements) = (0, 0, Vec::new());
    for original in accepted(&generator, from_value) {
        for round in 0..24 {
            let instance = match round % 8 {
                0 => generator.candidate(rng),
                1 => mutate(&mutate(&original, rng), rng),
                _ => mutate(&original, rng),
            };
            let ours = from_value(&instance);
            assert_eq!(from_text(&instance.to_string()).is_ok(), ours.is_ok(), "{instance}");
            match (generator.validator().validate(&instance), ours) {
                (Ok(()), Ok(())) => passed += 1,
                (Err(_), Err(_)) => refused += 1,
                (Ok(()), Err(issues)) if is_deliberate(&issues, &instance) => {}
                (Ok(()), Err(issues)) => {
                    disagreements.push(format!("{issues}: refused {instance}"))
                }
                (Err(error), Ok(())) => disagreements.push(format!("{error}: accepted {instance}")),
            }
        }
    }
    disagreements.sort_by_key(String::len);
    assert!(disagreements.is_empty(), "{}\n{schema}", disagreements.join("\n"));
    assert!(passed >= 50 && refused >= 50 && passed + refused >= 700, "{passed} and {refused}");
}
