//! Other crates' types, as their own serde implementations write them.
#![allow(unused_imports, reason = "every use is behind a feature")]

use super::leaves;
use crate::schema::Facet::{self, Converted};
use crate::schema::Shape;

/// RFC 3339 has no times without an offset, so no `format` fits these.
#[cfg(any(feature = "chrono", feature = "jiff"))]
mod local {
    use crate::schema::Facet;

    /// For a form that is made from a struct.
    pub(super) const TIME_CONTROL: Facet<'_> = Facet::Hint("x-kai-local", r#""time""#);
    pub(super) const DATE_TIME_CONTROL: Facet<'_> = Facet::Hint("x-kai-local", r#""date-time""#);

    pub(super) const TIME: Facet<'_> =
        Facet::Pattern(r"^([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?$");
    pub(super) const DATE_TIME: Facet<'_> =
        Facet::Pattern(r"^\\d{4}-\\d{2}-\\d{2}T([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?$");
}

leaves! {
    #[cfg(feature = "url")]
    url::Url => Shape::String, [Converted, Facet::Format("uri")];
    #[cfg(feature = "uuid")]
    uuid::Uuid => Shape::String, [Converted, Facet::Format("uuid")];
    #[cfg(feature = "rust_decimal")]
    rust_decimal::Decimal => Shape::String, [Facet::Exact, Converted, Facet::Pattern(r"^-?\\d{1,29}(\\.\\d{1,28})?$")];

    #[cfg(feature = "chrono")]
    chrono::NaiveDate => Shape::String, [Converted, Facet::Format("date")];
    #[cfg(feature = "chrono")]
    chrono::NaiveTime => Shape::String, [Converted, local::TIME, local::TIME_CONTROL];
    #[cfg(feature = "chrono")]
    chrono::NaiveDateTime => Shape::String, [Converted, local::DATE_TIME, local::DATE_TIME_CONTROL];

    #[cfg(feature = "jiff")]
    jiff::Timestamp => Shape::String, [Converted, Facet::Format("date-time")];
    #[cfg(feature = "jiff")]
    jiff::civil::Date => Shape::String, [Converted, Facet::Format("date")];
    #[cfg(feature = "jiff")]
    jiff::civil::Time => Shape::String, [Converted, local::TIME, local::TIME_CONTROL];
    #[cfg(feature = "jiff")]
    jiff::civil::DateTime => Shape::String, [Converted, local::DATE_TIME, local::DATE_TIME_CONTROL];
    #[cfg(feature = "jiff")]
    jiff::Zoned => Shape::String, [Converted, Facet::Pattern(
        r"^\\d{4}-\\d{2}-\\d{2}T\\d{2}:\\d{2}:\\d{2}(\\.\\d{1,9})?[+-]\\d{2}:\\d{2}\\[[^\\]]+\\]$"
    )];

    #[cfg(feature = "time")]
    time::Date => Shape::String, [Converted, Facet::Format("date")];
    #[cfg(feature = "time")]
    time::Time => Shape::String, [Converted, Facet::Pattern(r"^([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d\\.\\d{1,9}$")];
    #[cfg(feature = "time")]
    time::PrimitiveDateTime => Shape::String, [Converted, Facet::Pattern(
        r"^\\d{4}-\\d{2}-\\d{2} \\d{2}:\\d{2}:\\d{2}\\.\\d{1,9}$"
    )];
    #[cfg(feature = "time")]
    time::OffsetDateTime => Shape::String, [Converted, Facet::Pattern(
        r"^\\d{4}-\\d{2}-\\d{2} \\d{2}:\\d{2}:\\d{2}\\.\\d{1,9} [+-]\\d{2}:\\d{2}:\\d{2}$"
    )];
}

#[cfg(feature = "chrono")]
impl<Zone: chrono::TimeZone> crate::CardData for chrono::DateTime<Zone> {
    const NODE: &'static crate::schema::Node<'static> = &crate::schema::Node {
        shape: Shape::String,
        facets: &[Converted, Facet::Format("date-time")],
    };
}
