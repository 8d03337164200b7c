//! Objects: their fields, their unknown keys, and the rules across fields.

use super::Checker;
use super::work::Cost;
use crate::Keyword;
use crate::base::issue::RepairKind;
use crate::base::rule::Report;
use crate::read::Source;
use crate::read::json::{Node, Parser};
use crate::read::plan::{
    Absent, Field, FieldSet, Id, MapPlan, ObjectPlan, Rest, RulePlan, ShapePlan, When,
};
use crate::schema::{Audience, Kinds, wire};

/// The members of an object that have been checked so far.
#[derive(Default)]
struct Seen {
    /// Fields that came with a value, and those that came as absent.
    given: FieldSet,
    nulled: FieldSet,
    /// Members in the output, and those of them that are a map's.
    len: usize,
    entries: usize,
    has_changed_keys: bool,
}

impl<'p> Checker<'p> {
    #[inline(never)]
    pub(super) fn object(&mut self, id: Id, plan: &'p ObjectPlan, at: usize) {
        let (start, mut seen) = (self.open(), Seen::default());
        let (mut key, end, mut next) = (at + 1, self.after(at), 0);
        // A map's key is `Digits` in JSON that has been checked before.
        while let Some(
            member @ [Node::String(span) | Node::Field(span) | Node::Digits(span), value],
        ) = self.input.get(key..end).and_then(<[_]>::first_chunk)
        {
            let position = plan.names.near(self.out.text.bytes(*span), next);
            let field = position.and_then(|position| plan.fields.get(position));
            next = position.map_or(next, |position| position + 1);
            if field.is_some_and(|field| {
                field.fast_path.accepts(value) && seen.given.insert(field.position)
            }) {
                self.out.nodes.extend_from_slice(member);
                (key, seen.len) = (key + 2, seen.len + 1);
                continue;
            }
            let after = key + 1 + value.size();
            match (field, plan.rest) {
                (Some(field), _) => self.field(plan, field, member[0], key + 1, &mut seen),
                (None, Rest::Map(map)) if plan.fields.is_empty() => {
                    self.map_member(map, key, &mut seen)
                }
                (None, _) => self.member(plan, at, key, &mut seen),
            }
            if self.log.is_over() {
                return;
            }
            key = after;
        }
        self.log.score.known += seen.len;
        self.spend(Cost::Fields, plan.fields.len());
        if !seen.given.includes(&plan.awaited) {
            self.absent_fields(plan, &mut seen);
        }
        self.close_object(start, seen.len, id);
        if seen.has_changed_keys {
            self.distinct_keys(start);
        }
        self.count_entries(plan, seen.entries);
        plan.rules.iter().for_each(|rule| self.rule(plan, rule, &seen.given, start));
    }

    /// Checks a member that the fast lookup missed: an alias, a misspelling, a map's entry or an
    /// unknown key.
    #[inline(never)]
    fn member(&mut self, plan: &'p ObjectPlan, object: usize, key: usize, seen: &mut Seen) {
        match (plan.find(self.text(key)), plan.rest) {
            (Some((field, _)), _) => {
                let name = Node::String(self.out.text.push(&field.name.text));
                self.field(plan, field, name, key + 1, seen);
            }
            (None, Rest::Map(map)) => self.map_member(map, key, seen),
            (None, _) if let Some(field) = self.misspelled(plan, object, key, seen) => {
                let (mark, name) = (self.log.mark(), self.out.text.push(&field.name.text));
                self.log.repair(RepairKind::KeySpelling);
                self.log.place(mark, || field.name.segment());
                self.field(plan, field, Node::String(name), key + 1, seen);
            }
            (None, _) => seen.len += usize::from(self.unknown(plan, key)),
        }
    }

