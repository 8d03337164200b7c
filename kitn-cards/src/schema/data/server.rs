//! Fields that the app fills in.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CardData, Checks};
use crate::schema::{Facet, Node, Shape};

/// The value of a `#[card(server)]` field that never leaves the server.
///
/// A [`CardThread`](crate::CardThread) stores it, and check functions see it. Nothing else can
/// write it out: it is in no envelope, schema or tool, any serializer gets `None` for it, and
/// `Debug` hides it. It is empty until the app sets it.
///
/// ```
/// use kitn_cards::{Card, CardEnvelope, ServerOnly};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Card, Serialize, Deserialize)]
/// struct Offer {
///     item: String,
///     #[card(server)]
///     floor_cents: ServerOnly<u32>,
/// }
///
/// let card = CardEnvelope::new("1", Offer { item: "Lamp".into(), floor_cents: 900.into() });
/// assert_eq!(card.data.floor_cents.get(), Some(&900));
/// assert_eq!(serde_json::to_string(&card)?, r#"{"type":"offer","id":"1","data":{"item":"Lamp"}}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// A model could set a server field of a type that is read as another, so that does not build:
///
/// ```compile_fail,E0080
/// # use kitn_cards::{Card, CardData, CardSet, ServerOnly};
/// # use serde::{Deserialize, Serialize};
/// #[derive(CardData, Serialize, Deserialize)]
/// struct Line {
///     #[card(server)]
///     floor_cents: ServerOnly<u32>,
/// }
///
/// #[derive(Card, Serialize, Deserialize)]
/// struct Order {
///     #[card(as = serde_json::Value)]
///     line: Line,
/// }
///
/// let _ = Order::from_tool_call("kai_order", "{}", "1");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ServerOnly<T>(Option<T>);

impl<T> ServerOnly<T> {
    /// The value, once the app has set it.
    pub const fn get(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// Sets the value.
    pub fn set(&mut self, value: T) {
        self.0 = Some(value);
    }
}

impl<T> Default for ServerOnly<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<T> for ServerOnly<T> {
    fn from(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> fmt::Debug for ServerOnly<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "ServerOnly(..)" } else { "ServerOnly(unset)" })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Secrets {
    Hidden,
    Wanted,
    Written,
}

thread_local! {
    /// serde gives a value no way to ask who is writing it, so the store says so here.
    static SECRETS: Cell<Secrets> = const { Cell::new(Secrets::Hidden) };
}

/// Runs `write` with `ServerOnly` values shown or hidden, and says whether it wrote any.
pub(crate) fn with_secrets<T>(are_shown: bool, write: impl FnOnce() -> T) -> (T, bool) {
    struct Restore(Secrets);

    impl Drop for Restore {
        fn drop(&mut self) {
            SECRETS.set(self.0);
        }
    }

    let _restore =
        Restore(SECRETS.replace(if are_shown { Secrets::Wanted } else { Secrets::Hidden }));
    (write(), SECRETS.get() == Secrets::Written)
}

impl<T: Serialize> Serialize for ServerOnly<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = self.0.as_ref().filter(|_| SECRETS.get() != Secrets::Hidden);
        shown.inspect(|_| SECRETS.set(Secrets::Written)).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ServerOnly<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer).map(Self)
    }
}

/// What a `#[card(server)]` field can be. `ServerOnly` is not `CardData`, so that it cannot stand
/// where a model could fill it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a card, because its JSON shape is not known",
    note = "add `#[derive(CardData)]` to it, or say what it is in JSON, as in `#[card(as = String)]`"
)]
pub trait ServerField {
    const NODE: &'static Node<'static>;

    fn run_server_checks(field: &Self, checks: &mut Checks);
}

#[diagnostic::do_not_recommend]
impl<T: CardData> ServerField for T {
    const NODE: &'static Node<'static> = T::NODE;

    fn run_server_checks(field: &Self, checks: &mut Checks) {
        field.run_checks(checks);
    }
}

impl<T: CardData> ServerField for ServerOnly<T> {
    const NODE: &'static Node<'static> =
        &Node { shape: Shape::Optional(T::NODE), facets: &[Facet::Private] };

    fn run_server_checks(field: &Self, checks: &mut Checks) {
        field.0.run_checks(checks);
    }
}

/// Stands for a server field's type in its card's tree.
pub struct Server<T>(PhantomData<T>);

impl<T: ServerField> CardData for Server<T> {
    const NODE: &'static Node<'static> = T::NODE;
}
