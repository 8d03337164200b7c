use super::{CardData, Context};
use crate::base::issue::{Issue, Path, Segment};
use crate::schema::Node;
use crate::schema::Survey;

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

/// What a walk over a built value finds. Paths grow on the way back out, so a value with nothing
/// to check costs nothing.
#[doc(hidden)]
pub struct Checks<'c> {
    pub context: Context<'c>,
    /// Whether the server fields are filled in, so that their checks are to run.
    pub is_filled: bool,
    pub(crate) found: Vec<CheckEntry>,
    /// How many more issues are kept.
    room: usize,
    wants_variants: bool,
}

pub(crate) enum CheckEntry {
    /// From a check function.
    Issue(Issue),
    Variant(Built),
}

/// The variant that an untagged enum's value turned out to be.
pub(crate) struct Built {
    pub(crate) path: Path,
    pub(crate) union: &'static Node<'static>,
    pub(crate) position: usize,
    /// The enum is flattened into the object at the path.
    pub(crate) is_merged: bool,
}

#[doc(hidden)]
impl<'c> Checks<'c> {
    /// With room for one issue more than is kept, which shows that there are too many.
    #[inline]
    pub(crate) fn new(
        kept: usize,
        wants_variants: bool,
        context: Context<'c>,
        is_filled: bool,
    ) -> Self {
        Self { context, is_filled, found: Vec::new(), room: kept.saturating_add(1), wants_variants }
    }

    #[inline]
    pub fn report(&mut self, result: Result<(), Vec<Issue>>) {
        if let Err(mut issues) = result {
            issues.truncate(self.room);
            self.room -= issues.len();
            self.found.extend(issues.into_iter().map(CheckEntry::Issue));
        }
    }

    #[inline]
    pub fn variant(&mut self, union: &'static Node<'static>, position: usize) {
        if self.wants_variants {
            self.found.push(CheckEntry::Variant(Built {
                path: Path::default(),
                union,
                position,
                is_merged: false,
            }));
        }
    }

    /// Says that the value checked since `mark` is flattened.
    #[inline]
    pub fn merged(&mut self, mark: usize) {
        for found in &mut self.found[mark..] {
            if let CheckEntry::Variant(built) = found {
                built.is_merged |= built.path.segments().len() == 0;
            }
        }
    }

    /// Marks the start of a field's checks.
    #[inline]
    pub fn mark(&self) -> usize {
        self.found.len()
    }

    /// Places all that was found since `mark` under this key.
    #[inline]
    pub fn under(&mut self, mark: usize, key: &str) {
        if self.mark() > mark {
            self.prepend(mark, key.into());
        }
    }

    #[inline]
    pub fn at(&mut self, mark: usize, index: usize) {
        if self.mark() > mark {
            self.prepend(mark, index.into());
        }
    }

    #[cold]
    pub(crate) fn prepend(&mut self, mark: usize, segment: Segment) {
        segment.prepend_to(self.found[mark..].iter_mut().map(|found| match found {
            CheckEntry::Issue(Issue { path, .. }) | CheckEntry::Variant(Built { path, .. }) => path,
        }));
    }
}

/// A value that another type stands for on the wire. Method lookup finds [`WithChecks`] if its own
/// type is `CardData`, and [`WithoutChecks`] otherwise.
///
/// `Wire` is the type that stands for it, and `IS_PASSWORD` says whether the field is marked as
/// one. A password must stay one on the wire, or the build fails:
///
/// ```compile_fail,E0080
/// use kitn_cards::{Card, CardData};
///
/// #[derive(CardData, serde::Serialize, serde::Deserialize)]
/// #[card("x-kai-widget" = "password")]
/// struct Secret(String);
///
/// #[derive(Card, serde::Serialize, serde::Deserialize)]
/// struct Login {
///     #[card(as = String)]
///     pin: Secret,
/// }
///
/// let _ = Login::validate("{}");
/// ```
pub struct Converted<'a, T: ?Sized, Wire: ?Sized, const IS_PASSWORD: bool>(
    pub &'a T,
    pub [&'a Wire; 0],
);

pub trait WithChecks {
    fn run_own_checks(&self, checks: &mut Checks);
}

impl<T: CardData + ?Sized, Wire: CardData + ?Sized, const IS_PASSWORD: bool> WithChecks
    for Converted<'_, T, Wire, IS_PASSWORD>
{
    #[inline]
    fn run_own_checks(&self, checks: &mut Checks) {
        const {
            let mut survey = Survey::NEW;
            survey.add(T::NODE);
            assert!(
                !survey.has_server_field,
                "a type with a `#[card(server)]` field cannot be read as another type, or a model could set that field: remove `as`, `from` or `try_from` around it"
            );
            if survey.has_password && !IS_PASSWORD {
                survey = Survey::NEW;
                survey.add(Wire::NODE);
                assert!(
                    survey.has_password,
                    "a password that is read as another type would not be masked: write `#[card(\"x-kai-widget\" = \"password\")]` beside the `as`, `from` or `try_from` too"
                );
            }
        }
        // The value's untagged variants are not recorded, because the JSON is another type's.
        let wanted = std::mem::take(&mut checks.wants_variants);
        self.0.run_checks(checks);
        checks.wants_variants = wanted;
    }
}

pub trait WithoutChecks {
    #[inline]
    fn run_own_checks(&self, _: &mut Checks) {}
}

impl<T: ?Sized, Wire: ?Sized, const IS_PASSWORD: bool> WithoutChecks
    for &Converted<'_, T, Wire, IS_PASSWORD>
{
}
