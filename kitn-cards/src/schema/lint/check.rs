use crate::data::{CheckFailure, Checks};

/// What a check function returns. As a trait, it gives a wrong type our message, where a plain
/// `Result` would have the compiler suggest an `Err(..)` inside the attribute.
#[diagnostic::on_unimplemented(
    message = "a check function cannot return `{Self}`",
    label = "this function",
    note = "return `Result<(), E>`, where `E` is `&str`, `String`, `Issue` or `Vec<Issue>`"
)]
pub trait CheckResult {
    /// Adds any failure to `checks`.
    fn report(self, checks: &mut Checks);
}

#[diagnostic::do_not_recommend]
impl<E: CheckFailure> CheckResult for Result<(), E> {
    #[inline]
    fn report(self, checks: &mut Checks) {
        checks.report(self);
    }
}
