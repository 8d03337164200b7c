//! The derive's mistakes that show only once types are known. The derive uses each of these in
//! code spanned at the user's token.

mod borrowed;
mod constraint;
mod structure;
mod untagged;

pub use borrowed::{Borrowing, Reading};
pub use constraint::{condition, empty_default, facet, lone_facet};
pub use structure::{
    custom_option, flattened, may_be_skipped, root, server_field, stand_in, upgrade,
};
pub use untagged::shadowed;
