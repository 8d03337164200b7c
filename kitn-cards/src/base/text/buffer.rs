//! The one text buffer. Const evaluation pays per step and most for a call, so it copies whole
//! slices without calling anything, and never re-validates UTF-8.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Appends to borrowed bytes. Past their end it only counts, so one pass also measures.
///
/// It stores whole strings end to end from the start, and never writes the last byte. Nothing
/// else moves `len`, and nothing copies a `Text`: a writer that wants to own one
/// [takes](Self::take) it.
pub(crate) struct Text<'b> {
    bytes: *mut [u8],
    /// The length of the bytes, or 0 while quoting, so that a push makes only one test.
    room: usize,
    /// Bytes pushed, stored or not.
    len: usize,
    /// The JSON strings, one inside another, that text is going into.
    quotes: u8,
    borrow: PhantomData<&'b mut [u8]>,
}

/// Copies `$len` bytes of a string to position `$at`. It casts, since `as_ptr` is a call.
macro_rules! copy {
    ($from:ident, $len:ident, $out:ident, $at:expr) => {
        // This stable alias is the intrinsic itself, where `ptr`'s is three calls.
        #[allow(deprecated)]
        std::intrinsics::copy_nonoverlapping(
            $from as *const str as *const u8,
            &raw mut (*$out.bytes)[$at],
            $len,
        );
    };
}

/// The body of a push, for each of these strings.
macro_rules! append {
    ($out:ident, $($text:ident),+) => {$(
        // `size_of_val` costs const evaluation one call, and `str::len` costs four.
        let len = size_of_val($text);
        let end = $out.len + len;
        if end < $out.room {
            // SAFETY: `$out.len..end` lies within the bytes, which are borrowed exclusively.
            unsafe {
                copy!($text, len, $out, $out.len);
            }
            $out.len = end;
        } else if $out.quotes > 0 {
            $out.push_quoted($text);
        } else {
            $out.len = end;
        }
    )+};
}

/// Methods that push fixed ASCII, alone or around a string. It is stored as an array, which takes
/// no call; the compiler checks each length.
macro_rules! punctuation {
    ($($name:ident: $before:literal $lead:literal $(, $text:ident, $after:literal $trail:literal)?;)*) => {
        const _: () = assert!($($before.is_ascii() $(&& $after.is_ascii())?)&&*);

        impl Text<'_> {$(
            pub(crate) const fn $name(&mut self $(, $text: &str)?) {
                punctuation!(@body self, $before $lead $(, $text, $after $trail)?);
            }
        )*}
    };
    (@body $out:ident, $fixed:literal $len:literal) => {
        let end = $out.len + $len;
        if end < $out.room {
            // SAFETY: `$out.len..end` lies within the bytes, which are borrowed exclusively.
            unsafe { *(&raw mut (*$out.bytes)[$out.len] as *mut [u8; $len]) = *$fixed };
            $out.len = end;
        } else {
            // SAFETY: `punctuation!` asserts that it is ASCII.
            unsafe { $out.push_ascii($fixed) };
        }
    };
    (@body $out:ident, $before:literal $lead:literal, $text:ident, $after:literal $trail:literal) => {
        let len = size_of_val($text);
        let start = $out.len + $lead;
        let stop = start + len;
        let end = stop + $trail;
        if end < $out.room {
            // SAFETY: `$out.len..end` lies within the bytes, which are borrowed exclusively.
            unsafe {
                *(&raw mut (*$out.bytes)[$out.len] as *mut [u8; $lead]) = *$before;
                copy!($text, len, $out, start);
                if $trail > 0 {
                    *(&raw mut (*$out.bytes)[stop] as *mut [u8; $trail]) = *$after;
                }
            }
            $out.len = end;
        } else {
            // SAFETY: `punctuation!` asserts that both are ASCII.
            unsafe {
                $out.push_ascii($before);
                $out.push($text);
                $out.push_ascii($after);
            }
        }
    };
}

punctuation! {
    push_open_brace: b"{" 1;
    push_close_brace: b"}" 1;
    push_quote: b"\"" 1;
    push_next: b"," 1, text, b"" 0;
    push_string: b"\"" 1, text, b"\"" 1;
    push_next_string: b",\"" 2, text, b"\"" 1;
    push_key: b"\"" 1, name, b"\":" 2;
    push_next_key: b",\"" 2, name, b"\":" 2;
    push_next_description: b",\"description\":\"" 16, text, b"" 0;
}

impl<'b> Text<'b> {
    const fn new(bytes: &'b mut [u8]) -> Self {
        Self { room: bytes.len(), bytes, len: 0, quotes: 0, borrow: PhantomData }
    }

    /// A buffer that stores nothing, and only counts.
    pub(crate) const fn discarding() -> Self {
        Self::new(&mut [])
    }

    /// The buffer, for a writer that wants to own it. Assign it back afterwards.
    pub(crate) const fn take(&mut self) -> Self {
        std::mem::replace(self, Self::discarding())
    }

