//! An app's own cards, from their strict tools through a stream to the user's answer.

mod cards;

use std::time::SystemTime;

use cards::{AppCard, AppCardAnswer, Decision};
use kitn_cards::provider::{Anthropic, JsonSchema, OpenAi, StrictRelaxed};
use kitn_cards::turn::{Drafts, TurnReader};
use kitn_cards::{Applied, CardSet, CardThread, Tools, tools};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::wire::Wire;
use serde_json::{Value, json};

/// The data of each card, in the set's order.
fn data() -> Vec<Value> {
    vec![
        #[cfg(feature = "foreign")]
        json!({"legs": [{"to": "LHR", "departs": "2027-03-01T10:00:00-08:00"}], "total": "812.40"}),
        json!({"series": [
            {"kind": "line", "points": [[0.5, 1.5]]},
            {"kind": "bar", "values": {"May": 2.5}},
        ]}),
        json!({"text": "First", "replies": [{"text": "Second", "replies": []}]}),
        json!({"rows": ["Ada"], "next": "page-2"}),
        json!({"rows": [7]}),
        json!({"to": ["ada@example.com"], "subject": "Minutes"}),
    ]
}

/// A call's id, its name, and its arguments in pieces.
type Call<'a> = (&'a str, &'a str, Vec<String>);

/// What a model that is held to the tools would send.
fn calls(strict: Tools<'static>) -> Vec<Call<'static>> {
    let plain = tools::<AppCard, JsonSchema>();
    let cards = AppCard::TYPES.iter().zip(data()).zip(strict.iter().zip(plain));
    Vec::from_iter(cards.map(|((id, data), (tool, plain))| {
        let sent = Wire::new(tool.schema(), plain.schema()).encode(&data).unwrap();
        assert!(tool.is_strict() && validator(&parse(tool.schema())).is_valid(&sent), "{sent}");
        let letters = Vec::from_iter(sent.to_string().chars());
        (*id, tool.name(), letters.chunks(7).map(String::from_iter).collect())
    }))
}

#[test]
fn the_circle_closes_on_openai() {
    let mut events = Vec::new();
    let event = |call| json!({"choices": [{"delta": {"tool_calls": [call]}}]});
    for (index, (id, name, pieces)) in
        calls(tools::<AppCard, StrictRelaxed<OpenAi>>()).iter().enumerate()
    {
        events.push(event(json!({"index": index, "id": id, "function": {"name": name}})));
        for piece in pieces {
            events.push(event(json!({"index": index, "function": {"arguments": piece}})));
        }
    }
    events.push(json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}));
    show_and_answer(TurnReader::new::<OpenAi>(), &events);
}

#[test]
fn the_circle_closes_on_anthropic() {
    let mut events = vec![json!({"type": "message_start", "message": {"content": []}})];
    for (index, (id, name, pieces)) in
        calls(tools::<AppCard, StrictRelaxed<Anthropic>>()).iter().enumerate()
    {
        let block = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        for piece in pieces {
            let delta = json!({"type": "input_json_delta", "partial_json": piece});
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}));
    events.push(json!({"type": "message_stop"}));
    show_and_answer(TurnReader::new::<Anthropic>(), &events);
}

fn show_and_answer(mut reader: TurnReader, events: &[Value]) {
    let (mut drafts, mut updates) = (Drafts::new::<AppCard>(), 0);
    for event in events {
        reader.push(format!("data: {event}\n\n").as_bytes(), |delta| {
            updates += usize::from(drafts.push(delta).is_some());
        });
    }
    assert!(updates > 2 * AppCard::TYPES.len(), "only {updates} updates");
    assert_eq!(Vec::from_iter(drafts.snapshots().map(|card| card.draft.clone())), data());

    let mut thread = CardThread::new();
    for call in reader.finish().unwrap().calls() {
        let card = call.card::<AppCard>().unwrap().unwrap_or_else(|invalid| panic!("{invalid}"));
        thread.upsert(card).unwrap();
    }
    assert_eq!(Vec::from_iter(thread.iter().map(|card| json!(card)["data"].take())), data());

    let mut send = |to: &str| {
        let data = json!({"decision": "send", "to": to});
        let event = json!({"kind": "submit", "cardId": "email", "data": data});
        thread.apply(&serde_json::from_value(event).unwrap(), SystemTime::UNIX_EPOCH)
    };
    assert!(send("eve@example.com").unwrap_err().to_string().contains("is not a recipient"));
    let Ok(Applied::Answered(AppCardAnswer::Email(decision))) = send("ada@example.com") else {
        panic!("the answer was refused");
    };
    assert_eq!(decision, Decision::Send { to: "ada@example.com".into() });
}
