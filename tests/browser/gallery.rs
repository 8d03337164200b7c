//! Draws every built-in card and every test shape for `gallery.test.js`.
//!
//! It prints the exhibits' names and answers as one line of JSON. Then, for each line `NAME BODY`,
//! it posts that body to a fresh card, and prints its HTML and what was recorded.

use std::time::SystemTime;

use indexmap::IndexMap;
use kitn_cards::builtin::BuiltinCard;
use kitn_cards::view::html::{self, Html};
use kitn_cards::view::{Post, View};
use kitn_cards::{Card, CardData, CardEnvelope, CardEvent, CardSet, CardThread, EventKind};
use kitn_cards_tests::forms::{ask, entries, instances, submission};
use kitn_cards_tests::with_shapes;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const WORDS: &[&str] = &["Oslo", "A short note", "blue", "Quarterly report"];
const MARKUP: &str = "<x-injected onclick=\"1\">&amp;'</p>";

/// Ask the user to pick one of these flights.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Booking)]
struct Flights {
    title: String,
    flights: Vec<Flight>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Flight {
    #[card(title = "Flight")]
    id: String,
    departs: String,
    #[card("x-kai-unit" = "EUR")]
    price: u32,
    direct: bool,
}

#[derive(CardData, Serialize, Deserialize)]
struct Booking {
    #[card("x-kai-options" = "flights.id")]
    flight: String,
    #[card(maximum = 3)]
    bags: u8,
}

#[derive(CardSet)]
enum SampleCard {
    Builtin(BuiltinCard),
    Flights(Flights),
}

#[derive(Deserialize)]
struct Sample {
    #[serde(rename = "type")]
    card_type: String,
    data: Value,
    answer: Option<EventKind>,
}

#[derive(Serialize)]
struct Exhibit {
    /// What to enter, and what should then be recorded.
    answer: Option<(Vec<(String, String)>, Value)>,
    #[serde(skip)]
    draw: Box<dyn Fn(&str) -> Value>,
}

fn exhibit<S: CardSet + 'static>(
    card: impl Fn() -> CardEnvelope<S> + 'static,
    answer: Option<CardEvent>,
) -> Exhibit {
    let view = View::of(&card());
    let draw = move |event: &dyn Fn(&mut View) -> Option<CardEvent>| {
        let mut thread = CardThread::new();
        let mut view = View::of(thread.upsert(card()).unwrap());
        if let Some(event) = event(&mut view) {
            match thread.apply(&event, SystemTime::UNIX_EPOCH) {
                Ok(_) => view = View::of(thread.get("id").unwrap()),
                Err(error) => view.refuse(&event, &error),
            }
        }
        json!({"html": Html::new("").sandbox("/sandbox").card(&view), "recorded": thread.get("id").unwrap().resolution})
    };
    Exhibit {
        answer: answer.map(|event| {
            (entries(view, &event), draw(&|_| Some(event.clone()))["recorded"].take())
        }),
        draw: Box::new(move |body| draw(&|view| view.read(&Post::parse(body.as_bytes()).ok()?))),
    }
}

fn shape<C: Card + 'static>(name: &str, exhibits: &mut IndexMap<String, Exhibit>) {
    for (prefix, texts) in [("shape", WORDS), ("markup", &[MARKUP, "<x-injected>", "'<x-injected"])]
    {
        let fullest = instances::<C>(texts).take(8).max_by_key(|it| it.to_string().len()).unwrap();
        let card = move || CardEnvelope::new("id", C::validate(&fullest).unwrap());
        exhibits.insert(format!("{prefix}-{name}"), exhibit(card, None));
    }
    // What the form itself makes of an instance can be entered there.
    let entered = instances::<C>(WORDS).filter_map(|instance| {
        let mut view = View::of(&ask::<C>());
        let entries = entries(view.clone(), &submission(&view, instance));
        let is_typeable = |(_, value): &(_, String)| {
            // A time box has no place for seconds.
            let has_seconds = value.matches(':').count() == 2 && value.contains(":59.");
            value.is_ascii() && !value.contains(char::is_control) && !has_seconds
        };
        let event = view.read(&kitn_cards_tests::forms::post(&view, "0", &entries))?;
        (entries.len() <= 24
            && entries.iter().all(is_typeable)
            && ask::<C>().answer(&event).is_ok())
        .then_some((entries.len(), event))
    });
    let (_, event) = entered.take(8).max_by_key(|(count, _)| *count).expect(name);
    exhibits.insert(format!("ask-{name}"), exhibit(ask::<C>, Some(event)));
}

/// Adds markup to each string that the card lets have it.
fn with_markup(card_type: &str, mut data: Value) -> Value {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        match value {
            Value::String(_) => vec![at],
            Value::Array(items) => {
                (0..).zip(items).flat_map(|(key, it)| pointers(it, format!("{at}/{key}"))).collect()
            }
            Value::Object(members) => {
                members.iter().flat_map(|(key, it)| pointers(it, format!("{at}/{key}"))).collect()
            }
            _ => Vec::new(),
        }
    }

    for pointer in pointers(&data, String::new()) {
        let mut changed = data.clone();
        let text = changed.pointer_mut(&pointer).unwrap();
        *text = format!("{}{MARKUP}", text.as_str().unwrap()).into();
        if CardEnvelope::untyped(card_type, "id", changed.clone())
            .into_typed::<SampleCard>()
            .is_ok()
        {
            data = changed;
        }
    }
    data
}

fn main() {
    let mut exhibits = IndexMap::new();
    let samples: IndexMap<String, Sample> =
        serde_json::from_str(include_str!("samples.json")).unwrap();
    for (name, Sample { card_type, data, answer }) in samples {
        let card = |data: Value| {
            let untyped = CardEnvelope::untyped(&card_type, "id", data);
            move || untyped.clone().into_typed::<SampleCard>().unwrap()
        };
        let answer = answer.map(|kind| CardEvent { kind, card_id: "id".into(), revision: None });
        exhibits.insert(
            format!("markup-{name}-card"),
            exhibit(card(with_markup(&card_type, data.clone())), None),
        );
        exhibits.insert(name, exhibit(card(data), answer));
    }
    macro_rules! add {
        ($($(#[$gate:meta])* $name:ident: $card:ty,)*) => {$(
            $(#[$gate])*
            shape::<$card>(stringify!($name), &mut exhibits);
        )*};
    }
    with_shapes!(add! {});

    let files = json!({"/cards.css": html::STYLESHEET, "/cards.js": html::SCRIPT, "/sandbox": html::SANDBOX_PAGE});
    println!(
        "{}",
        json!({"exhibits": exhibits, "files": files, "policy": html::POLICY, "sandboxPolicy": html::SANDBOX_POLICY})
    );
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let (name, body) = line.split_once(' ').unwrap();
        println!("{}", (exhibits[name].draw)(body));
    }
}
