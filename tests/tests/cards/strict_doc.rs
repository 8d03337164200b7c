//! The tables in docs/strict-mode.md are generated. To rewrite them, run with `KITN_BLESS=1`.

use std::fmt::Write;
use std::path::Path;

use kitn_cards::builtin::BuiltinCard;
use kitn_cards::provider::{Anthropic, OpenAi, Strict, StrictProvider, StrictRelaxed};
use kitn_cards::{CardSet, Registry};

fn only<'a>(card_types: impl IntoIterator<Item = &'a str>) -> Registry {
    let mut registry = Registry::builtin();
    registry.select(card_types).unwrap();
    registry
}

fn trips<P: StrictProvider>(card_type: &str) -> String {
    match only([card_type]).tools::<Strict<P>>() {
        Ok(_) => "nothing".to_owned(),
        Err(error) => format!("`{}`", error.keywords().join("`, `")),
    }
}

fn tables() -> String {
    let mut text = "| Card | `Strict<OpenAi>` trips on | `Strict<Anthropic>` trips on | Optional | Unions |\n|---|---|---|---|---|\n".to_owned();
    for card in BuiltinCard::TYPES {
        let share = only([*card])
            .tools::<StrictRelaxed<Anthropic>>()
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .budget();
        writeln!(
            text,
            "| {card} | {} | {} | {} | {} |",
            trips::<OpenAi>(card),
            trips::<Anthropic>(card),
            share.optional,
            share.unions
        )
        .unwrap();
    }
    let cards = |mask: u8| {
        BuiltinCard::TYPES
            .iter()
            .enumerate()
            .filter(move |(bit, _)| mask & (1 << bit) != 0)
            .map(|(_, card)| *card)
    };
    let fitting: Vec<u8> = (1..128)
        .filter(|mask| only(cards(*mask)).tools::<StrictRelaxed<Anthropic>>().is_ok())
        .collect();
    text.push_str("\nThese combinations, and any part of one, fit one Anthropic request:\n\n");
    for mask in fitting
        .iter()
        .filter(|mask| !fitting.iter().any(|larger| larger != *mask && larger & *mask == **mask))
    {
        writeln!(text, "- {}", Vec::from_iter(cards(*mask)).join(", ")).unwrap();
    }
    text
}

#[test]
fn the_tables_of_the_builtins_are_current() {
    const START: &str = "<!-- generated -->\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/strict-mode.md");
    let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = committed.split_once(START).unwrap();
    let current =
        format!("{before}{START}{}{}", tables(), &rest[rest.find("<!-- end -->").unwrap()..]);
    if std::env::var_os("KITN_BLESS").is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"),
        current,
        "stale: run with KITN_BLESS=1"
    );
}
