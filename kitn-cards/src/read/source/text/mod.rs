//! JSON text. Punctuation is stepped over here rather than by jiter, because the reader has to
//! seek, and to compare the key that it expects without decoding one.

mod fault;
mod numbers;
mod strings;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use super::Source;
use crate::base::issue::Issue;
use crate::base::rule::Num;
use crate::read::plan::{Expect, Field, Key, Window};
use crate::read::stop::Stop;
use crate::schema::Kinds;
use fault::Fault;
use numbers::short_number;
use strings::{escaped_end, plain_end};

pub(crate) struct TextSource<'s> {
    /// Ends where the JSON should.
    text: &'s str,
    at: usize,
    /// The buffer for strings with escapes.
    scratch: String,
    fault: Option<(usize, Fault)>,
}

/// The kind of value that starts with each byte.
static KINDS: [Kinds; 256] = {
    let (mut kinds, mut byte) = ([Kinds::NONE; 256], 0);
    while byte < 256 {
        kinds[byte] = Kinds::starting_with(byte as u8);
        byte += 1;
    }
    kinds
};

/// Whether nothing has been read from an array or object yet.
pub(crate) struct First(bool);

#[inline(never)]
fn after_space(bytes: &[u8], at: usize) -> usize {
    let is_space = |byte: &&u8| matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
    at + bytes[at..].iter().take_while(is_space).count()
}

/// Of the object at `at`.
#[inline(always)]
fn may_be_encoded(bytes: &[u8], at: usize) -> bool {
    match bytes.get(at..) {
        Some([_, b'"', first, ..]) if *first != b'k' => false,
        Some([_, ..]) => bytes[after_space(bytes, at + 1)..].starts_with(b"\"kai_"),
        _ => false,
    }
}

impl<'s> TextSource<'s> {
    /// Reads from `start`, but counts positions from the start of the text.
    #[inline]
    pub(crate) fn new(text: &'s str, start: usize) -> Self {
        Self { text, at: start, scratch: String::new(), fault: None }
    }

