//! From a Rust value to JSON, as an envelope has it: a field that is `None` is left out, whatever
//! its serde attributes, because the front end breaks on `null`.

use serde::Serialize;
use serde::ser::Error as _;
use serde_json::{Error, Value};

use super::json::{Json, Writer};
use super::{Options, Outcome, Plan, Source, UNLIMITED, check_json};
use crate::Issue;
use crate::schema::data::with_secrets;
use crate::schema::{Audience, Node};
use crate::{CardData, Issues};

pub struct Serialized {
    pub(crate) json: Json,
    /// Whether the JSON has a `ServerOnly` value, as only the server's can.
    pub(crate) has_private: bool,
}

impl Serialized {
    pub(crate) fn of<T: CardData + Serialize + ?Sized>(
        value: &T,
        audience: Audience,
    ) -> Result<Self, Error> {
        let mut writer = Writer::new();
        let (written, has_private) =
            with_secrets(audience == Audience::Server, || value.serialize(&mut writer));
        written.and_then(|()| Self::finish(writer, has_private, T::NODE))
    }

    /// Only the plan knows whether a `None` is an absent field or a `null`.
    fn finish(
        writer: Writer,
        has_private: bool,
        node: &'static Node<'static>,
    ) -> Result<Self, Error> {
        let Writer { json, has_none } = writer;
        let outcome = match json.check_size() {
            Ok(()) if !has_none => return Ok(Self { json, has_private }),
            Ok(()) => check_json(Plan::of(node), json, Options::of(Source::Rust), &UNLIMITED),
            Err(issue) => Outcome::refused(issue),
        };
        let json = outcome.value.ok_or_else(|| Error::custom(Issues(outcome.issues)))?;
        Ok(Self { json, has_private })
    }
}

/// The value as a browser gets it.
pub(crate) fn write<T: CardData + Serialize + ?Sized>(value: &T) -> Result<Json, Error> {
    Serialized::of(value, Audience::Browser).map(|written| written.json)
}

/// [`write()`], as a `Value`. What cannot be written is a hard issue.
pub(crate) fn write_value<T: CardData + Serialize>(value: &T) -> Result<Value, Issue> {
    write(value).and_then(|json| json.root().to_exact_value()).map_err(Issue::unwritable)
}
