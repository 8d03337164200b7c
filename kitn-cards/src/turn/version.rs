use serde::{Deserialize, Serialize};

/// The format of a stored turn or transcript. The first turns had no version; version 1 adds each
/// call's `turn`, and the details.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub(super) struct Version;

const LATEST: u64 = 1;

impl From<Version> for u64 {
    fn from(_: Version) -> Self {
        LATEST
    }
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        crate::base::version::check("turn", version, 0..=LATEST).map(|()| Self)
    }
}
