use super::{Filled, Text};

/// A compile error's text, or nothing.
pub struct Message<const N: usize = 1024>(Filled<N>);

impl<const N: usize> Message<N> {
    pub(crate) const NONE: Self = Self(Filled::EMPTY);

    pub(crate) const fn of(pieces: &[&str]) -> Self {
        let mut message = Self::NONE;
        message.writer().push_all(pieces);
        message
    }

    pub(crate) const fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) const fn writer(&mut self) -> Text<'_> {
        self.0.text()
    }
}

/// Fails the build, if there is an error. `track_caller` puts the failure at the user's token, and
/// leaves no backtrace.
#[track_caller]
pub const fn raise<const N: usize>(message: Message<N>) {
    if !message.0.is_empty() {
        refuse(message.0.as_str());
    }
}

/// The same for an error that is already text.
#[track_caller]
pub const fn refuse(error: &str) {
    if !error.is_empty() {
        panic!("{}", error);
    }
}
