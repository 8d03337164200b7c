//! For the derives' output only. Nothing here is stable.

pub use serde::de::DeserializeOwned;
pub use serde::{Serialize, Serializer};

pub use crate::base::text::{Escaped, GENERIC_ESCAPED_SIZE, escaped_size, raise, refuse, text_or};
pub use crate::card::answer::{Acceptance, submitted, with_options};
pub use crate::card::set::table::{
    HasMembers, MemberSpec, Repeat, Table, budget_options, check_member, first_repeat,
    member_report, set_budget,
};
pub use crate::card::set::{CardBuilder, CardVisitor, Member};
pub use crate::card::tool::{ApprovalResult, check_unapproved, listed_approval};
pub use crate::card::version::{node_of_version, upgrade};
pub use crate::project::{
    Blamed, BudgetOptions, Only, Verdict, strict_budget, strict_fails, strict_report,
};
pub use crate::read::json::Json;
pub use crate::read::skipped::{ByEquality, ByJson, Opaque, Readable, Skipped, lost_by_skipping};
pub use crate::schema::data::{
    CheckResult, Checks, Context, Converted, Recursion, Server, ServerField, WithChecks,
    WithoutChecks,
};
pub use crate::schema::{
    Audience, CardSpec, Condition, Declared, Demand, Edit, Exclusion, Facet, Literal, Literals,
    More, NO_ALIASES, Node, Number, Object, Presence, Rule, Shape, UNDESCRIBED, USUAL, check_edit,
    instance, integer_bound, lint, named, origin, properties,
};

pub use crate::__with_view as with_view;

/// The derive cannot see this crate's features, so it gives both its items and its error.
#[cfg(feature = "view")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_view {
    ({ $($items:tt)* } else { $($error:tt)* }) => { $($items)* };
}

#[cfg(not(feature = "view"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_view {
    ({ $($items:tt)* } else { $($error:tt)* }) => { $($error)* };
}
