/// Something new in a stream. None of it is final until [`finish`](super::TurnReader::finish)
/// gives a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delta<'a> {
    /// More of what the model says.
    Text(&'a str),
    /// More of the model's reasoning, or of a summary of it.
    Reasoning(&'a str),
    /// More of a call's arguments. Fragments are held back until the id and the name are known.
    Arguments {
        /// The call's position in [`Turn::calls`](super::Turn::calls).
        call: usize,
        /// The call's final id.
        id: &'a str,
        /// The tool's name.
        name: &'a str,
        /// The next piece of JSON text, never empty.
        text: &'a str,
    },
    /// The provider took a call back, as when a fallback model takes over. Take its draft down. A
    /// later call may have its position.
    Withdrawn {
        /// The position that the call had.
        call: usize,
        /// Its id.
        id: &'a str,
    },
}

pub(super) type Emit<'a> = &'a mut dyn FnMut(Delta<'_>);
