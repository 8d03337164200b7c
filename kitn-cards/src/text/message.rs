use super::{Filled, Text};

/// A compile error's text, or nothing. The derive panics with it at the user's token: a panic
/// inside this crate would come with a const-eval backtrace.
pub struct Message<const N: usize = 1024>(Filled<N>);

impl<const N: usize> Message<N> {
    pub(crate) const NONE: Self = Self(Filled::EMPTY);

    pub(crate) const fn of(pieces: &[&str]) -> Self {
        let mut message = Self::NONE;
        message.writer().push_all(pieces);
        message
    }

    pub(crate) const fn writer(&mut self) -> Text<'_> {
        self.0.text()
    }

    /// The error, if there is one.
    pub const fn text(&self) -> Option<&str> {
        let text = self.0.as_str();
        if text.is_empty() { None } else { Some(text) }
    }
}
