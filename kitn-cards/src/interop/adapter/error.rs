use std::fmt;

/// Why tools cannot be handed to a client as they are.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolsError {
    /// The tools follow the rules of another provider than the one that gets the request.
    #[non_exhaustive]
    WrongProvider {
        /// The marker type that they were made for, such as `"Anthropic"`.
        found: &'static str,
        /// The marker types that would do.
        expected: Vec<&'static str>,
    },
    /// The tool is strict, and the client might send it without `strict`.
    #[non_exhaustive]
    StrictLost {
        /// The tool's name.
        tool: String,
        /// How to keep `strict` with this client.
        advice: &'static str,
    },
    /// The client's type cannot hold the tool, as when its schema nests deeper than serde_json
    /// reads.
    #[non_exhaustive]
    Unreadable {
        /// The tool's name.
        tool: String,
        /// What serde_json said.
        reason: String,
    },
}

impl fmt::Display for ToolsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongProvider { found, expected } => {
                let expected = expected.join("` or `");
                write!(f, "the tools were made for `{found}`: make them for `{expected}`")
            }
            Self::StrictLost { tool, advice } => write!(f, "{tool} would lose `strict`: {advice}"),
            Self::Unreadable { tool, reason } => {
                write!(f, "the client cannot hold {tool}: {reason}")
            }
        }
    }
}

impl std::error::Error for ToolsError {}
