//! Every card's surfaces, against the official A2UI schemas.

use std::marker::PhantomData;
use std::sync::LazyLock;

use fastrand::Rng;
use jsonschema::{Registry, Validator};
use kitn_cards::a2ui::{Action, Catalog, Click, Surface};
use kitn_cards::view::{Control, Post, View};
use kitn_cards::{AnswerError, Card, CardEnvelope, testing};
use kitn_cards_tests::generate::Generator;
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const INSTANCES: usize = 12;

for_each_builtin!(
    #[ignore = "needs KITN_CONFORMANCE_DATA"]
    is_drawn
);
for_each_shape!(
    #[ignore = "needs KITN_CONFORMANCE_DATA"]
    is_drawn_and_asked
);

static BASIC: LazyLock<Validator> =
    LazyLock::new(|| messages_on(official("catalogs/basic/catalog.json")));

/// A card whose answer has this shape.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = A)]
struct Ask<A: Card> {
    #[serde(skip)]
    answer: PhantomData<A>,
}

fn official(file: &str) -> Value {
    crate::load(&format!("protocols/a2ui/v0_9/{file}"))
}

fn messages_on(mut catalog: Value) -> Validator {
    let url = |file| format!("https://a2ui.org/specification/v0_9/{file}");
    catalog["$id"] = url("catalog.json").into();
    let documents =
        [(url("catalog.json"), catalog), (url("common_types.json"), official("common_types.json"))];
    let registry = Registry::new().extend(documents).unwrap().prepare().unwrap();
    let options = jsonschema::options().with_registry(&registry).should_validate_formats(true);
    options.build(&official("server_to_client.json")).unwrap()
}

fn checked(validator: &Validator, surface: &Surface) -> Value {
    let messages = json!(surface.messages());
    for message in messages.as_array().unwrap() {
        assert!(validator.is_valid(message), "{message}");
    }
    messages
}

fn instances<C: Card>() -> Vec<(C, Value)> {
    let generator = Generator::new(&parse(C::SCHEMA));
    let drawn = (0..2000).map(|seed| generator.valid(&mut Rng::with_seed(seed)));
    let valid = drawn.filter_map(|data| Some((C::validate(&data).ok()?, data)));
    let instances = Vec::from_iter(valid.take(INSTANCES));
    assert_eq!(instances.len(), INSTANCES);
    instances
}

fn is_drawn<C: Card>() {
    let catalog = Catalog::<C>::new("https://example.com/catalog");
    let custom = messages_on(catalog.to_json());
    for (card, data) in instances::<C>() {
        let card = CardEnvelope::new("1", card);
        let mut view = View::of(&card);
        checked(&BASIC, &Surface::of(&view));
        view.loads_remote = true;
        checked(&BASIC, &Surface::of(&view));
        checked(&BASIC, &Surface::of(&View::of_draft::<C>(C::TYPE, "1", &data)));

        // The catalog's schema of the card is reached only when the card is written in place.
        let mut update = checked(&custom, &catalog.surface(&card, &[]).unwrap())[2].take();
        update["updateComponents"]["components"][0]["card"] = json!(card);
        assert!(custom.is_valid(&update), "{update}");
    }
}

/// A form that holds a value sends the same as it does in HTML.
fn is_drawn_and_asked<C: Card>() {
    is_drawn::<C>();
    let mut card = CardEnvelope::new("1", Ask::<C> { answer: PhantomData });
    let issues = Ask::<C>::validate("0").err().unwrap();
    for (_, data) in instances::<C>() {
        card.resolution = None;
        let mut view = View::of(&card);
        view.refuse(&testing::submit("1", &data), &AnswerError::Invalid(issues.clone()));
        let form = &checked(&BASIC, &Surface::of(&view))[1]["updateDataModel"]["value"]["form"];
        let context = json!({"revision": 1, "press": "0", "form": form});
        let action = json!({"name": "press", "surfaceId": "1", "context": context});
        let Ok(Click::Form(post)) = Action::deserialize(action).unwrap().read() else { panic!() };
        assert_eq!(View::of(&card).read(&post), View::of(&card).read(&posted(&view)), "{data}");

        card.resolution =
            Some(Deserialize::deserialize(json!({"kind": "submit", "data": data})).unwrap());
        let answered = checked(&BASIC, &Surface::of(&View::of(&card)));
        assert!(answered[1]["updateDataModel"]["value"].get("form").is_none());
    }
}

fn posted(view: &View) -> Post {
    let mut pairs = vec![("card", "1".to_owned()), ("revision", "1".into()), ("press", "0".into())];
    for field in view.form().unwrap().descendants() {
        if let Control::Rows { rows, .. } = &field.control {
            pairs.push((&field.name, rows.len().to_string()));
        }
        pairs.extend(field.entered.iter().map(|value| (&*field.name, value.clone())));
    }
    Post::from_pairs(pairs).unwrap()
}
