//! The whole loop, on the scripted model.

mod approvals;
mod cards;
mod pace;
mod random;

use std::time::{Duration, SystemTime};

use kitn_cards::builtin::{Action, Confirm, Form, Link};
use kitn_cards::conversation::{CallToRun, ConversationError, Handled, Input, Update};
use kitn_cards::testing::Reply;
use kitn_cards::turn::{AnyProvider, Model};
use kitn_cards::{Approval, CardSet, Conversation, Offer, ServerOnly, Tool, ToolSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq, CardSet)]
enum AppCard {
    Confirm(Confirm),
    Form(Form),
    Link(Link),
}

#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
struct Search {
    text: String,
}

#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
#[card(approval = Self::ask)]
struct Pay {
    #[card(minimum = 1)]
    cents: u32,
    #[card(server)]
    account: ServerOnly<String>,
}

impl Pay {
    fn ask(&self) -> Approval {
        Approval::new(format!("Pay {}?", self.cents))
    }
}

#[derive(Debug, Clone, PartialEq, ToolSet)]
enum AppTool {
    Search(Search),
    Pay(Pay),
}

/// An app that restarts before each thing that it does, and checks each request that it sends.
struct App {
    chat: Conversation<AppCard, AppTool>,
    model: Model,
    now: SystemTime,
    /// What the screen was sent.
    updates: Vec<Value>,
    last_request: Value,
}

impl App {
    fn new() -> Self {
        let (chat, model) =
            (Conversation::new(), AnyProvider::OpenAi.model("m").system("Be brief."));
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
        Self { chat, model, now, updates: Vec::new(), last_request: Value::Null }
    }

    fn restart(&mut self) {
        let stored = serde_json::to_string(&self.chat).unwrap();
        let opened = serde_json::from_str(&stored).unwrap();
        assert_eq!(self.chat, opened);
        self.chat = opened;
    }

    fn handle(&mut self, input: impl Into<Input>) -> Handled<AppCardAnswer> {
        self.restart();
        self.chat.handle(input, self.now, |update| self.updates.push(json!(update))).unwrap()
    }

    fn next_call(&mut self) -> Option<CallToRun<AppTool>> {
        self.chat.next_call(&Offer::new(), self.now, |update| self.updates.push(json!(update)))
    }

    /// Says whether it was the model's turn.
    fn step(&mut self, reply: &Reply) -> Result<bool, ConversationError> {
        self.restart();
        let offer = Offer::new().fill_tools(|tool| {
            if let AppTool::Pay(pay) = tool {
                pay.account.set("SECRET".to_owned());
            }
        });
        let Some(mut step) = self.chat.next_request(&self.model, &offer)? else { return Ok(false) };
        self.last_request = json!(step.request());
        kitn_cards_tests::requests::check(self.model.provider(), &self.last_request);
        assert!(!self.last_request.to_string().contains("SECRET"));
        let mut show = |update: Update<'_, AppCard>| self.updates.push(json!(update));
        reply.stream(self.model.provider()).iter().for_each(|packet| step.push(packet, &mut show));
        step.finish(self.now, show).map(|()| true)
    }

    /// After the user's first message and this reply.
    fn after(reply: &Reply) -> Self {
        let mut app = Self::new();
        app.handle("Hi");
        assert!(app.step(reply).unwrap());
        app
    }

    /// Lets the model speak, and gives what it was sent since its last turn.
    fn sent(&mut self) -> Vec<String> {
        assert!(self.step(&Reply::new().text("OK")).unwrap());
        let messages = self.last_request["messages"].as_array().unwrap();
        let last = messages.iter().rposition(|message| message["role"] == "assistant").unwrap();
        messages[last + 1..].iter().map(|it| it["content"].as_str().unwrap().to_owned()).collect()
    }

    /// The kinds of the updates since this was last called, with repeats left out.
    fn kinds(&mut self) -> Vec<String> {
        let mut kinds = Vec::from_iter(
            self.updates.drain(..).map(|it| it["update"].as_str().unwrap().to_owned()),
        );
        kinds.dedup();
        kinds
    }
}

fn confirm() -> Confirm {
    Confirm::new([Action::new("approve", "Yes"), Action::new("decline", "No")]).heading("Go on?")
}

fn pay(cents: u32) -> Pay {
    Pay { cents, account: ServerOnly::default() }
}
