//! The chat page, in the library's HTML. It works as plain forms, and its script only streams.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use axum::Form;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use kitn_cards::conversation::{DraftPace, Item, Update};
use kitn_cards::view::html::{Html, element_id};
use kitn_cards::view::{Post, View};
use maud::{DOCTYPE, PreEscaped, html};
use serde::Serialize;

use super::{json_line, stream};
use crate::Result;
use crate::cards::AppCard;
use crate::chat::App;

const PROMPTS: [&str; 5] =
    ["Compare the plans", "Deploy my app", "Clean up", "Build a page", "Make a mistake"];
const LINES: &str = "application/x-ndjson";

type Fields = Vec<(String, String)>;

/// A change to the page.
enum Change<'a> {
    Text(&'a str),
    Card(Box<View>),
    Remove(&'a str),
    /// The post is stored, whatever went wrong after that.
    Kept,
}

/// A change, as the page's script gets it.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Line<'a> {
    Text(&'a str),
    Card(String),
    Remove(String),
    Kept(()),
    Failed(String),
}

/// What a post without the script leaves on the page, beside the stored chat.
#[derive(Default)]
struct Unsaved {
    view: Option<Box<View>>,
    message: String,
    error: Option<String>,
}

fn writer() -> Html {
    // An empty action is the page's own URL.
    Html::new("").sandbox("/sandbox")
}

pub(super) async fn start() -> Redirect {
    let random = || RandomState::new().hash_one(0);
    Redirect::to(&format!("/chats/{:016x}{:016x}", random(), random()))
}

pub(super) async fn show(State(app): State<Arc<App>>, Path(id): Path<String>) -> Response {
    blocking(move || page(&app, &id, Unsaved::default())).await
}

pub(super) async fn post(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Response {
    if headers.get(header::ACCEPT).is_none_or(|accept| accept != LINES) {
        return blocking(move || post_without_script(&app, &id, &fields)).await;
    }
    let lines = stream(move |send| {
        let taken = take(&app, &id, &fields, &mut |change| {
            send(json_line(&match change {
                Change::Text(text) => Line::Text(text),
                Change::Card(view) => Line::Card(writer().card(&view)),
                Change::Kept => Line::Kept(()),
                Change::Remove(id) => Line::Remove(element_id(id)),
            }));
        });
        if let Err(error) = taken {
            send(json_line(&Line::Failed(error.to_string())));
        }
    });
    ([(header::CONTENT_TYPE, LINES)], lines).into_response()
}

fn message(fields: &Fields) -> Option<&str> {
    fields.iter().find(|(name, _)| name == "message").map(|(_, text)| &**text)
}

/// Takes a message or a card's form.
fn take(app: &App, id: &str, fields: &Fields, change: &mut dyn FnMut(Change<'_>)) -> Result<()> {
    let mut open = app.open(id)?;
    let (input, post) = match message(fields) {
        Some(text) => (text.into(), None),
        None => {
            let post = Post::from_pairs(fields.iter().map(|(name, value)| (name, value)))?;
            let mut view =
                View::from(open.chat.card(post.card_id()).ok_or("that card is not in this chat")?);
            let Some(event) = view.read(&post) else {
                change(Change::Card(Box::new(view)));
                return Ok(());
            };
            (event.into(), Some(post))
        }
    };
    let (mut pace, before) = (DraftPace::new(), open.stored);
    let ran = open.run([input], |update: Update<'_, AppCard>| match update {
        Update::Text(text) => change(Change::Text(text)),
        Update::Draft(draft) if !pace.is_due(&draft) => {}
        Update::DraftWithdrawn(id) => {
            pace.forget(id);
            change(Change::Remove(id));
        }
        _ => View::after_post(update, post.as_ref())
            .into_iter()
            .for_each(|view| change(Change::Card(Box::new(view)))),
    });
    if open.stored != before {
        change(Change::Kept);
    }
    ran
}

fn post_without_script(app: &App, id: &str, fields: &Fields) -> Result<Response> {
    let (mut unsaved, mut last) = (Unsaved::default(), None);
    unsaved.message = message(fields).unwrap_or_default().to_owned();
    let taken = take(app, id, fields, &mut |change| match change {
        Change::Kept => unsaved.message.clear(),
        Change::Card(view) if view.focus().is_some() => unsaved.view = Some(view),
        Change::Card(view) => last = Some(element_id(&view.id)),
        Change::Text(_) | Change::Remove(_) => last = None,
    });
    if let Err(error) = taken {
        unsaved.error = Some(error.to_string());
    } else if unsaved.view.is_none() {
        // A redirect, so that a reload does not post again. A new query makes the browser load it.
        let counter = app.open(id)?.chat.counter();
        return Ok(Redirect::to(&format!(
            "?at={counter}#{}",
            last.as_deref().unwrap_or("message")
        ))
        .into_response());
    }
    page(app, id, unsaved)
}

fn page(app: &App, id: &str, unsaved: Unsaved) -> Result<Response> {
    let chat = app.open(id)?.chat;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "kitn-cards chat" }
            link rel="icon" href="data:,";
            link rel="stylesheet" href="/cards.css";
            link rel="stylesheet" href="/style.css";
            script defer src="/cards.js" {}
            script type="module" src="/app.js" {}
            header { h1 { "kitn-cards" } p { (app.backend.label()) } a href="/" { "New chat" } }
            main {
                div #log role="log" aria-label="Conversation" {
                    @for item in chat.history() {
                        @match item {
                            Item::User(text) => p.user { (text) },
                            Item::Assistant(text) => p.assistant { (text) },
                            Item::Card(card) => @match unsaved.view.as_deref().filter(|view| view.id == card.id()) {
                                Some(view) => (PreEscaped(writer().card(view))),
                                None => (PreEscaped(writer().card(&card.into()))),
                            },
                            _ => {},
                        }
                    }
                }
            }
            footer {
                p #notice role="alert" { @if let Some(error) = &unsaved.error { "That did not work: " (error) "." } }
                form #prompts method="post" aria-label="Things to try" {
                    @for prompt in PROMPTS { button.kc-button.kc-small name="message" value=(prompt) { (prompt) } }
                }
                form #composer method="post" {
                    input #message.kc-input name="message" value=(unsaved.message) aria-label="Message"
                        placeholder="Write a message" autocomplete="off" required autofocus[unsaved.view.is_none()];
                    button.kc-button.kc-primary { "Send" }
                }
            }
        }
    };
    Ok(axum::response::Html(page.into_string()).into_response())
}

async fn blocking(work: impl FnOnce() -> Result<Response> + Send + 'static) -> Response {
    let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    done.unwrap_or_else(|error| {
        (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
    })
}
