use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::DateTime;
use serde::{Deserialize, Serialize};

use crate::CardData;

/// An ISO 8601 time, kept as it was written.
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(String);

impl Timestamp {
    /// The time, unless other software wrote something that is not one.
    pub fn to_system_time(&self) -> Option<SystemTime> {
        let milliseconds = DateTime::parse_from_rfc3339(&self.0).ok()?.timestamp_millis();
        UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds.try_into().ok()?))
    }
}

/// In UTC, to the millisecond.
impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        let milliseconds = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let time = milliseconds.try_into().ok().and_then(DateTime::from_timestamp_millis);
        // chrono's `Debug` is RFC 3339.
        Self(format!("{:?}", time.unwrap_or(DateTime::<chrono::Utc>::MAX_UTC)))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
