use std::any::{Any, type_name};

use super::CheckResult;
use crate::Issue;

/// What the app has given to the checks that take its context.
#[derive(Clone, Copy)]
pub enum Context<'c> {
    Missing,
    Given(&'c dyn Any),
    /// The value passed its checks when it was recorded, and they do not run again.
    Recorded,
}

impl Context<'_> {
    /// A check that cannot run refuses the value.
    ///
    /// # Errors
    ///
    /// If the check fails, or the context is missing or of another type.
    pub fn run<C: Any, R: CheckResult>(
        self,
        check: impl FnOnce(&C) -> R,
    ) -> Result<(), Vec<Issue>> {
        match self {
            Self::Recorded => Ok(()),
            Self::Given(context) if let Some(context) = context.downcast_ref() => {
                check(context).into_result()
            }
            _ => Err(vec![Issue::hard(format!(
                "cannot be checked, because the app did not give its `{}` as the context",
                type_name::<C>()
            ))]),
        }
    }
}
