//! Values that are not of the kind that is expected: encodings to undo, repairs, and type errors.

use super::Checker;
use super::work::Cost;
use crate::base::issue::{Issue, Repair, RepairKind, excerpt};
use crate::base::rule::{Num, counted, is_large_integer};
use crate::read::Source;
use crate::read::json::{Json, Node, Parser};
use crate::read::plan::{Expect, Id, Plan, Rest, ShapePlan};
use crate::schema::{Kinds, wire};
use crate::{Keyword, Limits};

impl<'p> Checker<'p> {
    /// Whether the value is a model's `{key: value}` and no more, with a value of these kinds.
    #[inline]
    pub(super) fn is_wrapper(&self, at: usize, key: &str, kinds: Kinds) -> bool {
        self.options.source == Source::Model
            && matches!(self.input[at], Node::Object { len: 1, .. })
            && self.text(at + 1) == key
            && self.input[at + 2].kind().meets(kinds)
    }

    /// Whether the value is JSON text in a wrapper, and not a map that only looks like one.
    #[inline]
    pub(super) fn is_encoded(&self, expect: &Expect, at: usize) -> bool {
        /// The projector encodes a value for its depth only at this level or deeper.
        const SHALLOW: usize = 6;
        self.is_wrapper(at, wire::JSON, Kinds::STRING)
            && !self.decoded.contains(&at)
            && (!expect.is_listed_map || self.depth >= SHALLOW)
    }

    #[inline(never)]
    pub(super) fn decode(&mut self, expect: &'p Expect, at: usize) {
        let Some(inner) = self.expand(at + 2) else { return self.pass(at) };
        // Inside the text, any JSON is itself. A recursive type may be encoded again further in.
        let is_any = |id: Id| matches!(self.plan[id].shape, ShapePlan::Any);
        let rest = expect.object().map(|object| object.rest);
        let is_all_json = matches!(rest, Some(Rest::Map(map)) if is_any(map.value));
        let end = if is_all_json { self.after(inner) } else { inner + 1 };
        let outer = std::mem::replace(&mut self.decoded, inner..end);
        self.nested(|own| own.shape(expect, inner));
        self.decoded = outer;
    }

    /// Text inside a string counts as a level, or strings in strings could overflow the stack.
    fn nested(&mut self, check: impl FnOnce(&mut Self)) {
        self.depth += 1;
        check(self);
        self.depth -= 1;
    }

