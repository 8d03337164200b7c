//! A tuple that is encoded as `{"_0": a, "_1": b}`.

use super::Cursor;
use crate::Keyword;
use crate::base::rule::{Report, counted};
use crate::read::plan::Id;
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::Walker;
use crate::schema::wire;

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
    /// Finds where each value is.
    #[inline(never)]
    pub(super) fn positions(&mut self, len: usize) -> Result<Cursor<'s, S>, Stop> {
        let start = self.source.mark();
        let mut look = || {
            let (mut marks, mut members) = (vec![None; len], self.source.open_object());
            while self.source.next_member(&mut members).ok()? {
                let key = self.source.key(&members).ok()?;
                let position: usize = key.strip_prefix(wire::POSITION_PREFIX)?.parse().ok()?;
                marks.get_mut(position)?.replace(self.source.mark()).is_none().then_some(())?;
                // In full, because nothing else will see what lies between this value and the next.
                self.discard(&self.plan[Id::ANY]).ok()?;
            }
            let marks: Vec<_> = marks.into_iter().collect::<Option<_>>()?;
            Some(Cursor::Marks(Box::new((marks.into_iter(), self.source.mark()))))
        };
        look().ok_or_else(|| {
            self.source.seek(start);
            self.state.log.report(Keyword::Type, &|| {
                format!("must be an array of {}, but is an object", counted(len, "item"))
            });
            self.abandon()
        })
    }
}
