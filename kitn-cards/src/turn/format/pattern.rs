//! Reading an event by its likeness to the one before: most differ only in a few values.

use std::ops::Range;

use jiter::Jiter;

/// The last event, if it meant an `M`, and where the next one may differ and mean the same.
pub(super) struct Pattern<M> {
    meaning: Option<M>,
    event: Vec<u8>,
    holes: Holes,
    tape: Vec<u8>,
}

/// The values of an event that vary, in order.
#[derive(Default)]
pub(super) struct Holes {
    spans: Vec<(Range<usize>, Hole)>,
    /// The fragment.
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hole {
    Fragment,
    /// The fragment again.
    Echo,
    Noise,
}

/// What an event says.
pub(super) struct Reading<'a, M> {
    pub(super) meaning: M,
    pub(super) text: &'a str,
    /// The event before it differed only in the holes.
    pub(super) is_repeat: bool,
}

impl Holes {
    /// Reads the fragment and gives `kind`, unless the event had one already.
    pub(super) fn fragment<T>(&mut self, json: &mut Jiter<'_>, kind: T) -> Option<T> {
        if self.has_fragment() { None } else { self.echoed(json).map(|()| kind) }
    }

    /// Reads a fragment that the event may state more than once.
    pub(super) fn echoed(&mut self, json: &mut Jiter<'_>) -> Option<()> {
        let start = json.current_index();
        let hole = match json.next_str().ok()? {
            text if self.has_fragment() => (text == self.text).then_some(Hole::Echo)?,
            text => {
                text.clone_into(&mut self.text);
                Hole::Fragment
            }
        };
        self.spans.push((start..json.current_index(), hole));
        Some(())
    }

    /// Passes a value that means nothing to us, and that changes from event to event.
    pub(super) fn noise(&mut self, json: &mut Jiter<'_>) -> Option<()> {
        let start = json.current_index();
        json.next_skip().ok()?;
        self.spans.push((start..json.current_index(), Hole::Noise));
        Some(())
    }

    fn has_fragment(&self) -> bool {
        self.spans.iter().rev().any(|(_, hole)| *hole != Hole::Noise)
    }
}

impl<M> Default for Pattern<M> {
    fn default() -> Self {
        let (event, holes, tape) = Default::default();
        Self { meaning: None, event, holes, tape }
    }
}

impl<M: Copy> Pattern<M> {
    /// Reads an event that has a fragment. `walk` finds its meaning if it is not like the last.
    pub(super) fn read(
        &mut self,
        event: &str,
        walk: impl FnOnce(&mut Jiter<'_>, &mut Holes) -> Option<M>,
    ) -> Option<Reading<'_, M>> {
        let event = event.as_bytes();
        let is_repeat = self.meaning.is_some() && self.compare(event).is_some();
        if !is_repeat {
            self.holes.spans.clear();
            self.meaning = with_tape(event, &mut self.tape, |json| {
                let meaning = walk(json, &mut self.holes)?;
                (json.finish().is_ok() && self.holes.has_fragment()).then_some(meaning)
            });
            self.meaning?;
            event.clone_into(&mut self.event);
        }
        Some(Reading { meaning: self.meaning?, text: &self.holes.text, is_repeat })
    }

    fn compare(&mut self, mut rest: &[u8]) -> Option<()> {
        let (mut end, mut fragment) = (0, [].as_slice());
        for (span, hole) in &self.holes.spans {
            rest = rest.strip_prefix(&self.event[end..span.start])?;
            let len = with_tape(rest, &mut self.tape, |json| {
                match hole {
                    Hole::Echo => return rest.starts_with(fragment).then_some(fragment.len()),
                    Hole::Noise => json.next_skip().ok()?,
                    Hole::Fragment => {
                        json.next_str().ok()?.clone_into(&mut self.holes.text);
                        fragment = &rest[..json.current_index()];
                    }
                }
                Some(json.current_index())
            })?;
            (rest, end) = (&rest[len..], span.end);
        }
        let known = &self.event[end..];
        // Anthropic pads its events with spaces among the closing braces.
        (rest == known || braces(rest)? == braces(known)?).then_some(())
    }
}

/// Reads an object with its members in any order. Keys are matched as written, escapes and all.
macro_rules! members {
    ($json:ident, $($key:pat $(if $guard:expr)? => $read:expr,)*) => {{
        let mut next = $json.next_object_bytes().ok()?;
        while let Some(key) = next {
            match key {
                $($key $(if $guard)? => $read,)*
            }
            next = $json.next_key_bytes().ok()?;
        }
    }};
}
pub(super) use members;

/// An escape may spell a key that matters.
pub(super) fn has_escape(key: &[u8]) -> bool {
    key.contains(&b'\\')
}

pub(super) fn number(json: &mut Jiter<'_>) -> Option<u64> {
    let add = |sum: u64, digit: &u8| {
        sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into())
    };
    json.next_number_bytes().ok()?.iter().try_fold(0, add)
}

/// Lends the parser a buffer that serves every event.
fn with_tape<T>(json: &[u8], tape: &mut Vec<u8>, read: impl FnOnce(&mut Jiter<'_>) -> T) -> T {
    let mut json = Jiter::with_tape(json, std::mem::take(tape));
    let read = read(&mut json);
    *tape = json.into_tape();
    read
}

/// How many closing braces the text has, if it has nothing else but spaces.
fn braces(text: &[u8]) -> Option<usize> {
    text.iter().try_fold(0, |count, byte| match byte {
        b'}' => Some(count + 1),
        b' ' => Some(count),
        _ => None,
    })
}
