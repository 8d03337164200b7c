//! A stored conversation as the AI SDK's messages.

use serde::Serialize;
use serde_json::value::RawValue;

use super::wire::Metadata;
use crate::conversation::Item;
use crate::interop::relay::{CardState, Output, Ready, stored_id};
use crate::{CardSet, Conversation, ToolSet};

/// One `UIMessage` of a [`history`], to be serialised.
#[derive(Debug, Clone, Serialize)]
pub struct Message {
    id: String,
    role: Role,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    User,
    Assistant,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Part {
    Text {
        text: String,
        state: &'static str,
    },
    DataCard {
        id: String,
        data: CardState<'static>,
    },
    #[serde(untagged)]
    Tool {
        #[serde(rename = "type")]
        kind: String,
        tool_call_id: String,
        state: &'static str,
        input: Box<RawValue>,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<Output>,
        provider_executed: bool,
        call_provider_metadata: Metadata,
    },
}

/// All that the user has seen, as it is now: the `messages` of a page that has reloaded.
pub fn history<C: CardSet, T: ToolSet>(chat: &Conversation<C, T>) -> Vec<Message> {
    let text = |text: &str| vec![Part::Text { text: text.to_owned(), state: "done" }];
    let (mut messages, mut user_ids) = (Vec::<Message>::new(), chat.own_message_ids());
    for (at, item) in chat.history().enumerate() {
        let (role, parts) = match item {
            Item::User(said) => (Role::User, text(said)),
            Item::Assistant(said) => (Role::Assistant, text(said)),
            Item::Card(card) => (Role::Assistant, card_parts(Ready::of(card), chat.counter())),
        };
        match messages.last_mut().filter(|last| last.role == role && role == Role::Assistant) {
            Some(last) => last.parts.extend(parts),
            None => {
                let own = (role == Role::User).then(|| user_ids.next()).flatten();
                messages.push(Message { id: own.unwrap_or_else(|| stored_id(at)), role, parts });
            }
        }
    }
    messages
}

fn card_parts(card: Box<Ready>, counter: u64) -> Vec<Part> {
    let tool = Part::Tool {
        kind: format!("tool-{}", card.tool_name),
        tool_call_id: card.tool_call_id.clone(),
        state: if card.open { "input-available" } else { "output-available" },
        input: card.data.clone(),
        output: (!card.open).then(|| card.output.clone()),
        provider_executed: !card.open,
        call_provider_metadata: Metadata::asked_at(counter),
    };
    vec![Part::DataCard { id: card.id.clone(), data: CardState::Ready(card) }, tool]
}
