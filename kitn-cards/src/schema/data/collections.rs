use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::{CardData, Checks};
use crate::Keyword;
use crate::base::issue::Segment;
use crate::schema::{Facet, Node, Shape};

macro_rules! lists {
    ($([$($parameter:tt)*] $list:ty => [$($facet:expr),*];)*) => {$(
        impl<T: CardData, $($parameter)*> CardData for $list {
            const NODE: &'static Node<'static> = &Node { shape: Shape::Array(T::NODE), facets: &[$($facet),*] };

            #[inline]
            fn run_checks(&self, checks: &mut Checks) {
                for (index, item) in self.iter().enumerate() {
                    let mark = checks.mark();
                    item.run_checks(checks);
                    checks.at(mark, index);
                }
            }
        }
    )*};
}

lists! {
    [] Vec<T> => [];
    [] [T] => [];
    [] VecDeque<T> => [];
    [] LinkedList<T> => [];
    [const N: usize] [T; N] => [Facet::Count(Keyword::MinItems, N), Facet::Count(Keyword::MaxItems, N)];
    [] BTreeSet<T> => [Facet::UniqueItems];
    [S] HashSet<T, S> => [Facet::UniqueItems];
    [S] IndexSet<T, S> => [Facet::UniqueItems];
}

macro_rules! maps {
    ($([$($parameter:tt)*] $map:ty;)*) => {$(
        impl<K: CardData + Serialize, V: CardData, $($parameter)*> CardData for $map {
            const NODE: &'static Node<'static> = &Node::of(Shape::Map { key: K::NODE, value: V::NODE });

            #[inline]
            fn run_checks(&self, checks: &mut Checks) {
                for (key, value) in self {
                    let mark = checks.mark();
                    key.run_checks(checks);
                    value.run_checks(checks);
                    if checks.mark() > mark {
                        checks.prepend(mark, key_segment(key));
                    }
                }
            }
        }
    )*};
}

maps! {
    [] BTreeMap<K, V>;
    [S] HashMap<K, V, S>;
    [S] IndexMap<K, V, S>;
}

fn key_segment(key: &impl Serialize) -> Segment {
    Segment::Key(match serde_json::to_value(key).unwrap_or_default() {
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    })
}

macro_rules! tuples {
    ($(($($index:tt $item:ident),*))*) => {$(
        impl<$($item: CardData),*> CardData for ($($item,)*) {
            const NODE: &'static Node<'static> = &Node::of(Shape::Tuple(&[$(Node::of(Shape::Same($item::NODE))),*]));

            #[inline]
            fn run_checks(&self, checks: &mut Checks) {$(
                let mark = checks.mark();
                self.$index.run_checks(checks);
                checks.at(mark, $index);
            )*}
        }
    )*};
}

tuples! {
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K, 11 L)
}
