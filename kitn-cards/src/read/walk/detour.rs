//! Values for serde that are not read from the source as they stand.

use std::borrow::Cow;

use serde::de::value::BytesDeserializer;
use serde::de::{DeserializeSeed, IntoDeserializer};

use super::{Manner, State, Walker};
use crate::Keyword;
use crate::Limits;
use crate::base::rule::Report;
use crate::read::plan::Expect;
use crate::read::source::{Source, TextSource};
use crate::read::stop::Stop;
use crate::schema::Kinds;

pub(super) enum Detour<'p> {
    /// JSON text: the author's default if it is borrowed, and otherwise what came inside a string.
    Text(Cow<'p, str>, &'p Expect),
    /// A trial has been over the value, and only a trial is asking.
    Tried,
    /// Junk, which makes serde drop a variant.
    Decoy,
}

/// The walker of some JSON text, which has borrowed the state of the one around it.
type Inner<'p, 't> = Walker<'p, 't, TextSource<'t>>;

/// This is compiled for each type in a card, so all that it can is in functions that are not.
impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[cold]
    #[inline(never)]
    pub(super) fn take_detour<D: DeserializeSeed<'p>>(
        &mut self,
        seed: D,
    ) -> Result<D::Value, Stop> {
        self.state.attention.set_kind(Kinds::NONE);
        match self.detour.take() {
            Some(Detour::Text(text, expect)) => {
                let mut inner = self.enter_text(&text)?;
                let result = inner.read_inner(expect, seed);
                self.leave_text(inner).and(result)
            }
            Some(Detour::Tried) => seed.deserialize(().into_deserializer()),
            // Bytes that are not UTF-8 are a value of no JSON type.
            Some(Detour::Decoy) => seed.deserialize(BytesDeserializer::new(&[0xFF])),
            None => Err(Stop::out_of_turn()),
        }
    }

    #[inline(never)]
    fn read_inner<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        seed: D,
    ) -> Result<D::Value, Stop> {
        self.read(expect, self.state.some, seed)
    }

    #[inline(never)]
    fn enter_text<'t>(&mut self, text: &'t Cow<'p, str>) -> Result<Inner<'p, 't>, Stop> {
        // A default's size is the author's choice.
        if let Cow::Owned(text) = text {
            self.afford_text(text.len())?;
        }
        self.descend()?;
        let state = std::mem::replace(&mut self.state, State::new(Manner::EXACT, &Limits::DEFAULT));
        Ok(Walker::new(TextSource::new(text, 0), self.plan, state, |_| None))
    }

    #[inline(never)]
    fn leave_text(&mut self, mut inner: Inner<'p, '_>) -> Result<(), Stop> {
        let finished = if inner.is_over() { Ok(()) } else { inner.source.finish() };
        std::mem::swap(&mut self.state, &mut inner.state);
        self.state.depth -= 1;
        if let Some(fault) = inner.source.fault() {
            self.state.log.report(Keyword::Syntax, &|| {
                format!("in the JSON text of this string, {}", fault.message)
            });
        }
        finished
    }
}