    #[inline]
    fn rest(&self) -> &'s [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Moves to the next byte that is not white space, and gives it; 0 at the end.
    #[inline(always)]
    fn next_byte(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(byte) if *byte > b' ' => return *byte,
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                _ => return 0,
            }
        }
    }

    #[inline]
    fn word<const N: usize>(&mut self, word: &[u8; N]) -> Result<(), Stop> {
        if self.rest().first_chunk() == Some(word) {
            self.at += N;
            return Ok(());
        }
        let fault =
            if word.starts_with(self.rest()) { Fault::CutOff } else { Fault::Expected("a value") };
        Err(self.fail(self.at, fault))
    }

    /// Steps over the comma or the bracket after an item or a member.
    #[inline(always)]
    fn step(&mut self, first: &mut First, close: u8) -> Result<bool, Stop> {
        let byte = self.next_byte();
        if byte == close {
            self.at += 1;
            return Ok(false);
        }
        if !std::mem::take(&mut first.0) {
            if byte != b',' {
                return Err(self.fail(
                    self.at,
                    Fault::Expected(if close == b']' { "`,` or `]`" } else { "`,` or `}`" }),
                ));
            }
            self.at += 1;
        }
        Ok(true)
    }

    /// Where the next item or member starts, unless there is white space before the comma.
    #[inline(always)]
    fn after_comma(&self, first: &First) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (at, next) = match bytes.get(self.at..)? {
            [next, ..] if first.0 => (self.at, *next),
            [b',', next, ..] => (self.at + 1, *next),
            _ => return None,
        };
        Some(if next > b' ' { at } else { after_space(bytes, at) })
    }

    /// Moves to the value at `at`, or after a space there, if it is of one of these kinds and is
    /// not an encoding.
    #[inline(always)]
    fn enter_plain(&mut self, first: &mut First, mut at: usize, kinds: Kinds) -> Option<Kinds> {
        let bytes = self.text.as_bytes();
        let mut kind = KINDS[usize::from(*bytes.get(at)?)];
        if !kinds.meets(kind) {
            let [b' ', byte, ..] = bytes[at..] else { return None };
            (at, kind) = (at + 1, KINDS[usize::from(byte)]);
            kinds.meets(kind).then_some(())?;
        }
        if kind == Kinds::OBJECT && may_be_encoded(bytes, at) {
            return None;
        }
        (self.at, first.0) = (at, false);
        Some(kind)
    }

    #[inline(never)]
    fn skip_tokens(&mut self) {
        let mut depth = 0_usize;
        loop {
            match (self.next_byte(), depth) {
                (0, _) | (b',' | b']' | b'}', 0) => return,
                (b'"', _) => loop {
                    self.at = plain_end(self.text.as_bytes(), self.at + 1);
                    match self.rest() {
                        [] => return,
                        [b'"', ..] => break,
                        [b'\\', ..] => self.at += 1,
                        _ => {}
                    }
                },
                (b'[' | b'{', _) => depth += 1,
                (b']' | b'}', _) => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }
}

impl<'s> Source<'s> for TextSource<'s> {
    type Mark = usize;
    type Members = First;
    type Items = First;

    const REPEATS_KEYS: bool = true;

    #[inline]
    fn mark(&self) -> usize {
        self.at
    }

    #[inline]
    fn seek(&mut self, mark: usize) {
        if self.fault.is_none() {
            self.at = mark;
        }
    }

    #[inline]
    fn rewind(&mut self, mark: usize) {
        (self.at, self.fault) = (mark, None);
    }

    #[inline]
    fn address(&self) -> usize {
        self.at
    }

    fn extent(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    fn peek(&mut self) -> Result<Kinds, Stop> {
        match KINDS[self.next_byte() as usize] {
            Kinds::NONE => Err(self.fail(self.at, Fault::Expected("a value"))),
            kind => Ok(kind),
        }
    }

    #[inline]
    fn null(&mut self) -> Result<(), Stop> {
        self.word(b"null")
    }

    #[inline(always)]
    fn boolean(&mut self) -> Result<bool, Stop> {
        if let [b't', ..] = self.rest() {
            self.word(b"true").map(|()| true)
        } else {
            self.word(b"false").map(|()| false)
        }
    }

    #[inline]
    fn number(&mut self) -> Result<Num, Stop> {
        self.plain_number(|_| true).map_or_else(|| self.decode_number(), Ok)
    }

    #[inline(always)]
    fn plain_number(&mut self, accept: impl FnOnce(Num) -> bool) -> Option<Num> {
        let (number, len) = short_number(self.text.as_bytes().get(self.at..)?)?;
        accept(number).then(|| {
            self.at += len;
            number
        })
    }

    #[inline]
    fn string(&mut self) -> Result<Cow<'s, str>, Stop> {
        match self.plain_string() {
            Some(text) => Ok(Cow::Borrowed(text)),
            None => self.decode_string().map(Cow::Owned),
        }
    }

    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'s str> {
        let (start, bytes) = (self.at + 1, self.text.as_bytes());
        let end = plain_end(bytes, start);
        if bytes.get(end) != Some(&b'"') {
            return None;
        }
        let text = self.text.get(start..end)?;
        self.at = end + 1;
        Some(text)
    }

    #[inline]
    fn members_left(_: &First) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn pass_string(&mut self, expect: &Expect) -> bool {
        let (start, bytes) = (self.at + 1, self.text.as_bytes());
        let end = plain_end(bytes, start);
        let after = match bytes.get(end) {
            Some(b'"') => expect.sure_lengths.contains(&(end - start)).then_some(end + 1),
            // A string with an escape is not empty.
            _ if matches!(expect.sure_lengths, Range { start: 0 | 1, end: usize::MAX }) => {
                escaped_end(bytes, end)
            }
            _ => None,
        };
        after.map(|after| self.at = after).is_some()
    }

    #[inline(always)]
    fn skip(&mut self) {
        if self.rest().first() != Some(&b'"') || self.plain_string().is_none() {
            self.skip_tokens();
        }
    }

    #[inline]
    fn open_array(&mut self) -> First {
        self.at += 1;
        First(true)
    }

    #[inline]
    fn next_item(&mut self, first: &mut First) -> Result<bool, Stop> {
        self.step(first, b']')
    }

    #[inline]
    fn items_left(_: &First) -> Option<usize> {
        None
    }

    #[inline]
    fn may_be_encoded(&self) -> bool {
        may_be_encoded(self.text.as_bytes(), self.at)
    }

    #[inline]
    fn open_object(&mut self) -> First {
        self.open_array()
    }

    #[inline(always)]
    fn next_member(&mut self, first: &mut First) -> Result<bool, Stop> {
        let more = self.step(first, b'}')?;
        if more && self.next_byte() != b'"' {
            return Err(self.fail(self.at, Fault::Expected("a key in double quotes")));
        }
        Ok(more)
    }

    #[inline(always)]
    fn take_key(&mut self, _: &First, key: &Key) -> bool {
        let found = key.starts(Window::of(self.rest(), self.text.as_bytes()), self.rest());
        if found {
            self.at += key.json.len();
        }
        found
    }

    #[inline(always)]
    fn next_field<'f>(
        &mut self,
        first: &mut First,
        fields: &'f [Field],
        given: u64,
    ) -> Option<(&'f Field, Kinds)> {
        let at = self.after_comma(first)?;
        let rest = self.text.as_bytes().get(at..)?;
        let window = Window::of(rest, self.text.as_bytes());
        let field = fields.iter().find(|field| field.key.starts(window, rest))?;
        if field.is_in(given) {
            return None;
        }
        Some((field, self.enter_plain(first, at + field.key.json.len(), field.direct)?))
    }

    #[inline(always)]
    fn next_entry(
        &mut self,
        first: &mut First,
        key: &Expect,
        value: &Expect,
    ) -> Option<(&'s str, usize, Kinds)> {
        let (at, bytes) = (self.after_comma(first)?, self.text.as_bytes());
        (bytes.get(at) == Some(&b'"')).then_some(())?;
        let end = plain_end(bytes, at + 1);
        bytes.get(end..)?.starts_with(b"\":").then_some(())?;
        let text = self.text.get(..end)?.get(at + 1..).filter(|text| key.surely_allows(text))?;
        Some((text, at, self.enter_plain(first, end + 2, value.direct)?))
    }

    #[inline(always)]
    fn next_plain_item(&mut self, first: &mut First, item: &Expect) -> Option<Kinds> {
        self.enter_plain(first, self.after_comma(first)?, item.direct)
    }

    #[inline(always)]
    fn take_end(&mut self, _: &First) -> bool {
        let ends = self.text.as_bytes().get(self.at) == Some(&b'}');
        if ends {
            self.at += 1;
        }
        ends
    }

    #[inline(always)]
    fn key(&mut self, _: &First) -> Result<Cow<'s, str>, Stop> {
        let key = self.string()?;
        if self.next_byte() != b':' {
            return Err(self.fail(self.at, Fault::Expected("`:`")));
        }
        self.at += 1;
        Ok(key)
    }

    fn repeated_key(&mut self, address: usize) -> Stop {
        self.fail(address, Fault::RepeatedKey)
    }

    #[inline]
    fn finish(&mut self) -> Result<(), Stop> {
        match (self.next_byte(), self.rest()) {
            (_, []) => Ok(()),
            (b'{' | b'[', _) => {
                Err(self.fail(self.at, Fault::Other("a second JSON value is joined to the first")))
            }
            _ => Err(self.fail(self.at, Fault::Other("there is more text after the JSON value"))),
        }
    }

    #[inline]
    fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    fn fault(&self) -> Option<Issue> {
        self.explain()
    }
}
