//! A view on the basic catalog.

mod blocks;
mod fields;
mod markdown;
mod prose;

use serde_json::Map;

use super::component::{
    Binding, ButtonVariant, Children, Component, Event, Kind, OnClick, Text, TextVariant,
};
use super::{BASIC_CATALOG, Surface};
use crate::builtin::{ActionStyle, Tone};
use crate::view::{Phrase, Press, State, Url, View};

/// The data model's key for what the controls hold, each under its field's name.
const FORM: &str = "form";

/// The catalog has no colours, so this marks a problem or a grave card.
const WARNING: &str = "⚠";

impl Surface {
    /// A view on the basic catalog, which any stock renderer draws. All its text stays text.
    ///
    /// The catalog has no frames and cannot disable a control. So a frame becomes a button that
    /// opens its page, and drafts, locked options and recorded answers are text.
    pub fn of(view: &View) -> Self {
        let mut writer = Writer {
            view,
            has_many_links: blocks::has_many_links(view),
            components: Vec::new(),
            data: Map::new(),
            form: Map::new(),
        };
        let children = writer.card();
        let Writer { mut components, mut data, form, .. } = writer;
        components.extend([
            Component::new("body", column(children)),
            Component::new("root", Kind::Card { child: "body".to_owned() }),
        ]);
        data.extend((!form.is_empty()).then(|| (FORM.to_owned(), form.into())));
        Self {
            id: view.id.clone(),
            revision: view.revision,
            catalog_id: BASIC_CATALOG.to_owned(),
            components,
            data,
        }
    }
}

/// Its methods add components, and give the ids of the outermost.
struct Writer<'a> {
    view: &'a View,
    has_many_links: bool,
    components: Vec<Component>,
    data: Map<String, serde_json::Value>,
    form: Map<String, serde_json::Value>,
}

fn column(children: Vec<String>) -> Kind {
    Kind::Column { children: Children::Listed(children) }
}

fn row(children: Vec<String>) -> Kind {
    Kind::Row { children: Children::Listed(children) }
}

fn body(markdown: String) -> Kind {
    Kind::Text { text: Text::Literal(markdown), variant: TextVariant::Body }
}

/// Some renderers read headings and captions as Markdown, and others do not. All agree on body
/// text, so words that need escaping become that.
fn styled(words: &str, variant: TextVariant) -> Kind {
    let escaped = markdown::escape(words);
    body(match variant {
        _ if escaped == words => return Kind::Text { text: Text::Literal(escaped), variant },
        TextVariant::H3 => format!("### {}", markdown::inline(words)),
        TextVariant::H4 => format!("#### {}", markdown::inline(words)),
        TextVariant::H5 => format!("##### {}", markdown::inline(words)),
        TextVariant::Caption | TextVariant::Body => escaped,
    })
}

impl Writer<'_> {
    /// Children are numbered before their parents, so a half-applied update has no cycle.
    fn add(&mut self, kind: Kind) -> String {
        self.add_as(self.components.len().to_string(), kind)
    }

    fn add_as(&mut self, id: String, kind: Kind) -> String {
        self.components.push(Component::new(&id, kind));
        id
    }

    fn text(&mut self, words: &str, variant: TextVariant) -> String {
        self.add(styled(words, variant))
    }

    fn say(&mut self, phrase: &Phrase, variant: TextVariant) -> String {
        self.text(&self.view.say(phrase), variant)
    }

    fn problem(&mut self, problem: &Phrase) -> String {
        self.add(body(format!("{WARNING} {}", markdown::strong(&self.view.say(problem)))))
    }

    fn may_load(&self, url: &Url) -> bool {
        self.view.may_load(url) && self.view.state != State::Draft
    }

    fn button(&mut self, label: &str, variant: ButtonVariant, action: OnClick) -> String {
        let child = self.text(label, TextVariant::Body);
        self.add(Kind::Button { child, variant, action })
    }

    /// A button that sends the whole form, as one in HTML does.
    fn press(&mut self, label: &Phrase, variant: ButtonVariant, press: String) -> String {
        let view = self.view;
        let form = view.form().filter(|it| it.is_shown()).map(|_| Binding::to(format!("/{FORM}")));
        let event =
            Event::Press { revision: view.revision, press, remote: view.loads_remote, form };
        self.button(&view.say(label), variant, OnClick::Event(event))
    }

    fn card(&mut self) -> Vec<String> {
        let (view, mut ids) = (self.view, Vec::new());
        ids.extend(view.caption.iter().map(|it| self.text(it, TextVariant::Caption)));
        let mark = (view.layout.tone != Tone::Default).then(|| WARNING.to_owned());
        let title = mark.into_iter().chain(view.layout.title.iter().map(|it| view.say(it)));
        let title = Some(Vec::from_iter(title).join(" ")).filter(|it| !it.is_empty());
        ids.extend(title.map(|title| self.text(&title, TextVariant::H3)));
        ids.extend(view.problems.iter().map(|problem| self.problem(problem)));
        ids.extend(self.blocks(&view.layout.blocks));
        if view.state == State::Draft {
            ids.extend(view.form().map(|form| self.outline(form)));
            return ids;
        }
        if let Some(form) = view.form() {
            ids.extend(self.field(form, view.layout.title.as_ref()));
        }
        // Frames are never loaded, so their hosts are left out.
        let hosts = view.hosts(false).into_iter().filter(|_| !view.loads_remote);
        let hosts = Vec::from_iter(hosts.map(str::to_owned));
        if !hosts.is_empty() {
            ids.push(self.press(&Phrase::LoadFrom(hosts), ButtonVariant::Default, "load".into()));
        }
        if view.state == State::Answered {
            ids.extend([self.add(Kind::Divider), self.say(&Phrase::Answered, TextVariant::H5)]);
        }
        ids.extend(self.blocks(&view.outcome));
        let buttons = Vec::from_iter(view.buttons().map(|(press, button)| {
            let variant = match (&button.press, button.style) {
                (Press::Dismiss, _) => ButtonVariant::Borderless,
                (_, ActionStyle::Primary) => ButtonVariant::Primary,
                _ => ButtonVariant::Default,
            };
            self.press(&button.label, variant, press)
        }));
        ids.extend((!buttons.is_empty()).then(|| self.add(row(buttons))));
        ids
    }
}
