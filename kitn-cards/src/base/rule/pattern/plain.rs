//! Recognises the everyday patterns that models write, in one pass with no allocation. Parsing one
//! in full takes longer than reading the rest of a form.

/// An upper bound on the size of one character, escape or group.
const UNIT: usize = 3;
const MAX_DEPTH: usize = 8;

/// An upper bound on the size of a pattern that is surely valid. `None` means that the full parser
/// must decide.
pub(super) fn size_bound(source: &str) -> Option<usize> {
    let mut rest = source.as_bytes();
    alternatives(&mut rest, 0).filter(|_| rest.is_empty())
}

fn take(rest: &mut &[u8], prefix: &[u8]) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// Up to a closing bracket or the end.
fn alternatives(rest: &mut &[u8], depth: usize) -> Option<usize> {
    let mut size = UNIT;
    while !matches!(rest, [] | [b')', ..]) {
        let atom = match *rest.split_off_first()? {
            b'^' | b'$' | b'|' => {
                size = size.checked_add(UNIT)?;
                continue;
            }
            b'(' if depth < MAX_DEPTH => {
                take(rest, b"?:");
                alternatives(rest, depth + 1).filter(|_| take(rest, b")"))?
            }
            b'[' => class(rest)?,
            b'\\' => is_escape(*rest.split_off_first()?).then_some(UNIT)?,
            b'(' | b']' | b'{' | b'}' | b'*' | b'+' | b'?' => return None,
            b' '..=b'~' => UNIT,
            _ => return None,
        };
        size = size.checked_add(atom.checked_mul(repeats(rest)?)?)?;
    }
    Some(size)
}

fn is_escape(byte: u8) -> bool {
    br"dws.+*?()[]{}|^$/\".contains(&byte)
}

/// After the opening bracket.
fn class(rest: &mut &[u8]) -> Option<usize> {
    take(rest, b"^");
    let is_range = |low: &u8, high: &u8| {
        let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        low <= high && kinds.iter().any(|is_kind| is_kind(low) && is_kind(high))
    };
    for members in 0_usize.. {
        *rest = match *rest {
            [b']', after @ ..] | [b'-', b']', after @ ..] if members > 0 => {
                *rest = after;
                return Some(UNIT + members / 4);
            }
            [low, b'-', high, after @ ..] if is_range(low, high) => after,
            [b'\\', escape, after @ ..] if is_escape(*escape) || *escape == b'-' => after,
            [byte, after @ ..] if byte.is_ascii_alphanumeric() => after,
            [byte, after @ ..] if b" _.,+*?!@#$%/()'=".contains(byte) => after,
            _ => return None,
        };
    }
    None
}

/// How many copies of an atom the quantifier after it makes, if there is one.
fn repeats(rest: &mut &[u8]) -> Option<usize> {
    if !take(rest, b"{") {
        let _ = take(rest, b"*") || take(rest, b"+") || take(rest, b"?");
        return Some(1);
    }
    let min = count(rest)?;
    let max = if take(rest, b",") && !rest.starts_with(b"}") { count(rest)? } else { min };
    (min <= max && take(rest, b"}")).then_some(max.max(1))
}

fn count(rest: &mut &[u8]) -> Option<usize> {
    let len = rest.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let digits = rest.split_off(..len).filter(|digits| !digits.is_empty())?;
    Some(digits.iter().fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0')))
}

#[cfg(test)]
mod tests {
    use super::super::{budget::states, parse};
    use super::size_bound;

    #[test]
    fn what_it_recognises_parses_and_is_within_the_bound() {
        let pieces: Vec<_> = r"a Z 0 . ^ $ | ( ) (?: (?= [ [^ ] -] - a-z z-a * + ? { } , {2} {0,} {3,9} {9,3} \d \s \w \- \. \/ \] \\ \1 \ & _ [a-f\s] (ab|ac)"
            .split(' ')
            .collect();
        let (mut random, mut recognised) = (1_u64, 0);
        for round in 0..300_000 {
            let source: String = (0..=round % 8)
                .map(|_| {
                    random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    pieces[(random >> 33) as usize % pieces.len()]
                })
                .collect();
            if let Some(bound) = size_bound(&source) {
                assert!(parse(&source).is_ok_and(|hir| states(&hir) <= bound), "{source}");
                recognised += 1;
            }
        }
        assert!(recognised > 10_000);
    }
}
