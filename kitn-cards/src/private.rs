//! For the derives' output only. Nothing here is stable.

pub use serde::de::DeserializeOwned;
pub use serde::{Serialize, Serializer};

pub use crate::base::text::{raise, refuse};
pub use crate::card::answer::{Acceptance, serialize_answer, submitted};
pub use crate::card::set::{CardBuilder, CardVisitor, Member, card_types, layout, tool_json};
pub use crate::card::version::upgrade;
pub use crate::project::{
    Allowance, Blamed, Layout, Only, Projects, Verdict, strict_budget, strict_fails, strict_report,
};
pub use crate::read::json::Json;
pub use crate::schema::data::{
    CheckResult, Checks, Context, Converted, Recursion, Server, ServerField, WithChecks,
    WithoutChecks,
};
pub use crate::schema::{
    Audience, CardSpec, Condition, Declared, Exclusion, Facet, Literal, Literals, More, NO_ALIASES,
    Node, Number, Object, Presence, Rule, Shape, UNDESCRIBED, USUAL, instance, integer_bound, lint,
    named, origin, properties,
};
