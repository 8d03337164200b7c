//! The words of a view.

use std::fmt;

use super::TextKind;
use crate::builtin::FileStatus;

/// Some words of a view, as data, so that an app can [translate](super::View::translate) them. It
/// displays in English. A limit is the number as the schema writes it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "most variants are named for their English")]
pub enum Phrase {
    /// What the model or the user wrote. It is never translated.
    Text(String),
    /// A title from the card's type, or a name of it made readable.
    Label(String),
    /// The message of a check function, which goes on from the field's label: "is not on offer".
    Check(String),

    Yes,
    No,
    None,
    Other,
    Optional,
    Recommended,
    Done,
    NotDone,
    Answer,
    Key,
    Value,
    UtcOffset,
    Preview,
    Video,
    NotLoaded,
    /// A row, from 1.
    Row(usize),
    SomeText,
    Number,
    WholeNumber,
    YesOrNo,
    List,
    NamedValues,
    /// A tuple of so many.
    Values(usize),
    /// The host that a link leads to.
    OpenOn(String),
    FileStatus(FileStatus),

    Submit,
    Confirm,
    Dismiss,
    Reopen,
    SelectAll,
    AddRow,
    RunPreview,
    RemoveRow(usize),
    /// The button that loads media from these hosts.
    LoadFrom(Vec<String>),

    Answered,
    Dismissed,
    Expired,
    NotRun,
    Outdated,
    Changed,
    AlreadyAnswered,
    NotAccepted,
    TooLarge,

