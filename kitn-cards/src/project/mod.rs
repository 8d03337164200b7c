//! From a schema tree to text: the JSON Schema, each provider's tool, and what stands in the way.
//!
//! One projector does it all, in `const fn`s that run at compile time for derived cards and at run
//! time for documents. Checking a schema is projecting it and keeping only the findings.

mod budget;
mod constant;
mod describe;
mod encode;
mod facets;
mod failure;
mod findings;
mod json;
mod map;
mod merged;
mod object;
mod output;
mod path;
mod reference;
#[cfg(feature = "offer")]
mod request;
mod root;
mod rules;
mod runtime;
mod scalar;
mod tally;
mod tool;
mod tools;
mod value;
mod walker;

pub use budget::Allowance;
pub use constant::schema;
pub(crate) use constant::{Constant, Job, Render};
pub use failure::{Blamed, Verdict, strict_budget, strict_fails, strict_report};
pub use findings::Only;
pub use output::OutputFormat;
#[cfg(feature = "offer")]
pub(crate) use request::Request;
#[cfg(feature = "registry")]
pub(crate) use request::schema_text;
#[cfg(feature = "offer")]
pub use request::{StrictError, ToolList};
pub use runtime::Finding;
pub(crate) use runtime::Found;
pub(crate) use tool::Layout;
pub use tools::{Tool, ToolIter, Tools};
