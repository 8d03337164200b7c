//! Reading an event by its likeness to the one before: most differ only in a few values.

use std::ops::Range;

use jiter::Jiter;

/// An event that meant `M`, and the places where the next one may differ and mean the same.
pub(super) struct Pattern<M> {
    meaning: Option<M>,
    event: Vec<u8>,
    holes: Holes,
    /// For the event that is being walked.
    found: Holes,
    tape: Vec<u8>,
}

/// The values of an event that vary, in order.
#[derive(Default)]
pub(super) struct Holes {
    spans: Vec<Range<usize>>,
    /// Which of them is the fragment.
    fragment: Option<usize>,
    text: String,
}

impl Holes {
    /// Reads the fragment and gives `kind`, unless the event had one already.
    pub(super) fn fragment<T>(&mut self, json: &mut Jiter<'_>, kind: T) -> Option<T> {
        let start = json.current_index();
        json.next_str().ok()?.clone_into(&mut self.text);
        let is_first = self.fragment.replace(self.spans.len()).is_none();
        self.spans.push(start..json.current_index());
        is_first.then_some(kind)
    }

    /// Passes a value that means nothing to us, and that changes from event to event.
    pub(super) fn noise(&mut self, json: &mut Jiter<'_>) -> Option<()> {
        let start = json.current_index();
        json.next_skip().ok()?;
        self.spans.push(start..json.current_index());
        Some(())
    }
}

impl<M> Default for Pattern<M> {
    fn default() -> Self {
        let (event, holes, found, tape) = Default::default();
        Self { meaning: None, event, holes, found, tape }
    }
}

impl<M: Copy> Pattern<M> {
    /// An event's meaning and its fragment. `walk` finds them if it is not like the last.
    pub(super) fn read(
        &mut self,
        event: &str,
        walk: impl FnOnce(&mut Jiter<'_>, &mut Holes) -> Option<M>,
    ) -> Option<(M, &str)> {
        let event = event.as_bytes();
        let meaning = self.compare(event).or_else(|| self.learn(event, walk))?;
        Some((meaning, &self.holes.text))
    }

    fn compare(&mut self, mut rest: &[u8]) -> Option<M> {
        let (meaning, mut end) = (self.meaning?, 0);
        let Holes { spans, fragment, text } = &mut self.holes;
        for (position, span) in spans.iter().enumerate() {
            rest = rest.strip_prefix(&self.event[end..span.start])?;
            let len = with_tape(rest, &mut self.tape, |json| {
                if Some(position) == *fragment {
                    json.next_str().ok()?.clone_into(text);
                } else {
                    json.next_skip().ok()?;
                }
                Some(json.current_index())
            })?;
            (rest, end) = (&rest[len..], span.end);
        }
        let known = &self.event[end..];
        // Anthropic pads its events with spaces among the closing braces.
        let is_alike = rest == known || braces(rest).is_some_and(|it| braces(known) == Some(it));
        is_alike.then_some(meaning)
    }

    fn learn(
        &mut self,
        event: &[u8],
        walk: impl FnOnce(&mut Jiter<'_>, &mut Holes) -> Option<M>,
    ) -> Option<M> {
        self.found.spans.clear();
        self.found.fragment = None;
        let meaning = with_tape(event, &mut self.tape, |json| {
            walk(json, &mut self.found).filter(|_| json.finish().is_ok())
        });
        self.meaning = Some(self.found.fragment.and(meaning)?);
        event.clone_into(&mut self.event);
        std::mem::swap(&mut self.holes, &mut self.found);
        self.meaning
    }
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
