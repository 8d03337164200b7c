//! Arguments that are still streaming, read as far as is safe.

mod parser;
mod scan;
mod value;

pub(crate) use parser::DraftParser;
pub use value::Change;
