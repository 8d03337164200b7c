//! The `--provider` option, from the library's list.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use kitn_cards::provider::Target;
use kitn_cards::turn::AnyProvider;

use crate::error::{Error, Result};

/// Takes any provider's name, so that an error can say what that one lacks. Help shows only those
/// for which `has` gives something.
pub(crate) fn parser<T>(has: fn(Target) -> Option<T>) -> impl TypedValueParser<Value = Target> {
    let name = |target: Target| PossibleValue::new(target.name()).hide(has(target).is_none());
    PossibleValuesParser::new(Target::all().map(name))
        .map(|name| Target::all().find(|it| it.name() == name).expect("clap checked the name"))
}

pub(crate) fn replies(target: Target) -> Option<AnyProvider> {
    target.name().parse().ok()
}

/// What only some providers have, or an error that names them.
pub(crate) fn having<T>(target: Target, what: &str, get: fn(Target) -> Option<T>) -> Result<T> {
    get(target).ok_or_else(|| {
        let others = Target::all().filter(|other| get(*other).is_some()).map(Target::name);
        let (name, others) = (target.name(), Vec::from_iter(others).join(", "));
        Error::new(format_args!("`{name}` has no {what}; these do: {others}"))
    })
}
