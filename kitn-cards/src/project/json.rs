use crate::base::text::{Text, each};

/// Writes JSON, minding the commas.
pub(super) struct Json<'b> {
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

impl<'b> Json<'b> {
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
        } else {
            self.text.push_ascii(b',');
        }
        self.text.push(text);
    }

    /// Starts a member of this name.
    pub(super) const fn key(&mut self, name: &str) {
        self.text.push(if self.empty { "\"" } else { ",\"" });
        self.empty = false;
        self.text.push(name);
        self.text.push("\":");
    }

    /// Text that ends in `{` or `[`.
    pub(super) const fn open(&mut self, text: &str) {
        self.text.push(text);
        self.empty = true;
    }

    /// Opens an object with a lone brace, which costs less than text does.
    pub(super) const fn open_object(&mut self) {
        self.text.push_ascii(b'{');
        self.empty = true;
    }

    pub(super) const fn close_object(&mut self) {
        self.text.push_ascii(b'}');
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
        self.text.push_ascii(b'"');
        self.text.push(escaped);
        self.text.push_ascii(b'"');
    }

    pub(super) const fn next_string(&mut self, escaped: &str) {
        self.text.push(if self.empty { "\"" } else { ",\"" });
        self.empty = false;
        self.text.push(escaped);
        self.text.push_ascii(b'"');
    }

    pub(super) const fn strings(&mut self, list: &[&str]) {
        self.open("[");
        each!(for escaped in list {
            self.next_string(escaped);
        });
        self.close("]");
    }

    /// Opens the `description` member, even if nothing comes to be said.
    pub(super) const fn begin_description(&mut self) {
        self.text.push(if self.empty { "\"description\":\"" } else { ",\"description\":\"" });
        self.empty = false;
        self.prose = Prose::Blank;
    }

    /// Starts a sentence of the description, opening it if need be.
    pub(super) const fn say(&mut self, escaped: &str) {
        match self.prose {
            Prose::Closed => self.begin_description(),
            Prose::Blank => {}
            Prose::Begun => self.text.push_ascii(b' '),
        }
        self.prose = Prose::Begun;
        self.text.push(escaped);
    }

    /// Sets the open description aside, so that a schema can be quoted in it.
    pub(super) const fn suspend(&mut self) -> Prose {
        std::mem::replace(&mut self.prose, Prose::Closed)
    }

    pub(super) const fn resume(&mut self, prose: Prose) {
        self.prose = prose;
    }

    pub(super) const fn end_description(&mut self) {
        if !matches!(self.prose, Prose::Closed) {
            self.text.push_ascii(b'"');
            self.prose = Prose::Closed;
        }
    }
}
