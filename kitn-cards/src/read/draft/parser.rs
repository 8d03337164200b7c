//! A push parser that follows the card's plan. It streams only objects, lists and plain text;
//! every other value is held back until it is whole, and then read by the real reader.

use serde_json::{Map, Value};

use super::scan::{TextEnd, ValueEnd, decode, first_member};
use super::value::DraftValue;
use crate::Limits;
use crate::base::only;
use crate::base::rule::url::check_no_script;
use crate::read::check::Checker;
use crate::read::json::Json;
use crate::read::plan::{ArrayPlan, Field, Id, MapPlan, ObjectPlan, Rest, Selector, ShapePlan};
use crate::read::{Options, Outcome, Plan, Source};
use crate::schema::{Audience, Kinds, wire};

/// How far into an object its first member is waited for, to see what the object is.
const LOOKAHEAD: usize = 256;

pub(crate) struct DraftParser<'p> {
    plan: &'p Plan,
    card_type: &'p str,
    pub(crate) limits: Limits,
    pub(crate) draft: DraftValue,
    text: String,
    at: usize,
    frames: Vec<Frame<'p>>,
    state: State,
    /// Where the next value goes, in an object.
    key: Option<String>,
}

#[derive(Clone, Copy)]
enum Frame<'p> {
    /// With the fields that the list around it keeps unique.
    Object(&'p ObjectPlan, &'p [String]),
    Array(&'p ArrayPlan),
    /// A list after an item that cannot be shown, whose later items would be out of place.
    Broken,
    /// A map as a list of entries, with the plans of its keys and its values.
    Entries(Id, Id),
    Entry(Id, Id),
    /// Around the card: a strict mode's wrapper, or a model's own.
    Wrapper,
}

#[derive(Clone, Copy)]
enum State {
    /// Before the first brace, where there may be a code fence.
    Start,
    /// Before a key, an item or a closing bracket.
    Between,
    Value(Purpose),
    /// In a string that is streaming.
    Text,
    /// In a value that is held back, which starts here.
    Held(Purpose, usize, ValueEnd),
    Stopped,
}

#[derive(Clone, Copy)]
enum Purpose {
    Key,
    EntryKey(Id),
    Streamed(Id),
    /// A value that is shown only once it is whole. A front end would take a growing id for a new
    /// row at each letter.
    Whole(Id),
    Skipped,
}

/// What became of one step.
enum Progress {
    Next(State),
    Wait,
}

impl<'p> DraftParser<'p> {
    pub(crate) fn new(plan: &'p Plan, card_type: &'p str) -> Self {
        let (text, frames) = (String::new(), Vec::new());
        Self {
            plan,
            card_type,
            limits: Limits::DEFAULT,
            draft: DraftValue::new(),
            text,
            at: 0,
            frames,
            state: State::Start,
            key: None,
        }
    }

    pub(crate) fn push(&mut self, text: &str) {
        if matches!(self.state, State::Stopped) || self.text.len() + text.len() > self.limits.bytes
        {
            self.state = State::Stopped;
            return;
        }
        self.text.push_str(text);
        while self.at < self.text.len() {
            match self.step() {
                Some(Progress::Next(state)) => self.state = state,
                Some(Progress::Wait) => return,
                None => return self.state = State::Stopped,
            }
        }
    }

    /// `None` if the draft cannot go on.
    fn step(&mut self) -> Option<Progress> {
        let byte = self.text.as_bytes()[self.at];
        let next = match (self.state, byte) {
            (State::Stopped, _) => return None,
            (State::Text, _) => return self.text(),
            (State::Held(purpose, start, end), _) => self.held(purpose, start, end)?,
            (State::Start, b'{') => State::Value(Purpose::Streamed(self.plan.root)),
            (State::Start, _) | (_, b' ' | b'\t' | b'\r' | b'\n' | b',' | b':') => {
                self.at += 1;
                self.state
            }
            (State::Between, b']' | b'}') => {
                self.at += 1;
                if !matches!(self.frames.pop()?, Frame::Entry(..) | Frame::Wrapper) {
                    self.draft.close();
                }
                self.after_value()
            }
            (State::Value(_), b']' | b'}') => return None,
            (State::Between, _) => match *self.frames.last()? {
                Frame::Array(array) => {
                    self.key = None;
                    State::Value(Purpose::Streamed(array.item))
                }
                Frame::Broken => State::Value(Purpose::Skipped),
                Frame::Entries(key, value) => {
                    self.key = None;
                    self.enter(Frame::Entry(key, value), None).filter(|_| byte == b'{')?
                }
                _ => self.hold(Purpose::Key),
            },
            (State::Value(Purpose::Streamed(id)), _) => {
                return self.value(id, Kinds::starting_with(byte));
            }
            (State::Value(purpose), _) => self.hold(purpose),
        };
        Some(Progress::Next(next))
    }

