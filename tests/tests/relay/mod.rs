//! What the tests of both stream protocols share: a server around one conversation, and the cases
//! in which the two behave alike.

use std::time::SystemTime;

use kitn_cards::builtin::BuiltinCard;
use kitn_cards::conversation::{ConversationError, Input, Item, Update};
use kitn_cards::provider::Anthropic;
use kitn_cards::testing::{Reply, ScriptedModel};
use kitn_cards::turn::{Model, ToolResult};
use kitn_cards::{Card, CardData, CardSet, Conversation, Offer, Tool};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(CardSet)]
pub(crate) enum AppCard {
    Builtin(BuiltinCard),
    Report(Report),
    Account(Account),
}

/// Ask for an account's PIN.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Login)]
pub(crate) struct Account {
    pub(crate) id: i64,
}

#[derive(CardData, Serialize, Deserialize)]
pub(crate) struct Login {
    pub(crate) id: i64,
    pub(crate) weight: Option<f64>,
    #[card("x-kai-widget" = "password")]
    pub(crate) pin: String,
}

/// A report.
#[derive(Card, Serialize, Deserialize)]
pub(crate) struct Report {
    text: String,
    rows: Vec<Row>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Row {
    n: usize,
}

/// Pay.
#[derive(Tool, Serialize, Deserialize)]
#[card(approval)]
pub(crate) struct Pay {
    pub(crate) cents: u32,
}

pub(crate) struct Server {
    pub(crate) chat: Conversation<AppCard, Pay>,
    pub(crate) model: ScriptedModel,
    pub(crate) paid: Vec<u32>,
}

impl Server {
    pub(crate) fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        Self { chat: Conversation::new(), model: ScriptedModel::new(replies), paid: Vec::new() }
    }

    pub(crate) fn run(
        &mut self,
        inputs: Vec<Input>,
        mut show: impl FnMut(Update<'_, AppCard>),
    ) -> Result<(), ConversationError> {
        let (model, offer, now) =
            (Model::new::<Anthropic>("m"), Offer::new(), SystemTime::UNIX_EPOCH);
        for input in inputs {
            self.chat.handle(input, now, &mut show)?;
            while let Some(call) = self.chat.next_call(&offer, now, &mut show) {
                self.paid.push(call.arguments.cents);
                self.chat.resolve(&call.id, ToolResult::output("paid"))?;
            }
        }
        while let Some(mut step) = self.chat.next_request(&model, &offer)? {
            for packet in self.model.respond(model.provider(), step.request()) {
                step.push(&packet, &mut show);
            }
            step.finish(now, &mut show)?;
        }
        // The next request finds only what was stored.
        self.chat = serde_json::from_str(&serde_json::to_string(&self.chat).unwrap()).unwrap();
        Ok(())
    }

    pub(crate) fn heard(&self) -> Vec<&str> {
        let said = |item| if let Item::User(text) = item { Some(text) } else { None };
        self.chat.history().filter_map(said).collect()
    }
}

/// A response, as its frames.
#[derive(Default)]
pub(crate) struct Response(pub(crate) Vec<String>);

impl Response {
    pub(crate) fn events(&self) -> Vec<Value> {
        let data = self
            .0
            .iter()
            .map(|it| it.strip_prefix("data: ").unwrap().strip_suffix("\n\n").unwrap());
        let data = data.inspect(|it| assert!(!it.contains(['\r', '\n'])));
        data.filter(|it| *it != "[DONE]").map(|it| serde_json::from_str(it).unwrap()).collect()
    }

    pub(crate) fn of(&self, kind: &str) -> Vec<Value> {
        self.events().into_iter().filter(|event| event["type"] == kind).collect()
    }

    /// The events' types, with each run of one type as one.
    pub(crate) fn outline(&self) -> String {
        let mut kinds =
            Vec::from_iter(self.events().iter().map(|it| it["type"].as_str().unwrap().to_owned()));
        kinds.dedup();
        kinds.join(" ")
    }

