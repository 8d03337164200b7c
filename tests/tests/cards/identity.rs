//! Which card a call is, and which card an answer is for.

use std::time::UNIX_EPOCH;

use kitn_cards::builtin::{Action, Confirm};
use kitn_cards::provider::OpenAi;
use kitn_cards::turn::{Delta, Drafts, ToolResult, Turn};
use kitn_cards::{AnswerError, Applied, CardEnvelope, CardEvent, CardSet, CardThread};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

fn question(body: &str) -> Confirm {
    let mut card = Confirm::new([Action::new("yes", "Yes").payload(body), Action::new("no", "No")]);
    (card.body, card.dismissible) = (Some(body.to_owned()), true);
    card
}

fn turn_calling(id: &str, name: &str, arguments: &impl Serialize) -> Turn {
    let function = json!({"name": name, "arguments": serde_json::to_string(arguments).unwrap()});
    let message = json!({"tool_calls": [{"id": id, "type": "function", "function": function}]});
    let body = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]});
    Turn::from_response::<OpenAi>(&body).unwrap()
}

fn asking(id: &str, body: &str) -> Turn {
    turn_calling(id, "kai_confirm", &question(body))
}

fn card_of(turn: &Turn) -> CardEnvelope<Confirm> {
    turn.calls()[0].card().unwrap().unwrap()
}

fn reopened<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// What a browser sends for a card as it was shown.
fn event_on(shown: &CardEnvelope<Confirm>, kind: &str, action: &str) -> CardEvent {
    let mut event = json!({"kind": kind, "cardId": shown.id, "action": action});
    if shown.revision() > 1 {
        event["revision"] = shown.revision().into();
    }
    serde_json::from_value(event).unwrap()
}

#[test]
fn two_calls_of_one_id_are_two_cards() {
    let mut thread = CardThread::new();
    let (refund, wire) = (asking("kai_confirm:0", "Refund $5?"), asking("kai_confirm:0", "Wire?"));
    let first = thread.upsert(card_of(&refund).with_title("Refund")).unwrap().clone();
    let mut thread = reopened(&thread);

    let delta = Delta::Arguments {
        call: 0,
        id: "kai_confirm:0",
        name: "kai_confirm",
        text: r#"{"body":"W"#,
    };
    let drafted = Drafts::new::<Confirm>().push_for(&thread, delta).unwrap().id.to_owned();
    let second = thread.upsert(card_of(&wire)).unwrap().clone();
    assert_eq!((&*first.id, &*second.id, &second.title), ("kai_confirm:0", &*drafted, &None));
    assert_ne!(first.id, second.id);
    assert_eq!(thread.call_id(&second.id), Some("kai_confirm:0"));
    assert_eq!(wire.reply(|_| ToolResult::awaiting_user())[1]["tool_call_id"], "kai_confirm:0");

    let answer = thread.apply(&event_on(&first, "action", "yes"), UNIX_EPOCH).unwrap();
    assert!(matches!(answer, Applied::Answered(it) if it.payload == Some("Refund $5?".into())));
    assert_eq!(thread.get(&second.id), Some(&second));
}

#[test]
fn a_client_names_the_turn_of_an_identical_call() {
    let mut thread = CardThread::new();
    for turn in [1, 1, 2, 2] {
        let card = Confirm::from_tool_call("kai_confirm", &json!(question("Pay?")), "0");
        thread.upsert(card.unwrap().unwrap().in_turn(turn)).unwrap();
    }
    assert_eq!(thread.iter().len(), 2);
}

#[test]
fn a_card_that_the_app_renames_revises_the_card_of_that_id() {
    let mut thread = CardThread::new();
    for body in ["1 of 2", "2 of 2"] {
        let mut card = card_of(&asking("0", body));
        card.id = "progress".into();
        thread.upsert(card).unwrap();
    }
    assert_eq!(Vec::from_iter(thread.iter().map(CardEnvelope::revision)), [2]);
}

/// What the thread must say of one card.
struct Expected {
    id: String,
    body: String,
    revision: u32,
    is_dismissed: bool,
    answer: Option<&'static str>,
}

#[derive(Default)]
struct Conversation {
    thread: CardThread<Confirm>,
    cards: Vec<Expected>,
    /// Each turn, and its card's position.
    turns: Vec<(Turn, usize)>,
    /// Every envelope that the browser has had, and its card's position.
    shown: Vec<(CardEnvelope<Confirm>, usize)>,
    accepted: usize,
    stale: usize,
}

impl Conversation {
    fn call(&mut self, id: &str, body: String) {
        let turn = asking(id, &body);
        let card = self.thread.upsert(card_of(&turn)).unwrap().clone();
        assert_eq!(card.id == id, self.cards.iter().all(|known| known.id != id));
        assert_eq!(self.thread.call_id(&card.id), Some(id));
        let (at, id) = (self.cards.len(), card.id.clone());
        self.cards.push(Expected { id, body, revision: 1, is_dismissed: false, answer: None });
        self.turns.push((turn, at));
        self.shown.push((card, at));
    }