    fn after_value(&self) -> State {
        if self.frames.is_empty() { State::Stopped } else { State::Between }
    }

    fn hold(&self, purpose: Purpose) -> State {
        State::Held(purpose, self.at, ValueEnd::default())
    }

    /// Whether the value here is the card itself, whose `{}` the draft starts as.
    fn is_root(&self) -> bool {
        self.frames.iter().all(|frame| matches!(frame, Frame::Wrapper))
    }

    fn wraps_card(&self, key: &str) -> bool {
        key == wire::VALUE || self.plan.is_wrapper_key(key, self.card_type)
    }

    fn enter(&mut self, frame: Frame<'p>, empty: Option<Value>) -> Option<State> {
        if let (Some(empty), false) = (empty, self.is_root()) {
            self.draft.open(self.key.take(), empty)?;
        }
        self.at += 1;
        self.frames.push(frame);
        (self.frames.len() <= self.limits.depth).then_some(State::Between)
    }

    fn value(&mut self, id: Id, kind: Kinds) -> Option<Progress> {
        let (plan, whole) = (self.plan, self.hold(Purpose::Whole(id)));
        if !self.draft.can_stream(self.key.as_deref()) {
            return Some(Progress::Next(whole));
        }
        let mut first = None;
        if kind == Kinds::OBJECT {
            let ahead = self.text.get(self.at..)?;
            let wants_value = match &plan[id].shape {
                ShapePlan::Union(union) => matches!(union.selector, Selector::Tag(..)),
                _ => false,
            };
            first = match first_member(&ahead[..ahead.floor_char_boundary(LOOKAHEAD)], wants_value)
            {
                None if ahead.len() < LOOKAHEAD => return Some(Progress::Wait),
                None => return Some(Progress::Next(whole)),
                Some((key, _)) if key == wire::JSON => return Some(Progress::Next(whole)),
                Some((key, _)) if self.is_root() && self.wraps_card(&key) => {
                    return self.enter(Frame::Wrapper, None).map(Progress::Next);
                }
                member => member,
            };
        }
        let Some(expect) = self
            .variant(id, kind, first)
            .map(|id| &plan[id])
            .filter(|expect| expect.allowed.is_empty() && (plan.typed || !expect.checked))
        else {
            return Some(Progress::Next(whole));
        };
        let next = match (&expect.shape, kind) {
            (ShapePlan::Object(object), Kinds::OBJECT) => {
                let unique = match self.frames.last() {
                    Some(Frame::Array(array)) => &array.unique_by[..],
                    _ => &[],
                };
                self.enter(Frame::Object(object, unique), Some(Map::new().into()))?
            }
            (
                ShapePlan::Object(ObjectPlan { rest: Rest::Map(MapPlan { key, value }), .. }),
                Kinds::ARRAY,
            ) => self.enter(Frame::Entries(*key, *value), Some(Map::new().into()))?,
            (ShapePlan::Array(array), Kinds::ARRAY) => {
                self.enter(Frame::Array(array), Some(Value::Array(Vec::new())))?
            }
            (ShapePlan::String(rules), Kinds::STRING)
                if rules.content.is_empty() && !expect.checked =>
            {
                self.draft.open(self.key.take(), "".into())?;
                self.at += 1;
                State::Text
            }
            _ => whole,
        };
        Some(Progress::Next(next))
    }

    /// The plan of the value, where its kind or its first member is enough to tell.
    fn variant(&self, id: Id, kind: Kinds, first: Option<(String, String)>) -> Option<Id> {
        let ShapePlan::Union(union) = &self.plan[id].shape else { return Some(id) };
        let candidates = match (&union.selector, &first) {
            (Selector::Tag(key, groups), Some((name, tag))) if key.is(name.as_bytes()) => {
                groups.find(tag, true)?
            }
            (Selector::OnlyKey(groups), Some((name, _))) => groups.find(name, true)?,
            _ => &union.all,
        };
        let ids = candidates.iter().map(|position| union.variants[*position].id);
        only(ids.filter(|variant| self.plan[*variant].kinds.meets(kind)))
    }

    fn text(&mut self) -> Option<Progress> {
        let (len, end) = decode(self.text.get(self.at..)?, self.draft.open_text()?);
        self.at += len;
        match end {
            TextEnd::Quote => {
                self.draft.close();
                Some(Progress::Next(State::Between))
            }
            TextEnd::More => Some(Progress::Wait),
            TextEnd::Malformed => None,
        }
    }

