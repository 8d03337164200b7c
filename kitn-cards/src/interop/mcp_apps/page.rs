//! The `ui://` view. It draws nothing itself: the server sends each card as HTML.

use maud::{DOCTYPE, PreEscaped, html};

use crate::tool_name_for_card_type;
use crate::view::html::{SCRIPT, STYLESHEET};

pub(super) fn page(card_type: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Card" }
                style { (PreEscaped(STYLESHEET)) (PreEscaped(include_str!("page.css"))) }
            }
            body data-tool=(tool_name_for_card_type(card_type)) data-version=(env!("CARGO_PKG_VERSION")) {
                main {}
                p #notice role="alert" {}
                script { (PreEscaped(SCRIPT)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}
