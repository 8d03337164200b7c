//! What is inside an object or an array.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{Compared, Comparison, Effect};
use crate::interop::export::compatibility::alternative::{Alternative, same};
use crate::interop::export::compatibility::document::{Document, Incomparable};
use crate::interop::export::compatibility::{ChangeKind, SchemaStep};

static STRING: LazyLock<Value> = LazyLock::new(|| json!({"type": "string"}));

impl<'a> Comparison<'a> {
    pub(super) fn items(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) -> Compared {
        let positions = old.positions().max(new.positions());
        // A position that only one side reaches shows as a change of `maxItems`.
        let most =
            old.stated("maxItems").chain(new.stated("maxItems")).filter_map(Value::as_u64).min();
        for index in
            (0..=positions).take_while(|index| most.is_none_or(|most| (*index as u64) < most))
        {
            let step =
                if index < positions { SchemaStep::Position(index) } else { SchemaStep::Items };
            self.under(step, |own| own.schemas(&old.item(index), &new.item(index)))?;
        }
        Ok(())
    }

    pub(super) fn members(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) -> Compared {
        let (old_names, new_names) = (old.field_names(), new.field_names());
        let (old_required, new_required) = (old.required(), new.required());
        for &name in old_names.union(&new_names) {
            let was = old_names.contains(name).then(|| old_required.contains(name));
            let is = new_names.contains(name).then(|| new_required.contains(name));
            self.under(SchemaStep::Field(name.to_owned()), |own| match (was, is) {
                (Some(was), Some(is)) => own.kept(&old.field(name), &new.field(name), was, is),
                (Some(required), None) => own.removed(name, old, new, required),
                (None, required) => own.added(name, old, new, required == Some(true)),
            })?;
        }
        if old.is_closed() != new.is_closed() {
            self.report(
                ChangeKind::Closed(new.is_closed()),
                Effect::of_constraint(new.is_closed()),
            );
        } else {
            let [old, new] = [old, new].map(|it| Vec::from_iter(it.stated("additionalProperties")));
            self.under(SchemaStep::Values, |own| own.schemas(&old, &new))?;
        }
        let [old, new] =
            [old, new].map(|it| Vec::from_iter(it.stated("propertyNames").chain([&*STRING])));
        self.under(SchemaStep::Keys, |own| own.schemas(&old, &new))
    }

    fn kept(
        &mut self,
        old: &[&'a Value],
        new: &[&'a Value],
        was_required: bool,
        required: bool,
    ) -> Compared {
        if was_required != required {
            self.report(ChangeKind::Required(required), Effect::of_constraint(required));
        } else if !required {
            // A card that leaves the field out changes its meaning with the default.
            match (default(&self.old, old)?, default(&self.new, new)?) {
                (Some(from), Some(to)) if same(from, to) => {}
                (None, None) => {}
                (None, to) => self.keyword("default", None, to, Effect::NONE),
                (from, to) => self.keyword("default", from, to, Effect::BOTH),
            }
        }
        self.schemas(old, new)
    }

    fn added(
        &mut self,
        name: &str,
        old: &Alternative<'a>,
        new: &Alternative<'a>,
        required: bool,
    ) -> Compared {
        let (before, after) = (old.field(name), new.field(name));
        if !required && is_forbidden(&after) && (before.is_empty() || old.is_closed()) {
            return Ok(());
        }
        let effect = Effect { narrows: required, widens: old.is_closed() };
        self.report(ChangeKind::FieldAdded { required }, effect);
        // A struct never wrote a member that it had no field for, but a map may have.
        if before.is_empty() || old.is_closed() { Ok(()) } else { self.schemas(&before, &after) }
    }

    fn removed(
        &mut self,
        name: &str,
        old: &Alternative<'a>,
        new: &Alternative<'a>,
        required: bool,
    ) -> Compared {
        let (before, after) = (old.field(name), new.field(name));
        if !is_forbidden(&before) {
            // Even where a stored value still fits, nothing reads it any more.
            let effect = Effect { narrows: true, widens: required };
            self.report(ChangeKind::FieldRemoved { required }, effect);
        }
        if after.is_empty() || new.is_closed() { Ok(()) } else { self.schemas(&before, &after) }
    }
}

/// A flattened enum's variant lists the others' fields this way. They are not fields of its own.
pub(super) fn is_forbidden(schemas: &[&Value]) -> bool {
    schemas.iter().any(|schema| **schema == false)
}

fn default<'a>(
    document: &Document<'a>,
    schemas: &[&'a Value],
) -> Result<Option<&'a Value>, Incomparable> {
    Ok(document.alternatives(schemas)?.iter().find_map(|own| own.stated("default").next()))
}