    /// Runs `write` on a heap buffer that fits.
    pub(crate) fn collect<R>(mut write: impl FnMut(&mut Text<'_>) -> R) -> (String, R) {
        let mut bytes = vec![0; 8192];
        loop {
            let mut text = Text::new(&mut bytes);
            let result = write(&mut text);
            let len = text.len;
            if len < bytes.len() {
                bytes.truncate(len);
                return (String::from_utf8(bytes).expect("only strings were pushed"), result);
            }
            bytes.resize(len + 1, 0);
        }
    }

    pub(crate) const fn len(&self) -> usize {
        self.len
    }

    /// Enters or leaves a JSON string, in which quotes need escaping. Strings can nest.
    pub(crate) const fn set_quoted(&mut self, quoted: bool) {
        self.quotes = if quoted { self.quotes + 1 } else { self.quotes - 1 };
        self.room = if self.quotes > 0 { 0 } else { self.bytes.len() };
    }

    pub(crate) const fn push(&mut self, text: &str) {
        append!(self, text);
    }

    pub(crate) const fn push_after(&mut self, before: &str, text: &str) {
        append!(self, before, text);
    }

    /// # Safety
    ///
    /// The bytes must be ASCII.
    const unsafe fn push_ascii(&mut self, ascii: &[u8]) {
        // SAFETY: ASCII is UTF-8.
        self.push(unsafe { &*(ascii as *const [u8] as *const str) });
    }

    pub(crate) const fn push_all(&mut self, mut pieces: &[&str]) {
        while let &[piece, ref rest @ ..] = pieces {
            append!(self, piece);
            pieces = rest;
        }
    }

    /// Pushes JSON text as the inside of a JSON string.
    pub(crate) const fn push_escaping(&mut self, mut json: &str) {
        let mut at = 0;
        let mut rest = json.as_bytes();
        while let [byte, tail @ ..] = rest {
            rest = tail;
            if let b'"' | b'\\' = *byte {
                let (plain, special) = json.split_at(at);
                self.push_after(plain, "\\");
                (json, at) = (special, 0);
            }
            at += 1;
        }
        self.push(json);
    }

    const fn push_quoted(&mut self, json: &str) {
        self.set_quoted(false);
        self.push_escaping(json);
        self.set_quoted(true);
    }

    pub(crate) const fn push_count(&mut self, count: usize) {
        self.push_unsigned(count as u128);
    }

    pub(crate) const fn push_integer(&mut self, integer: i128) {
        if integer < 0 {
            self.push("-");
            self.push_unsigned(integer.unsigned_abs());
        } else {
            self.push_unsigned(integer as u128);
        }
    }

    const fn push_unsigned(&mut self, mut number: u128) {
        let (mut end, mut rest) = (self.len + 1, number);
        while rest > 9 {
            end += 1;
            rest /= 10;
        }
        // Digits need no escaping, so they are stored while quoting too.
        if end < self.room || end < self.bytes.len() {
            let mut at = end;
            while at > self.len {
                at -= 1;
                // SAFETY: `at` lies within the bytes, which are borrowed exclusively.
                unsafe { (*self.bytes)[at] = b'0' + (number % 10) as u8 };
                number /= 10;
            }
        }
        self.len = end;
    }
}

/// `N` bytes that own what a [`Text`] wrote. NULs follow it, so they are always UTF-8.
pub(crate) struct Filled<const N: usize>([u8; N]);

impl<const N: usize> Filled<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    /// Starts afresh, since new text could end inside a character of the old.
    pub(crate) const fn text(&mut self) -> Text<'_> {
        self.0 = [0; N];
        Text::new(&mut self.0)
    }

    pub(crate) const fn is_empty(&self) -> bool {
        self.0[0] == 0
    }

    /// The first `len` bytes, which must end between characters.
    pub(crate) const fn prefix(&self, len: usize) -> &str {
        assert!(len == N || !matches!(self.0[len], 0x80..=0xBF), "the end is inside a character");
        // SAFETY: the bytes are whole strings laid end to end, and then NULs, and `len` is at
        // their end or at a character's start. `split_at` would take a dozen calls to see that.
        unsafe {
            &*(std::ptr::slice_from_raw_parts(&raw const self.0 as *const u8, len) as *const str)
        }
    }

    /// What was written, up to the first string that did not fit. It takes a step for each byte.
    pub(crate) const fn as_str(&self) -> &str {
        let mut len = 0;
        while self.0[len] != 0 {
            len += 1;
        }
        self.prefix(len)
    }
}

#[cfg(test)]
mod tests {
    use super::{Filled, Text};

    #[test]
    fn a_taken_buffer_has_one_writer() {
        let mut filled = Filled::<8>::EMPTY;
        let mut text = filled.text();
        let mut taken = text.take();
        taken.push("é");
        text.push("a");
        text = taken;
        text.push("b");
        assert_eq!(filled.as_str(), "éb");
    }

    #[test]
    fn new_text_leaves_none_of_the_old() {
        let mut filled = Filled::<8>::EMPTY;
        filled.text().push("éé");
        filled.text().push("a");
        assert_eq!(filled.prefix(4), "a\0\0\0");
    }

    #[test]
    fn nothing_is_stored_after_a_string_that_does_not_fit() {
        let mut filled = Filled::<4>::EMPTY;
        let mut text = filled.text();
        text.push_all(&["a", "€", "b"]);
        assert_eq!((text.len(), filled.as_str()), (5, "a"));
    }

    #[test]
    #[should_panic]
    fn a_prefix_cannot_split_a_character() {
        let mut filled = Filled::<4>::EMPTY;
        filled.text().push("é");
        filled.prefix(1);
    }

    #[test]
    fn text_is_collected_whole_around_the_first_capacity() {
        for len in 8190..8195 {
            assert_eq!(Text::collect(|out| out.push(&"a".repeat(len))).0, "a".repeat(len));
        }
    }

    #[test]
    fn punctuation_is_escaped_while_quoting() {
        let write = |out: &mut Text<'_>| {
            out.push_next_key("a");
            out.set_quoted(true);
            out.push_next_key("a");
            out.push_count(10);
            out.push_quote();
        };
        assert_eq!(Text::collect(write).0, r#","a":,\"a\":10\""#);
    }

    #[test]
    fn integers_are_written_in_full() {
        for integer in [0, 9, 10, -1, i128::MIN, i128::MAX] {
            assert_eq!(Text::collect(|out| out.push_integer(integer)).0, integer.to_string());
        }
    }
}