    /// Appends the JSON in the string at `at` to the input, and gives its position.
    pub(super) fn expand(&mut self, at: usize) -> Option<usize> {
        if let Some(inner) = self.memo.as_ref().and_then(|memo| memo.expansions.get(&at)) {
            return Some(*inner);
        }
        let (source, inner) = (self.text(at).to_owned(), self.input.len());
        self.spend(Cost::Reparsing, source.len());
        if self.log.is_over() {
            return None;
        }
        let (input, text) = (&mut self.input, &mut self.out.text);
        let parsed = Parser::new(&source, input, text, self.depth, self.max_depth).whole(0);
        let is_bracketed = matches!(source.trim_ascii().as_bytes(), [b'[' | b'{', .., b']' | b'}']);
        let parsed = parsed.or_else(|refusal| match self.options.repairs && is_bracketed {
            true => self.append_loose(&source, refusal, inner),
            false => Err(refusal),
        });
        match parsed {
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

    /// Puts the loose JSON of a string at `inner`, in place of what the parser left there.
    fn append_loose(&mut self, source: &str, refusal: Issue, inner: usize) -> Result<(), Issue> {
        let depth = self.max_depth.saturating_sub(self.depth);
        let limits = Limits { depth, issues: self.log.room, ..Limits::DEFAULT };
        let (json, repairs) = Json::parse_loose(source, refusal, &limits)?;
        self.input.truncate(inner);
        json.append_to(&mut self.input, &mut self.out.text);
        repairs.into_iter().for_each(|Repair { path, kind }| self.log.repair_at(path, kind));
        Ok(())
    }

    /// Checks another value in place of the one that was sent.
    fn substitute(&mut self, expect: &'p Expect, node: Node, repair: RepairKind) {
        self.log.repair(repair);
        self.input.push(node);
        self.shape(expect, self.input.len() - 1);
    }

    /// Whether it is an object with fields, or a choice among such. Only such an object is read as
    /// a list of one, because `{}` or a map could be the list itself with keys.
    fn is_record(&self, id: Id) -> bool {
        let is_struct = |id: Id| {
            let object = self.plan[id].object();
            object.is_some_and(|it| !it.fields.is_empty() && !matches!(it.rest, Rest::Map(_)))
        };
        match &self.plan[id].shape {
            ShapePlan::Union(union) => {
                let ids = union.variants.iter().map(|variant| variant.id);
                let mut objects =
                    ids.filter(|id| self.plan[*id].kinds.meets(Kinds::OBJECT)).peekable();
                objects.peek().is_some() && objects.all(is_struct)
            }
            _ => is_struct(id),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn convert(&mut self, expect: &'p Expect, at: usize) {
        let decodes = self.options.source == Source::Model;
        match (&expect.shape, self.input[at]) {
            (ShapePlan::Object(plan), Node::Array { .. })
                if let (true, [], Rest::Map(map)) = (decodes, &plan.fields[..], plan.rest) =>
            {
                self.entries(expect.id, plan, map, at)
            }
            (ShapePlan::Tuple(items), Node::Object { .. }) if decodes => self.positions(items, at),
            // A page's JavaScript can hold so large an integer only as a string.
            (_, Node::String(span))
                if self.options.source == Source::Browser
                    && expect.kinds.meets(Kinds::NUMBER)
                    && is_large_integer(self.text(at)) =>
            {
                self.input.push(Node::Digits(span));
                self.shape(expect, self.input.len() - 1)
            }
            _ if !self.options.repairs => self.mistyped(expect, at),
            (ShapePlan::Array(plan), Node::Object { len: 1.., .. })
                if self.is_record(plan.item) && self.depth < self.max_depth =>
            {
                self.log.repair(RepairKind::ObjectAsList);
                self.array(plan, at, 1);
            }
            (_, node)
                if expect.kinds.meets(Kinds::STRING)
                    && let Some(digits) = self.out.text.spelling(node) =>
            {
                let text = Node::String(self.out.text.push(&digits));
                self.substitute(expect, text, RepairKind::NumberAsString);
            }
            _ if let Some((repair, Kinds::BOOLEAN)) = self.repair_of(at, expect.kinds) => {
                let is_true = self.text(at).trim_ascii().eq_ignore_ascii_case("true");
                self.substitute(expect, Node::Bool(is_true), repair);
            }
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
        let text = text.trim_ascii();
        let (repair, kind) = match text.as_bytes() {
            [b'[', .., b']'] => (RepairKind::StringAsJson, Kinds::ARRAY),
            [b'{', .., b'}'] if wanted.meets(Kinds::OBJECT) => {
                (RepairKind::StringAsJson, Kinds::OBJECT)
            }
            // It may be one object for a list.
            [b'{', .., b'}'] => (RepairKind::StringAsJson, Kinds::ARRAY),
            _ if ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)) => {
                (RepairKind::StringAsBoolean, Kinds::BOOLEAN)
            }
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
        let (plan, is_models) = (self.plan, self.options.source == Source::Model);
        let found = || match (node, text.number(node)) {
            (Node::String(span), _) => format!("the string {}", excerpt(text.get(span))),
            (Node::Bool(value), _) => value.to_string(),
            (_, Some(number)) => number.to_string(),
            _ => node.kind().name().to_owned(),
        };
        self.log.refuse(Keyword::Type, &|| {
            let wanted = match &expect.shape {
                ShapePlan::Never => return "must be left out".to_owned(),
                ShapePlan::Literals(names) => names.listed.clone(),
                ShapePlan::Number(number) if number.integer => "an integer".to_owned(),
                _ => expect.kinds.each().map(Kinds::name).collect::<Vec<_>>().join(" or "),
            };
            let form = is_models.then(|| form(plan, expect, true)).flatten();
            let advice = form.map(|form| format!(": write it as {form}")).unwrap_or_default();
            format!("must be {wanted}, but is {}{advice}", found())
        });
        self.pass(at);
    }
}

/// What a value looks like, to show a model that sent another kind.
fn form(plan: &Plan, expect: &Expect, is_outermost: bool) -> Option<String> {
    Some(match &expect.shape {
        ShapePlan::Boolean if is_outermost => "true or false".to_owned(),
        ShapePlan::Number(_) if is_outermost => {
            "a bare number, with no unit or grouping".to_owned()
        }
        ShapePlan::String(_) | ShapePlan::Literals(_) if !is_outermost => {
            r#""..", "..""#.to_owned()
        }
        ShapePlan::Array(array) if is_outermost => {
            format!("[{}]", form(plan, &plan[array.item], false).as_deref().unwrap_or(".."))
        }
        ShapePlan::Object(object) => {
            let required = object.fields.iter().filter(|field| !field.optional).take(6);
            let members = Vec::from_iter(required.map(|it| format!("{:?}: ..", it.name.text)));
            format!("{{{}}}", if members.is_empty() { "..".to_owned() } else { members.join(", ") })
        }
        _ => return None,
    })
}
