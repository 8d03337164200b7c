//! Views as HTML: plain, accessible forms that work without JavaScript.
//!
//! Needs the feature `html`.
//!
//! ```
//! use kitn_cards::CardEnvelope;
//! use kitn_cards::builtin::{Action, Confirm};
//! use kitn_cards::view::html::Html;
//! use kitn_cards::view::{Post, View};
//!
//! let card = CardEnvelope::new("1", Confirm::new([Action::new("go", "Go")]).heading("<Ship>?"));
//! assert!(Html::new("/answers").card(&View::of(&card)).contains("&lt;Ship&gt;?"));
//!
//! // At `POST /answers`.
//! let post = Post::parse(b"card=1&revision=1&press=0")?;
//! let event = View::of(&card).read(&post).expect("the button answers");
//! assert_eq!(card.answer(&event)?.action, "go");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod fields;

use maud::{Markup, PreEscaped, html};

use super::{Block, Phrase, State, View, without_overrides};
use crate::base::digest::digest;
use crate::builtin::{ActionStyle, Tone};

/// The cards' stylesheet, light and dark. Theme it with the `--kc-` variables at its top.
pub const STYLESHEET: &str = include_str!("cards.css");

/// An optional script. It adds sliders to number boxes, and fills in the user's offset from UTC.
pub const SCRIPT: &str = include_str!("cards.js");

/// A `Content-Security-Policy` for a page of cards. It has no inline scripts or styles.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self' https: data:; frame-src 'self' https:; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

/// The page that runs an artifact's HTML. Serve it at [`Html::sandbox`], with [`SANDBOX_POLICY`].
pub const SANDBOX_PAGE: &str = include_str!("sandbox.html");

/// The `Content-Security-Policy` of [`SANDBOX_PAGE`]: scripts run, with no origin and nothing to
/// load.
pub const SANDBOX_POLICY: &str = "sandbox allow-scripts; default-src 'none'; \
    script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

/// The `id` of a card's element. A draft and its card have the same one.
pub fn element_id(card_id: &str) -> String {
    format!("kc-{:x}", digest(&[card_id.as_bytes()]))
}

/// Writes views as HTML.
///
/// The [module](self) has an example.
#[derive(Debug, Clone)]
pub struct Html {
    action: String,
    hidden: Vec<(String, String)>,
    sandbox: Option<String>,
    heading_level: u8,
    is_htmx: bool,
}

impl Html {
    /// With forms that post to this URL, or to the page's own if it is empty. Read each body with
    /// [`Post::parse`](super::Post::parse).
    pub fn new(action: impl Into<String>) -> Self {
        Self {
            action: action.into(),
            hidden: Vec::new(),
            sandbox: None,
            heading_level: 2,
            is_htmx: false,
        }
    }

    /// Adds a hidden field to every form, such as a token against cross-site requests.
    #[must_use]
    pub fn hidden(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.hidden.push((name.into(), value.into()));
        self
    }

    /// Says where you serve [`SANDBOX_PAGE`]. Without it, an artifact's HTML is shown but not run.
    #[must_use]
    pub fn sandbox(self, url: impl Into<String>) -> Self {
        Self { sandbox: Some(url.into()), ..self }
    }

    /// Sets the level of a card's heading, from 1 to 5. It is 2 otherwise.
    #[must_use]
    pub fn heading_level(self, level: u8) -> Self {
        Self { heading_level: level.clamp(1, 5), ..self }
    }

    /// Has htmx post each form, and put the reply in place of its card.
    #[must_use]
    pub fn htmx(self) -> Self {
        Self { is_htmx: true, ..self }
    }

    /// One `<article>`, with all text escaped.
    pub fn card(&self, view: &View) -> String {
        let writer = Writer { html: self, view, id: element_id(&view.id), focus: view.focus() };
        without_overrides(&writer.card().into_string())
    }
}

struct Writer<'a> {
    html: &'a Html,
    view: &'a View,
    id: String,
    focus: Option<&'a str>,
}

