//! What the tests share: cards of every shape, and seeded instances of any schema.

pub mod forms;
pub mod generate;
pub mod kept;
pub mod keywords;
pub mod mutate;
pub mod oracle;
pub mod requests;
pub mod shapes;
pub mod wire;

/// Every Rust block of the manual is a doctest. The tutorial's blocks are the files of one
/// program, which `packaging/tutorial` builds and runs.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident = $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme = "README.md",
        a2ui = "docs/a2ui.md",
        ag_ui = "docs/ag-ui.md",
        ai_sdk = "docs/ai-sdk.md",
        approvals = "docs/approvals.md",
        changing_cards = "docs/changing-cards.md",
        local_model = "docs/local-model.md",
        conversation = "docs/conversation.md",
        database_ids = "docs/database-ids.md",
        providers = "docs/providers.md",
        storing = "docs/storing.md",
        strict_mode = "docs/strict-mode.md",
        testing = "docs/testing.md",
        tool_loop = "docs/tool-loop.md",
        types = "docs/types.md",
        views = "docs/views.md",
        validation = "docs/validation.md",
    }
}
