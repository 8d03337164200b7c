//! The derives of `kitn-cards`: parse into a model, check it, then expand, which cannot fail.
//!
//! Mistakes are collected and reported together, beside the best output that can still be made,
//! so that one mistake gives one message.

mod check;
mod errors;
mod expand;
mod json;
mod model;
mod parse;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use errors::Errors;
use model::Role;

/// Makes a struct or a tagged enum a card: a tool that a model can call. It implements `CardData`
/// too.
///
#[doc = include_str!("../attributes.md")]
#[proc_macro_derive(Card, attributes(card, serde))]
pub fn derive_card(input: TokenStream) -> TokenStream {
    derive_type(input, Role::Card)
}

/// Makes a struct or a tagged enum one of the app's own tools: its arguments. It takes the
/// attributes of [`macro@Card`], apart from those about showing and answering.
///
/// | `#[card(..)]` | Meaning |
/// |---|---|
/// | `name = "find_flights"` | the tool's name, in place of the type's in snake case |
/// | `approval` | the user must say yes to a card that lists the arguments |
/// | `approval = path` | the same, with your own words: `fn(&Self) -> Approval`, or `Option<Approval>` to ask only sometimes |
#[proc_macro_derive(Tool, attributes(card, serde))]
pub fn derive_tool(input: TokenStream) -> TokenStream {
    derive_type(input, Role::Tool)
}

/// Lets a type be a field of a card. It takes the attributes of [`macro@Card`], apart from those
/// that are about a card as a whole.
#[proc_macro_derive(CardData, attributes(card, serde))]
pub fn derive_card_data(input: TokenStream) -> TokenStream {
    derive_type(input, Role::Data)
}

/// Makes an enum, with a card or another set in each variant, the set of cards that an app offers.
/// Unless it is generic, it converts `From` each of them.
///
/// | `#[card(..)]` | Where | Meaning |
/// |---|---|---|
/// | `strict(openai, anthropic)` | the enum | `cargo check` fails unless the set fits these strict modes |
/// | `strict_relaxed(openai, anthropic)` | the enum | the same for `StrictRelaxed`, where only the limits on size can fail |
/// | `reserve(tools = 2, optional = 4, unions = 1)` | the enum | keeps some of Anthropic's budget for your own tools |
/// | `limits(tools = 256, optional = 99, unions = 99)` | the enum | replaces Anthropic's limits, for a model that allows more |
/// | `answer = AppAnswer` | the enum | names the enum of answers that the derive makes, in place of the set's name and `Answer` |
/// | `non_strict` | a variant | sends this card without `strict`, whatever the mode |
/// | `hide("tone", "actions.payload")` | a variant | leaves optional fields out of the tool, by their JSON names; a call that sets one is refused |
/// | `require("heading")` | a variant | makes optional fields required |
/// | `description = "..."`, `describe("body" = "...")` | a variant | replaces the card's description, or a field's |
/// | `retired` | a variant | stored cards of this type still open and take answers, but no model is offered it |
///
/// A variant can hold its card or set in a `Box`, as in `Builtin(Box<BuiltinCard>)`, which keeps
/// the enum small and satisfies clippy's `large_enum_variant`.
#[proc_macro_derive(CardSet, attributes(card))]
pub fn derive_card_set(input: TokenStream) -> TokenStream {
    derive_set(input, false)
}

/// Makes an enum, with a tool or another set of tools in each variant, the app's own tools. It
/// takes the attributes of [`macro@CardSet`], apart from `answer`.
#[proc_macro_derive(ToolSet, attributes(card))]
pub fn derive_tool_set(input: TokenStream) -> TokenStream {
    derive_set(input, true)
}

fn derive_set(input: TokenStream, of_tools: bool) -> TokenStream {
    let (input, mut errors) = (parse_macro_input!(input as DeriveInput), Errors::default());
    let set = parse::set(&input, of_tools, &mut errors);
    errors.beside(expand::set(&set)).into()
}

fn derive_type(input: TokenStream, role: Role) -> TokenStream {
    let source = input.to_string();
    let (input, mut errors) = (parse_macro_input!(input as DeriveInput), Errors::default());
    let item = parse::item(&input, role, &mut errors);
    check::item(&item, &mut errors);
    errors.beside(expand::item(&item, &source)).into()
}
