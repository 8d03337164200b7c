use std::borrow::Cow;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::{CardData, Checks};
use crate::schema::{Node, Shape};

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

/// Stands for a generic type inside its own definition.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Recursion<T>(PhantomData<T>);

impl<T: CardData> CardData for Recursion<T> {
    const NODE: &'static Node<'static> = &Node::of(Shape::Back(T::INSTANCE));
}
