//! Unions whose variant is plain from a tag or from the kind of the value, and constants.

use super::{GiveUp, Quick, require};
use crate::read::plan::{Expect, Id, Key, Name, Selector, Shape};
use crate::read::source::Source;
use crate::rule::same_text;
use crate::schema::Kinds;

impl<'s, S: Source<'s>> Quick<'s, S> {
    /// Deeper ones are rare, and may refer to themselves.
    const MAX_UNIONS: usize = 4;

    #[inline(never)]
    pub(super) fn resolve(&mut self, mut expect: &'s Expect) -> Result<&'s Expect, GiveUp> {
        let (plan, kind) = (self.plan, self.kind);
        for _ in 0..Self::MAX_UNIONS {
            if !expect.allowed.is_empty() {
                let digest = self.digest()?;
                require(expect.allowed.iter().all(|allowed| allowed.digests.contains(&digest)))?;
            }
            if expect.direct.meets(kind) {
                return Ok(expect);
            }
            let Shape::Union(union) = &expect.shape else { break };
            let candidates = match (&union.selector, kind) {
                (Selector::Tag(key, groups), Kinds::OBJECT) => self.group(Some(key), groups)?,
                (Selector::OnlyKey(groups), Kinds::OBJECT) => self.group(None, groups)?,
                _ => &union.variants,
            };
            let mut fitting =
                candidates.iter().map(|id| &plan[*id]).filter(|variant| variant.kinds.meets(kind));
            expect = fitting.next().ok_or(GiveUp)?;
            require(fitting.next().is_none())?;
        }
        Err(GiveUp)
    }

    /// The variants that the tag names or, with no tag, that the first key names.
    fn group(
        &mut self,
        tag: Option<&Key>,
        groups: &'s [(Name, Vec<Id>)],
    ) -> Result<&'s [Id], GiveUp> {
        let (start, mut members) = (self.source.mark(), self.source.open_object());
        let name = loop {
            require(self.source.next_member(&mut members)?)?;
            if tag.is_some_and(|tag| self.source.take_key(&members, tag)) {
                require(self.source.peek()? == Kinds::STRING)?;
                break self.source.plain_string().ok_or(GiveUp)?;
            }
            let key = self.source.plain_key(&members).ok_or(GiveUp)?;
            if tag.is_none() {
                break key;
            }
            self.source.skip();
        };
        self.source.seek(start);
        let (_, group) = groups.iter().find(|(own, _)| same_text(&own.text, name)).ok_or(GiveUp)?;
        Ok(group)
    }
}