    FillIn,
    PickOne,
    PickOrClear,
    PickAtLeast(String),
    PickAtMost(String),
    AddAtLeast(String),
    KeepAtMost(String),
    AtLeastCharacters(String),
    AtMostCharacters(String),
    AtLeast(String),
    AtMost(String),
    MoreThan(String),
    LessThan(String),
    MultipleOf(String),
    EnterWholeNumber,
    EnterNumber,
    EnterOffset,
    Enter(TextKind),
    TurnOn,
    RemoveRepeats,
    /// The value breaks a pattern, or some rule that has no plainer words.
    CheckFormat,
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Phrase {
    /// A name as a label: `dueDate`, `due_date` and `due-date` all give "Due date".
    pub(super) fn of_name(name: &str) -> Self {
        let (mut label, mut letters) = (String::new(), name.chars().peekable());
        while let Some(letter) = letters.next() {
            let starts_word = letter.is_uppercase()
                && label.ends_with(char::is_lowercase)
                && letters.peek().is_some_and(|next| next.is_lowercase());
            match letter {
                _ if label.is_empty() => label.extend(letter.to_uppercase()),
                '_' | '-' => label.push(' '),
                _ if starts_word => label.extend([' '].into_iter().chain(letter.to_lowercase())),
                _ => label.push(letter),
            }
        }
        if label.trim().is_empty() { Self::Value } else { Self::Label(label) }
    }

    /// An enum's value. A code such as `eu-west-1`, or a symbol such as `mg` or `kWh`, stays as it
    /// is.
    pub(super) fn of_literal(value: &str) -> Self {
        let is_words = value.chars().all(|letter| letter.is_alphabetic() || "_-".contains(letter));
        let is_symbol = value.len() <= if value.contains(char::is_uppercase) { 4 } else { 2 };
        if is_words && !is_symbol { Self::of_name(value) } else { Self::Label(value.to_owned()) }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: &str| if count == "1" { "" } else { "s" };
        f.write_str(match self {
            Self::Text(text) | Self::Label(text) => text,
            Self::Check(text) if text.starts_with(char::is_lowercase) => {
                return write!(f, "This {text}");
            }
            Self::Check(text) => text,
            Self::Yes => "Yes",
            Self::No => "No",
            Self::None => "None",
            Self::Other => "Other",
            Self::Optional => "optional",
            Self::Recommended => "Recommended",
            Self::Done => "Done",
            Self::NotDone => "Not done",
            Self::Answer => "Answer",
            Self::Key => "Name",
            Self::Value => "Value",
            Self::UtcOffset => "Offset from UTC",
            Self::Preview => "Preview",
            Self::Video => "Video",
            Self::NotLoaded => "Not loaded",
            Self::Row(number) => return write!(f, "Item {number}"),
            Self::SomeText => "Text",
            Self::Number => "A number",
            Self::WholeNumber => "A whole number",
            Self::YesOrNo => "Yes or no",
            Self::List => "A list",
            Self::NamedValues => "Named values",
            Self::Values(count) => return write!(f, "{count} values"),
            Self::OpenOn(host) => return write!(f, "Open on {host}"),
            Self::FileStatus(FileStatus::Added) => "added",
            Self::FileStatus(FileStatus::Modified) => "modified",
            Self::FileStatus(FileStatus::Deleted) => "deleted",
            Self::FileStatus(FileStatus::Renamed) => "renamed",
            Self::FileStatus(FileStatus::Untracked) => "untracked",
            Self::Submit => "Submit",
            Self::Confirm => "Confirm",
            Self::Dismiss => "Dismiss",
            Self::Reopen => "Reopen",
            Self::SelectAll => "Select all",
            Self::RunPreview => "Run the preview",
            Self::AddRow => "Add an item",
            Self::RemoveRow(number) => return write!(f, "Remove item {number}"),
            Self::LoadFrom(hosts) => return write!(f, "Load from {}", hosts.join(", ")),
            Self::Answered => "Answered",
            Self::Dismissed => "Dismissed",
            Self::Expired => "This can no longer be answered",
            Self::NotRun => "This was approved, but was not carried out",
            Self::Outdated => "This card is from an earlier version, and cannot be answered",
            Self::Changed => {
                "This card has changed. Read it again, and answer if it is still right"
            }
            Self::AlreadyAnswered => "This was answered already, and the first answer stands",
            Self::NotAccepted => "That answer was not accepted. Try again",
            Self::TooLarge => "This is too large. Make it shorter",
            Self::FillIn => "Fill this in",
            Self::PickOrClear => "Pick the option that you filled in, or clear its fields",
            Self::PickOne => "Pick one",
            Self::PickAtLeast(min) => return write!(f, "Pick at least {min}"),
            Self::PickAtMost(max) => return write!(f, "Pick at most {max}"),
            Self::AddAtLeast(min) => return write!(f, "Give at least {min} item{}", plural(min)),
            Self::KeepAtMost(max) => return write!(f, "Give at most {max} item{}", plural(max)),
            Self::AtLeastCharacters(min) => {
                return write!(f, "Use at least {min} character{}", plural(min));
            }
            Self::AtMostCharacters(max) => {
                return write!(f, "Use at most {max} character{}", plural(max));
            }
            Self::AtLeast(min) => return write!(f, "Enter {min} or more"),
            Self::AtMost(max) => return write!(f, "Enter {max} or less"),
            Self::MoreThan(min) => return write!(f, "Enter more than {min}"),
            Self::LessThan(max) => return write!(f, "Enter less than {max}"),
            Self::MultipleOf(step) => return write!(f, "Enter a multiple of {step}"),
            Self::EnterWholeNumber => "Enter a whole number",
            Self::EnterOffset => "Enter your offset from UTC too, like +01:00",
            Self::EnterNumber => "Enter a number",
            Self::Enter(TextKind::Email) => "Enter an email address, like name@example.com",
            Self::Enter(TextKind::Url) => "Enter a web address, like https://example.com",
            Self::Enter(TextKind::Decimal) => "Enter a number, like 12.50",
            Self::Enter(TextKind::Date) => "Enter a date",
            Self::Enter(TextKind::Time) => "Enter a time",
            Self::Enter(TextKind::DateTime) => "Enter a date and a time",
            Self::Enter(TextKind::Json) => "Enter JSON, with any text in double quotes",
            Self::TurnOn => "Tick this to go on",
            Self::RemoveRepeats => "Remove the repeated items",
            Self::Enter(_) | Self::CheckFormat => {
                "Check what you entered: it is not in the form asked for"
            }
        })
    }
}
