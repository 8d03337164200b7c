use super::{Artifact, BuiltinCard, Choice, Confirm, Embed, Form, Link, Tasks};
use crate::CardSet;

/// The seven built-in cards, with only the fields that a model needs, and each question required.
///
/// They give the same envelopes as [`BuiltinCard`], for under half of the tokens, and all seven
/// fit one request as `StrictRelaxed<Anthropic>`. The app can still set the hidden fields.
#[derive(Debug, Clone, PartialEq, CardSet)]
#[card(answer = LeanAnswer)]
#[expect(missing_docs, reason = "each variant is the card of its name")]
pub enum LeanCard {
    #[card(
        require("heading"),
        hide("dismissible", "actions.style", "actions.payload", "actions.default")
    )]
    #[card(describe("actions" = "The buttons: yes and no.", "actions.id" = "", "actions.label" = ""))]
    Confirm(Confirm),

    #[card(require("prompt"), hide("submitLabel", "allowOther", "dismissible"))]
    #[card(hide(
        "options.media",
        "options.meta",
        "options.recommended",
        "options.disabled",
        "options.payload"
    ))]
    #[card(describe("options" = "", "options.id" = "", "options.label" = "", "options.description" = ""))]
    Choice(Choice),

    #[card(description = "Give the user a checklist of items to tick.")]
    #[card(
        require("heading"),
        hide("selectAll", "confirmLabel", "allowEmpty", "min", "max", "dismissible")
    )]
    #[card(hide("mode", "tasks.description", "tasks.checked", "tasks.disabled"))]
    #[card(describe("heading" = "The question.", "tasks" = "", "tasks.id" = "", "tasks.label" = ""))]
    Tasks(Tasks),

    #[card(description = "Ask the user to type details into a form.")]
    #[card(require("title", "properties.type", "properties.title"), hide("description"))]
    #[card(hide(
        "x-kai-order",
        "x-kai-inlineMax",
        "x-kai-submitLabel",
        "x-kai-dismissible",
        "x-kai-actions"
    ))]
    #[card(hide(
        "properties.description",
        "properties.default",
        "properties.minimum",
        "properties.maximum"
    ))]
    #[card(hide("properties.minLength", "properties.pattern", "properties.readOnly"))]
    #[card(hide("properties.minItems", "properties.maxItems"))]
    #[card(hide("properties.properties", "properties.required"))]
    #[card(hide(
        "properties.x-kai-widget",
        "properties.x-kai-placeholder",
        "properties.x-kai-step"
    ))]
    // An array's items keep only their options, which is enough to pick several.
    #[card(require("properties.items.type", "properties.items.enum"))]
    #[card(hide(
        "properties.items.title",
        "properties.items.description",
        "properties.items.default",
        "properties.items.format",
        "properties.items.minimum",
        "properties.items.maximum",
        "properties.items.minLength",
        "properties.items.maxLength",
        "properties.items.pattern",
        "properties.items.minItems",
        "properties.items.maxItems",
        "properties.items.items",
        "properties.items.properties",
        "properties.items.required",
        "properties.items.readOnly",
        "properties.items.x-kai-widget",
        "properties.items.x-kai-placeholder",
        "properties.items.x-kai-step"
    ))]
    #[card(describe("properties.type" = "", "properties.title" = ""))]
    #[card(describe("properties.enum" = "Options to pick one from. Omit for free text."))]
    #[card(describe("properties.items" = "For an array: pick several."))]
    #[card(describe("properties.items.type" = "", "properties.items.enum" = ""))]
    Form(Form),

    #[card(description = "Give the user a link to a web page.")]
    #[card(hide("image", "imageAlt", "favicon", "domain", "siteName"), describe("url" = ""))]
    Link(Link),

    #[card(require("url"), hide("id", "poster", "start", "aspectRatio"), describe("title" = ""))]
    Embed(Embed),

    #[card(description = "Write code, a script or a file, and show it.")]
    #[card(
        require("files", "files.code"),
        hide("src", "tab", "activeFile", "displayUrl", "height")
    )]
    #[card(hide(
        "files.url",
        "files.type",
        "files.language",
        "files.additions",
        "files.deletions",
        "files.status"
    ))]
    #[card(describe("files" = "", "files.path" = "", "files.code" = "Its whole source."))]
    Artifact(Artifact),
}

impl From<LeanCard> for BuiltinCard {
    fn from(card: LeanCard) -> Self {
        match card {
            LeanCard::Confirm(card) => card.into(),
            LeanCard::Choice(card) => card.into(),
            LeanCard::Tasks(card) => card.into(),
            LeanCard::Form(card) => card.into(),
            LeanCard::Link(card) => card.into(),
            LeanCard::Embed(card) => card.into(),
            LeanCard::Artifact(card) => card.into(),
        }
    }
}
