//! From a schema tree to text: the JSON Schema, each provider's tool, and what stands in the way.
//!
//! One projector does it all, in `const fn`s that run at compile time for derived cards and at run
//! time for documents. Checking a schema is projecting it and keeping only the findings.

mod budget;
mod compile_error;
mod constant;
mod counts;
mod describe;
mod encode;
mod facets;
mod findings;
mod map;
mod merged;
mod object;
mod output;
mod path;
mod projector;
mod reference;
#[cfg(feature = "offer")]
mod request;
mod root;
mod rules;
mod runtime;
mod scalar;
mod tool;
mod tools;
mod value;
mod writer;

pub use budget::BudgetOptions;
pub use compile_error::{Blamed, Verdict, strict_budget, strict_fails, strict_report};
pub use constant::schema;
pub(crate) use constant::{Constant, Job, Render};
pub use findings::Only;
pub use output::OutputFormat;
#[cfg(feature = "offer")]
pub(crate) use request::ToolListBuilder;
#[cfg(feature = "registry")]
pub(crate) use request::schema_text;
#[cfg(feature = "offer")]
pub use request::{StrictError, ToolList};
pub use runtime::Finding;
pub(crate) use runtime::Findings;
pub(crate) use tool::ToolLayout;
pub use tools::{Tool, ToolIter, Tools};
