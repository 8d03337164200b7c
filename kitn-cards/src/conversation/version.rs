crate::base::version::format_version! {
    /// The format of a stored conversation.
    "conversation", 1..=1
}
