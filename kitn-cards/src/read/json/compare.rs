//! Equality as JSON Schema has it: `1` equals `1.0`, and the order of keys does not matter.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::{JsonRef, Node};
use crate::base::rule::same_bytes;
use crate::schema::Kinds;

/// Random, so that no input can be made to collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

impl JsonRef<'_> {
    /// The same for equal values.
    pub(crate) fn digest(self) -> u64 {
        HASHER.hash_one(self)
    }
}

impl PartialEq for JsonRef<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.node(), other.node()) {
            (Node::String(own), Node::String(theirs)) => {
                same_bytes(self.json.text.bytes(own), other.json.text.bytes(theirs))
            }
            _ => self.equals_other_than_string(*other),
        }
    }
}

impl JsonRef<'_> {
    fn equals_other_than_string(self, other: Self) -> bool {
        match (self.node(), other.node()) {
            (own, theirs) if own.kind() != theirs.kind() => false,
            (Node::Bool(own), Node::Bool(theirs)) => own == theirs,
            (Node::Array { .. }, _) => self.items().eq(other.items()),
            (Node::Object { .. }, _) => {
                let theirs: HashMap<_, _, RandomState> = other.members().collect();
                self.members().count() == theirs.len()
                    && self.members().all(|(key, value)| theirs.get(key) == Some(&value))
            }
            _ => self.number().zip(other.number()).is_none_or(|(a, b)| a.compare(b).is_eq()),
        }
    }
}

impl Eq for JsonRef<'_> {}

impl Hash for JsonRef<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.node() {
            Node::String(span) => state.write(self.json.text.bytes(span)),
            _ => self.hash_other_than_string(state),
        }
    }
}

impl JsonRef<'_> {
    fn hash_other_than_string(self, state: &mut impl Hasher) {
        match self.node().kind() {
            Kinds::NUMBER => self.number().hash(state),
            Kinds::ARRAY => {
                state.write_usize(self.node().len());
                self.items().for_each(|item| state.write_u64(item.digest()));
            }
            Kinds::OBJECT => {
                let members = self.members().map(|member| HASHER.hash_one(member));
                state.write_u64(members.fold(1, u64::wrapping_add));
            }
            kind => (kind.bits(), matches!(self.node(), Node::Bool(true))).hash(state),
        }
    }
}

/// The position of each value that equals an earlier one, and that one's. There are at most
/// `count` values, and a `None` equals nothing.
#[inline]
pub(crate) fn repeats<T: Hash + Eq + Copy>(
    values: impl Iterator<Item = Option<T>>,
    count: usize,
) -> Vec<(usize, usize)> {
    const FEW: usize = 8;
    let mut found = Vec::new();
    if count <= FEW {
        let (mut seen, mut at) = ([None; FEW], 0);
        values.for_each(|value| {
            if let Some(first) =
                seen[..at].iter().position(|earlier| value.is_some() && *earlier == value)
            {
                found.push((at, first));
            }
            (seen[at], at) = (value, at + 1);
        });
        return found;
    }
    let mut seen = HashMap::with_capacity_and_hasher(count, RandomState::default());
    for (at, value) in values.enumerate() {
        let Some(value) = value else { continue };
        match seen.entry(value) {
            Entry::Occupied(first) => found.push((at, *first.get())),
            Entry::Vacant(place) => _ = place.insert(at),
        }
    }
    found
}
