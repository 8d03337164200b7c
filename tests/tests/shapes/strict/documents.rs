//! A card's schema, registered as a document, reads the wire forms of its own strict tools.

use std::fmt::Debug;

use kitn_cards::provider::{Anthropic, OpenAi, StrictRelaxed};
use kitn_cards::{Arguments, Card, Reader};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::wire::Wire;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use super::{only_schema, unlimited};
use crate::instances::{accepted, generator};

for_each_shape!(reads_as_a_document);
for_each_builtin!(reads_as_a_document);

fn reads_as_a_document<C: Card + Debug + PartialEq>() {
    let mut registry = unlimited();
    registry.add_schema("document", parse(C::SCHEMA)).unwrap().reader(Reader::new().repairs(false));
    let instances = accepted(&generator(C::SCHEMA), |value| C::validate(value).map(drop));
    for schema in [
        only_schema::<StrictRelaxed<OpenAi>>(&registry),
        only_schema::<StrictRelaxed<Anthropic>>(&registry),
    ] {
        let (wire, validator) = (Wire::new(&schema, C::SCHEMA), validator(&parse(&schema)));
        for data in &instances {
            let sent = wire.encode(data).unwrap_or_else(|| panic!("no form of {data} in {schema}"));
            assert!(validator.is_valid(&sent), "{sent} against {schema}");
            // Not `data` itself: a field left out comes back as its stated default, and on OpenAI
            // as `null` if the document lets it be null.
            let expected = C::validate(&wire.decode(&sent).unwrap()).unwrap();
            let text = sent.to_string();
            for arguments in [Arguments::from(text.as_str()), Arguments::from(&sent)] {
                let read = registry.tool_call("kai_document", arguments, "id").unwrap();
                let read = read.unwrap_or_else(|invalid| panic!("{}: {sent}", invalid.issues()));
                let card = C::validate(&read.data).map_err(|issues| issues.to_string());
                assert_eq!(card.as_ref(), Ok(&expected), "{sent}");
            }
        }
    }
}
