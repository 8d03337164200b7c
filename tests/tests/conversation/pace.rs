//! Drafts that are resent whole.

use std::time::SystemTime;

use kitn_cards::conversation::{DraftPace, Update};
use kitn_cards::provider::OpenAi;
use kitn_cards::testing::Reply;
use kitn_cards::turn::Model;
use kitn_cards::{Card, CardData, Conversation, Offer};
use serde::{Deserialize, Serialize};

/// A report.
#[derive(Card, Serialize, Deserialize)]
struct Report {
    text: String,
    rows: Vec<Row>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Row {
    n: usize,
}

/// How many drafts there were, and the size of each that was due.
fn paced(report: &Report) -> (usize, Vec<usize>) {
    let (model, offer) = (Model::new::<OpenAi>("m"), Offer::new());
    let (mut pace, mut drafts, mut sent) = (DraftPace::new(), 0, Vec::new());
    let mut chat = Conversation::<Report>::new();
    chat.handle("Hi", SystemTime::UNIX_EPOCH, |_| {}).unwrap();
    let mut step = chat.next_request(&model, &offer).unwrap().unwrap();
    for packet in Reply::new().call(report).stream(model.provider()) {
        step.push(&packet, |update| {
            if let Update::Draft(draft) = update {
                drafts += 1;
                sent.extend(pace.is_due(&draft).then(|| draft.data.to_string().len()));
            }
        });
    }
    (drafts, sent)
}

#[test]
fn a_small_card_is_sent_piece_by_piece() {
    let (drafts, sent) = paced(&Report { text: "word ".repeat(40), rows: Vec::new() });
    assert!(drafts > 10);
    // The string may end with a piece of one or two bytes.
    assert!(sent.len() + 1 >= drafts, "{sent:?}");
}

#[test]
fn a_large_card_costs_under_ten_times_its_size_in_a_protocol_that_triples_it() {
    let text = Report { text: "a \"line\"\n".repeat(12_000), rows: Vec::new() };
    let rows = Report { text: String::new(), rows: (0..12_000).map(|n| Row { n }).collect() };
    for report in [text, rows] {
        let (_, sent) = paced(&report);
        // The worst case is a card that ends just after a resend.
        let last = *sent.last().unwrap();
        assert!(last > 60_000, "{sent:?}");
        assert!(3 * (sent.iter().sum::<usize>() + last) < 10 * last + 100_000, "{sent:?}");
        let size = serde_json::to_string(&report).unwrap().len();
        assert!(3 * (sent.iter().sum::<usize>() + size) < 10 * size, "{sent:?}");
    }
}