    fn repeat(&mut self, turn: usize) {
        let (turn, at) = &self.turns[turn];
        assert_eq!(self.thread.upsert(card_of(&reopened(turn))).unwrap().id, self.cards[*at].id);
    }

    fn revise(&mut self, at: usize, body: String) {
        let card = &mut self.cards[at];
        let revised = self.thread.upsert(CardEnvelope::new(&card.id, question(&body)));
        assert_eq!(revised.is_ok(), card.answer.is_none());
        if let Ok(revised) = revised {
            card.revision += u32::from(card.body != body);
            card.body = body;
            self.shown.push((revised.clone(), at));
        }
    }

    fn put_aside(&mut self, shown: usize, is_dismissed: bool) {
        let (shown, at) = &self.shown[shown];
        let kind = if is_dismissed { "dismiss" } else { "reopen" };
        self.thread.apply(&event_on(shown, kind, ""), UNIX_EPOCH).unwrap();
        self.cards[*at].is_dismissed = is_dismissed;
    }

    fn click(&mut self, shown: usize, action: &'static str) {
        let (shown, at) = &self.shown[shown];
        let card = &mut self.cards[*at];
        match self.thread.apply(&event_on(shown, "action", action), UNIX_EPOCH) {
            Ok(Applied::Answered(answer)) => {
                assert_eq!((card.answer.replace(action), &*answer.action), (None, action));
                assert_eq!(self.thread.get(&card.id).unwrap().data, shown.data);
                assert!(action == "no" || answer.payload == Some(json!(shown.data.body)));
                self.accepted += 1;
            }
            Ok(Applied::Unchanged) => assert_eq!(card.answer, Some(action)),
            Err(AnswerError::AlreadyAnswered) => {
                assert!(card.answer.is_some_and(|it| it != action))
            }
            Err(AnswerError::Stale(current)) => {
                assert!(shown.revision() < card.revision && current.data["body"] == card.body);
                self.stale += 1;
            }
            other => panic!("{other:?}"),
        }
    }

    fn check(&self) {
        assert_eq!(self.thread.iter().len(), self.cards.len());
        for (card, expected) in self.thread.iter().zip(&self.cards) {
            assert_eq!((&card.id, card.revision()), (&expected.id, expected.revision));
            assert_eq!(card.data, question(&expected.body));
            let answer = self.thread.answer(&card.id).unwrap().map(|answer| answer.action);
            assert_eq!(answer.as_deref(), expected.answer);
            assert_eq!(card.resolution.is_some(), expected.is_dismissed || answer.is_some());
        }
    }
}

#[test]
fn no_card_is_lost_and_each_answer_is_for_what_was_shown() {
    let (mut accepted, mut stale) = (0, 0);
    for seed in 0..60 {
        let (mut random, mut chat) = (fastrand::Rng::with_seed(seed), Conversation::default());
        for step in 0..70 {
            // Few amounts, so that calls are often identical; `0_2` is an id that a thread makes.
            let body = format!("Pay ${}?", random.u8(..3));
            match if step == 0 { 0 } else { random.u8(..10) } {
                0 | 1 => chat.call(random.choice(["0", "0", "0_2", "name:0"]).unwrap(), body),
                2 => chat.repeat(random.usize(..chat.turns.len())),
                3 | 4 => chat.revise(random.usize(..chat.cards.len()), body),
                5 => chat.put_aside(random.usize(..chat.shown.len()), random.bool()),
                6 => chat.thread = reopened(&chat.thread),
                _ => chat
                    .click(random.usize(..chat.shown.len()), random.choice(["yes", "no"]).unwrap()),
            }
            chat.check();
        }
        (accepted, stale) = (accepted + chat.accepted, stale + chat.stale);
    }
    assert!(accepted > 200 && stale > 50, "{accepted} accepted, {stale} stale");
}

#[test]
fn a_call_again_keeps_the_server_fields_and_an_edit_is_never_lost() {
    #[derive(Debug, kitn_cards::Card, Serialize, serde::Deserialize)]
    struct Pay {
        #[card(server)]
        #[serde(default)]
        cents: u32,
    }
    let (turn, mut thread) = (turn_calling("0", "kai_pay", &json!({})), CardThread::new());
    let kept = [5, 0, 7, 5, 5].map(|cents| {
        let mut card = turn.calls()[0].card::<Pay>().unwrap().unwrap();
        card.data.cents = cents;
        thread.upsert(card).map(|card| (card.data.cents, card.revision())).unwrap()
    });
    assert_eq!(kept, [(5, 1), (5, 1), (7, 2), (5, 3), (5, 3)]);
}

#[test]
fn a_revision_cannot_bring_an_answer() {
    let mut thread = CardThread::new();
    let [paid, _] =
        ["1", "2"].map(|id| thread.upsert(CardEnvelope::new(id, question(id))).unwrap().clone());
    thread.apply(&event_on(&paid, "action", "yes"), UNIX_EPOCH).unwrap();
    let mut copy = thread.get("1").unwrap().clone();
    copy.id = "2".into();
    assert!(thread.upsert(copy).is_err());
}
