//! What the model is told of a doc comment.

use kitn_cards::provider::{OpenAi, StrictRelaxed};
use kitn_cards::{Card, CardData, tools};
use serde::{Deserialize, Serialize};

macro_rules! description {
    ($(#[$doc:meta])*) => {{
        $(#[$doc])*
        #[derive(Card, Serialize, Deserialize)]
        struct Documented {}
        Documented::DESCRIPTION
    }};
}

#[test]
fn a_link_keeps_its_text_and_a_web_address() {
    let text = description! {
        /// Like [`Link`], [Confirm], [`struct@Form`] and [a
        /// wrapped one](crate::Form::of()), with [`Vec<u8>`][Vec], [words][`Foo`] and [short].
        /// See [the rules](https://example.com/a_(b) "Title"), [ISO 4217][iso] or
        /// <https://example.com/é>.
        ///
        /// [short]: crate::Short
        /// [ISO]: https://example.com/iso
    };
    assert_eq!(
        text,
        "Like `Link`, Confirm, `Form` and a wrapped one, with `Vec<u8>`, words and short. See the \
         rules (https://example.com/a_(b)), ISO 4217 (https://example.com/iso) or \
         https://example.com/é."
    );
}

#[test]
fn brackets_that_are_no_link_stay() {
    const TEXT: &str = r"In [0, 1] (or [0, 1)), [USD], [optional], rows[i][Col], f[x](y), `[a](b)`, \d, a < b, [é `";
    let text = description! {
        /// In [0, 1] (or [0, 1)), [USD], [optional], rows[i][Col], f[x](y), `[a](b)`, \d, a < b, [é `
    };
    assert_eq!(text, TEXT);
    assert_eq!(description!(#[doc = r"Not \[Name\]."]), "Not [Name].");
}

#[test]
fn code_and_rustdocs_sections_are_left_out() {
    let text = description! {
        /// Show a plan.
        /// ````text
        /// ```
        /// # Not a heading
        /// ````
        ///
        ///     let indented = 1;
        ///
        /// # Examples
        ///
        /// For a programmer.
        ///
        /// ## Deeper
        ///
        /// ~~~text
        /// # hidden
        /// ~~~
        ///
        /// # When to use it
        /// - Often,
        ///   really.
        ///
        ///     Still the item.
        ///
        /// # Panics
        /// Never.
    };
    assert_eq!(text, "Show a plan.\n\n# When to use it\n- Often, really.\n\nStill the item.");
}

/// One type with literals, and one with the same text in constants.
macro_rules! described {
    ($module:ident, $($text:tt)*) => {
        mod $module {
            use super::*;

            #[derive(Card, Serialize, Deserialize)]
            #[card(description = $($text)*)]
            pub(super) struct Note<'a> {
                #[card(description = $($text)*, min_length = 1)]
                text: std::borrow::Cow<'a, str>,
                mood: Mood,
                part: Part<u8>,
            }

            #[derive(CardData, Serialize, Deserialize)]
            #[card(description = $($text)*)]
            enum Mood {
                #[card(description = $($text)*)]
                Calm,
            }

            #[derive(CardData, Serialize, Deserialize)]
            enum Part<T> {
                #[card(description = $($text)*)]
                One(#[card(description = $($text)*)] T),
                #[card(description = $($text)*)]
                None,
            }
        }
    };
}

const AWKWARD: &str = "\"A\\b\"\n\t\0\u{7f}\u{85}\u{a0}é\u{2028}\u{2029}…🦀";
described!(literal, "\"A\\b\"\n\t\0\u{7f}\u{85}\u{a0}é\u{2028}\u{2029}…🦀");
described!(constant, AWKWARD);
described!(empty_literal, "");
const NOTHING: &str = "";
described!(empty_constant, NOTHING);

#[test]
fn a_constant_describes_as_a_literal_does() {
    fn all<C: Card>() -> [&'static str; 3] {
        [C::DESCRIPTION, C::SCHEMA, tools::<C, StrictRelaxed<OpenAi>>().json()]
    }
    assert_eq!(all::<constant::Note<'_>>(), all::<literal::Note<'_>>());
    assert_eq!(all::<empty_constant::Note<'_>>(), all::<empty_literal::Note<'_>>());
    assert_eq!(constant::Note::DESCRIPTION, AWKWARD);
}

#[test]
fn a_constant_can_belong_to_the_type_or_its_parameter() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(description = Self::WHEN)]
    struct Row {}

    impl Row {
        const WHEN: &str = "A \"row\".";
    }

    #[derive(Card, Serialize, Deserialize)]
    #[serde(bound = "")]
    #[card(description = T::DESCRIPTION)]
    struct Table<T: Card> {
        #[card(description = T::TYPE)]
        rows: Vec<T>,
    }

    #[derive(kitn_cards::CardSet)]
    enum Set {
        #[card(description = AWKWARD, describe("rows" = Row::WHEN))]
        Table(Table<Row>),
    }

    let (schema, description) = crate::tool_of::<Set, OpenAi>();
    assert_eq!(description, AWKWARD);
    assert_eq!(schema["properties"]["rows"]["description"], Row::WHEN);
    let (schema, description) = crate::tool_of::<Table<Row>, OpenAi>();
    assert_eq!(description, Row::WHEN);
    assert_eq!(schema["properties"]["rows"]["description"], "row");
}
