//! The members of an object whose keys the input chooses.

use super::Checker;
use crate::Keyword;
use crate::base::issue::{Segment, excerpt};
use crate::base::rule::{Num, Report, check_count};
use crate::read::json::{Node, repeats};
use crate::read::plan::{Id, MapPlan, ObjectPlan, ShapePlan};
use crate::schema::{Kinds, wire};

impl<'p> Checker<'p> {
    /// Says whether the key was changed, and so may now equal another.
    pub(super) fn entry(&mut self, map: MapPlan, key: usize, value: usize) -> bool {
        let (start, mark, plan) = (self.out.nodes.len(), self.log.mark(), self.plan);
        if let Node::Field(span) | Node::Digits(span) = self.input[key] {
            self.input[key] = Node::String(span);
        }
        self.check_free_key(self.input[key]);
        match (&plan[map.key].shape, self.input[key]) {
            (ShapePlan::Number(number), Node::String(span)) => {
                let text = self.out.text.get(span);
                match Num::of_key(text) {
                    Some(integer) => _ = self.bounds(number, integer),
                    None => {
                        let message =
                            || format!("the key must be an integer, but is {}", excerpt(text));
                        self.log.report_hard(Keyword::PropertyNames, &message);
                        self.log.score.unbuildable += 1;
                    }
                }
                self.out.nodes.push(Node::Digits(span));
            }
            _ => self.value(&plan[map.key], key),
        }
        let is_changed = match (self.input[key], self.out.nodes[start]) {
            (Node::String(sent), Node::String(kept) | Node::Digits(kept)) => sent != kept,
            _ => true,
        };
        self.value(&plan[map.value], value);
        self.place_under_key(mark, key);
        is_changed
    }

    /// A map that is encoded as `[{"key": k, "value": v}]`.
    pub(super) fn entries(&mut self, id: Id, plan: &ObjectPlan, map: MapPlan, at: usize) {
        let (start, mut item, mut len) = (self.open(), at + 1, 0);
        for index in 0..self.input[at].len() {
            match self.entry_parts(item) {
                _ if self.log.is_over() => return,
                Some((key, value)) => {
                    self.entry(map, key, value);
                    len += 1;
                }
                None => self.log.refuse_at(Segment::Index(index), Keyword::Type, &|| {
                    r#"must be an entry of the map, {"key": .., "value": ..}; or send the map as an object"#.to_owned()
                }),
            }
            item = self.after(item);
        }
        self.close_object(start, len, id);
        self.distinct_keys(start);
        self.count_entries(plan, len);
    }

    /// The positions of an entry's key, as a string, and of its value.
    fn entry_parts(&mut self, at: usize) -> Option<(usize, usize)> {
        let Node::Object { len: 2, .. } = self.input[at] else { return None };
        let part = |name| self.keys(at).find(|key| self.text(*key) == name).map(|key| key + 1);
        let (key, value) = (part(wire::ENTRY_KEY)?, part(wire::ENTRY_VALUE)?);
        if self.input[key].kind() == Kinds::STRING {
            return Some((key, value));
        }
        let spelling = match self.input[key] {
            Node::Digits(span) if !self.text(key).contains(['e', 'E']) => span,
            node => self.out.text.push(&self.out.text.number(node)?.to_string()),
        };
        self.input.push(Node::String(spelling));
        Some((self.input.len() - 1, value))
    }

    pub(super) fn distinct_keys(&mut self, object: usize) {
        let object = self.out.at(object);
        let keys = || object.members().map(|(key, _)| key);
        let repeat = repeats(keys().map(Some), object.node().len()).first().copied();
        if let Some(key) = repeat.and_then(|(later, _)| keys().nth(later)) {
            self.log.refuse(Keyword::Syntax, &|| format!("duplicate key {}", excerpt(key)));
        }
    }

    #[inline]
    pub(super) fn count_entries(&mut self, plan: &ObjectPlan, count: usize) {
        let keywords = [Keyword::MinProperties, Keyword::MaxProperties];
        check_count(count, plan.min..=plan.max, keywords, &mut self.log);
    }
}
