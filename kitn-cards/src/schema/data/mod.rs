//! [`CardData`], and its implementations for types that are not derived.

mod checks;
mod collections;
mod context;
mod crates;
mod scalars;
mod server;
mod wrappers;

pub(crate) use checks::{Built, CheckEntry};
pub use checks::{CheckFailure, CheckResult, Checks, Converted, WithChecks, WithoutChecks};
pub use context::Context;
pub(crate) use server::with_secrets;
pub use server::{Server, ServerField, ServerOnly};
pub use wrappers::Recursion;

use crate::schema::Node;

/// A type that can be a field of a card. Derive it.
///
/// For a type from another crate, say what it is on the wire with `#[card(as = String)]` on the
/// field.
///
/// ```
/// #[derive(kitn_cards::CardData, serde::Serialize, serde::Deserialize)]
/// #[serde(rename_all = "lowercase")]
/// enum Cabin {
///     Economy,
///     Business,
/// }
///
/// assert!(kitn_cards::schema::<Cabin>().contains(r#""enum":["economy","business"]"#));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a card, because its JSON shape is not known",
    label = "no `CardData`",
    note = "if the type is yours, add `#[derive(CardData)]` to it",
    note = "if it is from url, uuid, chrono, time, jiff, indexmap or rust_decimal, turn on the kitn-cards feature of that name",
    note = "otherwise say what it is in JSON, as in `#[card(as = String)]` on the field"
)]
pub trait CardData {
    #[doc(hidden)]
    const NODE: &'static Node<'static>;

    /// A derived generic type's id, which its own tree needs before it is made.
    #[doc(hidden)]
    const INSTANCE: u64 = 0;

    /// Runs the check functions of the value and of all that it holds.
    #[doc(hidden)]
    #[inline]
    fn run_checks(&self, _checks: &mut Checks) {}

    /// The same for a field, in one call that the derive's output can afford for each.
    #[doc(hidden)]
    #[inline]
    fn run_field_checks(&self, key: &str, checks: &mut Checks) {
        let mark = checks.mark();
        self.run_checks(checks);
        checks.under(mark, key);
    }
}

/// Implements `CardData` for types that hold no other `CardData`.
macro_rules! leaves {
    ($($(#[$attribute:meta])* $type:ty => $shape:expr $(, [$($facet:expr),*])?;)*) => {$(
        $(#[$attribute])*
        impl $crate::CardData for $type {
            const NODE: &'static $crate::schema::Node<'static> =
                &$crate::schema::Node { shape: $shape, facets: &[$($($facet),*)?] };
        }
    )*};
}
use leaves;
