//! What the model is told of a doc comment.

use kitn_cards::Card;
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
