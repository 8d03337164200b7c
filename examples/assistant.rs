//! A travel-and-expenses assistant, on the scripted model: its own tools, an approval, flights
//! narrowed to those in the database, a form, a correction, restarts and a change of provider.

use std::error::Error;
use std::time::SystemTime;

use kitn_cards::builtin::{Form, FormAnswer, LeanAnswer, LeanCard};
use kitn_cards::conversation::{Handled, Input, Update};
use kitn_cards::provider::{Anthropic, Gemini, StrictRelaxed};
use kitn_cards::testing::{self, Reply, ScriptedModel};
use kitn_cards::turn::{Model, ToolResult};
use kitn_cards::{Approval, Card, CardData, CardSet, Conversation, Offer, Tool, ToolSet};
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Serialize)]
struct Flight {
    id: &'static str,
    to: &'static str,
    euros: u32,
}

static FLIGHTS: [Flight; 3] = [
    Flight { id: "SK101", to: "Oslo", euros: 180 },
    Flight { id: "SK205", to: "Oslo", euros: 240 },
    Flight { id: "AZ330", to: "Rome", euros: 150 },
];

fn price(id: &str) -> Option<u32> {
    FLIGHTS.iter().find(|flight| flight.id == id).map(|flight| flight.euros)
}

/// Ask the user to pick one of these flights.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Picked)]
struct FlightPicker {
    #[card(min_items = 1, unique_by = "id")]
    flights: Vec<FlightRow>,
}

#[derive(CardData, Serialize, Deserialize)]
struct FlightRow {
    id: String,
    /// The model cannot set it, so the user sees the database's price.
    #[card(server)]
    euros: Option<u32>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Picked {
    #[card("x-kai-options" = "flights.id")]
    flight: String,
}

#[derive(CardSet)]
enum AppCard {
    Builtin(Box<LeanCard>),
    Flights(FlightPicker),
}

/// Find flights to a city.
#[derive(Tool, Serialize, Deserialize)]
struct SearchFlights {
    to: String,
}

/// Book a flight, and charge the company's card.
#[derive(Tool, Serialize, Deserialize)]
#[card(approval = Self::ask)]
struct BookFlight {
    flight: String,
    #[card(server)]
    euros: Option<u32>,
}

impl BookFlight {
    fn ask(&self) -> Approval {
        let euros = self.euros.unwrap_or_default();
        Approval::new(format!("Book {} for €{euros}?", self.flight)).labels("Book", "Not now")
    }
}

/// File an expense that the user has described.
#[derive(Tool, Serialize, Deserialize)]
struct FileExpense {
    #[card(min_length = 1)]
    purpose: String,
    #[card(minimum = 1, maximum = 500)]
    euros: u32,
}

#[derive(ToolSet)]
enum AppTool {
    Search(SearchFlights),
    Book(BookFlight),
    File(FileExpense),
}

type Chat = Conversation<AppCard, AppTool>;

/// The sets as this request shows them. A real app would ask its database here.
fn offer() -> Result<Offer<AppCard, AppTool>> {
    let ids = || FLIGHTS.iter().map(|flight| flight.id);
    let offer = Offer::new()
        .narrow(FlightPicker::TYPE, "flights.id", ids())?
        .narrow(BookFlight::TYPE, "flight", ids())?
        .fill_cards(|card| {
            if let AppCard::Flights(picker) = card {
                picker.flights.iter_mut().for_each(|row| row.euros = price(&row.id));
            }
        })
        .fill_tools(|tool| {
            if let AppTool::Book(book) = tool {
                book.euros = price(&book.flight);
            }
        });
    Ok(offer)
}

/// Stands for a database row with the conversation and its counter.
#[derive(Default)]
struct Store {
    row: Option<(u64, String)>,
}

impl Store {
    fn load(&self) -> Result<Chat> {
        Ok(self
            .row
            .as_ref()
            .map(|(_, json)| serde_json::from_str(json))
            .transpose()?
            .unwrap_or_default())
    }

