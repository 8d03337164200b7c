//! One `Conversation`, which changes wire format between its turns.

use std::time::SystemTime;

use kitn_cards::conversation::{ConversationError, Handled, Update};
use kitn_cards::testing::{Reply, action, submit};
use kitn_cards::turn::{AnyProvider, ToolChoice, ToolResult, TurnError, TurnErrorKind};
use kitn_cards::{Approval, Card, CardData, Conversation, Offer, Tool};
use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::server::Server;

/// Ask the user to rate a city.
#[derive(Debug, Card, Serialize, Deserialize)]
#[card(answer = Rating)]
struct Rate {
    city: String,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
struct Rating {
    stars: u8,
}

/// Book a trip to a city.
#[derive(Debug, Tool, Serialize, Deserialize)]
#[card(approval)]
struct Book {
    city: String,
}

type Chat = Conversation<Rate, Book>;

/// What a turn put on the screen.
#[derive(Default)]
struct Screen {
    drafts: usize,
    cards: Vec<String>,
}

fn ask(
    chat: &mut Chat,
    format: Format,
    offer: &Offer<Rate, Book>,
    max_tokens: u32,
) -> Result<Screen, ConversationError> {
    let model =
        format.provider().model("local").tool_choice(ToolChoice::Any).max_tokens(max_tokens);
    let model = model.option("temperature", 0).option("parallel_tool_calls", false);
    let (mut step, mut screen) = (chat.next_request(&model, offer)?.unwrap(), Screen::default());
    let mut show = |update: Update<'_, Rate>| match update {
        Update::Draft(_) => screen.drafts += 1,
        Update::Card(card) => screen.cards.push(card.id().to_owned()),
        _ => {}
    };
    let request = step.request().to_string();
    let (_, log) = Server::lock().post(format, &request, |packet| step.push(packet, &mut show));
    assert!(!log.contains("failed to parse grammar"), "{log}");
    step.finish(SystemTime::now(), show).map(|()| screen)
}

/// A model this small needs examples to call a tool at once. They come from another provider.
fn primed(offer: &Offer<Rate, Book>) -> Chat {
    let (mut chat, provider) = (Chat::new(), AnyProvider::Gemini);
    for city in ["Lima", "Oslo"] {
        let replies = [
            (format!("Rate {city}."), Reply::new().call(&Rate { city: city.into() })),
            (format!("Book {city}."), Reply::new().call(&Book { city: city.into() })),
        ];
        for (message, reply) in replies {
            chat.handle(message, SystemTime::now(), |_| ()).unwrap();
            let mut step = chat.next_request(&provider.model("other"), offer).unwrap().unwrap();
            reply.stream(provider).iter().for_each(|packet| step.push(packet, |_| ()));
            step.finish(SystemTime::now(), |_| ()).unwrap();
        }
    }
    chat
}

#[test]
fn a_card_and_an_approved_tool_in_each_format() {
    let (cities, now) = (["Lima", "Oslo"], SystemTime::now());
    let offer = Offer::new().narrow(Rate::TYPE, "city", cities).unwrap();
    let offer = offer.narrow(Book::TYPE, "city", cities).unwrap();
    let mut chat = primed(&offer);
    for format in Format::ALL {
        chat.handle("Rate Oslo.", now, |_| ()).unwrap();
        let screen = ask(&mut chat, format, &offer.clone().only::<Rate>(), 120).unwrap();
        assert!(screen.drafts > 0, "{format:?}");
        let answer = chat.handle(submit(&screen.cards[0], &Rating { stars: 4 }), now, |_| ());
        assert!(matches!(answer, Ok(Handled::Answered(Rating { stars: 4 }))));

        chat = serde_json::from_str(&serde_json::to_string(&chat).unwrap()).unwrap();
        chat.handle("Book Lima.", now, |_| ()).unwrap();
        let screen = ask(&mut chat, format, &offer.clone().only::<Book>(), 120).unwrap();
        assert!(
            chat.next_call(&offer, now, |_| ()).is_none() && !screen.cards.is_empty(),
            "{format:?}"
        );
        for card in &screen.cards {
            chat.handle(action(card, Approval::APPROVE), now, |_| ()).unwrap();
            let call = chat.next_call(&offer, now, |_| ()).unwrap();
            assert!(cities.contains(&&*call.arguments.city));
            chat.resolve(&call.id, ToolResult::output("Booked.")).unwrap();
        }
        // The server has to accept the result. One token of its reply is enough to know.
        let ending = ask(&mut chat, format, &offer, 1).err();
        let is_cut_off = |error: &_| TurnError::kind(error) == TurnErrorKind::CutOff;
        assert!(
            matches!(&ending, Some(ConversationError::Turn(it)) if is_cut_off(it)),
            "{ending:?}"
        );
    }
    assert!(chat.usage().output > 0);
}
