//! The types of other crates.

use kitn_cards::Card;
use serde::{Deserialize, Serialize};

/// Identifiers and amounts.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Foreign {
    pub url: url::Url,
    pub uuid: uuid::Uuid,
    pub amount: rust_decimal::Decimal,
    pub ordered: indexmap::IndexMap<String, u8>,
    pub set: indexmap::IndexSet<u8>,
}

/// Dates and times.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Dates {
    pub chrono_instant: Option<chrono::DateTime<chrono::Utc>>,
    pub chrono_date: Option<chrono::NaiveDate>,
    pub chrono_time: Option<chrono::NaiveTime>,
    pub chrono_local: Option<chrono::NaiveDateTime>,
    pub jiff_instant: Option<jiff::Timestamp>,
    pub jiff_date: Option<jiff::civil::Date>,
    pub jiff_time: Option<jiff::civil::Time>,
    pub jiff_local: Option<jiff::civil::DateTime>,
    pub time_date: Option<time::Date>,
    pub time_time: Option<time::Time>,
    pub time_local: Option<time::PrimitiveDateTime>,
    pub time_instant: Option<time::OffsetDateTime>,
}
