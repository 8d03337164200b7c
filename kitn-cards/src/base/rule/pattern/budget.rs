//! The limits on patterns that a model wrote.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::{TOO_LARGE, parse, plain};

const MAX_BYTES: usize = 1024;
const MAX_STATES: usize = 4096;

/// What the patterns of one card have taken so far. Parsing costs by their bytes, and compiling by
/// their states.
#[derive(Default)]
pub(crate) struct PatternBudget {
    bytes: usize,
    states: usize,
}

impl PatternBudget {
    /// Gives the pattern's size, if it can be matched safely. It is not compiled.
    pub(crate) fn admit(&mut self, source: &str) -> Result<usize, &'static str> {
        const TOO_MANY: &str = "the patterns are too large together";
        if source.len() > MAX_BYTES {
            return Err(TOO_LARGE);
        }
        self.bytes += source.len();
        if self.bytes > 32 * MAX_BYTES {
            return Err(TOO_MANY);
        }
        let size = match plain::size_bound(source) {
            Some(size @ ..=MAX_STATES) => size,
            _ => {
                Some(states(&parse(source)?)).filter(|size| *size <= MAX_STATES).ok_or(TOO_LARGE)?
            }
        };
        self.states += size;
        if self.states > 32 * MAX_STATES { Err(TOO_MANY) } else { Ok(size) }
    }
}

/// Roughly the size of the pattern once its counted repeats are written out.
pub(super) fn states(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(states).fold(0, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Class(Class::Unicode(class)) => class.ranges().len().div_ceil(8).max(1),
        HirKind::Repetition(repeat) => {
            inner.saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        _ => inner.saturating_add(1),
    }
}
