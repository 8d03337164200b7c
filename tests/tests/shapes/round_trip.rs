//! What a card writes passes its schema, and reads back equal by every route.

use std::fmt::Debug;

use kitn_cards::{Arguments, Card, CardEnvelope, CardSet};
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use crate::instances::{accepted, generator};

for_each_shape!(round_trips);
for_each_builtin!(round_trips);

fn round_trips<C: Card + Debug + PartialEq>() {
    let generator = generator(C::SCHEMA);
    for instance in accepted(&generator, |value| C::validate(value).map(drop)) {
        let envelope = CardEnvelope::new("id", C::validate(&instance).unwrap());
        let card = &envelope.data;
        assert_serde_agrees(&instance.to_string(), card);

        let written = serde_json::to_string(&envelope).unwrap();
        let data = &parse(&written)["data"];
        if let Err(error) = generator.validator().validate(data) {
            panic!("{error}: wrote {data} for {card:?}");
        }
        assert_eq!(envelope.validate().map_err(|issues| issues.to_string()), Ok(()), "{data}");
        assert_eq!(serde_json::from_str::<CardEnvelope<C>>(&written).unwrap(), envelope);

        let (text, pretty) = (data.to_string(), format!("{data:#}"));
        assert_serde_agrees(&text, card);
        let routes: [Arguments<'_>; 5] = [
            text.as_str().into(),
            pretty.as_str().into(),
            text.as_bytes().into(),
            data.into(),
            (&instance).into(),
        ];
        for arguments in routes {
            assert_eq!(&C::validate(arguments).unwrap(), card, "{data}");
            let read = C::from_tool_call(C::TOOL_NAME, arguments, "id").unwrap().unwrap();
            assert_eq!(read, envelope, "{data}");
            assert!(read.repairs().is_empty(), "{:?} in valid {instance}", read.repairs());
        }
    }
}

/// Plain serde reads the same card, except that it loses an explicit `null` in an `Option` field.
fn assert_serde_agrees<C: Card + Debug + PartialEq>(text: &str, card: &C) {
    let blurred = |card: &C| {
        let nulls = ["Some(None)", "Some(Null)", "Some(())", "Some(Note(None))", "Some(Nothing)"];
        nulls.iter().fold(format!("{card:?}"), |text, null| text.replace(null, "None"))
    };
    let plain: C = match serde_json::from_str(text) {
        Ok(plain) => plain,
        // With that feature, plain serde cannot read a float that it has buffered.
        Err(_) if cfg!(feature = "arbitrary_precision") && C::TYPE.starts_with("buffered") => {
            return;
        }
        Err(error) => panic!("{error} in {text}"),
    };
    if plain != *card {
        assert_eq!(blurred(&plain), blurred(card), "{text}");
    }
}
