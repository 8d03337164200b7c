//! What a model puts around a call's arguments. It is looked for only once they have failed as they
//! stand, so a valid call is never unwrapped.

use super::Checker;
use super::work::Work;
use crate::base::issue::RepairKind;
use crate::base::names::repaired_card_type;
use crate::read::json::Node;
use crate::read::log::Log;
use crate::read::plan::{Id, Rest, ShapePlan};
use crate::read::{Plan, unwrap};
use crate::schema::{Kinds, wire};

const WRAPPER_KEYS: [&str; 7] =
    ["arguments", "parameters", "input", "properties", "args", "params", "tool_input"];
const NAME_KEYS: [&str; 4] = ["name", "tool", "tool_name", "function"];
const MAX_WRAPPERS: usize = 6;

impl Plan {
    /// Whether a key of the root holds the arguments, and is not one of them.
    pub(crate) fn is_wrapper_key(&self, key: &str, card_type: &str) -> bool {
        (WRAPPER_KEYS.contains(&key) || is_name_of(key, card_type))
            && !self.takes_key(self.root, key)
    }

    fn takes_key(&self, id: Id, key: &str) -> bool {
        match &self[id].shape {
            ShapePlan::Object(object) => {
                object.names.find(key, true).is_some()
                    || object.is_any_object
                    || self[id].widens
                    || matches!(object.rest, Rest::Map(_))
            }
            // A union within it may lead back here.
            ShapePlan::Union(union) => union.variants.iter().any(|variant| {
                matches!(self[variant.id].shape, ShapePlan::Union(_))
                    || self.takes_key(variant.id, key)
            }),
            shape => matches!(shape, ShapePlan::Any),
        }
    }
}

fn is_name_of(text: &str, card_type: &str) -> bool {
    repaired_card_type(text, &mut [card_type].into_iter()).is_some()
}

impl Checker<'_> {
    /// The position of the arguments, inside a strict mode's `kai_value` wrapper if there is one.
    #[inline]
    pub(super) fn decoded_root(&self, at: usize) -> usize {
        if self.is_wrapper(at, wire::VALUE, Kinds::ALL) { at + 2 } else { at }
    }

    /// Whether [`Self::run_unwrapped`] may find anything.
    pub(super) fn seems_wrapped(&self, card_type: &str) -> bool {
        let is_foreign = |key| {
            self.is_own_name(key, card_type) || self.plan.is_wrapper_key(self.text(key), card_type)
        };
        match self.input[0] {
            Node::Object { .. } => self.keys(0).any(is_foreign),
            node => matches!(node, Node::Array { len: 1, .. } | Node::String(_)),
        }
    }

    /// Starts again, on the arguments inside whatever is around them.
    #[cold]
    pub(super) fn run_unwrapped(&mut self, card_type: &str, work: Work) {
        self.out.nodes.clear();
        (self.log, self.work) = (Log::new(self.log.room), work);
        (self.depth, self.widened, self.memo) = (0, 0, None);
        let inner = self.unwrap(card_type);
        if self.log.score.issues == 0 {
            self.value(&self.plan[self.plan.root], self.decoded_root(inner));
        }
    }

    /// The position of the arguments inside all that is around them.
    fn unwrap(&mut self, card_type: &str) -> usize {
        let (mut at, mut is_member) = (0, false);
        for _ in 0..MAX_WRAPPERS {
            let (repair, inner) = match self.input[at] {
                Node::Array { len: 1, .. } => (RepairKind::Wrapper, Some(at + 1)),
                Node::Object { .. } => (RepairKind::Wrapper, self.inside(at, card_type)),
                // Only under a wrapper's key can a blank mean no arguments.
                Node::Null | Node::String(_) if is_member || self.text(at).contains('{') => {
                    (RepairKind::StringAsJson, self.spelled(at))
                }
                _ => break,
            };
            let Some(inner) = inner else { break };
            self.log.repair(repair);
            (is_member, at) = (self.input[at].kind() == Kinds::OBJECT, inner);
        }
        at
    }

    /// The arguments that a string or a `null` stands for, as it would at the root.
    fn spelled(&mut self, at: usize) -> Option<usize> {
        let text = self.text(at).to_owned();
        let (json, start) = unwrap(&text, |repair| self.log.repair(repair));
        self.input.push(Node::String(self.out.text.push(&json[start..])));
        let at = self.input.len() - 1;
        self.repair_of(at, Kinds::OBJECT.with(Kinds::ARRAY)).and_then(|_| self.expand(at))
    }

    fn is_own_name(&self, key: usize, card_type: &str) -> bool {
        NAME_KEYS.contains(&self.text(key)) && is_name_of(self.text(key + 1), card_type)
    }

    /// What the object's only key holds, or else the object without the call's name.
    fn inside(&mut self, at: usize, card_type: &str) -> Option<usize> {
        let (names, others): (Vec<_>, Vec<_>) =
            self.keys(at).partition(|key| self.is_own_name(*key, card_type));
        let plan = self.plan;
        match (&names[..], &others[..]) {
            (_, &[key]) if plan.is_wrapper_key(self.text(key), card_type) => {
                let is_scalar =
                    self.input[key + 1].kind().meets(Kinds::NUMBER.with(Kinds::BOOLEAN));
                (!is_scalar).then_some(key + 1)
            }
            (&[name], _) if !plan.takes_key(plan.root, self.text(name)) => {
                let (start, end) = (self.input.len(), self.after(at));
                self.input.extend_from_within(at..name);
                self.input.extend_from_within(name + 2..end);
                self.input[start] = Node::object(&self.input, start, others.len(), 0);
                Some(start)
            }
            _ => None,
        }
    }
}
