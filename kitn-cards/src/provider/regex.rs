//! Finding the regex features that providers refuse, in a `const fn`.

use super::RegexRules;

impl RegexRules {
    pub(crate) const EVERYTHING: Self = Self {
        backtracking: true,
        word_boundaries: true,
        beyond_python: true,
        max_repeat: usize::MAX,
    };

    /// The pattern is JSON-escaped, so each of its backslashes is two.
    pub(crate) const fn refusal(&self, pattern: &str) -> Option<&'static str> {
        if let Self {
            backtracking: true,
            word_boundaries: true,
            beyond_python: true,
            max_repeat: usize::MAX,
        } = self
        {
            return None;
        }
        let mut rest = pattern.as_bytes();
        let mut in_class = false;
        loop {
            rest = match rest {
                [] => return None,
                [b'\\', b'\\', b'p' | b'P' | b'u', b'{', ..] if !self.beyond_python => {
                    return Some("`\\p{..}` and `\\u{..}` are not in the grammar");
                }
                [b'\\', b'\\', b'b' | b'B', ..] if !in_class && !self.word_boundaries => {
                    return Some("`\\b` and `\\B` are not in the grammar");
                }
                [b'\\', b'\\', b'1'..=b'9' | b'k', ..] if !in_class && !self.backtracking => {
                    return Some("backreferences are not in the grammar");
                }
                [b'\\', b'\\', b'\\', _, tail @ ..]
                | [b'\\', b'\\', _, tail @ ..]
                | [b'\\', _, tail @ ..] => tail,
                [bracket @ (b'[' | b']'), tail @ ..] => {
                    in_class = *bracket == b'[';
                    tail
                }
                [_, tail @ ..] if in_class => tail,
                [b'(', b'?', b'=' | b'!', tail @ ..]
                | [b'(', b'?', b'<', b'=' | b'!', tail @ ..] => {
                    if !self.backtracking {
                        return Some("lookaround is not in the grammar");
                    }
                    tail
                }
                [b'(', b'?', b'<', ..] if !self.beyond_python => {
                    return Some("named groups are not in the grammar");
                }
                [b'{', tail @ ..] if largest_count(tail) > self.max_repeat => {
                    return Some("a counted range this large is not in the grammar");
                }
                [_, tail @ ..] => tail,
            };
        }
    }
}

/// The larger number of `n}` or `n,m}`.
const fn largest_count(mut rest: &[u8]) -> usize {
    let (mut largest, mut count) = (0, 0_usize);
    while let [byte @ (b'0'..=b'9' | b','), tail @ ..] = rest {
        rest = tail;
        count = match *byte {
            b',' => 0,
            digit => count.saturating_mul(10).saturating_add((digit - b'0') as usize),
        };
        if count > largest {
            largest = count;
        }
    }
    largest
}
