//! A stored conversation as AG-UI's messages.

use serde::Serialize;

use super::wire::{CARD_ACTIVITY, activity_id, result};
use crate::conversation::Item;
use crate::interop::relay::{CardState, Ready, stored_id};
use crate::{CardSet, Conversation, ToolSet};

/// One message of a [`history`], to be serialised.
#[derive(Debug, Clone, Serialize)]
pub struct Message {
    id: String,
    #[serde(flatten)]
    body: Body,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "role", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Body {
    User {
        content: String,
    },
    Assistant {
        content: String,
    },
    #[serde(rename = "assistant")]
    Calls {
        tool_calls: [ToolCall; 1],
    },
    Tool {
        tool_call_id: String,
        content: String,
    },
    Activity {
        activity_type: &'static str,
        content: CardState<'static>,
    },
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename = "function")]
struct ToolCall {
    id: String,
    function: Function,
}

#[derive(Debug, Clone, Serialize)]
struct Function {
    name: String,
    arguments: String,
}

/// All that the user has seen, as it is now: the `initialMessages` of a page that has reloaded.
pub fn history<C: CardSet, T: ToolSet>(chat: &Conversation<C, T>) -> Vec<Message> {
    let (mut messages, mut user_ids) = (Vec::new(), chat.own_message_ids());
    let mut push = |id, body| messages.push(Message { id, body });
    for (at, item) in chat.history().enumerate() {
        match item {
            Item::User(text) => {
                push(user_ids.next().unwrap_or_default(), Body::User { content: text.to_owned() })
            }
            Item::Assistant(text) => {
                push(stored_id(at), Body::Assistant { content: text.to_owned() })
            }
            Item::Card(card) => {
                let card = Ready::of(card);
                let id = card.tool_call_id.clone();
                let function =
                    Function { name: card.tool_name.clone(), arguments: card.data.to_string() };
                push(
                    stored_id(at),
                    Body::Calls { tool_calls: [ToolCall { id: id.clone(), function }] },
                );
                if !card.open {
                    let (message_id, content) = result(&id, &card.output);
                    push(message_id, Body::Tool { tool_call_id: id, content });
                }
                let id = activity_id(&card.id);
                push(
                    id,
                    Body::Activity {
                        activity_type: CARD_ACTIVITY,
                        content: CardState::Ready(card),
                    },
                );
            }
        }
    }
    messages
}
