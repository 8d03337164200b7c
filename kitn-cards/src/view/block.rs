//! What a card says.

use super::{Field, Phrase, Url};
use crate::builtin::{ActionStyle, AspectRatio, Tone};

/// What one card says and asks, whatever its state. A `#[card(view = ..)]` function gets the
/// default one, and gives its own.
///
/// ```
/// use kitn_cards::view::{Block, Layout, View};
/// use kitn_cards::{Card, CardEnvelope};
///
/// #[derive(Card, serde::Serialize, serde::Deserialize)]
/// #[card(view = Self::view)]
/// struct Weather {
///     city: String,
///     celsius: i8,
/// }
///
/// impl Weather {
///     fn view(&self, default: Layout) -> Layout {
///         default.title(&*self.city).blocks([Block::text(format!("{} °C", self.celsius))])
///     }
/// }
///
/// let card = CardEnvelope::new("1", Weather { city: "Oslo".into(), celsius: -3 });
/// assert_eq!(View::of(&card).to_string(), "Oslo\n-3 °C\n");
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The heading.
    pub title: Option<Phrase>,
    /// How grave it looks.
    pub tone: Tone,
    /// The content.
    pub blocks: Vec<Block>,
    /// The field whose value is the answer. It is usually a group.
    pub form: Option<Field>,
    /// The buttons.
    pub buttons: Vec<Button>,
}

impl Layout {
    /// Replaces the heading.
    #[must_use]
    pub fn title(self, title: impl Into<Phrase>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Replaces the content.
    #[must_use]
    pub fn blocks(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { blocks: Vec::from_iter(blocks), ..self }
    }

    /// Replaces the buttons.
    #[must_use]
    pub fn buttons(self, buttons: impl IntoIterator<Item = Button>) -> Self {
        Self { buttons: Vec::from_iter(buttons), ..self }
    }
}

/// A piece of a card's content. All text is plain: a writer escapes it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Block {
    /// A heading below the card's own.
    Heading(Phrase),
    /// A paragraph, whose line breaks count.
    Text(Phrase),
    /// A paragraph of less weight.
    Note(Phrase),
    /// A link, and its text.
    Link(Url, String),
    /// A picture, and the words for one who cannot see it.
    Image(Url, String),
    /// A site's small picture, which needs no words.
    Icon(Url),
    /// Another page, in a sandbox.
    Frame {
        /// The page.
        source: FrameSource,
        /// What it is, for screen readers.
        title: Phrase,
        /// The room that it gets.
        size: FrameSize,
    },
    /// Source code.
    Code(String),
    /// Labelled values.
    Facts(Vec<(Phrase, Vec<Block>)>),
    /// Items of one kind.
    List(Vec<Vec<Block>>),
    /// Items that are done or not.
    Checklist(Vec<(bool, Vec<Block>)>),
    /// Rows of cells.
    Table {
        /// The columns' headings.
        columns: Vec<Phrase>,
        /// Each has a cell for each column.
        rows: Vec<Vec<Vec<Block>>>,
    },
    /// Content that folds away.
    Details {
        /// What is always seen.
        summary: Phrase,
        /// Small print beside that.
        notes: Vec<Phrase>,
        /// Whether it starts unfolded.
        is_open: bool,
        /// The content.
        blocks: Vec<Block>,
    },
}

/// What a [`Block::Frame`] shows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum FrameSource {
    /// Any site. It gets no origin, and so no cookies or storage.
    Page(Url),
    /// A video site that the library chose. It keeps its origin, which its player needs.
    #[non_exhaustive]
    Player(Url),
    /// The text of an HTML document.
    Document(String),
    /// A `data:` URL.
    Data(String),
}

/// The room that a [`Block::Frame`] gets, at the card's width.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameSize {
    /// A shape.
    Ratio(AspectRatio),
    /// A height in CSS pixels.
    Height(u16),
}

impl Block {
    /// A paragraph of this text.
    pub fn text(text: impl Into<Phrase>) -> Self {
        Self::Text(text.into())
    }

    /// A link, or just its text if the URL is not safe.
    pub fn link(url: &str, text: impl Into<String>) -> Self {
        match Url::new(url).filter(|url| !url.is_data()) {
            Some(url) => Self::Link(url, text.into()),
            None => Self::text(text.into()),
        }
    }

    /// A picture, or just its words if the URL is not safe.
    pub fn image(url: &str, alt: impl Into<String>) -> Self {
        match Url::image(url) {
            Some(url) => Self::Image(url, alt.into()),
            None => Self::Note(alt.into().into()),
        }
    }
}

/// A button of a card.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Button {
    /// Its text.
    pub label: Phrase,
    /// Its emphasis.
    pub style: ActionStyle,
    /// What it does.
    pub press: Press,
}

/// The event that a [`Button`] sends.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Press {
    /// A `submit`, with the form's value.
    Submit,
    /// A `submit`, with this data.
    SubmitData(serde_json::Value),
    /// The `action` of this id.
    Action(String),
    /// An `action`, whose `action` and `payload` are the members of the form's value.
    PickedAction,
    /// `dismiss`.
    Dismiss,
    /// `reopen`. Every view gets this button, and shows it once the card is dismissed.
    Reopen,
}

impl Button {
    /// A button of the usual style. One that sends the form is emphasised.
    pub fn new(label: impl Into<Phrase>, press: Press) -> Self {
        let style = if press.sends_form() { ActionStyle::Primary } else { ActionStyle::Default };
        Self { label: label.into(), style, press }
    }

    /// Sets its emphasis.
    #[must_use]
    pub fn style(self, style: ActionStyle) -> Self {
        Self { style, ..self }
    }
}

impl Press {
    /// Whether the event is made from the form.
    pub fn sends_form(&self) -> bool {
        matches!(self, Self::Submit | Self::PickedAction)
    }
}