    /// `UPDATE chats SET .. WHERE counter = :known`
    fn save(&mut self, chat: &Chat, known: &mut u64) -> Result {
        if self.row.as_ref().map_or(0, |(counter, _)| *counter) != *known {
            return Err("another server has changed this chat".into());
        }
        (self.row, *known) = (Some((chat.counter(), serde_json::to_string(chat)?)), chat.counter());
        Ok(())
    }
}

struct Backend {
    store: Store,
    model: Model,
    http: ScriptedModel,
    bookings: Vec<String>,
}

impl Backend {
    /// One request from the browser. Nothing is kept in memory between two, so each is a restart.
    fn serve(&mut self, input: impl Into<Input>) -> Result<Handled<AppCardAnswer>> {
        let (mut chat, offer) = (self.store.load()?, offer()?);
        let mut known = chat.counter();
        let handled = chat.handle(input, SystemTime::now(), show)?;
        loop {
            while let Some(call) = chat.next_call(&offer, SystemTime::now(), show) {
                self.store.save(&chat, &mut known)?;
                chat.resolve(&call.id, self.run(call.arguments))?;
            }
            self.store.save(&chat, &mut known)?;
            let Some(mut step) = chat.next_request(&self.model, &offer)? else {
                return Ok(handled);
            };
            for packet in self.http.respond(self.model.provider(), step.request()) {
                step.push(&packet, show);
            }
            step.finish(SystemTime::now(), show)?;
        }
    }

    fn run(&mut self, tool: AppTool) -> ToolResult {
        match tool {
            AppTool::Search(SearchFlights { to }) => {
                println!("[search_flights to {to}]");
                ToolResult::output(&Vec::from_iter(FLIGHTS.iter().filter(|flight| flight.to == to)))
            }
            AppTool::Book(BookFlight { flight, .. }) => {
                println!("[book_flight {flight}]");
                self.bookings.push(flight);
                ToolResult::output("Booked.")
            }
            AppTool::File(FileExpense { purpose, euros }) => {
                println!("[file_expense {purpose:?}, €{euros}]");
                ToolResult::output("Filed.")
            }
        }
    }
}

/// A server would send each update to the page.
fn show(update: Update<'_, AppCard>) {
    match update {
        Update::Text(text) => print!("{text}"),
        Update::Card(card) => println!("{}", serde_json::to_string(&card).unwrap_or_default()),
        Update::DraftWithdrawn(id) => {
            println!("[the draft {id} was invalid, and the model is told why]")
        }
        Update::AnswerRecorded(card) => println!("[{} is answered]", card.id()),
        Update::AnswerRefused { error, .. } => println!("[refused: {error}]"),
        _ => {}
    }
}

fn script() -> ScriptedModel {
    let picker = |ids: [&str; 2]| FlightPicker {
        flights: ids.map(|id| FlightRow { id: id.to_owned(), euros: None }).into(),
    };
    let form = r#"{"type": "object", "title": "Your expense", "required": ["purpose", "euros"], "properties": {
        "purpose": {"type": "string", "title": "What for"}, "euros": {"type": "integer", "title": "Euros"}}}"#;
    ScriptedModel::new([
        Reply::new().reasoning("Search first.").call(&SearchFlights { to: "Oslo".into() }),
        // There is no SK999, so this gets a correction.
        Reply::new().call(&picker(["SK101", "SK999"])),
        Reply::new().call(&picker(["SK101", "SK205"])).with_id("flights"),
        Reply::new().call(&BookFlight { flight: "SK101".into(), euros: None }),
        Reply::new().text("You are on SK101.\n"),
        Reply::new().raw_call(Form::TOOL_NAME, form).with_id("expense"),
        Reply::new().call(&FileExpense { purpose: "Taxi".into(), euros: 40 }),
        Reply::new().text("It is filed.\n"),
    ])
}

fn main() -> Result {
    let model =
        Model::new::<StrictRelaxed<Anthropic>>("scripted").system("You arrange work trips.");
    let mut backend =
        Backend { store: Store::default(), model, http: script(), bookings: Vec::new() };

    backend.serve("I need to fly to Oslo.")?;
    backend.serve(testing::submit("flights", &Picked { flight: "AZ330".into() }))?;
    backend.serve(testing::submit("flights", &Picked { flight: "SK101".into() }))?;
    assert!(backend.bookings.is_empty(), "nothing is booked before the yes");
    let chat = backend.store.load()?;
    let booking = chat.pending().next().ok_or("no approval was asked for")?.id();
    backend.serve(testing::action(booking, Approval::APPROVE))?;
    backend.serve(testing::action(booking, Approval::APPROVE))?;
    assert_eq!(backend.bookings, ["SK101"], "a second click books nothing");

    backend.model = Model::new::<Gemini>("scripted").system("You arrange work trips.");
    backend.serve("I also took a taxi.")?;
    let taxi = FileExpense { purpose: "Taxi".into(), euros: 40 };
    let handled = backend.serve(testing::submit("expense", &taxi))?;
    if let Handled::Answered(AppCardAnswer::Builtin(LeanAnswer::Form(FormAnswer::Submitted(
        values,
    )))) = handled
    {
        println!("[the form said €{}]", values.parse::<FileExpense>()?.euros);
    }

    assert!(backend.http.is_finished());
    println!("[a reloaded page gets {} items]", backend.store.load()?.history().count());
    Ok(())
}