    pub(crate) fn states(&self) -> Vec<Value> {
        let parts = self.of("data-card").into_iter().map(|mut it| it["data"].take());
        parts
            .chain(self.of("ACTIVITY_SNAPSHOT").into_iter().map(|mut it| it["content"].take()))
            .collect()
    }

    pub(crate) fn state(&self) -> Value {
        self.states().pop().unwrap()
    }

    pub(crate) fn text(&self) -> String {
        let deltas = [self.of("text-delta"), self.of("TEXT_MESSAGE_CONTENT")].concat();
        deltas.iter().map(|it| it["delta"].as_str().unwrap()).collect()
    }

    pub(crate) fn error(&self) -> Option<String> {
        let last = self.events().pop()?;
        last["errorText"].as_str().or(last["message"].as_str()).map(str::to_owned)
    }
}

pub(crate) fn confirm() -> Reply {
    let card =
        json!({"body": "Ship it?", "dismissible": true, "actions": [{"id": "go", "label": "Go"}]});
    Reply::new().raw_call("kai_confirm", card.to_string()).with_id("c")
}

pub(crate) fn text(text: &str) -> Reply {
    Reply::new().text(text)
}

pub(crate) fn press(action: &str) -> Value {
    json!({"kind": "action", "action": action})
}

/// One long string, and many small rows. Sizes a fifth apart span a doubling, so that one of them
/// ends soon after a resend.
pub(crate) fn large_reports() -> impl Iterator<Item = Report> {
    [100, 120, 145, 175].into_iter().flat_map(|kilobytes| {
        let rows = (0..kilobytes * 100).map(|n| Row { n }).collect();
        let text = "a \"line\"\n".repeat(kilobytes * 84);
        [Report { text, rows: Vec::new() }, Report { text: String::new(), rows }]
    })
}

/// The tests that hold for both. They use the caller's `post`, `user` and `answer`.
macro_rules! shared_cases {
    () => {
        #[test]
        fn a_large_card_costs_at_most_ten_times_its_size() {
            for report in relay::large_reports() {
                let size = serde_json::to_string(&report).unwrap().len();
                let reply = Reply::new().call(&report);
                assert!(reply.stream(AnyProvider::Anthropic).len() >= size / 16);
                let response = post(&mut Server::new([reply, text("Done")]), &[user("1", "Hi")]);
                let sent = response.0.concat().len();
                println!("{size} bytes: {:.2} times", sent as f64 / size as f64);
                assert!(sent <= 10 * size, "{sent} for {size}");
                assert!(response.states().len() > 20);
                assert_eq!(response.state()["card"]["data"], json!(report));
            }
        }

        #[test]
        fn a_repeated_message_gets_the_stored_reply() {
            let mut server = Server::new([confirm().text("One"), text("Two")]);
            post(&mut server, &[user("1", "Hi")]);
            let again = post(&mut server, &[user("1", "Hi")]);
            assert_eq!((&*again.text(), &again.state()["open"]), ("One", &json!(true)));
            assert_eq!(server.heard(), ["Hi"]);
            assert_eq!(post(&mut server, &[user("1", "Hi"), user("2", "Hi")]).text(), "Two");
            assert_eq!(server.heard(), ["Hi", "Hi"]);
        }

        #[test]
        fn a_message_that_never_arrived_comes_with_the_next() {
            let mut server = Server::new([text("Both")]);
            post(&mut server, &[user("1", "A"), user("2", "B")]);
            assert_eq!(server.heard(), ["A", "B"]);
        }

        #[test]
        fn a_refused_message_does_not_block_the_next() {
            let (mut server, long) = (Server::new([text("Hello")]), user("1", &"a".repeat(300_000)));
            let refused = post(&mut server, std::slice::from_ref(&long));
            assert_eq!(refused.error().unwrap(), "the message is over 262144 bytes");
            assert_eq!(post(&mut server, &[long, user("2", "Hi")]).text(), "Hello");
            assert_eq!(server.heard(), ["Hi"]);
        }

        #[test]
        fn a_stored_message_is_new_only_when_it_is_edited() {
            let mut server = Server::new([text("One"), text("Two")]);
            post(&mut server, &[user("1", "Hi")]);
            let history = json!(history(&server.chat));
            assert_eq!(post(&mut server, &[history[0].clone()]).text(), "One");
            post(&mut server, &[user(history[0]["id"].as_str().unwrap(), "Hello")]);
            assert_eq!(server.heard(), ["Hi", "Hello"]);
            assert!(server.model.requests()[1].to_string().contains("message_edited"));
        }

        #[test]
        fn a_history_that_is_reloaded_after_an_edit_does_not_undo_it() {
            let mut server = Server::new([text("One"), text("Two")]);
            post(&mut server, &[user("1", "Pay 10")]);
            let first = |server: &Server| json!(history(&server.chat))[0].clone();
            let edited = user(first(&server)["id"].as_str().unwrap(), "Pay 20");
            post(&mut server, &[edited]);
            let reloaded = first(&server);
            assert_eq!(post(&mut server, &[reloaded]).text(), "One");
            assert_eq!(server.heard(), ["Pay 10", "Pay 20"]);
        }

        #[test]
        fn the_model_is_told_that_an_edit_is_no_further_request() {
            let mut server = Server::new(["One", "Two", "Three", "Four"].map(text));
            for (id, said) in [("1", "Pay 500"), ("2", "Pay 7"), ("1", "Pay 50"), ("1", "Pay 50"), ("1", "Pay 500")] {
                post(&mut server, &[user(id, said)]);
            }
            let notes = |request: &Value| request.to_string().matches("message_edited").count();
            assert_eq!(Vec::from_iter(server.model.requests().iter().map(notes)), [0, 0, 1, 2]);
            assert!(server.model.requests()[2].to_string().contains(r#"\"earlier\":\"Pay 500\""#));
            assert_eq!(server.heard(), ["Pay 500", "Pay 7", "Pay 50", "Pay 500"]);
        }

        #[test]
        fn a_large_integer_travels_as_a_string_and_a_password_does_not_come_back() {
            let id = -(1 << 53) - 1;
            let mut server = Server::new([Reply::new().call(&relay::Account { id }).with_id("c"), text("In")]);
            let asked = post(&mut server, &[user("1", "Hi")]);
            assert_eq!(asked.state()["card"]["data"]["id"], id.to_string());
            assert!(!asked.0.concat().contains(&format!(":{id}")));

            let login = |id| json!({"kind": "submit", "data": {"id": id, "weight": 1u64 << 60, "pin": "hunter2"}});
            let rounded = post(&mut server, &answer("c", 1, &login(json!(id + 1))));
            assert_eq!((&rounded.state()["open"], rounded.state()["problems"].as_array().unwrap().len()), (&json!(true), 1));
            let exact = post(&mut server, &answer("c", 2, &login(json!(id.to_string()))));
            assert_eq!(exact.state()["card"]["resolution"]["data"]["id"], id.to_string());
            let Ok(Some(relay::AppCardAnswer::Account(kept))) = server.chat.cards().answer("c") else { panic!() };
            assert_eq!((kept.id, kept.weight, &*kept.pin), (id, Some(2f64.powi(60)), "hunter2"));
            let sent = [rounded.0.concat(), exact.0.concat(), json!(history(&server.chat)).to_string()];
            assert!(!sent.concat().contains("hunter2"));
        }

        #[test]
        fn an_outdated_card_does_not_echo_a_password() {
            let mut server = Server::new([Reply::new().call(&relay::Account { id: 1 }).with_id("c")]);
            post(&mut server, &[user("1", "Hi")]);
            let mut stored = json!(server.chat);
            stored["cards"]["cards"][0]["data"] = json!({});
            server.chat = serde_json::from_value(stored).unwrap();
            let login = json!({"kind": "submit", "data": {"id": 1, "pin": "hunter2"}});
            let refused = post(&mut server, &answer("c", 1, &login));
            assert!(refused.state()["problems"][0].is_string() && !refused.0.concat().contains("hunter2"));
        }

        #[test]
        fn a_failed_reply_takes_its_draft_down_and_can_be_tried_again() {
            let mut server = Server::new([confirm().dropped(), text("Hello")]);
            let failed = post(&mut server, &[user("1", "Hi")]);
            assert_eq!(failed.state(), json!({"status": "withdrawn", "id": "c"}));
            assert!(failed.error().is_some());
            assert_eq!(post(&mut server, &[user("1", "Hi")]).text(), "Hello");
            assert_eq!(server.heard(), ["Hi"]);
        }

        #[test]
        fn an_approval_that_comes_with_a_message_runs_once() {
            let mut server = Server::new([Reply::new().call(&Pay { cents: 9 }), text("Paid"), text("Yes")]);
            let asked = post(&mut server, &[user("1", "Pay")]).state();
            let mut messages = answer(asked["toolCallId"].as_str().unwrap(), 1, &press("approve"));
            messages.push(user("2", "Thanks"));
            post(&mut server, &messages);
            post(&mut server, &messages);
            assert_eq!((server.heard(), &*server.paid), (vec!["Pay", "Thanks"], &[9][..]));
        }

        #[test]
        fn an_answer_that_leaves_its_card_open_counts_once_for_each_asking() {
            let form = json!({
                "type": "object", "properties": {"a": {"type": "string"}},
                "x-kai-actions": [{"id": "help", "label": "Help"}],
            });
            let form = Reply::new().raw_call("kai_form", form.to_string()).with_id("c");
            let mut server = Server::new([form, text("One"), text("Two")]);
            post(&mut server, &[user("1", "Hi")]);
            let first = post(&mut server, &answer("c", 1, &press("help")));
            assert_eq!((&*first.text(), &first.state()["open"]), ("One", &json!(true)));
            assert_eq!(post(&mut server, &answer("c", 1, &press("help"))).text(), "One");
            assert_eq!(post(&mut server, &answer("c", 2, &press("help"))).text(), "Two");
        }

        #[test]
        fn an_answer_to_an_earlier_revision_gets_the_current_one() {
            let mut server = Server::new([confirm(), text("Done")]);
            post(&mut server, &[user("1", "Hi")]);
            let revised = BuiltinCard::from(Confirm::new([Action::new("go", "Go now")]));
            server.chat.show(CardEnvelope::new("c", AppCard::Builtin(revised)), |_| {}).unwrap();
            let stale = post(&mut server, &answer("c", 1, &press("go"))).state();
            assert_eq!((&stale["toolCallId"], &stale["open"]), (&json!("c-rev2"), &json!(true)));
            assert_eq!(stale["problems"], json!([Phrase::Changed.to_string()]));
            assert_eq!(post(&mut server, &answer("c-rev2", 2, &press("go"))).text(), "Done");
        }

        #[test]
        fn what_is_no_answer_leaves_the_card_open() {
            let mut server = Server::new([confirm()]);
            post(&mut server, &[user("1", "Hi")]);
            for (output, problems) in [(json!("yes"), 1), (json!({"kind": "ready"}), 0)] {
                let state = post(&mut server, &answer("c", 1, &output)).state();
                assert_eq!(state["open"], true);
                assert_eq!(state["problems"].as_array().unwrap().len(), problems);
            }
            assert_eq!(post(&mut server, &answer("gone", 1, &press("go"))).state()["status"], "unknown");
        }

        #[test]
        fn a_request_over_a_limit_changes_nothing() {
            let mut server = Server::new([]);
            let many = Vec::from_iter((0..257).map(|n| user(&n.to_string(), "Hi")));
            assert_eq!(post(&mut server, &many).error().unwrap(), RequestError::TooManyInputs.to_string());
            assert_eq!(server.chat.counter(), 0);
            assert_eq!(Request::from_slice(&vec![b' '; (16 << 20) + 1]).unwrap_err(), RequestError::TooLarge);
            let nameless = br#"{"id":"","threadId":"","runId":"r","messages":[]}"#;
            assert_eq!(Request::from_slice(nameless).unwrap_err(), RequestError::BadId);
            for body in ["", "{}", &"[".repeat(100_000)] {
                assert!(matches!(Request::from_slice(body.as_bytes()), Err(RequestError::Malformed(_))));
            }
        }
    };
}

pub(crate) use shared_cases;
