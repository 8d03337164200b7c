//! Valid instances of a card.

use fastrand::Rng;
use kitn_cards::Issues;
use kitn_cards_tests::generate::Generator;
use kitn_cards_tests::oracle::parse;
use serde_json::Value;

use crate::differences::is_deliberate;

pub(crate) type Validate = fn(&Value) -> Result<(), Issues>;

pub(crate) fn generator(schema: &str) -> Generator {
    Generator::new(&parse(schema)).with_hook(|schema, _| real_date(schema))
}

/// The patterns of dates without an offset know nothing of the calendar.
pub(crate) fn real_date(schema: &Value) -> Option<Value> {
    let rest = schema["pattern"].as_str()?.strip_prefix(r"^\d{4}-\d{2}-\d{2}")?;
    Some(Value::from(match (rest.starts_with('T'), rest.contains("[+-]")) {
        (true, _) => "2024-02-29T23:59:01.5",
        (false, false) => "2024-02-29 23:59:01.5",
        (false, true) => "2024-02-29 23:59:01.5 -08:00:00",
    }))
}

/// Instances that both the schema and the card accept.
pub(crate) fn accepted(generator: &Generator, validate: Validate) -> Vec<Value> {
    const WANTED: usize = 40;
    let is_accepted = |instance: &Value| {
        let Err(issues) = validate(instance) else { return true };
        assert!(is_deliberate(&issues, instance), "refused {instance}\n{issues}");
        false
    };
    let drawn = (0..2000).map(|seed| generator.valid(&mut Rng::with_seed(seed)));
    let instances: Vec<_> = drawn.filter(is_accepted).take(WANTED).collect();
    assert_eq!(instances.len(), WANTED);
    instances
}
