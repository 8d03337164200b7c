//! The parts of a plan that depend on other values' plans.

use super::{ArrayPlan, Expect, Field, Id, ObjectPlan, Plan, Rest, Selector, Shape};
use crate::schema::Kinds;

impl Plan {
    pub(super) fn link(&mut self) {
        self.narrow_unions();
        self.infer_selectors();
        self.capture_unique_fields();
        self.copy_kinds_to_fields();
    }

    /// The search for a large union's kinds gives up, but here its variants' are known.
    fn narrow_unions(&mut self) {
        for index in (0..self.expects.len()).rev() {
            if let Expect { shape: Shape::Union(union), kinds: Kinds::ALL, direct, .. } =
                &self.expects[index]
            {
                let variants = union.variants.iter().map(|variant| self[*variant].kinds);
                self.expects[index].kinds = variants.fold(*direct, Kinds::with);
            }
        }
    }

    fn infer_selectors(&mut self) {
        for index in 0..self.expects.len() {
            let Shape::Union(union) = &self.expects[index].shape else { continue };
            let mut union = union.clone();
            union.selector = Selector::infer(&union.variants, &self.expects);
            if union.untagged && matches!(union.selector, Selector::Trial) {
                self.add_decoys(&mut union.variants);
            }
            self.expects[index].shape = Shape::Union(union);
        }
    }

    fn capture_unique_fields(&mut self) {
        for index in 0..self.expects.len() {
            if let Shape::Array(ArrayPlan { item, unique_by, .. }) = &self.expects[index].shape
                && !unique_by.is_empty()
            {
                let capturing = self.capturing(*item, &unique_by.clone(), &[]);
                if let Shape::Array(array) = &mut self.expects[index].shape {
                    array.item = capturing;
                }
            }
        }
    }

    fn copy_kinds_to_fields(&mut self) {
        let direct: Vec<_> = self.expects.iter().map(|expect| expect.direct).collect();
        for expect in &mut self.expects {
            let Shape::Object(object) = &mut expect.shape else { continue };
            for field in &mut object.fields {
                field.direct = direct[field.value.0 as usize];
            }
        }
    }

    fn add_decoys(&mut self, variants: &mut [Id]) {
        for later in 1..variants.len() {
            let own = &self[variants[later]];
            let Some(object @ ObjectPlan { rest: Rest::Open, .. }) = own.object() else { continue };
            let mut decoys: Vec<_> = variants[..later]
                .iter()
                .filter_map(|earlier| own.rules_out(&self[*earlier]))
                .collect();
            decoys.sort_unstable();
            decoys.dedup();
            let nests =
                |field: &Field| self[field.value].kinds.meets(Kinds::OBJECT.with(Kinds::ARRAY));
            if !decoys.is_empty() && object.fields.iter().any(nests) {
                let decoys = decoys.into_iter().map(str::to_owned).collect();
                variants[later] =
                    self.push(own.reshaped(Shape::Object(ObjectPlan { decoys, ..object.clone() })));
            }
        }
    }

    /// A copy of an item's plan that captures these fields. `within` are the unions around it.
    fn capturing(&mut self, id: Id, names: &[String], within: &[Id]) -> Id {
        let shape = match &self[id].shape {
            Shape::Object(object) => {
                let mut object = object.clone();
                for (slot, name) in names.iter().enumerate() {
                    if let Some(index) = object.by_name.get(name) {
                        (object.fields[*index].watched, object.fields[*index].unique) =
                            (true, Some(slot as u8));
                    }
                }
                Shape::Object(object)
            }
            Shape::Union(union) if !within.contains(&id) => {
                let (mut union, within) = (union.clone(), [within, &[id]].concat());
                union
                    .variants
                    .iter_mut()
                    .for_each(|variant| *variant = self.capturing(*variant, names, &within));
                union.selector = Selector::infer(&union.variants, &self.expects);
                Shape::Union(union)
            }
            _ => return id,
        };
        self.push(self[id].reshaped(shape))
    }
}

impl Expect {
    fn reshaped(&self, shape: Shape) -> Self {
        let (allowed, sure_lengths) = (self.allowed.clone(), self.sure_lengths.clone());
        Self { shape, allowed, sure_lengths, ..*self }
    }
}
