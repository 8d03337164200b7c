//! Every valid value has a wire form, which reads back equal.

use std::fmt::Debug;

use kitn_cards::provider::{Anthropic, OpenAi, StrictRelaxed};
use kitn_cards::{Card, CardEnvelope};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::wire::Wire;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use super::{assert_reads_as, wire_schema};
use crate::instances::{accepted, generator};

for_each_shape!(has_a_wire_form);
for_each_builtin!(has_a_wire_form);

fn has_a_wire_form<C: Card + Debug + PartialEq>() {
    let instances = accepted(&generator(C::SCHEMA), |value| C::validate(value).map(drop));
    let schemas =
        [wire_schema::<C, StrictRelaxed<OpenAi>>(), wire_schema::<C, StrictRelaxed<Anthropic>>()];
    for schema in schemas {
        let (wire, validator) = (Wire::new(&schema, C::SCHEMA), validator(&parse(&schema)));
        for instance in &instances {
            let envelope = CardEnvelope::new("id", C::validate(instance).unwrap());
            let data = &parse(&serde_json::to_string(&envelope).unwrap())["data"];
            let sent = wire.encode(data).unwrap_or_else(|| panic!("no form of {data} in {schema}"));
            if let Err(error) = validator.validate(&sent) {
                panic!("{error}: {sent} against {schema}");
            }
            assert_reads_as(&sent, &envelope.data);
        }
    }
}
