//! Counting what providers limit.

use super::path::PropertyPath;
use super::projector::Projector;
use crate::provider::Budget;

#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) budget: Budget,
    /// In the root, or in the definition being written.
    pub(super) properties: usize,
    /// The objects that the projector is inside of, counted the same way.
    pub(super) depth: usize,
    enum_values: usize,
    characters: usize,
}

impl Counts {
    pub(super) const ZERO: Self =
        Self { budget: Budget::ZERO, properties: 0, depth: 0, enum_values: 0, characters: 0 };
}

impl Projector<'_, '_> {
    /// Counts a name or a literal, and gives its length in characters.
    pub(super) const fn count_text(&mut self, escaped: &str) -> usize {
        let Some(_) = self.subset.size else { return 0 };
        let mut rest = escaped.as_bytes();
        // Most bytes are a character each, so only the others take a step to count.
        let mut characters = rest.len();
        while let &[byte, ref tail @ ..] = rest {
            rest = tail;
            let surplus = match byte {
                b'"' | 0x80..=0xBF => 1,
                b'\\' if let [b'u', _, _, _, _, tail @ ..] = rest => {
                    rest = tail;
                    5
                }
                b'\\' if let [_, tail @ ..] = rest => {
                    rest = tail;
                    1
                }
                _ => continue,
            };
            characters -= surplus;
        }
        self.counts.characters += characters;
        characters
    }

    pub(super) const fn count_enum(
        &mut self,
        values: usize,
        characters: usize,
        path: &PropertyPath<'_>,
    ) {
        self.counts.enum_values += values;
        if let Some(size) = &self.subset.size
            && values > size.long_enum
            && characters > size.long_enum_characters
        {
            self.violation(path, "enum", "an enum of over 250 values may total 15,000 characters");
        }
    }

    /// Starts a property of an object.
    pub(super) const fn property_key(&mut self, name: &str) {
        self.counts.properties += 1;
        self.count_text(name);
        self.out.key(name);
    }

    /// Writes the start of an object's `properties`. Pair with [`Self::close_properties`].
    pub(super) const fn open_properties(&mut self) {
        self.counts.depth += 1;
        self.out.next_open("\"properties\":{");
    }

    pub(super) const fn close_properties(&mut self) {
        self.counts.depth -= 1;
        self.out.close_object();
    }

    /// Checks the limits on the root or definition just written, and starts the next from nothing.
    pub(super) const fn end_part(&mut self, path: &PropertyPath<'_>) {
        if matches!(&self.subset.size, Some(size) if self.counts.properties > size.properties) {
            self.violation(path, "properties", "a schema may have 5,000 properties");
        }
        self.counts.properties = 0;
    }

    /// Checks the limits on the whole schema.
    pub(super) const fn end_schema(&mut self) {
        let Some(size) = &self.subset.size else { return };
        if self.counts.enum_values > size.enum_values {
            self.violation(
                &PropertyPath::ROOT,
                "enum",
                "a schema may have 1,000 enum values in all",
            );
        }
        if self.counts.characters > size.characters {
            self.violation(
                &PropertyPath::ROOT,
                "properties",
                "names and literals may total 120,000 characters",
            );
        }
    }
}
