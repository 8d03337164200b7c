//! Which plans the optimistic pass is worth starting on.

use super::{Expect, Plan, Selector, Shape};
use crate::schema::Kinds;

impl Plan {
    /// False if ordinary valid input would make that pass give up, or is beyond it.
    pub(super) fn suits_optimism(&self) -> bool {
        self.typed && self.expects.iter().all(|expect| self.is_simple(expect))
    }

    fn is_simple(&self, expect: &Expect) -> bool {
        let nests = |expect: &Expect| expect.kinds.meets(Kinds::OBJECT.with(Kinds::ARRAY));
        match &expect.shape {
            // It keeps a word of bits for the fields.
            Shape::Object(object) => object.fields.len() <= 64,
            // It takes digests of scalars only.
            Shape::Array(array) => !(array.unique && nests(&self[array.item])),
            // It tries no variants.
            Shape::Union(union) if matches!(union.selector, Selector::Trial) => {
                let objects =
                    union.variants.iter().filter(|id| self[**id].kinds.meets(Kinds::OBJECT));
                objects.count() < 2
            }
            _ => true,
        }
    }
}
