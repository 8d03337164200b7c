//! `mcp_apps` without a transport. tests/protocols/mcp drives it with the official clients.

mod apps;
mod elicitation;

use std::time::SystemTime;

use kitn_cards::builtin::BuiltinCard;
use kitn_cards::mcp_apps::{Call, CardServer, Host, Next};
use kitn_cards::{Card, CardData, CardSet, CardThread};
use rmcp::model::{ProtocolVersion, ServerResult};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json};

/// Ask for a payment.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Payment, check_answer = Self::is_covered)]
struct Invoice {
    due: u32,
}

#[derive(CardData, Serialize, Deserialize)]
struct Payment {
    #[card(multiple_of = 5)]
    amount: u32,
    payer: Payer,
}

#[derive(CardData, Serialize, Deserialize)]
struct Payer {
    #[card(pattern = "^[A-Z]{2}$")]
    country: String,
    is_business: bool,
}

impl Invoice {
    fn is_covered(&self, payment: &Payment) -> Result<(), &'static str> {
        if payment.amount >= self.due { Ok(()) } else { Err("is less than is due") }
    }
}

/// Show a note.
#[derive(Card, Serialize, Deserialize)]
#[card(resource_uri = "ui://app/note")]
struct Note {
    text: String,
}

#[derive(CardSet)]
enum AppCard {
    Builtin(Box<BuiltinCard>),
    Invoice(Invoice),
    Note(Note),
}

fn host(capabilities: Value) -> Host {
    Host::new(Some(from_value(capabilities).unwrap()), Some(ProtocolVersion::V_2026_07_28))
}

fn apps_host() -> Host {
    let ui = json!({"mimeTypes": ["text/html;profile=mcp-app"]});
    host(json!({"extensions": {"io.modelcontextprotocol/ui": ui}}))
}

fn confirm() -> Value {
    let actions = json!([{"id": "pay", "label": "Pay"}, {"id": "no", "label": "No"}]);
    json!({"body": "Pay?", "dismissible": true, "actions": actions})
}

fn form_of(field: Value) -> Value {
    json!({"type": "object", "properties": {"key": field}})
}

/// A server that keeps its thread only as text, and saves it only when it is told to.
struct Server {
    cards: CardServer<AppCard>,
    host: Host,
    stored: String,
    answers: Vec<AppCardAnswer>,
}

impl Server {
    fn new(host: Host) -> Self {
        let stored = json!(CardThread::<AppCard>::new()).to_string();
        Self { cards: CardServer::new(), host, stored, answers: Vec::new() }
    }

    fn send(&mut self, request: Value) -> Value {
        let call = Call::new(&from_value(request).unwrap(), self.host).expect("one of our tools");
        let mut thread = serde_json::from_str(&self.stored).unwrap();
        let handled = self.cards.run(&call, &mut thread, SystemTime::now());
        if handled.is_changed {
            self.stored = json!(thread).to_string();
        }
        self.answers.extend(handled.answer);
        let Next::Respond(response) = handled.next else { panic!("2026-07-28 sends no requests") };
        json!(ServerResult::from(response))
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.send(json!({"name": name, "arguments": arguments}))
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn status(result: &Value) -> Value {
    serde_json::from_str(text(&result["content"][0]["text"])).unwrap()
}

#[track_caller]
fn assert_error(result: &Value, words: &str) {
    assert_eq!(result["isError"], true, "{result}");
    assert!(text(&result["content"][0]["text"]).contains(words), "{result}");
}