    /// The one absent field that a key, which would otherwise be refused, can mean.
    #[cold]
    fn misspelled(
        &mut self,
        plan: &'p ObjectPlan,
        object: usize,
        key: usize,
        seen: &Seen,
    ) -> Option<&'p Field> {
        let is_refused = match plan.rest {
            Rest::Open => self.is_lost(plan, key),
            _ => true,
        };
        let field =
            (self.options.repairs && is_refused).then(|| plan.respelled(self.text(key)))??;
        if seen.given.has(field.position) || seen.nulled.has(field.position) {
            return None;
        }
        self.spend(Cost::Trials, self.input[object].len());
        let is_fields = |other: usize| field.name.is(self.text(other).as_bytes());
        (!self.keys(object).any(is_fields)).then_some(field)
    }

    /// Whether ignoring this unknown key would lose data.
    fn is_lost(&self, plan: &ObjectPlan, key: usize) -> bool {
        self.input[key + 1].kind() != Kinds::NULL && self.widened == 0 && !plan.is_any_object
    }

    #[inline]
    fn map_member(&mut self, map: MapPlan, key: usize, seen: &mut Seen) {
        seen.has_changed_keys |= self.entry(map, key, key + 1);
        (seen.len, seen.entries) = (seen.len + 1, seen.entries + 1);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(
        &mut self,
        plan: &ObjectPlan,
        field: &'p Field,
        name: Node,
        at: usize,
        seen: &mut Seen,
    ) {
        if field.audience > self.options.audience {
            return self.server_field(plan, at - 1);
        }
        let (mark, node) = (self.log.mark(), self.input[at]);
        if seen.given.has(field.position) || seen.nulled.has(field.position) {
            self.log.refuse(Keyword::Syntax, &|| "is given twice, under two of its names".into());
        }
        let may_be_absent = match node {
            Node::String(span) => span.len() <= "None".len(),
            node => matches!(node, Node::Null | Node::None | Node::Object { len: 1, .. }),
        };
        if may_be_absent && self.is_absent(field, at) {
            seen.nulled.insert(field.position);
        } else {
            self.out.nodes.push(name);
            let start = self.out.nodes.len();
            self.value(&self.plan[field.value], at);
            if field.null_is_some && matches!(self.out.nodes[start..], [Node::Null]) {
                self.mark_some(start);
            }
            seen.given.insert(field.position);
            seen.len += 1;
        }
        self.log.place(mark, || field.name.segment());
    }

    /// A server field that this source may not set. It never reaches serde.
    #[cold]
    fn server_field(&mut self, plan: &ObjectPlan, key: usize) {
        let (mark, name) = (self.log.mark(), self.out.text.of(self.input[key]));
        match self.input[key + 1].kind() {
            Kinds::NULL => return,
            _ if self.options.drops_unknown_keys => self.log.repair(RepairKind::UnknownKey),
            _ => self.log.report(Keyword::AdditionalProperties, &|| plan.unknown_key(name)),
        }
        self.log.score.server_keys += 1;
        self.place_under_key(mark, key);
    }

    #[cold]
    fn mark_some(&mut self, null: usize) {
        if self.options.source != Source::Rust {
            self.out.nodes.insert(null, Node::Some);
        }
    }

    /// Whether a field's value stands for its absence.
    fn is_absent(&mut self, field: &Field, at: usize) -> bool {
        let takes_null = self.plan[field.value].kinds.meets(Kinds::NULL);
        match self.input[at] {
            Node::None => field.option || !takes_null,
            _ if !field.optional => false,
            Node::Null
                if !takes_null && !matches!(self.options.source, Source::Exact | Source::Rust) =>
            {
                self.log.score.nulls += 1;
                if self.options.repairs {
                    self.log.repair(RepairKind::NullAsAbsent);
                }
                true
            }
            Node::String(_) => self.options.repairs && self.is_blank(field, at),
            _ => takes_null && self.is_wrapper(at, wire::JSON, Kinds::NULL),
        }
    }

    /// Whether a string such as `""` or `"None"` means "absent", because the field does not accept
    /// it.
    fn is_blank(&mut self, field: &Field, at: usize) -> bool {
        // A field that takes nothing is another variant's.
        let is_foreign = matches!(self.plan[field.value].shape, ShapePlan::Never);
        if is_foreign || !matches!(self.text(at), "" | "None" | "null") {
            return false;
        }
        let (start, mark, before) = (self.out.nodes.len(), self.log.mark(), self.log.score);
        let trying = std::mem::replace(&mut self.log.trying, true);
        self.value(&self.plan[field.value], at);
        let is_refused = self.log.score.issues > before.issues;
        self.log.trying = trying;
        self.log.undo(mark, before);
        self.out.nodes.truncate(start);
        is_refused.then(|| self.log.repair(RepairKind::BlankAsAbsent)).is_some()
    }

    /// A key that is not a field's. Says whether the member stays in the output.
    #[cold]
    fn unknown(&mut self, plan: &ObjectPlan, key: usize) -> bool {
        let (mark, value) = (self.log.mark(), self.input[key + 1]);
        let is_lost = self.is_lost(plan, key);
        let is_refused = is_lost && matches!(self.options.source, Source::Model | Source::Browser);
        self.log.score.unknown += usize::from(is_lost);
        // serde never sees it, so that a closed type can still hold the rest.
        let mut stays = !self.plan.typed || self.options.source == Source::Rust;
        match (plan.rest, value) {
            (_, Node::None) => stays = false,
            _ if self.options.source == Source::Store => self.log.repair(RepairKind::UnknownKey),
            (Rest::Open, _) if !is_refused => {}
            (Rest::Open, _) if self.options.drops_unknown_keys => {
                self.log.repair(RepairKind::UnknownKey);
                stays = false;
            }
            _ => {
                let name = self.out.text.of(self.input[key]);
                self.log.report(Keyword::AdditionalProperties, &|| plan.unknown_key(name));
            }
        }
        if stays {
            self.check_free_key(self.input[key]);
            self.out.nodes.push(self.input[key]);
            self.any(key + 1);
        }
        self.place_under_key(mark, key);
        stays
    }

    /// Reports the required fields that did not come, and supplies the values of others.
    #[inline(never)]
    fn absent_fields(&mut self, plan: &'p ObjectPlan, seen: &mut Seen) {
        for field in plan.fields.iter().filter(|field| !seen.given.has(field.position)) {
            let json = match (&field.absent, self.options.source) {
                (Absent::Default(_), Source::Rust) => continue,
                (Absent::Demanded, _) if self.options.is_recheck => continue,
                (Absent::Default(json), _) => json,
                (Absent::NoneIfEmpty, Source::Store) => "null",
                // The user left it empty, and never saw serde's default.
                (Absent::NoneIfEmpty, Source::Browser) if field.audience == Audience::Model => {
                    "null"
                }
                // An earlier release left out the `null` of a variant that holds an `Option`.
                (Absent::NullIfStored, Source::Store) => {
                    self.log.score.changes += 1;
                    "null"
                }
                _ if field.optional => continue,
                _ => {
                    let message = || "is required".to_owned();
                    self.log.refuse_at(field.name.segment(), Keyword::Required, &message);
                    continue;
                }
            };
            let (mark, at) = (self.log.mark(), self.input.len());
            self.out.nodes.push(Node::Field(self.out.text.push(&field.name.text)));
            match Parser::new(json, &mut self.input, &mut self.out.text, 0, usize::MAX).whole(0) {
                Ok(()) if field.option => self.out.nodes.push(Node::Null),
                Ok(()) => self.value(&self.plan[field.value], at),
                Err(issue) => return self.log.end_with(issue),
            }
            self.log.place(mark, || field.name.segment());
            seen.len += 1;
        }
    }

    #[inline(never)]
    fn rule(&mut self, plan: &ObjectPlan, rule: &RulePlan, given: &FieldSet, object: usize) {
        let name = |position: &usize| &*plan.fields[*position].name.text;
        let applies = |When { field, values, when_absent }: &When| match given.has(*field) {
            true => (values.as_ref().zip(self.out.at(object).get(name(field))))
                .is_none_or(|(values, value)| values.has(value)),
            false => *when_absent,
        };
        if !rule.when.as_ref().is_none_or(applies) {
            return;
        }
        let reason = || match &rule.when {
            None => String::new(),
            Some(When { field, values: None, .. }) => format!(" when `{}` is given", name(field)),
            Some(When { field, values: Some(values), .. }) => {
                format!(" when `{}` is {}", name(field), values.listed)
            }
        };
        let missing = rule.fields.iter().filter(|position| !given.has(**position));
        if rule.all {
            for position in missing {
                let mark = self.log.mark();
                self.log.report(Keyword::Required, &|| format!("is required{}", reason()));
                self.log.place(mark, || name(position).into());
            }
        } else if missing.count() == rule.fields.len() {
            self.log.report(Keyword::AnyOf, &|| {
                let names: Vec<_> = rule.fields.iter().map(name).collect();
                format!("needs at least one of `{}`{}", names.join("`, `"), reason())
            });
        }
    }
}
