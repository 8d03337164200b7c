//! The second stage: the input is checked against the plan, by plain recursion.
//!
//! Its output is new nodes that hold just what was checked, in the form that serde takes: repairs
//! made, encodings undone, defaults supplied, and one variant chosen for each union.

mod array;
mod convert;
mod map;
mod markup;
mod number;
mod object;
mod string;
mod union;
mod work;
mod wrapper;

use std::collections::HashMap;
use std::ops::Range;

use super::json::{Json, Node, Span};
use super::log::Log;
use super::plan::{Expect, Id, Plan, ShapePlan};
use super::{Options, Outcome, SERDE_JSON_PRIVATE, Source};
use crate::base::issue::Segment;
use crate::base::rule::Report;
use crate::{Keyword, Limits};
use work::Work;

pub(super) struct Checker<'p> {
    plan: &'p Plan,
    options: Options,
    /// JSON that came inside a string is appended. The text of both is in `out`.
    input: Vec<Node>,
    out: Json,
    log: Log,
    depth: usize,
    max_depth: usize,
    work: Work,
    /// How many enclosing values may declare keys that the plan does not list.
    widened: usize,
    /// The results of earlier trials of variants, so that nested unions do not repeat them.
    memo: Option<Box<Memo>>,
    /// Untagged enums are taken as they are, because each is checked apart.
    skips_untagged: bool,
    /// The positions that came out of an encoding, and so are no encoding themselves.
    decoded: Range<usize>,
}

#[derive(Default)]
struct Memo {
    /// By the union, and the position of the value.
    choices: HashMap<(Id, usize), union::ChosenVariant>,
    /// Where the JSON inside the string at each position was appended.
    expansions: HashMap<usize, usize>,
}

impl<'p> Checker<'p> {
    #[inline]
    pub(super) fn new(plan: &'p Plan, mut json: Json, options: Options, limits: &Limits) -> Self {
        let room = Vec::with_capacity(json.nodes.len());
        let mut log = Log::new(limits.issues);
        log.trying = options.source == Source::Rust;
        Self {
            plan,
            options,
            work: Work::new(&json, options.source),
            input: std::mem::replace(&mut json.nodes, room),
            out: json,
            log,
            depth: 0,
            max_depth: limits.depth,
            widened: 0,
            memo: None,
            skips_untagged: false,
            decoded: 0..0,
        }
    }

    /// Checks the whole input. There are nodes if a type could be built from them, valid or not.
    #[inline]
    pub(super) fn run(mut self, id: Id, outcome: &mut Outcome<Json>) {
        let root = if id == self.plan.root { self.decoded_root(0) } else { 0 };
        self.value(&self.plan[id], root);
        self.finish(outcome);
    }

    /// [`Self::run`] for all of the arguments of a call to this card.
    #[inline(always)]
    pub(super) fn run_call(mut self, card_type: &str, outcome: &mut Outcome<Json>) {
        let (root, work) = (&self.plan[self.plan.root], self.work);
        self.value(root, self.decoded_root(0));
        let has_failed = self.log.score.issues + self.log.score.unknown > 0;
        if self.options.repairs && has_failed && self.seems_wrapped(card_type) {
            self.run_unwrapped(card_type, work);
        }
        if self.options.repairs
            && memchr::memchr(b'<', self.out.text.as_bytes()).is_some()
            && self.log.score.unbuildable == 0
            && !self.log.is_over()
            && let Some(issue) = markup::leaked_field(self.plan, &self.out)
        {
            self.log.end_with(issue);
        }
        self.finish(outcome);
    }

    #[inline(always)]
    fn finish(mut self, outcome: &mut Outcome<Json>) {
        // A repair can add a level.
        let is_repaired = self.log.score.changes > 0 && !self.log.is_over();
        let depth = || if is_repaired { self.out.check_depth(self.max_depth) } else { Ok(()) };
        if let Err(issue) = self.out.check_size().and_then(|()| depth()) {
            self.log.end_with(issue);
        }
        let is_whole = self.log.score.unbuildable == 0 || self.options.source == Source::Rust;
        outcome.value = (is_whole && !self.log.is_over()).then_some(self.out);
        self.log.finish(&mut outcome.issues, &mut outcome.repairs);
    }

    /// Checks the value at `at`, and appends one value to the output.
    #[inline(always)]
    fn value(&mut self, expect: &'p Expect, at: usize) {
        match &self.input[at] {
            node if expect.fast_path.accepts(node) => self.out.nodes.push(*node),
            _ if expect.is_plain => self.shape(expect, at),
            _ => self.annotated(expect, at),
        }
    }

    /// Checks a value that has `const`, `enum`, `hard` or a document's other keywords.
    #[inline(never)]
    fn annotated(&mut self, expect: &'p Expect, at: usize) {
        let (start, mark) = (self.out.nodes.len(), self.log.mark());
        let unbuildable = self.log.score.unbuildable;
        self.widened += usize::from(expect.widens);
        self.shape(expect, at);
        self.widened -= usize::from(expect.widens);
        let is_none = expect.nullable && matches!(self.out.nodes[start], Node::Null);
        if !is_none && self.log.score.unbuildable == unbuildable && !self.log.is_over() {
            for allowed in expect.allowed.iter().filter(|it| !it.has(self.out.at(start))) {
                self.log.report(allowed.keyword, &|| format!("must be {}", allowed.listed));
            }
        }
        if expect.hard {
            self.log.harden(mark, 0);
        }
    }

