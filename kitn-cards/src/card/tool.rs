//! The app's own tools, which are derived, projected and read as cards are.

use serde::Serialize;

use super::answer::Acceptance;
use super::set::{CardBuilder, CardVisitor, read_member};
use crate::base::issue::printable;
use crate::base::names::meant_tool_name;
use crate::base::text::Message;
use crate::project::{Blamed, Verdict};
use crate::read::json::JsonRef;
use crate::read::{Outcome, write};
use crate::schema::data::Context;
use crate::schema::{CardSpec, Node, Survey};
use crate::{
    Arguments, Card, CardData, CardSet, EventKind, InvalidCard, NoAnswer, Reader, ReaderContext,
};

/// The app's own tools: a type with `#[derive(Tool)]`, or an enum of them with
/// `#[derive(ToolSet)]`.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::provider::Anthropic;
/// use kitn_cards::{Called, Reader, Tool, tools};
/// use serde::{Deserialize, Serialize};
///
/// /// Find flights to a city.
/// #[derive(Tool, Serialize, Deserialize)]
/// struct SearchFlights {
///     to: String,
/// }
///
/// const TOOLS: &str = tools::<(Link, SearchFlights), Anthropic>().json();
///
/// let called = Reader::new().tool::<SearchFlights>("search_flights", r#"{"to":"Oslo"}"#, "1");
/// assert!(matches!(called, Some(Ok(Called::Ready(search))) if search.to == "Oslo"));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a tool nor a set of tools",
    note = "add `#[derive(Tool)]` to a tool, or `#[derive(ToolSet)]` to an enum of tools"
)]
pub trait ToolSet: CardSet {
    /// It keeps an empty `impl` from passing a card off as a tool.
    #[doc(hidden)]
    const DERIVED: ();
}

#[diagnostic::do_not_recommend]
impl<T: ToolSet + Card> ToolSet for Box<T> {
    const DERIVED: () = ();
}

/// A valid call to one of the app's tools.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub enum Called<T> {
    /// It may be run.
    Ready(T),
    /// It may be run only once the user has said yes. A `Conversation` sees to that.
    NeedsApproval {
        /// The question. Convert it into a [`Confirm`](crate::builtin::Confirm).
        approval: Approval,
        /// The arguments that it asks about.
        arguments: T,
    },
}

/// What the user is asked before a tool runs. A tool's `#[card(approval = ..)]` function makes it
/// from the validated arguments.
///
/// ```
/// use kitn_cards::{Approval, Called, Reader, Tool};
///
/// /// Refund an order.
/// #[derive(Tool, serde::Serialize, serde::Deserialize)]
/// #[card(approval = ask)]
/// struct Refund {
///     order: u32,
/// }
///
/// fn ask(refund: &Refund) -> Approval {
///     Approval::new(format!("Refund order {}?", refund.order)).dangerous()
/// }
///
/// let called = Reader::new().tool::<Refund>("refund", r#"{"order":7}"#, "1").unwrap()?;
/// assert!(matches!(called, Called::NeedsApproval { .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Approval {
    /// The question.
    pub heading: String,
    /// What will happen.
    pub body: Option<String>,
    /// The texts of the two buttons.
    pub labels: (String, String),
    /// Whether it cannot be undone.
    pub is_dangerous: bool,
}

impl Approval {
    /// The id of the confirm card's button that says yes.
    pub const APPROVE: &str = "approve";
    /// The id of the one that says no.
    pub const DECLINE: &str = "decline";
    /// The `reason` that its card expires with if the user said yes, and the tool was not run.
    pub const NOT_RUN: &str = "not_run";

    /// Asks this, with the buttons Approve and Decline.
    pub fn new(heading: impl Into<String>) -> Self {
        let labels = ("Approve".to_owned(), "Decline".to_owned());
        Self { heading: heading.into(), body: None, labels, is_dangerous: false }
    }

    /// Says what will happen.
    #[must_use]
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Replaces the buttons' texts.
    #[must_use]
    pub fn labels(self, approve: impl Into<String>, decline: impl Into<String>) -> Self {
        Self { labels: (approve.into(), decline.into()), ..self }
    }

    /// Draws it as something that cannot be undone.
    #[must_use]
    pub fn dangerous(self) -> Self {
        Self { is_dangerous: true, ..self }
    }
}

