use std::fmt;

use super::tool::ToolLayout;
use crate::base::text::unescape;
use crate::provider::Budget;

/// A JSON array of tool definitions. Serialises as that array.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::provider::OpenAi;
///
/// let tools = kitn_cards::tools::<Link, OpenAi>();
/// assert_eq!(tools.iter().next().unwrap().name(), "kai_link");
/// assert_eq!(serde_json::json!({"tools": tools})["tools"][0]["type"], "function");
/// ```
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub(crate) json: &'a str,
    pub(crate) layouts: &'a [ToolLayout],
}

impl<'a> Tools<'a> {
    /// The array, as JSON text.
    pub const fn json(&self) -> &'a str {
        self.json
    }

    /// The number of tools.
    pub const fn len(&self) -> usize {
        self.layouts.len()
    }

    /// Whether there are none.
    pub const fn is_empty(&self) -> bool {
        self.layouts.is_empty()
    }

    /// Each tool, in the set's order.
    pub fn iter(&self) -> ToolIter<'a> {
        ToolIter { rest: self.json, layouts: self.layouts.iter() }
    }
}

/// One tool definition. Serialises as the provider's JSON.
#[derive(Clone, Copy)]
pub struct Tool<'a> {
    json: &'a str,
    layout: &'a ToolLayout,
}

impl<'a> Tool<'a> {
    /// The whole definition, as JSON text.
    pub const fn json(&self) -> &'a str {
        self.json
    }

    /// The name as it is sent: `kai_` and the card's type, with `_` for `-` for Bedrock and Gemini.
    pub fn name(&self) -> &'a str {
        self.part(self.layout.name)
    }

    /// The card's description, followed by any rule that the root of the schema cannot hold.
    pub fn description(&self) -> String {
        unescape(self.part(self.layout.description))
    }

    /// The schema of the arguments, as JSON text.
    pub fn schema(&self) -> &'a str {
        self.part(self.layout.schema)
    }

    /// Whether the definition asks for strict mode.
    pub const fn is_strict(&self) -> bool {
        self.layout.strict
    }

    /// Its share of a request's budget, which is nothing unless it is strict.
    pub const fn budget(&self) -> Budget {
        self.layout.budget
    }

    fn part(&self, (start, end): (usize, usize)) -> &'a str {
        &self.json[start..end]
    }
}

/// The iterator of [`Tools::iter`].
#[derive(Debug, Clone)]
pub struct ToolIter<'a> {
    /// Starts with the `[` or `,` before the next tool.
    rest: &'a str,
    layouts: std::slice::Iter<'a, ToolLayout>,
}

impl<'a> Iterator for ToolIter<'a> {
    type Item = Tool<'a>;

    fn next(&mut self) -> Option<Tool<'a>> {
        let layout = self.layouts.next()?;
        let json;
        (json, self.rest) = self.rest[1..].split_at(layout.len);
        Some(Tool { json, layout })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.layouts.size_hint()
    }
}

impl ExactSizeIterator for ToolIter<'_> {}

impl<'a> IntoIterator for Tools<'a> {
    type Item = Tool<'a>;
    type IntoIter = ToolIter<'a>;

    fn into_iter(self) -> ToolIter<'a> {
        self.iter()
    }
}

impl<'a> IntoIterator for &Tools<'a> {
    type Item = Tool<'a>;
    type IntoIter = ToolIter<'a>;

    fn into_iter(self) -> ToolIter<'a> {
        self.iter()
    }
}

/// Gives a holder of JSON text the traits that print and serialise it as that JSON.
macro_rules! as_json {
    ($($holder:ty),*) => {$(
        impl serde::Serialize for $holder {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                // Through a `Value`, because only serde_json understands a `RawValue`.
                let value: serde_json::Value = serde_json::from_str(self.json()).map_err(serde::ser::Error::custom)?;
                serde::Serialize::serialize(&value, serializer)
            }
        }

        impl fmt::Display for $holder {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.json())
            }
        }

        impl fmt::Debug for $holder {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.json())
            }
        }
    )*};
}

pub(super) use as_json;

as_json!(Tools<'_>, Tool<'_>);
