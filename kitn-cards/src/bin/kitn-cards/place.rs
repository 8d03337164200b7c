//! Line numbers, counted from 1.

/// The line that holds the byte at this offset. A line ends with LF, CRLF or CR.
pub(crate) fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |at: &usize| match bytes[*at..] {
        [b'\r', b'\n', ..] => false,
        [b'\r' | b'\n', ..] => true,
        _ => false,
    };
    1 + (0..offset).filter(ends_line).count()
}

/// The line on which a slice of the text starts.
pub(crate) fn line_of(part: &str, text: &str) -> usize {
    line_at(text.as_bytes(), part.as_ptr().addr() - text.as_ptr().addr())
}
