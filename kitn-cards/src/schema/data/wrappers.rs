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

/// Stands for a mention of `Own`'s name inside that generic type's definition. After a path, the
/// name may be another type's, which only the compiler can tell.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Recursion<Own, Mention = Own>(PhantomData<(Own, Mention)>);

impl<Own: CardData, Mention: CardData> CardData for Recursion<Own, Mention> {
    const NODE: &'static Node<'static> = match Own::INSTANCE == Mention::INSTANCE {
        true => &Node::of(Shape::Back(Own::INSTANCE)),
        false => node_of::<Mention>(),
    };
}

/// This is a function, because a constant is evaluated even in a branch that is not taken.
const fn node_of<T: CardData>() -> &'static Node<'static> {
    T::NODE
}
