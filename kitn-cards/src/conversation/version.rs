use serde::{Deserialize, Serialize};

/// A stored conversation's format.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
        crate::base::version::check("conversation", version, 1..=LATEST).map(|()| Self)
    }
}
