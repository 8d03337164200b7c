use std::borrow::Cow;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::{CardData, Checks};
use crate::schema::{Node, Shape, fingerprint};

macro_rules! pointers {
    ($($pointer:ty $(: $bound:path)?),*) => {$(
        impl<T: CardData + ?Sized $(+ $bound)?> CardData for $pointer {
            const NODE: &'static Node<'static> = T::NODE;

            #[inline]
            fn run_checks(&self, checks: &mut Checks) {
                T::run_checks(self, checks);
            }
        }
    )*};
}

pointers!(&T, Box<T>, Rc<T>, Arc<T>, Cow<'_, T>: ToOwned);

impl<T: CardData> CardData for Option<T> {
    const NODE: &'static Node<'static> = &Node::of(Shape::Optional(T::NODE));

    #[inline]
    fn run_checks(&self, checks: &mut Checks) {
        if let Some(value) = self {
            value.run_checks(checks);
        }
    }
}

/// Stands for a generic type inside its own definition. `ORIGIN` tells the definition, and
/// `Arguments` the instance.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Recursion<const ORIGIN: u64, Arguments>(PhantomData<Arguments>);

impl<const ORIGIN: u64, Arguments: CardData> Recursion<ORIGIN, Arguments> {
    /// The id of the type that it stands for.
    pub const ID: u64 = fingerprint(ORIGIN, Arguments::NODE);
}

impl<const ORIGIN: u64, Arguments: CardData> CardData for Recursion<ORIGIN, Arguments> {
    const NODE: &'static Node<'static> = &Node::of(Shape::Back(Self::ID));
}
