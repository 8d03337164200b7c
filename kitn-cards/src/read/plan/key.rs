use super::Name;

/// The first 16 bytes of some text, with zeros past its end.
#[derive(Clone, Copy)]
pub(crate) struct Window(u64, u64);

impl Window {
    /// Of `rest`, which is an end of `text`.
    #[inline(always)]
    pub(crate) fn of(rest: &[u8], text: &[u8]) -> Self {
        rest.first_chunk().map_or_else(|| Self::padded(rest, text), Self::whole)
    }

    #[inline(always)]
    fn whole(bytes: &[u8; 16]) -> Self {
        let (words, _) = bytes.as_chunks();
        Self(u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1]))
    }

    #[cold]
    fn padded(rest: &[u8], text: &[u8]) -> Self {
        let bytes = match text.last_chunk() {
            Some(last) => u128::from_le_bytes(*last).unbounded_shr(8 * (16 - rest.len() as u32)),
            None => rest.iter().rfold(0, |bytes, byte| bytes << 8 | u128::from(*byte)),
        };
        Self(bytes as u64, (bytes >> 64) as u64)
    }
}

/// A name, ready to be compared with JSON text eight bytes at a time.
#[derive(Clone)]
pub(crate) struct Key {
    head: Window,
    mask: Window,
    /// `"name":`
    pub(crate) json: String,
    pub(crate) name: Name,
}

impl Key {
    pub(crate) fn new(name: Name) -> Self {
        let json = format!("{}:", serde_json::Value::from(&*name.text));
        let [head, mask] =
            [json.as_bytes(), &vec![0xFF; json.len()]].map(|text| Window::of(text, text));
        Self { head, mask, json, name }
    }

    /// Whether the text, whose start is in the window, starts with this key and its colon.
    #[inline(always)]
    pub(crate) fn starts(&self, window: Window, text: &[u8]) -> bool {
        window.0 & self.mask.0 == self.head.0
            && window.1 & self.mask.1 == self.head.1
            && (self.json.len() <= 16 || text.starts_with(self.json.as_bytes()))
    }
}
