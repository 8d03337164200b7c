//! A value that `skip_serializing_if` leaves out is read back as the field's default, so it must be
//! that default. The JSON cannot tell, and so the derive compares the two values.
#![expect(missing_docs, reason = "it is public only for the derives")]

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::json::Json;
use super::{UNLIMITED, open};
use crate::schema::Peeled;
use crate::schema::data::Checks;
use crate::{CardData, Issue};

#[cold]
pub fn lost_by_skipping(checks: &mut Checks) {
    checks.report(Err(vec![Issue::hard(
        "cannot have this value, which would be lost: the field's `skip_serializing_if` skips it, and it is not the default",
    )]));
}

/// A value that serde skips. Method lookup on `&&&Skipped` finds the first of the traits below that
/// its type allows.
pub struct Skipped<'a, T>(pub &'a T);

pub trait Readable<T> {
    /// What the field is when it is absent, given its `#[card(default)]` and serde's.
    fn when_absent(&self, stated: Option<&'static str>, serde_default: Option<T>) -> Option<T>;
}

impl<T: CardData + DeserializeOwned> Readable<T> for &Skipped<'_, T> {
    #[inline]
    fn when_absent(&self, stated: Option<&'static str>, serde_default: Option<T>) -> Option<T> {
        let (is_option, of_type) = const {
            let peeled = Peeled::of(T::NODE, None);
            (peeled.nullable, peeled.stated_default())
        };
        let read = |json| open(Json::parse(json, 0, UNLIMITED.depth).ok()?).value;
        // On an `Option`, a stated default only informs.
        match stated.or(of_type).filter(|_| !is_option) {
            Some(json) => read(json),
            None => serde_default.or_else(|| read("null")),
        }
    }
}

pub trait ByEquality<T> {
    fn differs_from(&self, default: &T) -> bool;
}

impl<T: PartialEq> ByEquality<T> for &&Skipped<'_, T> {
    #[inline]
    #[expect(clippy::eq_op, reason = "NaN differs from itself, and can be a default")]
    fn differs_from(&self, default: &T) -> bool {
        self.0 != default && (self.0 == self.0 || default == default)
    }
}

pub trait ByJson<T> {
    fn differs_from(&self, default: &T) -> bool;
}

impl<T: Serialize> ByJson<T> for &Skipped<'_, T> {
    fn differs_from(&self, default: &T) -> bool {
        serde_json::to_value(self.0).ok() != serde_json::to_value(default).ok()
    }
}

/// For a type that is never read, or a foreign one that only its `with` can read and write.
pub trait Opaque<T> {
    fn when_absent(&self, _: Option<&'static str>, serde_default: Option<T>) -> Option<T> {
        serde_default
    }

    fn differs_from(&self, _: &T) -> bool {
        false
    }
}

impl<T> Opaque<T> for Skipped<'_, T> {}
