//! Short cuts for the events that carry one fragment, which are nearly all of a stream.
//!
//! Each gives `None` for anything else, and the format's typed event reads that.

use jiter::Jiter;

/// A piece of text or of arguments. Its buffers serve every event.
#[derive(Default)]
pub(super) struct Fragment {
    pub(super) index: u64,
    pub(super) is_text: bool,
    pub(super) text: String,
    tape: Vec<u8>,
}

impl Fragment {
    /// Reads a `content_block_delta` with its members in Anthropic's own order.
    pub(super) fn anthropic(&mut self, json: &str) -> Option<()> {
        let rest = json.strip_prefix(r#"{"type":"content_block_delta","index":"#)?;
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        self.index = digits.parse().ok()?;
        let text = rest.strip_prefix(r#","delta":{"type":"text_delta","text":"#);
        self.is_text = text.is_some();
        let rest = text.or_else(|| {
            rest.strip_prefix(r#","delta":{"type":"input_json_delta","partial_json":"#)
        })?;
        let string = rest.trim_ascii_end().strip_suffix('}')?.trim_ascii_end().strip_suffix('}')?;
        self.scan(string, |fragment, json| fragment.take_text(json))
    }

    /// Reads a Responses delta of text or of arguments that starts with its `type`.
    pub(super) fn responses(&mut self, json: &str) -> Option<()> {
        self.is_text = json.starts_with(r#"{"type":"response.output_text.delta""#);
        if !self.is_text && !json.starts_with(r#"{"type":"response.function_call_arguments.delta""#)
        {
            return None;
        }
        self.index = 0;
        self.text.clear();
        self.scan(json, |fragment, json| {
            let mut key = json.next_object_bytes().ok()?;
            while let Some(name) = key {
                match name {
                    b"delta" => fragment.take_text(json)?,
                    b"output_index" => fragment.index = index(json)?,
                    // An escape may spell one of those.
                    _ if name.contains(&b'\\') => return None,
                    _ => json.next_skip().ok()?,
                }
                key = json.next_key_bytes().ok()?;
            }
            Some(())
        })
    }

    fn scan(
        &mut self,
        json: &str,
        read: impl FnOnce(&mut Self, &mut Jiter<'_>) -> Option<()>,
    ) -> Option<()> {
        let mut json = Jiter::with_tape(json.as_bytes(), std::mem::take(&mut self.tape));
        let read = read(self, &mut json).and_then(|()| json.finish().ok());
        self.tape = json.into_tape();
        read
    }

    fn take_text(&mut self, json: &mut Jiter<'_>) -> Option<()> {
        json.next_str().ok()?.clone_into(&mut self.text);
        Some(())
    }
}

fn index(json: &mut Jiter<'_>) -> Option<u64> {
    str::from_utf8(json.next_number_bytes().ok()?).ok()?.parse().ok()
}
