//! A map that is encoded as `[{"key": k, "value": v}]`.

use std::borrow::Cow;

use crate::Keyword;
use crate::base::issue::Segment;
use crate::read::plan::Id;
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::Walker;
use crate::schema::{Kinds, wire};

pub(super) struct Entries<'s, S: Source<'s>> {
    items: S::Items,
    index: usize,
    /// The entry whose value is being read, and where it goes on if not after the value.
    open: Option<(S::Members, Option<S::Mark>)>,
}

impl<'s, S: Source<'s>> Entries<'s, S> {
    pub(super) fn new(source: &mut S) -> Self {
        Self { items: source.open_array(), index: 0, open: None }
    }

    /// Moves to the next entry's value, and gives its key.
    pub(super) fn next(
        &mut self,
        walker: &mut Walker<'_, 's, S>,
    ) -> Result<Option<Cow<'s, str>>, Stop> {
        if let Some((mut members, resume)) = self.open.take() {
            if let Some(resume) = resume {
                walker.source.seek(resume);
            }
            if walker.source.next_member(&mut members)? {
                return Err(self.malformed(walker, Some(members), true));
            }
        }
        if !walker.source.next_item(&mut self.items)? {
            return Ok(None);
        }
        self.index += 1;
        if walker.source.peek()? != Kinds::OBJECT {
            walker.abandon();
            return Err(self.malformed(walker, None, false));
        }
        let (mut members, mut key, mut value) = (walker.source.open_object(), None, None);
        while walker.source.next_member(&mut members)? {
            match (&*walker.source.key(&members)?, walker.source.peek()?) {
                (wire::ENTRY_KEY, Kinds::STRING) if key.is_none() => {
                    key = Some(walker.source.string()?)
                }
                (wire::ENTRY_KEY, Kinds::NUMBER) if key.is_none() => {
                    key = Some(walker.source.number()?.to_string().into())
                }
                (wire::ENTRY_VALUE, _) if key.is_some() => {
                    self.open = Some((members, None));
                    return Ok(key);
                }
                (wire::ENTRY_VALUE, _) if value.is_none() => {
                    value = Some(walker.source.mark());
                    walker.discard(&walker.plan[Id::ANY])?;
                }
                _ => {
                    walker.abandon();
                    return Err(self.malformed(walker, Some(members), false));
                }
            }
            if let (Some(_), Some(value)) = (&key, value) {
                self.open = Some((members, Some(walker.source.mark())));
                walker.source.seek(value);
                return Ok(key);
            }
        }
        Err(self.malformed(walker, None, false))
    }

    /// Reports the entry, and moves past what is left of it.
    #[cold]
    fn malformed(
        &self,
        walker: &mut Walker<'_, 's, S>,
        members: Option<S::Members>,
        mut at_key: bool,
    ) -> Stop {
        walker.state.log.report_at(|| Segment::Index(self.index - 1), Keyword::Type, &|| {
            r#"must be an entry of the map, {"key": .., "value": ..}; or send the map as an object"#.to_owned()
        });
        if let Some(mut members) = members {
            while (at_key || walker.source.next_member(&mut members).unwrap_or(false))
                && !walker.is_over()
            {
                at_key = false;
                if walker.source.key(&members).is_ok() {
                    walker.abandon();
                }
            }
        }
        Stop::REPORTED
    }
}
