use std::fmt;

/// Why serde cannot go on building a value. Mostly the reason is in the reader's log already;
/// what serde itself has to say is carried until the reader can log it under a path.
#[derive(Debug)]
#[expect(clippy::box_collection, reason = "one word keeps every `Result` small")]
pub(crate) struct Stop(Option<Box<String>>);

impl Stop {
    pub(crate) const REPORTED: Self = Self(None);

    #[cold]
    pub(crate) fn because(reason: impl fmt::Display) -> Self {
        Self(Some(Box::new(reason.to_string())))
    }

    #[cold]
    pub(crate) fn out_of_turn() -> Self {
        Self::because("a value was asked for before its key, or twice")
    }

    pub(crate) fn take_reason(&mut self) -> Option<String> {
        self.0.take().map(|reason| *reason)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_ref().map_or("the value is not valid", |reason| reason))
    }
}

impl std::error::Error for Stop {}

impl serde::de::Error for Stop {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::because(reason)
    }
}
