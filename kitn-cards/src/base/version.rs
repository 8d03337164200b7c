use std::ops::RangeInclusive;

/// Refuses what a later release stored, rather than opening a part of it.
pub(crate) fn check(what: &str, version: u64, known: RangeInclusive<u64>) -> Result<(), String> {
    known.contains(&version).then_some(()).ok_or_else(|| {
        let latest = known.end();
        format!("the {what} is in format version {version}, and this release of kitn-cards reads up to version {latest}")
    })
}
