//! The one text buffer. Const evaluation pays per step, so it copies whole slices and never
//! re-validates UTF-8; the safe spellings of both cost four times the compile time.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Appends to borrowed bytes. Past their end it only counts, so one pass also measures.
pub(crate) struct Text<'b> {
    start: *mut [u8],
    capacity: usize,
    /// The owner's count of the bytes stored.
    stored: Option<&'b mut usize>,
    /// Bytes pushed, stored or not.
    len: usize,
    /// Whether text is going inside a JSON string, and so needs its quotes escaped.
    pub(crate) quoted: bool,
    bytes: PhantomData<&'b mut [u8]>,
}

impl<'b> Text<'b> {
    pub(crate) const fn new(bytes: &'b mut [u8]) -> Self {
        let capacity = bytes.len();
        let start = bytes as *mut [u8];
        Self { start, capacity, stored: None, len: 0, quoted: false, bytes: PhantomData }
    }

    /// A buffer for output that nobody wants.
    pub(crate) const fn discarding() -> Self {
        Self::new(&mut [])
    }

    /// Runs `write` on a heap buffer that fits.
    pub(crate) fn collect<R>(mut write: impl FnMut(&mut Text<'_>) -> R) -> (String, R) {
        let mut bytes = vec![0; 8192];
        loop {
            let mut text = Text::new(&mut bytes);
            let result = write(&mut text);
            let len = text.len;
            let fits = len <= bytes.len();
            bytes.resize(len, 0);
            if fits {
                return (String::from_utf8(bytes).expect("only strings were pushed"), result);
            }
        }
    }

    pub(crate) const fn len(&self) -> usize {
        self.len
    }

    pub(crate) const fn push(&mut self, text: &str) {
        if self.quoted {
            return self.push_quoted(text);
        }
        // Casts and indexing in place of `as_bytes`, `as_ptr` and `add`: each call is a frame to interpret.
        let source = text as *const str as *const [u8];
        let end = self.len + source.len();
        if end <= self.capacity && end > self.len {
            // SAFETY: `len..end` lies within the bytes, which are borrowed exclusively.
            unsafe {
                std::ptr::copy_nonoverlapping(
                    source as *const u8,
                    &raw mut (*self.start)[self.len],
                    end - self.len,
                )
            };
            if let Some(stored) = &mut self.stored {
                **stored = end;
            }
        }
        self.len = end;
    }

    /// Half of JSON's pieces are one byte, and storing one takes no further call.
    pub(crate) const fn push_ascii(&mut self, byte: u8) {
        assert!(byte < 0x80);
        if let (true, b'"' | b'\\') = (self.quoted, byte) {
            return self.push_quoted(if byte == b'"' { "\"" } else { "\\" });
        }
        let end = self.len + 1;
        if end <= self.capacity {
            // SAFETY: the bytes are borrowed exclusively.
            unsafe { (*self.start)[self.len] = byte };
            if let Some(stored) = &mut self.stored {
                **stored = end;
            }
        }
        self.len = end;
    }

    pub(crate) const fn push_all(&mut self, pieces: &[&str]) {
        super::each!(for piece in pieces {
            self.push(piece);
        });
    }

    /// Pushes JSON text as the inside of a JSON string.
    pub(crate) const fn push_escaping(&mut self, mut json: &str) {
        let mut at = 0;
        let mut rest = json.as_bytes();
        while let [byte, tail @ ..] = rest {
            rest = tail;
            if let b'"' | b'\\' = *byte {
                let (plain, special) = json.split_at(at);
                self.push(plain);
                self.push("\\");
                (json, at) = (special, 0);
            }
            at += 1;
        }
        self.push(json);
    }

    const fn push_quoted(&mut self, json: &str) {
        self.quoted = false;
        self.push_escaping(json);
        self.quoted = true;
    }

    /// The same buffer, for a writer that wants to own it. Follow with [`Self::catch_up`].
    pub(crate) const fn lend(&mut self) -> Text<'_> {
        let stored = match &mut self.stored {
            Some(stored) => Some(&mut **stored),
            None => None,
        };
        Text { stored, bytes: PhantomData, ..*self }
    }

    /// Moves on to where the borrower stopped.
    pub(crate) const fn catch_up(&mut self, len: usize) {
        assert!(len >= self.len);
        self.len = len;
    }

    pub(crate) const fn push_count(&mut self, count: usize) {
        self.push_unsigned(count as u128);
    }

    pub(crate) const fn push_integer(&mut self, integer: i128) {
        if integer < 0 {
            self.push("-");
        }
        self.push_unsigned(integer.unsigned_abs());
    }

    const fn push_unsigned(&mut self, number: u128) {
        let mut unit = 1;
        while number / unit >= 10 {
            unit *= 10;
        }
        while unit > 0 {
            self.push_ascii(b'0' + (number / unit % 10) as u8);
            unit /= 10;
        }
    }
}

/// `N` bytes that own what a [`Text`] wrote.
pub(crate) struct Filled<const N: usize> {
    bytes: [u8; N],
    stored: usize,
}

impl<const N: usize> Filled<N> {
    pub(crate) const EMPTY: Self = Self { bytes: [0; N], stored: 0 };

    pub(crate) const fn text(&mut self) -> Text<'_> {
        self.stored = 0;
        let mut text = Text::new(&mut self.bytes);
        text.stored = Some(&mut self.stored);
        text
    }

    pub(crate) const fn is_empty(&self) -> bool {
        self.stored == 0
    }

    /// What was written, up to the first string that did not fit.
    pub(crate) const fn as_str(&self) -> &str {
        // SAFETY: the first `stored` bytes are whole strings, laid end to end.
        unsafe { std::str::from_utf8_unchecked(self.bytes.split_at(self.stored).0) }
    }
}
