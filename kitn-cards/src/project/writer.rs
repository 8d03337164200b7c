use crate::base::text::{Text, each};

/// Writes JSON, and puts in the commas.
pub(super) struct JsonWriter<'b> {
    pub(super) text: Text<'b>,
    /// Nothing is in the open object or array yet.
    empty: bool,
    prose: Prose,
}

/// The state of the description being written.
#[derive(Clone, Copy)]
pub(super) enum Prose {
    Closed,
    Blank,
    Begun,
}

impl<'b> JsonWriter<'b> {
    pub(super) const fn new(text: Text<'b>) -> Self {
        Self { text, empty: true, prose: Prose::Closed }
    }

    pub(super) const fn discarding() -> Self {
        Self::new(Text::discarding())
    }

    /// Starts a member or an item with this text.
    pub(super) const fn next(&mut self, text: &str) {
        if self.empty {
            self.empty = false;
            self.text.push(text);
        } else {
            self.text.push_next(text);
        }
    }

    /// Starts a member of this name.
    pub(super) const fn key(&mut self, name: &str) {
        if self.empty {
            self.empty = false;
            self.text.push_key(name);
        } else {
            self.text.push_next_key(name);
        }
    }

    /// Text that ends in `{` or `[`.
    pub(super) const fn open(&mut self, text: &str) {
        self.text.push(text);
        self.empty = true;
    }

    pub(super) const fn open_object(&mut self) {
        self.text.push_open_brace();
        self.empty = true;
    }

    pub(super) const fn close_object(&mut self) {
        self.text.push_close_brace();
        self.empty = false;
    }

    /// Starts a member with text that ends in `{` or `[`.
    pub(super) const fn next_open(&mut self, text: &str) {
        self.next(text);
        self.empty = true;
    }

    pub(super) const fn close(&mut self, text: &str) {
        self.text.push(text);
        self.empty = false;
    }

    pub(super) const fn string(&mut self, escaped: &str) {
        self.text.push_string(escaped);
    }

    pub(super) const fn next_string(&mut self, escaped: &str) {
        if self.empty {
            self.empty = false;
            self.text.push_string(escaped);
        } else {
            self.text.push_next_string(escaped);
        }
    }

    pub(super) const fn strings(&mut self, list: &[&str]) {
        self.open("[");
        each!(for escaped in list {
            self.next_string(escaped);
        });
        self.close("]");
    }

    /// Opens the `description` member, even if it stays empty.
    pub(super) const fn begin_description(&mut self) {
        self.say("");
        self.prose = Prose::Blank;
    }

    /// Starts a sentence of the description, opening it if need be.
    pub(super) const fn say(&mut self, escaped: &str) {
        match self.prose {
            Prose::Closed if self.empty => self.text.push_after("\"description\":\"", escaped),
            Prose::Closed => self.text.push_next_description(escaped),
            Prose::Blank => self.text.push(escaped),
            Prose::Begun => self.text.push_after(" ", escaped),
        }
        self.empty = false;
        self.prose = Prose::Begun;
    }

    /// Sets the open description aside, so that a schema can be quoted in it.
    pub(super) const fn suspend(&mut self) -> Prose {
        std::mem::replace(&mut self.prose, Prose::Closed)
    }

    pub(super) const fn resume(&mut self, prose: Prose) {
        self.prose = prose;
    }

    pub(super) const fn end_description(&mut self) {
        if let Prose::Blank | Prose::Begun = self.prose {
            self.text.push_quote();
            self.prose = Prose::Closed;
        }
    }
}
