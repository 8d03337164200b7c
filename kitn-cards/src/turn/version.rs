crate::base::version::format_version! {
    /// The format of a stored turn or transcript. The first turns had no version; version 1 adds
    /// each call's `turn`, and the details.
    "turn", 0..=1
}
