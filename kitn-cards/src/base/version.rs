use std::ops::RangeInclusive;

/// Refuses what a later release stored, rather than opening a part of it.
pub(crate) fn check(what: &str, version: u64, known: RangeInclusive<u64>) -> Result<(), String> {
    known.contains(&version).then_some(()).ok_or_else(|| {
        let latest = known.end();
        format!("the {what} is in format version {version}, and this release of kitn-cards reads up to version {latest}")
    })
}

/// Defines `Version`, which serialises as the latest of these versions and deserialises from any.
#[cfg(feature = "turn")]
macro_rules! format_version {
    ($(#[$doc:meta])* $what:literal, $first:literal..=$latest:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Default, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "u64", into = "u64")]
        pub(super) struct Version;

        impl From<Version> for u64 {
            fn from(_: Version) -> Self {
                $latest
            }
        }

        impl TryFrom<u64> for Version {
            type Error = String;

            fn try_from(version: u64) -> Result<Self, String> {
                $crate::base::version::check($what, version, $first..=$latest).map(|()| Self)
            }
        }
    };
}
#[cfg(feature = "turn")]
pub(crate) use format_version;
