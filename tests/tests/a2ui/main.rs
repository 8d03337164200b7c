//! Cards over A2UI. `tests/protocols/a2ui` has the tests with a real renderer.

mod clicks;
mod drawing;
mod streaming;

use std::collections::HashMap;
use std::time::SystemTime;

use kitn_cards::a2ui::{Action, Message, Reaction, Session};
use kitn_cards::builtin::BuiltinCard;
use kitn_cards::{CardEnvelope, CardSet, Conversation};
use serde::Deserialize;
use serde_json::{Value, json};

/// What a renderer holds of one surface.
#[derive(Default)]
struct Renderer {
    is_live: bool,
    components: HashMap<String, Value>,
    data: Value,
}

impl Renderer {
    fn take(&mut self, messages: &[Message]) {
        for message in messages {
            let creates = matches!(message, Message::CreateSurface { .. });
            match message {
                Message::DeleteSurface { .. } => *self = Self::default(),
                _ if creates == self.is_live => panic!("a renderer would throw on {message:?}"),
                Message::UpdateComponents { components, .. } => {
                    self.components.extend(components.iter().map(|it| (it.id().into(), json!(it))));
                }
                Message::UpdateDataModel { path, value, .. } => match &path[1..] {
                    "" => self.data = value.clone(),
                    key => self.data[key] = value.clone(),
                },
                _ => self.is_live = true,
            }
        }
    }

    /// The components that `root` leads to, in order.
    fn drawn(&self) -> Vec<&Value> {
        let (mut drawn, mut next) = (Vec::new(), vec!["root"]);
        while let Some(id) = next.pop() {
            let own = &self.components[id];
            let listed = own["children"].as_array().into_iter().flatten().rev();
            let single = [&own["child"], &own["children"]["componentId"]];
            next.extend(listed.chain(single).filter_map(Value::as_str));
            drawn.push(own);
        }
        drawn
    }

    fn all(&self, kind: &str) -> Vec<&Value> {
        self.drawn().into_iter().filter(|it| it["component"] == kind).collect()
    }

    fn texts(&self) -> Vec<&str> {
        self.drawn().into_iter().filter_map(|it| it["text"].as_str()).collect()
    }

    fn click(&self, label: &str) -> Action {
        let says = |it: &&Value| self.components[it["child"].as_str().unwrap()]["text"] == label;
        let button = self.all("Button").into_iter().find(says);
        let mut event =
            button.unwrap_or_else(|| panic!("{:?}", self.texts()))["action"]["event"].clone();
        for value in event["context"].as_object_mut().unwrap().values_mut() {
            if let Some(path) = value["path"].as_str() {
                *value = self.data.pointer(path).cloned().unwrap_or_default();
            }
        }
        event["surfaceId"] = "1".into();
        Action::deserialize(event).unwrap()
    }
}

/// One card in a conversation, with a new session for each request.
struct Page {
    chat: Conversation<BuiltinCard>,
    screen: Renderer,
}

impl Page {
    fn of(card_type: &str, data: Value) -> Self {
        let mut page = Self { chat: Conversation::new(), screen: Renderer::default() };
        page.chat
            .show(card(card_type, data), |it| page.screen.take(&Session::new().show(it)))
            .unwrap();
        page
    }

    fn press(&mut self, label: &str) {
        self.press_in(Session::new(), label);
    }

    fn press_in(&mut self, mut session: Session<BuiltinCard>, label: &str) {
        let mut messages = Vec::new();
        match session.read(&self.chat, &self.screen.click(label)).unwrap() {
            Reaction::Redraw(redrawn) => messages = redrawn,
            Reaction::Event(event) => {
                self.chat
                    .handle(event, SystemTime::now(), |it| messages.extend(session.show(it)))
                    .unwrap();
            }
        }
        assert_eq!(messages.len(), 2, "the card is drawn in place");
        self.screen.take(&messages);
    }

    fn answer(&self) -> Value {
        json!(self.chat.card("1").unwrap().resolution())
    }
}

fn card(card_type: &str, data: Value) -> CardEnvelope<BuiltinCard> {
    BuiltinCard::from_tool_call(&format!("kai_{card_type}"), &data, "1").unwrap().unwrap()
}
