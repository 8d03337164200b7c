use super::attention::Attention;
use super::effort::Effort;
use super::unique::Seen;
use crate::Limits;
use crate::read::log::Log;
use crate::read::plan::{Digest, Expect};

/// What is let through besides valid JSON.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    /// The strict modes' encodings.
    pub(crate) decodes: bool,
    /// `null` for an absent field, which is also how OpenAI's strict mode says it.
    pub(crate) null_as_absent: bool,
    pub(crate) repairs: bool,
    /// A typed plan is being read into a `Value`, for a draft.
    pub(crate) draft: bool,
}

impl Manner {
    /// Just what the schema says.
    pub(crate) const EXACT: Self =
        Self { decodes: false, null_as_absent: false, repairs: false, draft: false };
    /// An envelope's data, perhaps written by other software.
    pub(crate) const STORED: Self = Self { null_as_absent: true, ..Self::EXACT };

    pub(crate) const fn call(repairs: bool) -> Self {
        Self { decodes: true, null_as_absent: true, repairs, draft: false }
    }
}

/// What carries over into JSON text that is inside a string.
pub(crate) struct State {
    pub(crate) log: Log,
    /// serde took fewer of an array's items than there were, so what it built is not whole.
    pub(super) truncated: bool,
    pub(super) manner: Manner,
    pub(super) max_depth: usize,
    pub(super) depth: usize,
    /// Unions entered at the value here.
    pub(super) unions: usize,
    pub(super) attention: Attention,
    /// The value that is ready for serde is an `Option` field that is present, and so `Some` even
    /// if it is `null`.
    pub(super) some: bool,
    /// Of the value just read, if it was watched.
    pub(super) digest: Digest,
    /// Of the innermost array's item.
    pub(super) index: usize,
    /// Stacks of what must be unique, shared by all open arrays and by all open objects.
    pub(super) items: Vec<Seen>,
    pub(super) keys: Vec<Seen>,
    pub(super) effort: Effort,
}

impl State {
    #[inline]
    pub(crate) fn new(manner: Manner, limits: &Limits) -> Self {
        Self {
            log: Log::new(limits),
            truncated: false,
            manner,
            max_depth: limits.depth,
            depth: 0,
            unions: 0,
            attention: Attention::NONE,
            some: false,
            digest: 0,
            index: 0,
            items: Vec::new(),
            keys: Vec::new(),
            effort: Effort::default(),
        }
    }

    /// Whether the value that started at this mark of the log has left nothing to do.
    #[inline(always)]
    pub(super) fn is_settled(&self, mark: usize) -> bool {
        self.attention == Attention::NONE && self.log.mark() == mark
    }

    /// Starts on an array or object, and says whether its digest was wanted already.
    #[inline(always)]
    pub(super) fn watch(&mut self, expect: &Expect) -> bool {
        let watched = self.attention.is_watching();
        if !expect.allowed.is_empty() {
            self.attention.set_watching(true);
        }
        watched
    }
}
