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

/// Lets a type be a field of a card. It takes the attributes of [`macro@Card`], apart from those
/// that are about a card as a whole.
#[proc_macro_derive(CardData, attributes(card, serde))]
pub fn derive_card_data(input: TokenStream) -> TokenStream {
    derive_type(input, Role::Data)
}

/// Makes an enum, with one card in each variant, the set of cards that an app offers.
///
/// | `#[card(..)]` | Where | Meaning |
/// |---|---|---|
/// | `strict(openai, anthropic)` | the enum | `cargo check` fails unless the set fits these strict modes |
/// | `reserve(tools = 2, optional = 4, unions = 1)` | the enum | keeps some of Anthropic's budget for your own tools |
/// | `limits(tools = 256, optional = 99, unions = 99)` | the enum | replaces Anthropic's limits, for a model that allows more |
/// | `answer = AppAnswer` | the enum | names the enum of answers that the derive makes, in place of the set's name and `Answer` |
/// | `non_strict` | a variant | sends this card without `strict`, whatever the mode |
/// | `retired` | a variant | stored cards of this type still open and take answers, but no model is offered it |
#[proc_macro_derive(CardSet, attributes(card))]
pub fn derive_card_set(input: TokenStream) -> TokenStream {
    let (input, mut errors) = (parse_macro_input!(input as DeriveInput), Errors::default());
    let set = parse::set(&input, &mut errors);
    errors.beside(expand::set(&set)).into()
}

fn derive_type(input: TokenStream, role: Role) -> TokenStream {
    let source = input.to_string();
    let (input, mut errors) = (parse_macro_input!(input as DeriveInput), Errors::default());
    let item = parse::item(&input, role, &mut errors);
    check::item(&item, &mut errors);
    errors.beside(expand::item(&item, &source)).into()
}
