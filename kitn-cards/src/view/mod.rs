//! What a person sees of a card: a small tree, which HTML and A2UI are written from.
//!
//! Needs the feature `view`.
//!
//! A [`View`] is made from a card, and reads its own form back as an event:
//!
//! ```
//! use kitn_cards::CardEnvelope;
//! use kitn_cards::builtin::{Task, Tasks};
//! use kitn_cards::view::{Post, View};
//!
//! let tasks = Tasks::new([Task::new("a", "Build"), Task::new("b", "Ship")]).heading("Steps").max(1);
//! let card = CardEnvelope::new("1", tasks);
//!
//! let post = Post::from_pairs([("card", "1"), ("revision", "1"), ("press", "0"), ("f-0", "0"), ("f-0", "1")])?;
//! let mut view = View::of(&card);
//! let event = view.read(&post).expect("the button submits");
//! view.refuse(&event, &card.answer(&event).unwrap_err());
//! assert_eq!(view.problem_lines(), ["Steps: Pick at most 1"]);
//! # Ok::<(), kitn_cards::view::PostError>(())
//! ```

mod block;
mod builtin;
mod content;
mod entry;
mod field;
mod form;
#[cfg(feature = "html")]
pub mod html;
#[cfg(any(feature = "a2ui", feature = "conversation"))]
pub(crate) mod javascript;
mod make;
mod phrase;
mod post;
mod problems;
mod recorded;
mod text;
mod translator;
mod url;
mod variants;

pub use block::{Block, Button, FrameSize, FrameSource, Layout, Press};
pub use field::{Control, Field, FieldOption, PickStyle, RowKind, TextKind};
pub use phrase::Phrase;
pub use post::{Post, PostError};
pub(crate) use translator::Translator;
pub use url::Url;

/// A card as a person sees it now.
///
/// Make one with [`of`](Self::of), or from a conversation's card or [update](Self::of_update). It
/// displays as plain text.
///
/// ```
/// use kitn_cards::CardEnvelope;
/// use kitn_cards::builtin::{Action, Confirm};
/// use kitn_cards::view::View;
///
/// let card = CardEnvelope::new("1", Confirm::new([Action::new("go", "Go")]).heading("Ship?"));
/// assert_eq!(View::of(&card).to_string(), "Ship?\n[Go]\n");
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct View {
    /// The card's id.
    pub id: String,
    /// The card's type.
    pub card_type: String,
    /// The revision that an answer must name.
    pub revision: u32,
    /// How far the card has come.
    pub state: State,
    /// The envelope's title, which stands above the card's own.
    pub caption: Option<String>,
    /// What the card says and asks. Draw only the [`form`](Self::form) and the
    /// [`buttons`](Self::buttons) that its state leaves.
    pub layout: Layout,
    /// The recorded answer, or a note on why the card takes none now.
    pub outcome: Vec<Block>,
    /// What is wrong with the last answer, other than at a field.
    pub problems: Vec<Phrase>,
    /// Whether remote images are loaded, and frames run. It is false until the user asks, since a
    /// URL or a script that a model wrote can carry data away.
    pub loads_remote: bool,
    /// The name of the field that the last post changed, or `""` for the card itself.
    edited: Option<String>,
    /// Whether its answer may have a password.
    #[cfg_attr(not(feature = "conversation"), expect(dead_code))]
    pub(crate) has_secret: bool,
    translator: Translator,
}

/// How far a card has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// The model is still writing it.
    Draft,
    /// It takes no answer.
    Shown,
    /// It waits for an answer.
    Open,
    /// Its answer is recorded.
    Answered,
    /// The user has put it aside.
    Dismissed,
    /// It has expired, or no longer fits its type.
    Closed,
}

impl View {
    /// The answer's form, while the card is open. A draft has it too, to be drawn without input.
    pub fn form(&self) -> Option<&Field> {
        self.layout.form.as_ref().filter(|_| matches!(self.state, State::Open | State::Draft))
    }

    /// The buttons that the state leaves, each with the `press` that a [`Post`] names it by.
    pub fn buttons(&self) -> impl Iterator<Item = (String, &Button)> {
        let is_left = |button: &Button| match button.press {
            Press::Reopen => self.state == State::Dismissed,
            _ => matches!(self.state, State::Open | State::Draft),
        };
        let numbered = self.layout.buttons.iter().enumerate();
        numbered.filter(move |(_, it)| is_left(it)).map(|(at, it)| (at.to_string(), it))
    }

    /// Where the user should go on: the name of a field, or `""` for the card itself.
    pub fn focus(&self) -> Option<&str> {
        let problem = self.all_problems().next();
        problem.map(|(field, _)| field.map_or("", |it| &it.name)).or(self.edited.as_deref())
    }

    /// Gives the words for the library's own phrases and for labels. `None` keeps the English.
    #[must_use]
    pub fn translate(self, to: impl Fn(&Phrase) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { translator: Translator::new(to), ..self }
    }

    #[cfg(any(
        all(feature = "a2ui", feature = "conversation"),
        feature = "ag-ui",
        feature = "ai-sdk"
    ))]
    pub(crate) fn with_translator(self, translator: &Translator) -> Self {
        Self { translator: translator.clone(), ..self }
    }

    /// A phrase in the view's language. The text is not escaped.
    pub fn say(&self, phrase: &Phrase) -> String {
        self.translator.say(phrase)
    }

    /// Each block of its content, and all that are inside them.
    pub(crate) fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        let mut next = Vec::from_iter(self.layout.blocks.iter().rev());
        std::iter::from_fn(move || {
            let block = next.pop()?;
            match block {
                Block::Facts(facts) => next.extend(facts.iter().flat_map(|it| &it.1).rev()),
                Block::List(items) => next.extend(items.iter().flatten().rev()),
                Block::Checklist(items) => next.extend(items.iter().flat_map(|it| &it.1).rev()),
                Block::Table { rows, .. } => next.extend(rows.iter().flatten().flatten().rev()),
                Block::Details { blocks, .. } => next.extend(blocks.iter().rev()),
                _ => {}
            }
            Some(block)
        })
    }

    /// The hosts that its images and frames would load from.
    pub fn remote_hosts(&self) -> Vec<&str> {
        self.hosts(true)
    }

    /// Whether an image or a frame at this URL may be loaded now.
    #[cfg(any(feature = "html", feature = "a2ui"))]
    pub(crate) fn may_load(&self, url: &Url) -> bool {
        url.is_data() || (self.loads_remote && url.host().is_some())
    }

    pub(crate) fn hosts(&self, with_frames: bool) -> Vec<&str> {
        let mut urls = Vec::from_iter(self.all_blocks().filter_map(|block| match block {
            Block::Image(url, _) | Block::Icon(url) => Some(url),
            Block::Frame { source: FrameSource::Page(url) | FrameSource::Player(url), .. } => {
                with_frames.then_some(url)
            }
            _ => None,
        }));
        for field in self.form().into_iter().flat_map(Field::descendants) {
            urls.extend(field.options().iter().filter_map(|it| Some(&it.image.as_ref()?.0)));
        }
        Vec::from_iter(indexmap::IndexSet::<_>::from_iter(urls.into_iter().filter_map(Url::host)))
    }
}

/// The text with a visible mark for each character that overrides the order of letters. With one,
/// `0001` would be drawn as 1000.
pub(crate) fn without_overrides(text: &str) -> String {
    text.replace(|letter| matches!(letter, '\u{202A}'..='\u{202E}'), "\u{FFFD}")
}
