//! Keeps a model's text, or a file's name, from steering the terminal.

/// Control characters, and those that reorder or hide the text around them.
fn steers(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}'
        )
}

/// Text as one harmless line. The escapes are JSON's, so compact JSON keeps its meaning.
pub(crate) fn line(text: &str) -> String {
    let mut line = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if steers(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}