    fn held(&mut self, purpose: Purpose, start: usize, mut end: ValueEnd) -> Option<State> {
        let Some(len) = end.find(&self.text.as_bytes()[self.at..]) else {
            self.at = self.text.len();
            return Some(State::Held(purpose, start, end));
        };
        self.at += len;
        let json = self.text.get(start..self.at)?;
        match purpose {
            Purpose::Key => return self.member(serde_json::from_str(json).ok()?).map(State::Value),
            Purpose::EntryKey(id) => self.key = self.checked(id, json).map(key_text),
            Purpose::Streamed(id) | Purpose::Whole(id) => {
                match (self.checked(id, json), self.is_root()) {
                    (Some(Value::Object(members)), true) => members
                        .into_iter()
                        .try_for_each(|(key, value)| self.add(Some(key), value))?,
                    (Some(value), false) => {
                        let key = self.key.take();
                        self.add(key, value)?;
                    }
                    _ => {
                        if let Some(frame @ Frame::Array(_)) = self.frames.last_mut() {
                            *frame = Frame::Broken;
                        }
                    }
                }
            }
            Purpose::Skipped => {}
        }
        Some(self.after_value())
    }

    fn add(&mut self, key: Option<String>, value: Value) -> Option<()> {
        self.draft.open(key, value).map(|()| self.draft.close())
    }

    /// A whole value, if it is valid and does not stand for absence.
    fn checked(&self, id: Id, json: &str) -> Option<Value> {
        let depth = self.limits.depth.saturating_sub(self.frames.len());
        let limits = Limits { depth, ..self.limits };
        let options =
            Options { repairs: true, drops_unknown_keys: true, ..Options::of(Source::Model) };
        let (json, mut outcome) = (Json::parse(json, 0, depth).ok()?, Outcome::default());
        let checker = Checker::new(self.plan, json, options, &limits);
        match self.is_root() {
            true => checker.run_call(self.card_type, &mut outcome),
            false => checker.run(id, &mut outcome),
        }
        let value = outcome.valid().ok()?.root().to_value();
        if value.get(wire::JSON).is_some_and(Value::is_null) {
            return None;
        }
        // Check functions need the finished card, and one of them may be what keeps scripts out.
        let expect = &self.plan[id];
        let has_parts = !value.is_string() && !matches!(expect.shape, ShapePlan::Any);
        (!((expect.checked || has_parts) && has_script(&value))).then_some(value)
    }

    /// What the value after this key is for.
    fn member(&mut self, key: String) -> Option<Purpose> {
        // The root object may turn out to be a wrapper, if it has held only the call's name so far.
        let is_blank = self.draft.value.as_object().is_some_and(Map::is_empty);
        if is_blank && self.frames.len() == 1 && self.plan.is_wrapper_key(&key, self.card_type) {
            self.frames[0] = Frame::Wrapper;
        }
        let purpose;
        (purpose, self.key) = match *self.frames.last()? {
            Frame::Wrapper if self.wraps_card(&key) => (Purpose::Streamed(self.plan.root), None),
            Frame::Entry(key_id, _) if key == wire::ENTRY_KEY => (Purpose::EntryKey(key_id), None),
            Frame::Entry(_, value) if key == wire::ENTRY_VALUE && self.key.is_some() => {
                (Purpose::Streamed(value), self.key.take())
            }
            Frame::Object(object, unique) => match (field_of(object, &key), object.rest) {
                (Some(field), _) if field.audience > Audience::Model => (Purpose::Skipped, None),
                (Some(field), _) => {
                    let name = field.name.text.to_string();
                    let purpose =
                        if unique.contains(&name) { Purpose::Whole } else { Purpose::Streamed };
                    (purpose(field.value), Some(name))
                }
                (None, Rest::Map(MapPlan { key: key_id, value })) => {
                    match self.checked(key_id, &Value::from(key).to_string()) {
                        Some(key) => (Purpose::Streamed(value), Some(key_text(key))),
                        None => (Purpose::Skipped, None),
                    }
                }
                (None, _) => (Purpose::Skipped, None),
            },
            _ => (Purpose::Skipped, None),
        };
        Some(purpose)
    }
}

fn field_of<'p>(object: &'p ObjectPlan, key: &str) -> Option<&'p Field> {
    let is_map = matches!(object.rest, Rest::Map(_));
    object.find(key).map(|(field, _)| field).or_else(|| object.respelled(key).filter(|_| !is_map))
}

fn has_script(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_script),
        Value::Object(members) => members.values().any(has_script),
        Value::String(text) => {
            let mut issues = Vec::new();
            check_no_script(text, &mut issues);
            !issues.is_empty()
        }
        _ => false,
    }
}

fn key_text(key: Value) -> String {
    if let Value::String(text) = key { text } else { key.to_string() }
}
