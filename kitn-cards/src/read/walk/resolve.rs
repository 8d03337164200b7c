//! What happens before a value can be read as it stands: decoding, choosing, repairing, refusing.

use std::iter::repeat_n;

use super::{Detour, Walker};
use crate::Keyword;
use crate::base::issue::{RepairKind, excerpt};
use crate::base::rule::{Num, Report, message};
use crate::read::plan::{Expect, Id, Rest, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::schema::{Kinds, wire};

pub(super) enum Resolved<'p> {
    /// Read the value here, as this.
    Here(&'p Expect),
    Detour(Detour<'p>),
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[inline(never)]
    pub(super) fn resolve(
        &mut self,
        mut expect: &'p Expect,
        kind: Kinds,
    ) -> Result<Resolved<'p>, Stop> {
        if kind == Kinds::OBJECT
            && !matches!(expect.shape, Shape::Any { decodes: false })
            && let Some(end) = self.enter_wrapper(wire::JSON, Kinds::STRING)
        {
            let text = self.source.string()?.into_owned();
            self.source.seek(end);
            // Inside the text, any JSON is itself.
            let decoded =
                if let Shape::Any { .. } = expect.shape { &self.plan[Id::ANY] } else { expect };
            return Ok(Resolved::Detour(Detour::Text(
                text.into(),
                if expect.allowed.is_empty() { decoded } else { expect },
            )));
        }
        let mut untagged = 0;
        for _ in 0..Self::MAX_UNIONS {
            if expect.direct.meets(kind) {
                if untagged > 0 && self.plan.typed && kind.meets(Kinds::ARRAY.with(Kinds::OBJECT)) {
                    self.state.effort.untagged.extend(repeat_n(self.state.depth, untagged));
                }
                return Ok(Resolved::Here(expect));
            }
            let Shape::Union(union) = &expect.shape else { break };
            untagged += usize::from(union.untagged);
            match self.choose(expect, union, kind)? {
                Resolved::Here(variant) => expect = variant,
                other => return Ok(other),
            }
        }
        let decodes = self.state.manner.decodes;
        match (&expect.shape, kind) {
            (Shape::Object(map), Kinds::ARRAY)
                if decodes && map.fields.is_empty() && matches!(map.rest, Rest::Map { .. }) =>
            {
                Ok(Resolved::Here(expect))
            }
            (Shape::Tuple(_), Kinds::OBJECT) if decodes => Ok(Resolved::Here(expect)),
            _ => self.repair_or_refuse(expect, kind),
        }
    }

    /// If the object here is `{key: value}` and no more, with a value of one of these kinds, moves
    /// to the value and gives the mark of the object's end.
    pub(super) fn enter_wrapper(&mut self, key: &str, kinds: Kinds) -> Option<S::Mark> {
        if !self.state.manner.decodes || !self.source.may_be_encoded() {
            return None;
        }
        let start = self.source.mark();
        let mut look = || {
            let mut members = self.source.open_object();
            let named = self.source.next_member(&mut members).ok()?
                && self.source.key(&members).ok()? == key;
            (named && self.source.peek().ok()?.meets(kinds)).then_some(())?;
            let value = self.source.mark();
            self.source.skip();
            (!self.source.next_member(&mut members).ok()?).then(|| (value, self.source.mark()))
        };
        let found = look();
        self.source.rewind(found.map_or(start, |(value, _)| value));
        found.map(|(_, end)| end)
    }

    #[inline(always)]
    pub(super) fn unwrap_root(&mut self) -> Result<Option<S::Mark>, Stop> {
        let wrapped = self.source.peek()? == Kinds::OBJECT && self.source.may_be_encoded();
        Ok(if wrapped { self.enter_wrapper(wire::VALUE, Kinds::ALL) } else { None })
    }

    /// For a value of a kind that is not expected.
    #[cold]
    pub(super) fn repair_or_refuse(
        &mut self,
        expect: &'p Expect,
        kind: Kinds,
    ) -> Result<Resolved<'p>, Stop> {
        let start = self.source.mark();
        let found = match kind {
            Kinds::STRING => {
                let text = self.source.string()?;
                if let Some(repair) =
                    self.state.manner.repairs.then(|| repair_of(&text, expect.kinds)).flatten()
                {
                    self.state.log.repair(repair);
                    return Ok(Resolved::Detour(Detour::Text(text.into_owned().into(), expect)));
                }
                message(format_args!("the string {}", excerpt(&text)))
            }
            Kinds::NUMBER => self.source.number()?.to_string(),
            Kinds::BOOLEAN => self.source.boolean()?.to_string(),
            _ => kind.name().to_owned(),
        };
        self.state.log.report(Keyword::Type, &|| match &expect.shape {
            Shape::Never => "must be left out".to_owned(),
            Shape::Literals(names) => {
                format!("must be {}, but is {found}", super::literal::one_of(names.iter()))
            }
            Shape::Number(number) if number.integer => {
                format!("must be an integer, but is {found}")
            }
            _ if expect.kinds.each().count() == 1 => {
                message(format_args!("must be {}, but is {found}", expect.kinds.name()))
            }
            _ => format!(
                "must be {}, but is {found}",
                expect.kinds.each().map(Kinds::name).collect::<Vec<_>>().join(" or ")
            ),
        });
        self.source.seek(start);
        Err(self.abandon())
    }
}

/// The repair that makes a value of one of these kinds from a string, if there is one.
pub(super) fn repair_of(text: &str, wanted: Kinds) -> Option<RepairKind> {
    let (kind, repair) = match text.trim_ascii().as_bytes() {
        [b'[', .., b']'] => (Kinds::ARRAY, RepairKind::StringAsJson),
        [b'{', .., b'}'] => (Kinds::OBJECT, RepairKind::StringAsJson),
        b"true" | b"false" => (Kinds::BOOLEAN, RepairKind::StringAsBoolean),
        [b'-' | b'0'..=b'9', ..] if wanted.meets(Kinds::NUMBER) && Num::spelled(text).is_some() => {
            (Kinds::NUMBER, RepairKind::StringAsNumber)
        }
        _ => return None,
    };
    wanted.meets(kind).then_some(repair)
}
