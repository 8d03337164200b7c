//! Values that are not of the kind that is expected: encodings to undo, repairs, and type errors.

use super::Checker;
use super::budget::Cost;
use crate::Keyword;
use crate::base::issue::{RepairKind, excerpt};
use crate::base::rule::{Num, counted};
use crate::read::Source;
use crate::read::json::{Node, Parser};
use crate::read::plan::{Expect, Id, Rest, Shape};
use crate::schema::{Kinds, wire};

impl<'p> Checker<'p> {
    /// Whether the value is a model's `{key: value}` and no more, with a value of these kinds.
    #[inline]
    pub(super) fn is_wrapper(&self, at: usize, key: &str, kinds: Kinds) -> bool {
        self.options.source == Source::Model
            && matches!(self.input[at], Node::Object { len: 1, .. })
            && self.text(at + 1) == key
            && self.input[at + 2].kind().meets(kinds)
    }

    #[inline]
    pub(super) fn unwrapped_root(&self) -> usize {
        if self.is_wrapper(0, wire::VALUE, Kinds::ALL) { 2 } else { 0 }
    }

    /// Whether the value is JSON text in a wrapper, and not a map that only looks like one.
    #[inline]
    pub(super) fn is_encoded(&self, expect: &Expect, at: usize) -> bool {
        /// Nothing is encoded for its depth alone above this level.
        const SHALLOW: usize = 6;
        self.is_wrapper(at, wire::JSON, Kinds::STRING)
            && (!expect.is_listed_map || self.depth >= SHALLOW)
    }

    #[inline(never)]
    pub(super) fn decode(&mut self, expect: &'p Expect, at: usize) {
        match (self.expand(at + 2), &expect.shape) {
            // Inside the text, any JSON is itself.
            (Some(inner), Shape::Any) => self.any(inner),
            (Some(inner), _) => self.nested(|own| own.shape(expect, inner)),
            (None, _) => self.pass(at),
        }
    }

    /// Text inside a string counts as a level, or strings in strings could overflow the stack.
    fn nested(&mut self, check: impl FnOnce(&mut Self)) {
        self.depth += 1;
        check(self);
        self.depth -= 1;
    }

    /// Appends the JSON in the string at `at` to the input, and gives its position.
    fn expand(&mut self, at: usize) -> Option<usize> {
        if let Some(inner) = self.memo.as_ref().and_then(|memo| memo.expansions.get(&at)) {
            return Some(*inner);
        }
        let (source, inner) = (self.text(at).to_owned(), self.input.len());
        self.spend(Cost::Reparsing, source.len());
        if self.log.is_over() {
            return None;
        }
        let (input, text) = (&mut self.input, &mut self.out.text);
        match Parser::new(&source, input, text, self.depth, self.max_depth).whole(0) {
            Ok(()) if self.log.trying => {
                self.memo.get_or_insert_default().expansions.insert(at, inner);
                return Some(inner);
            }
            Ok(()) => return Some(inner),
            Err(issue) if issue.keyword == Keyword::Limit => self.log.end_with(issue),
            Err(issue) => self.log.refuse(Keyword::Syntax, &|| {
                format!("in the JSON text of this string, {}", issue.message)
            }),
        }
        self.input.truncate(inner);
        None
    }

    #[cold]
    #[inline(never)]
    pub(super) fn convert(&mut self, expect: &'p Expect, at: usize) {
        let decodes = self.options.source == Source::Model;
        match (&expect.shape, self.input[at]) {
            (Shape::Object(plan), Node::Array { .. })
                if let (true, [], Rest::Map(map)) = (decodes, &plan.fields[..], plan.rest) =>
            {
                self.entries(expect.id, plan, map, at)
            }
            (Shape::Tuple(items), Node::Object { .. }) if decodes => self.positions(items, at),
            _ if let Some((repair, _)) = self.repair_of(at, expect.kinds) => {
                self.log.repair(repair);
                match self.expand(at) {
                    Some(inner) => self.nested(|own| own.shape(expect, inner)),
                    None => self.pass(at),
                }
            }
            _ => self.mistyped(expect, at),
        }
    }

    /// The repair that makes a value of one of these kinds from a string, and that kind.
    pub(super) fn repair_of(&self, at: usize, wanted: Kinds) -> Option<(RepairKind, Kinds)> {
        let is_string = matches!(self.input[at], Node::String(_));
        let text = (self.options.repairs && is_string).then(|| self.text(at))?;
        let (repair, kind) = match text.trim_ascii().as_bytes() {
            [b'[', .., b']'] => (RepairKind::StringAsJson, Kinds::ARRAY),
            [b'{', .., b'}'] => (RepairKind::StringAsJson, Kinds::OBJECT),
            b"true" | b"false" => (RepairKind::StringAsBoolean, Kinds::BOOLEAN),
            _ if wanted.meets(Kinds::NUMBER) && Num::spelled(text).is_some() => {
                (RepairKind::StringAsNumber, Kinds::NUMBER)
            }
            _ => return None,
        };
        wanted.meets(kind).then_some((repair, kind))
    }

    /// A tuple that is encoded as `{"_0": a, "_1": b}`.
    fn positions(&mut self, items: &[Id], at: usize) {
        let named = |index| {
            let name = format!("{}{index}", wire::POSITION_PREFIX);
            self.keys(at).find(|key| self.text(*key) == name).map(|key| key + 1)
        };
        let all = (self.input[at].len() == items.len()).then(|| (0..items.len()).map(named));
        match all.and_then(Iterator::collect::<Option<Vec<_>>>) {
            Some(positions) => self.tuple_at(items, &positions),
            None => {
                let wanted = || counted(items.len(), "item");
                let message = || format!("must be an array of {}, but is an object", wanted());
                self.log.refuse(Keyword::Type, &message);
                self.pass(at);
            }
        }
    }

    fn mistyped(&mut self, expect: &Expect, at: usize) {
        let (node, text) = (self.input[at], &self.out.text);
        let found = || match (node, text.number(node)) {
            (Node::String(span), _) => format!("the string {}", excerpt(text.get(span))),
            (Node::Bool(value), _) => value.to_string(),
            (_, Some(number)) => number.to_string(),
            _ => node.kind().name().to_owned(),
        };
        self.log.refuse(Keyword::Type, &|| {
            let wanted = match &expect.shape {
                Shape::Never => return "must be left out".to_owned(),
                Shape::Literals(names) => names.listed.clone(),
                Shape::Number(number) if number.integer => "an integer".to_owned(),
                _ => expect.kinds.each().map(Kinds::name).collect::<Vec<_>>().join(" or "),
            };
            format!("must be {wanted}, but is {}", found())
        });
        self.pass(at);
    }
}
