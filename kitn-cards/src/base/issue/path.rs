use std::fmt;
use std::sync::Arc;

use super::excerpt;

/// One step into a JSON value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Segment {
    /// An object's member. The paths under one key share it, because a model chooses its length.
    Key(Arc<str>),
    /// An array's item.
    Index(usize),
}

impl Segment {
    #[inline]
    pub(crate) fn prepend_to<'p>(self, mut paths: impl Iterator<Item = &'p mut Path>) {
        let Some(first) = paths.next() else { return };
        paths.for_each(|path| path.prepend(self.clone()));
        first.prepend(self);
    }
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A place in a card's data. Displays and serialises as `(root).actions[0].id`.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub struct Path {
    /// The last step first, because paths grow on the way out of a value.
    reversed: Vec<Segment>,
}

impl Path {
    /// The steps from the root.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = &Segment> + DoubleEndedIterator {
        self.reversed.iter().rev()
    }

    /// The same place as a JSON Pointer: `/actions/0/id`.
    pub fn pointer(&self) -> String {
        let token = |segment: &Segment| match segment {
            Segment::Key(key) => format!("/{}", pointer_token(key)),
            Segment::Index(index) => format!("/{index}"),
        };
        self.segments().map(token).collect()
    }

    pub(crate) fn starts_with(&self, start: &Self) -> bool {
        self.reversed.ends_with(&start.reversed)
    }

    /// Moves this path under another.
    pub(crate) fn prepend_path(&mut self, outer: &Self) {
        self.reversed.extend_from_slice(&outer.reversed);
    }

    pub(crate) fn push(&mut self, segment: Segment) {
        self.reversed.insert(0, segment);
    }

    #[inline]
    pub(crate) fn prepend(&mut self, segment: Segment) {
        if self.reversed.capacity() == 0 {
            self.reversed = Vec::with_capacity(4);
        }
        self.reversed.push(segment);
    }
}

/// A key, escaped for a JSON Pointer.
pub(crate) fn pointer_token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| {
            (1..=64).contains(&key.len())
                && key.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c))
        };
        f.write_str("(root)")?;
        self.segments().try_for_each(|segment| match segment {
            Segment::Key(key) if is_plain(key) => write!(f, ".{key}"),
            Segment::Key(key) => write!(f, "[{}]", excerpt(key)),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
