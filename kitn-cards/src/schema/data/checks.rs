use crate::base::issue::{Issue, Segment};

/// What a `#[card(check = ..)]` function may fail with: a message, an [`Issue`], or several.
///
/// A bare message is a hard issue at the checked value.
#[diagnostic::on_unimplemented(
    message = "a check function cannot fail with `{Self}`",
    note = "return `Result<(), E>`, where `E` is `&str`, `String`, `Issue` or `Vec<Issue>`"
)]
pub trait CheckFailure {
    /// The issues, with paths from the checked value.
    fn into_issues(self) -> Vec<Issue>;
}

impl CheckFailure for Vec<Issue> {
    fn into_issues(self) -> Vec<Issue> {
        self
    }
}

impl CheckFailure for Issue {
    fn into_issues(self) -> Vec<Issue> {
        vec![self]
    }
}

impl CheckFailure for String {
    fn into_issues(self) -> Vec<Issue> {
        vec![Issue::hard(self)]
    }
}

impl CheckFailure for &str {
    fn into_issues(self) -> Vec<Issue> {
        vec![Issue::hard(self)]
    }
}

/// What a check function returns. As a trait, it gives a wrong type our message, where a plain
/// `Result` would have the compiler suggest an `Err(..)` inside the attribute.
#[diagnostic::on_unimplemented(
    message = "a check function cannot return `{Self}`",
    label = "this function",
    note = "return `Result<(), E>`, where `E` is `&str`, `String`, `Issue` or `Vec<Issue>`"
)]
pub trait CheckResult {
    /// The same result, with its failure as issues.
    fn into_result(self) -> Result<(), Vec<Issue>>;
}

#[diagnostic::do_not_recommend]
impl<E: CheckFailure> CheckResult for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result<(), Vec<Issue>> {
        self.map_err(E::into_issues)
    }
}

/// The issues that check functions have found. Paths grow on the way back out, so a value with
/// nothing to check costs nothing.
#[doc(hidden)]
pub struct Checks {
    pub(crate) issues: Vec<Issue>,
    /// One more than may be kept, so that the reader can tell that there were too many.
    pub(crate) room: usize,
}

#[doc(hidden)]
impl Checks {
    #[inline]
    pub fn report(&mut self, result: Result<(), Vec<Issue>>) {
        if let Err(issues) = result {
            let room = self.room - self.issues.len();
            self.issues.extend(issues.into_iter().take(room));
        }
    }

    /// Marks the start of a field's checks.
    #[inline]
    pub fn mark(&self) -> usize {
        self.issues.len()
    }

    /// Places the issues found since `mark` under this key.
    #[inline]
    pub fn under(&mut self, mark: usize, key: &str) {
        self.place(mark, || Segment::from(key));
    }

    #[inline]
    pub fn at(&mut self, mark: usize, index: usize) {
        self.place(mark, || Segment::Index(index));
    }

    /// Forced inline, so that it vanishes for a value with no check functions.
    #[inline(always)]
    pub(crate) fn place(&mut self, mark: usize, segment: impl Fn() -> Segment) {
        if self.issues.len() > mark {
            self.prepend(mark, segment());
        }
    }

    #[cold]
    fn prepend(&mut self, mark: usize, segment: Segment) {
        segment.prepend_to(self.issues[mark..].iter_mut().map(|issue| &mut issue.path));
    }
}
