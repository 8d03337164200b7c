//! What a 100 KB card costs, when it comes in pieces of 16 bytes. `--nocapture` prints the ratios.

use std::time::SystemTime;

use kitn_cards::a2ui::{AgUiRun, Catalog, Session};
use kitn_cards::ag_ui::RunAgentInput;
use kitn_cards::conversation::Update;
use kitn_cards::provider::OpenAiCompatible;
use kitn_cards::turn::Model;
use kitn_cards::{Card, CardData, Conversation, Offer};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Renderer;

const SIZE: usize = 100_000;

#[derive(Card, Serialize, Deserialize)]
struct Report {
    text: Option<String>,
    rows: Option<Vec<Row>>,
    numbers: Option<Vec<u8>>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Row {
    id: u32,
    name: String,
    #[card(format = "uri")]
    url: Option<String>,
}

fn stream(arguments: &str, mut show: impl FnMut(Update<'_, Report>)) {
    let (model, offer) = (Model::new::<OpenAiCompatible>("model"), Offer::new());
    let mut chat = Conversation::<Report>::new();
    chat.handle("Go", SystemTime::now(), &mut show).unwrap();
    let mut step = chat.next_request(&model, &offer).unwrap().unwrap();
    let call = |call| json!({"delta": {"tool_calls": [call]}});
    let first = call(json!({"index": 0, "id": "1", "function": {"name": "kai_report"}}));
    let pieces = arguments.as_bytes().chunks(16).map(|piece| {
        call(json!({"index": 0, "function": {"arguments": str::from_utf8(piece).unwrap()}}))
    });
    let last = json!({"delta": {}, "finish_reason": "tool_calls"});
    for choice in [first].into_iter().chain(pieces).chain([last]) {
        step.push(format!("data: {}\n\n", json!({"choices": [choice]})).as_bytes(), &mut show);
    }
    step.finish(SystemTime::now(), &mut show).unwrap();
}

/// The bytes sent for each byte of the card: on the basic catalog, on a custom one, and over AG-UI.
fn ratios(name: &str, card: Value) -> Vec<f64> {
    let arguments = card.to_string();
    assert!((SIZE..SIZE * 11 / 10).contains(&arguments.len()), "{}", arguments.len());
    let mut sent = Vec::new();
    for mut session in [Session::new(), Session::new().catalog(Catalog::new("own"))] {
        let (mut screen, mut sizes) = (Renderer::default(), Vec::new());
        stream(&arguments, |update| {
            let messages = session.show(update);
            screen.take(&messages);
            sizes.extend(messages.iter().map(|it| json!(it).to_string().len() + 1));
        });
        assert!(screen.is_live && sizes.len() > 20, "drafts are drawn, and the card stays");
        sent.push(sizes.iter().sum::<usize>());
    }
    let request =
        RunAgentInput::from_slice(br#"{"threadId":"t","runId":"r","messages":[]}"#).unwrap();
    let mut bytes = 0;
    let mut run = AgUiRun::new(&request, Session::new(), |event| bytes += event.len());
    stream(&arguments, |update| run.update(update));
    run.finish();
    sent.push(bytes);
    let ratios = Vec::from_iter(sent.iter().map(|it| *it as f64 / arguments.len() as f64));
    println!("{name}: {ratios:.1?}");
    ratios
}

fn assert_within_ten_times(name: &str, card: Value) {
    assert!(ratios(name, card).iter().all(|ratio| *ratio <= 10.0));
}

#[test]
fn one_long_string() {
    assert_within_ten_times("prose", json!({"text": "Some plain words. ".repeat(SIZE / 18 + 1)}));
    assert_within_ten_times("markup", json!({"text": "*".repeat(SIZE)}));
}

#[test]
fn many_small_values() {
    let rows = Value::from_iter((0..4600).map(|id| json!({"id": id, "name": "a"})));
    assert_within_ten_times("rows", json!({"rows": rows}));
    assert_within_ten_times("numbers", json!({"numbers": vec![0; SIZE / 2]}));
}

#[test]
fn many_rows_with_links() {
    let row = |id| json!({"id": id, "name": "a", "url": format!("https://a.example/{id}")});
    assert_within_ten_times("links", json!({"rows": Value::from_iter((0..1950).map(row))}));
}
