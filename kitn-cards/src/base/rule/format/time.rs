//! RFC 3339. Date libraries parse wider syntaxes than it allows, so the layout is checked here
//! and the calendar by chrono.

use chrono::NaiveDate;

fn number<const N: usize>(digits: [u8; N]) -> Option<u32> {
    digits.iter().try_fold(0, |sum, digit| {
        digit.is_ascii_digit().then(|| sum * 10 + u32::from(digit - b'0'))
    })
}

pub(super) fn is_date(text: &[u8]) -> bool {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = text else { return false };
    let date = || {
        NaiveDate::from_ymd_opt(
            number([y0, y1, y2, y3])? as i32,
            number([m0, m1])?,
            number([d0, d1])?,
        )
    };
    date().is_some()
}

/// `HH:MM`, in minutes.
fn minutes(text: &[u8]) -> Option<i32> {
    let &[h0, h1, b':', m0, m1] = text else { return None };
    let (hour, minute) = (number([h0, h1])?, number([m0, m1])?);
    (hour < 24 && minute < 60).then_some((hour * 60 + minute) as i32)
}

pub(super) fn is_time(text: &[u8]) -> bool {
    let valid = || {
        let (clock, &[b':', s0, s1, ref rest @ ..]) = text.split_at_checked(5)? else {
            return None;
        };
        let zone = match rest {
            [b'.', b'0'..=b'9', more @ ..] => {
                &more[more.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
            }
            _ => rest,
        };
        let offset = match zone {
            b"Z" | b"z" => 0,
            [b'+', offset @ ..] => minutes(offset)?,
            [b'-', offset @ ..] => -minutes(offset)?,
            _ => return None,
        };
        const DAY: i32 = 24 * 60;
        let (second, utc) = (number([s0, s1])?, (minutes(clock)? - offset).rem_euclid(DAY));
        // A leap second comes only at the end of a UTC day.
        Some(second < 60 || (second == 60 && utc == DAY - 1))
    };
    valid().unwrap_or(false)
}

pub(super) fn is_date_time(text: &[u8]) -> bool {
    matches!(text.split_at_checked(10), Some((date, [b'T' | b't', time @ ..])) if is_date(date) && is_time(time))
}

pub(super) fn is_duration(text: &str) -> bool {
    let Some(text) = text.strip_prefix('P') else { return false };
    match text.split_once('T') {
        Some((date, time)) => (date.is_empty() || is_run_of(date, "YMD")) && is_run_of(time, "HMS"),
        None => is_run_of(text, "YMD") || is_run_of(text, "W"),
    }
}

/// Whether the text is amounts of neighbouring units, in order, like `1Y2M`.
fn is_run_of(text: &str, units: &str) -> bool {
    let mut given = String::new();
    for amount in text.split_inclusive(|character: char| !character.is_ascii_digit()) {
        match amount.as_bytes() {
            [b'0'..=b'9', .., unit @ b'A'..=b'Z'] if given.len() < units.len() => {
                given.push(*unit as char)
            }
            _ => return false,
        }
    }
    !given.is_empty() && units.contains(&given)
}