    fn shape(&mut self, expect: &'p Expect, at: usize) {
        match (&expect.shape, self.input[at]) {
            (ShapePlan::String(rules), Node::String(span)) => self.string(rules, span),
            (
                ShapePlan::Number(plan),
                node @ (Node::Integer(_) | Node::Float(..) | Node::Digits(_)),
            ) => self.number(plan, node),
            (ShapePlan::Boolean, node @ Node::Bool(_)) => self.out.nodes.push(node),
            (shape, Node::Null | Node::None)
                if expect.nullable || matches!(shape, ShapePlan::Null) =>
            {
                self.out.nodes.push(Node::Null)
            }
            (_, Node::Object { len: 1, .. }) if self.is_encoded(expect, at) => {
                self.decode(expect, at)
            }
            (ShapePlan::Literals(names), Node::String(span)) => self.literal(names, span),
            (ShapePlan::Object(plan), Node::Object { .. }) => self.object(expect.id, plan, at),
            (ShapePlan::Array(plan), Node::Array { .. }) => {
                self.array(plan, at + 1, self.input[at].len())
            }
            (ShapePlan::Tuple(items), Node::Array { .. }) => self.tuple(items, at),
            (ShapePlan::Union(plan), _) => self.union(expect, plan, at),
            (ShapePlan::Any, _) => self.any(at),
            _ => self.convert(expect, at),
        }
    }

    /// Copies any JSON, and refuses what a `Value` would not keep unchanged.
    #[inline(never)]
    fn any(&mut self, at: usize) {
        let nodes = &self.input[at..self.after(at)];
        let is_verbatim = |node: &Node| match *node {
            Node::String(span) => !self.is_reserved(span),
            node => !matches!(node, Node::Digits(_) | Node::None),
        };
        match self.input[at] {
            _ if nodes.iter().all(is_verbatim) => self.out.nodes.extend_from_slice(nodes),
            Node::Digits(span) => self.json_number(span),
            Node::None => self.out.nodes.push(Node::Null),
            Node::Array { len, .. } => {
                let (start, mut item) = (self.open(), at + 1);
                for index in 0..len as usize {
                    let mark = self.log.mark();
                    self.any(item);
                    self.log.place(mark, || Segment::Index(index));
                    item = self.after(item);
                }
                self.close_array(start, len as usize);
            }
            Node::Object { len, .. } => {
                let (start, mut key, mut kept) = (self.open(), at + 1, 0);
                for _ in 0..len {
                    if !matches!(self.input[key..], [Node::Field(_), Node::None, ..]) {
                        let mark = self.log.mark();
                        self.check_free_key(self.input[key]);
                        self.out.nodes.push(self.input[key]);
                        self.any(key + 1);
                        self.place_under_key(mark, key);
                        kept += 1;
                    }
                    key = self.after(key + 1);
                }
                self.close_object(start, kept, Id::ANY);
            }
            node => self.out.nodes.push(node),
        }
    }

    /// Refuses a key that serde_json reserves. It would parse that member's string as JSON, and the
    /// result would escape every check.
    #[inline]
    fn check_free_key(&mut self, key: Node) {
        if matches!(key, Node::String(span) | Node::Field(span) if self.is_reserved(span)) {
            self.log.refuse(Keyword::PropertyNames, &|| "is a reserved key".to_owned());
        }
    }

    #[inline]
    fn is_reserved(&self, key: Span) -> bool {
        key.len() >= SERDE_JSON_PRIVATE.len()
            && self.out.text.bytes(key).starts_with(SERDE_JSON_PRIVATE.as_bytes())
    }

    /// The position after the value at `at`.
    #[inline]
    fn after(&self, at: usize) -> usize {
        at + self.input[at].size()
    }

    /// The text of the string or key at `at`.
    #[inline]
    fn text(&self, at: usize) -> &str {
        self.out.text.of(self.input[at])
    }

    /// The positions of the keys of the object at `at`. Each value follows its key.
    #[inline]
    fn keys(&self, at: usize) -> impl Iterator<Item = usize> {
        let keys = std::iter::successors(Some(at + 1), |key| {
            self.input.get(key + 1).map(|value| key + 1 + value.size())
        });
        keys.take(self.input[at].len())
    }

    #[inline]
    fn place_under_key(&mut self, mark: usize, key: usize) {
        self.log.place(mark, || self.out.text.of(self.input[key]).into());
    }

    /// Starts an array or object in the output, and gives its position.
    #[inline]
    fn open(&mut self) -> usize {
        self.depth += 1;
        self.out.nodes.push(Node::Null);
        self.out.nodes.len() - 1
    }

    #[inline]
    fn close_array(&mut self, start: usize, len: usize) {
        self.depth -= 1;
        self.out.nodes[start] = Node::array(&self.out.nodes, start, len);
    }

    #[inline]
    fn close_object(&mut self, start: usize, len: usize, plan: Id) {
        self.depth -= 1;
        self.out.nodes[start] = Node::object(&self.out.nodes, start, len, plan.0);
    }

    /// Copies a value that has been refused, so that the output stays well-formed.
    fn pass(&mut self, at: usize) {
        let (mark, score) = (self.log.mark(), self.log.score);
        let trying = std::mem::replace(&mut self.log.trying, true);
        self.any(at);
        self.log.trying = trying;
        self.log.undo(mark, score);
    }
}
