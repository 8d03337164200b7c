//! Times drawing and form posts at three sizes, and counts what each protocol sends for a card.
//!
//! `cargo bench -p kitn-cards-tests --bench screens [-- part of a row's name]`

mod support;

use std::time::{Duration, Instant, SystemTime};

use kitn_cards::a2ui::{Session, Surface};
use kitn_cards::builtin::BuiltinCard;
use kitn_cards::conversation::{DraftPace, Update};
use kitn_cards::testing::Reply;
use kitn_cards::turn::AnyProvider;
use kitn_cards::view::html::Html;
use kitn_cards::view::{Post, View};
use kitn_cards::{Card, CardData, CardEnvelope, CardSet, Conversation, Offer, ag_ui, ai_sdk};
use kitn_cards_tests::forms::{entries, submission};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use support::{Contestant, is_selected, micros, print_table, race};

#[derive(Card, Serialize, Deserialize)]
struct Ledger {
    lines: Vec<Line>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Line {
    payee: String,
    cents: i64,
    cleared: bool,
}

#[derive(CardSet)]
enum AppCard {
    Builtin(Box<BuiltinCard>),
    Ledger(Ledger),
}

/// A name, a card's type, and its data with so many parts. About 1,000 parts make 100 KB.
type Input = (&'static str, &'static str, fn(usize) -> Value);

const INPUTS: [Input; 5] = [
    ("a table", "ledger", |parts| {
        let line = |at: usize| json!({"payee": format!("Shop {at} & Sons"), "cents": at * 37, "cleared": at.is_multiple_of(3)});
        json!({"lines": Vec::from_iter((0..parts * 7 / 4).map(line))})
    }),
    ("a choice", "choice", |parts| {
        let option = |at| json!({"id": format!("o{at}"), "label": format!("Room {at}"), "description": "Two beds, and a view of the harbour", "meta": "€120"});
        json!({"prompt": "Which?", "options": Vec::from_iter((0..parts).map(option))})
    }),
    ("a form", "form", |parts| {
        let field =
            |at| (format!("q{at}"), json!({"type": "string", "title": format!("Question {at}")}));
        json!({"type": "object", "properties": Map::from_iter((0..parts * 2).map(field))})
    }),
    ("source files", "artifact", |parts| {
        let file =
            |at| json!({"path": format!("src/{at}.rs"), "code": "let a = b(&c)?;\n".repeat(28)});
        json!({"files": Vec::from_iter((0..(parts / 5).min(500)).map(file))})
    }),
    (
        "prose",
        "confirm",
        |parts| json!({"body": "It's \"done\" <soon>. ".repeat(parts * 9 / 2), "actions": [{"id": "a", "label": "OK"}]}),
    ),
];

fn drawing() {
    let (mut rows, html) = (Vec::new(), Html::new("/"));
    for (name, card_type, make) in INPUTS.into_iter().filter(|input| is_selected(input.0)) {
        for data in [10, 100, 1_000, 10_000].map(make) {
            let bytes = data.to_string().len();
            let card = CardEnvelope::untyped(card_type, "1", data).into_typed::<AppCard>().unwrap();
            let contestants = [
                Contestant::new(|| html.card(&View::of(&card))),
                Contestant::new(|| {
                    serde_json::to_string(&Surface::of(&View::of(&card)).messages())
                }),
                Contestant::new(|| serde_json::to_string(&card)),
            ];
            let times = race(contestants, Duration::from_millis(400));
            let per_byte = times[..2].iter().map(|time| format!("{:.0}", time / bytes as f64));
            rows.push(
                [name.to_owned(), bytes.to_string()]
                    .into_iter()
                    .chain(times.map(micros))
                    .chain(per_byte)
                    .collect(),
            );
        }
    }
    let columns =
        ["Card", "Bytes", "HTML", "A2UI", "Its JSON alone", "HTML, ns a byte", "A2UI, ns a byte"];
    print_table("Drawing (µs)", &columns, &rows);
}

fn posts() {
    let mut rows = Vec::new();
    for fields in [10, 100, 1_000, 10_000].into_iter().filter(|_| is_selected("a post")) {
        let card = CardEnvelope::untyped("form", "1", INPUTS[2].2(fields / 2))
            .into_typed::<AppCard>()
            .unwrap();
        let view = View::of(&card);
        let answer = submission(&view, (0..fields).map(|at| (format!("q{at}"), "Yes")).collect());
        let pairs =
            entries(view, &answer).into_iter().map(|(name, value)| format!("&{name}={value}"));
        let body = format!("card=1&revision=1&press=0{}", String::from_iter(pairs));
        let read = || {
            let event = View::of(&card).read(&Post::parse(body.as_bytes()).unwrap()).unwrap();
            card.answer(&event).ok().unwrap()
        };
        let [time] = race([Contestant::new(read)], Duration::from_millis(400));
        rows.push(vec![fields.to_string(), micros(time), format!("{:.0}", time / fields as f64)]);
    }
    print_table("A post to a checked answer (µs)", &["Fields", "Time", "ns a field"], &rows);
}

/// Streams a reply through a conversation.
fn play(packets: &[Vec<u8>], mut show: impl FnMut(Update<'_, AppCard>)) {
    let (mut chat, offer, now) = (Conversation::<AppCard>::new(), Offer::new(), SystemTime::now());
    chat.handle("Hi", now, |_| ()).unwrap();
    let mut step = chat.next_request(&AnyProvider::Anthropic.model("m"), &offer).unwrap().unwrap();
    packets.iter().for_each(|packet| step.push(packet, &mut show));
    step.finish(now, show).unwrap();
    assert_eq!(chat.cards().iter().len(), 1);
}

fn streaming() {
    type Protocol = fn(&[Vec<u8>], &mut dyn FnMut(String));
    let protocols: [Protocol; 5] = [
        |packets, send| play(packets, |update| send(serde_json::to_string(&update).unwrap())),
        |packets, send| {
            let (mut pace, html) = (DraftPace::new(), Html::new("/"));
            play(packets, |update| match update {
                Update::Draft(draft) if !pace.is_due(&draft) => {}
                _ => View::of_update(update).into_iter().for_each(|view| send(html.card(&view))),
            });
        },
        |packets, send| {
            let request = ai_sdk::ChatRequest::from_slice(br#"{"id":"t","messages":[]}"#).unwrap();
            let mut run = ai_sdk::Run::new(&request, send);
            play(packets, |update| run.update(update));
            run.finish();
        },
        |packets, send| {
            let body = br#"{"threadId":"t","runId":"r","messages":[]}"#;
            let request = ag_ui::RunAgentInput::from_slice(body).unwrap();
            let mut run = ag_ui::Run::new(&request, send);
            play(packets, |update| run.update(update));
            run.finish();
        },
        |packets, send| {
            let mut session = Session::new();
            play(packets, |update| {
                session.show(update).iter().for_each(|it| send(serde_json::to_string(it).unwrap()))
            });
        },
    ];
    let mut rows = Vec::new();
    for (name, card_type, make) in INPUTS.into_iter().filter(|input| is_selected(input.0)) {
        let arguments = make(1_000).to_string();
        let packets = Reply::new()
            .raw_call(format!("kai_{card_type}"), &arguments)
            .stream(AnyProvider::Anthropic);
        let cells = protocols.map(|protocol| {
            let (mut sent, start) = (0, Instant::now());
            protocol(&packets, &mut |text| sent += text.len());
            format!(
                "{:.1}x, {} ms",
                sent as f64 / arguments.len() as f64,
                start.elapsed().as_millis()
            )
        });
        rows.push(
            [name.to_owned(), arguments.len().to_string()].into_iter().chain(cells).collect(),
        );
    }
    let columns = ["Card", "Bytes", "Updates", "HTML", "AI SDK", "AG-UI", "A2UI"];
    print_table("Bytes sent for each byte of a streamed card", &columns, &rows);
}

fn main() {
    drawing();
    posts();
    streaming();
}
