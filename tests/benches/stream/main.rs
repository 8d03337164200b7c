//! Assembling a turn, beside only parsing its JSON to `Value`s.
//!
//! Run with `cargo bench -p kitn-cards-tests --bench stream`, and perhaps a part of a row's name.

mod replies;
mod spelling;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Duration;

use kitn_cards::turn::{AnyProvider, Turn};
use replies::Said;
use serde_json::Value;
use spelling::Spelling::{self, Compact, Rewritten};
use sse_core::{SseDecoder, SseEvent};
use support::{Contestant, is_selected, micros, print_table, race};

const BUDGET: Duration = Duration::from_millis(400);

fn row(name: &str, bytes: usize, contestants: [Contestant<'_>; 2]) -> Vec<String> {
    let [ours, values] = race(contestants, BUDGET);
    let (size, ratio) = (format!("{:.1}", bytes as f64 / 1e3), format!("{:.1}x", values / ours));
    vec![name.to_owned(), size, micros(ours), micros(values), ratio]
}

/// Both sides use the same SSE parser.
fn framed(
    name: &str,
    provider: AnyProvider,
    said: &Said,
    stream: &str,
    size: usize,
) -> Vec<String> {
    let ours = || {
        let mut reader = provider.reader();
        for packet in stream.as_bytes().chunks(size) {
            reader.push(packet, |delta| _ = black_box(delta));
        }
        reader.finish().unwrap()
    };
    let values = || {
        let mut sse = SseDecoder::new();
        for mut packet in stream.as_bytes().chunks(size) {
            while let Some(event) = sse.next(&mut packet) {
                if let SseEvent::Message(event) = event.unwrap() {
                    black_box(parse(&event.data));
                }
            }
        }
    };
    check(&ours(), said);
    row(name, stream.len(), [Contestant::new(ours), Contestant::new(values)])
}

/// Events that a client took out of their framing, as Bedrock's always are.
fn unframed(name: &str, provider: AnyProvider, said: &Said, how: Spelling) -> Vec<String> {
    let events = Vec::from_iter(replies::events(provider, said).iter().map(|it| how.write(it)));
    let ours = || {
        let mut reader = provider.reader();
        events.iter().for_each(|event| reader.push_event(event, |delta| _ = black_box(delta)));
        reader.finish().unwrap()
    };
    let values = || events.iter().for_each(|event| _ = black_box(parse(event)));
    check(&ours(), said);
    let bytes = events.iter().map(String::len).sum();
    row(name, bytes, [Contestant::new(ours), Contestant::new(values)])
}

/// A turn knows that its arguments are whole, so where they are a string the peer parses that too.
fn whole(name: &str, provider: AnyProvider, said: &Said, how: Spelling) -> Vec<String> {
    let body = how.write(&replies::response(provider, said));
    let ours = || provider.reader().response(&body).unwrap();
    let strings = match provider {
        AnyProvider::OpenAi | AnyProvider::OpenAiResponses => vec![said.json(); replies::CALLS],
        _ => Vec::new(),
    };
    let values = || (parse(&body), Vec::from_iter(strings.iter().map(|json| parse(json))));
    check(&ours(), said);
    row(name, body.len(), [Contestant::new(ours), Contestant::new(values)])
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn check(turn: &Turn, said: &Said) {
    let arguments = Vec::from_iter(turn.calls().iter().map(|call| parse(call.arguments())));
    assert_eq!(
        (turn.text(), arguments),
        (&*said.text, vec![said.arguments.clone(); replies::CALLS])
    );
}

fn main() {
    let (small, large, foreign) = (Said::plain(12), Said::plain(400), Said::foreign(12));
    let (mut streams, mut responses) = (Vec::new(), Vec::new());
    for &provider in AnyProvider::ALL {
        for (case, said, how, packet) in [
            ("small", &small, Compact, 1400),
            ("large", &large, Compact, 1400),
            ("rewritten", &foreign, Rewritten, 1400),
            ("rewritten, 64-byte packets", &foreign, Rewritten, 64),
        ] {
            let name = format!("{provider}, {case}");
            let is_usual = packet == 1400;
            if is_selected(&format!("stream {name}")) {
                match provider {
                    AnyProvider::Bedrock if !is_usual => {}
                    AnyProvider::Bedrock => streams.push(unframed(&name, provider, said, how)),
                    _ => {
                        let stream = how.stream(&replies::events(provider, said));
                        streams.push(framed(&name, provider, said, &stream, packet));
                    }
                }
            }
            if is_usual && is_selected(&format!("response {name}")) {
                responses.push(whole(&name, provider, said, how));
            }
        }
    }
    let name = "openai, with reasoning details";
    if is_selected(&format!("stream {name}")) {
        let stream = Compact.stream(&replies::reasoned(&small));
        streams.push(framed(name, AnyProvider::OpenAi, &small, &stream, 1400));
    }
    let columns = ["Reply", "KB", "`TurnReader`", "To `Value`s", "Faster by"];
    print_table("Streams (µs)", &columns, &streams);
    print_table("Whole responses (µs)", &columns, &responses);
}