impl Writer<'_> {
    fn say(&self, phrase: &Phrase) -> String {
        self.view.say(phrase)
    }

    fn heading(&self, below: u8, class: &str, text: &Phrase) -> Markup {
        let level = self.html.heading_level + below;
        let open = PreEscaped(format!(r#"<h{level} class="{class}">"#));
        html!((open)(self.say(text))(PreEscaped(format!("</h{level}>"))))
    }

    fn card(&self) -> Markup {
        let (view, htmx) = (self.view, |value| Some(value).filter(|_| self.html.is_htmx));
        let state = match view.state {
            State::Draft => "draft",
            State::Shown => "shown",
            State::Open => "open",
            State::Answered => "answered",
            State::Dismissed => "dismissed",
            State::Closed => "closed",
        };
        let tone = match view.layout.tone {
            Tone::Default => None,
            Tone::Warning => Some("warning"),
            Tone::Danger => Some("danger"),
        };
        let name = view.layout.title.clone().unwrap_or_else(|| Phrase::of_name(&view.card_type));
        let load = self.load_label();
        let is_draft = view.state == State::Draft;
        html! {
            article.kc-card id=(self.id) aria-label=(self.say(&name)) data-type=(view.card_type)
                data-state=(state) data-tone=[tone] aria-busy=[is_draft.then_some("true")]
                tabindex="-1" autofocus[self.focus == Some("")] {
                @if let Some(caption) = &view.caption { p.kc-caption { (caption) } }
                @if let Some(title) = &view.layout.title { (self.heading(0, "kc-title", title)) }
                @if is_draft {
                    fieldset.kc-body disabled inert { (self.body(None)) }
                } @else if load.is_none() && view.buttons().next().is_none() {
                    div.kc-body { (self.body(None)) }
                } @else {
                    // The browser's only check is of a half-filled date, which it would post as empty.
                    form.kc-body method="post" action=[Some(&self.html.action).filter(|it| !it.is_empty())] accept-charset="utf-8"
                        hx-post=[htmx(&*self.html.action)] hx-target=[htmx("closest .kc-card")]
                        hx-swap=[htmx("outerHTML")] {
                        (self.hidden())
                        (self.body(load))
                    }
                }
            }
        }
    }

    /// The words of the button that loads images and frames, if any wait for it.
    fn load_label(&self) -> Option<Phrase> {
        let hosts = self.view.remote_hosts();
        let has_frame = self.view.all_blocks().any(|block| matches!(block, Block::Frame { .. }));
        match hosts[..] {
            _ if self.view.loads_remote => None,
            [] => (has_frame && self.html.sandbox.is_some()).then_some(Phrase::RunPreview),
            _ => Some(Phrase::LoadFrom(hosts.into_iter().map(str::to_owned).collect())),
        }
    }

    fn hidden(&self) -> Markup {
        let view = self.view;
        html! {
            // Enter in a box presses a form's first button, which must not be one that removes a
            // row.
            @if let Some((press, _)) = view.buttons().find(|(_, button)| button.press.sends_form()) {
                button hidden name="press" value=(press) {}
            }
            input type="hidden" name="card" value=(view.id);
            input type="hidden" name="revision" value=(view.revision);
            @if view.loads_remote { input type="hidden" name="remote" value="on"; }
            @for (name, value) in &self.html.hidden { input type="hidden" name=(name) value=(value); }
        }
    }

    fn body(&self, load: Option<Phrase>) -> Markup {
        let view = self.view;
        html! {
            (self.summary())
            (self.blocks(&view.layout.blocks))
            @if let Some(form) = view.form() { (self.field(form, view.layout.title.as_ref())) }
            @if let Some(load) = load { button.kc-button.kc-load name="press" value="load" { (self.say(&load)) } }
            @if view.state == State::Answered {
                div.kc-answer { p.kc-badge { (self.say(&Phrase::Answered)) } (self.blocks(&view.outcome)) }
            } @else {
                (self.blocks(&view.outcome))
            }
            @if view.buttons().next().is_some() {
                div.kc-buttons {
                    @for (press, button) in view.buttons().filter(|(_, it)| it.label != "".into()) {
                        button.kc-button.kc-primary[button.style == ActionStyle::Primary]
                            .kc-destructive[button.style == ActionStyle::Destructive]
                            .kc-quiet[button.press == super::Press::Dismiss]
                            name="press" value=(press) formnovalidate[!button.press.sends_form() && view.form().is_some()] { (self.say(&button.label)) }
                    }
                }
            }
        }
    }

    /// The problems in one place, unless there is just one and it is at a field.
    fn summary(&self) -> Markup {
        let problems = Vec::from_iter(self.view.all_problems());
        html! {
            @if !matches!(problems[..], [] | [(Some(_), _)]) {
                div.kc-problems role="alert" {
                    @for (field, problem) in problems { p { (self.view.problem_line(field, problem)) } }
                }
            }
        }
    }
}