/// What an `approval` function returns. As a trait, it gives a wrong type our message.
#[diagnostic::on_unimplemented(
    message = "an approval function cannot return `{Self}`",
    label = "this function",
    note = "return an `Approval`, or an `Option<Approval>` to ask only sometimes"
)]
pub trait ApprovalResult {
    /// What to ask, if anything.
    fn into_approval(self) -> Option<Approval>;
}

#[diagnostic::do_not_recommend]
impl<T: Into<Option<Approval>>> ApprovalResult for T {
    fn into_approval(self) -> Option<Approval> {
        self.into()
    }
}

/// For a bare `#[card(approval)]`: the tool's name, and a line for each argument. One that serde
/// skips has its default, or the call would have been refused.
pub fn listed_approval<T: CardData + Serialize>(name: &str, arguments: &T) -> Option<Approval> {
    let body = match write(arguments) {
        Ok(json) => Vec::from_iter(json.root().members().map(argument_line)).join("\n"),
        Err(error) => format!("The arguments cannot be shown: {error}"),
    };
    let approval = Approval::new(format!("Allow {}?", name.replace(['_', '-'], " ")));
    Some(if body.is_empty() { approval } else { approval.body(body) })
}

/// The value is JSON, so that no string can pass for another line.
fn argument_line((key, value): (&str, JsonRef<'_>)) -> String {
    printable(&format!("{key}: {}", serde_json::to_string(&value).unwrap_or_default())).to_string()
}

/// The compile error for a tool with no `approval` that holds one with it.
pub const fn check_unapproved(node: &Node<'_>) -> Message {
    let mut survey = Survey::NEW;
    survey.add(node);
    match survey.needs_approval {
        true => Message::of(&[
            "this tool holds a tool that needs approval, but would run without one: add `#[card(approval)]` here too, or `approval = ..` with a function that says when",
        ]),
        false => Message::NONE,
    }
}

/// What the user has to be asked before this call runs, if anything.
pub(crate) fn approval_of<T: ToolSet>(arguments: &T) -> Option<Approval> {
    struct Ask;

    impl CardVisitor for Ask {
        type Output = Option<Approval>;

        fn card<C: Card>(self, tool: &C) -> Option<Approval> {
            C::approval_of(tool)
        }
    }

    T::visit_member(arguments, Ask)
}

impl<T: ToolSet> Called<T> {
    fn of(arguments: T) -> Self {
        match approval_of(&arguments) {
            Some(approval) => Self::NeedsApproval { approval, arguments },
            None => Self::Ready(arguments),
        }
    }
}

impl<C: ReaderContext> Reader<C> {
    /// Reads a call to one of the app's own tools, with the repairs that a card gets. `None` means
    /// that the name is not one of the set's.
    ///
    /// # Errors
    ///
    /// `Some(Err(_))` if the arguments break the tool's rules.
    pub fn tool<'a, T: ToolSet>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<Called<T>, InvalidCard>> {
        let (name, arguments) =
            (meant_tool_name(name, T::TYPES, self.options.repairs)?, arguments.into());
        Some(self.conclude_tool(read_member(name, arguments, &self.erased()), name, arguments, id))
    }

    pub(crate) fn conclude_tool<T: ToolSet>(
        &self,
        Outcome { value, issues, repairs }: Outcome<T>,
        name: &str,
        arguments: Arguments<'_>,
        id: &str,
    ) -> Result<Called<T>, InvalidCard> {
        value.filter(|_| issues.is_empty()).map(Called::of).ok_or_else(|| {
            let outcome = Outcome { value: None, issues, repairs };
            InvalidCard::new(name, id.to_owned(), arguments, outcome, &self.limits).of_tool()
        })
    }
}

/// The tools of an app that has none of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoTools {}

impl ToolSet for NoTools {
    const DERIVED: () = ();
}

impl<V> Blamed<V> for NoTools {
    const RAISED: () = ();
}

impl CardSet for NoTools {
    const TYPES: &'static [&'static str] = &[];
    const CARDS: &'static [CardSpec<'static>] = &[];

    type Answer = NoAnswer;
    type Blame<V: Verdict> = Self;

    fn accept_in_set(set: &Self, _: &EventKind, _: Context<'_>) -> Acceptance<NoAnswer> {
        match *set {}
    }

    fn build_member<S, B: CardBuilder<S>>(
        _: &str,
        builder: B,
        _: impl FnOnce(Self) -> S + Copy,
    ) -> Result<B::Output, B> {
        Err(builder)
    }

    fn visit_member<V: CardVisitor>(set: &Self, _: V) -> V::Output {
        match *set {}
    }
}
