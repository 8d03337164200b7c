//! The first stage: from text to nodes. It refuses what is not JSON, and a key that comes twice.

use super::mend::{UNCLOSED, mend};
use super::tokens::{self, BadToken, Number, plain_end, unescape};
use super::{Json, Node, Span, Strings, repeats};
use crate::base::issue::{Issue, Path, Repair, RepairKind, excerpt};
use crate::base::limits::too_deep;
use crate::base::rule::Num;
use crate::{Keyword, Limits};

pub(crate) struct Parser<'a> {
    source: &'a str,
    /// Where the source's copy starts in `text`.
    base: usize,
    nodes: &'a mut Vec<Node>,
    text: &'a mut Strings,
    depth: usize,
    max_depth: usize,
    /// The node and the position of each key that was decoded, and so points elsewhere.
    decoded_keys: Vec<(usize, usize)>,
    /// The source is mended text, so a line and column in it would mislead.
    is_mended: bool,
    error: Option<Issue>,
}

/// The position after what was parsed. `None` leaves the reason in the parser.
type Parsed = Option<usize>;

impl Json {
    /// The value that fills the source from `start` on.
    #[inline(always)]
    pub(crate) fn parse(source: &str, start: usize, max_depth: usize) -> Result<Self, Issue> {
        let mut json = Self::with_room(source.len());
        Parser::new(source, &mut json.nodes, &mut json.text, 0, max_depth).whole(start)?;
        json.check_size().map(|()| json)
    }

    /// The same for a model's loose JSON, after [`Self::parse`] has given this `refusal`.
    #[cold]
    pub(crate) fn parse_loose(
        source: &str,
        refusal: Issue,
        limits: &Limits,
    ) -> Result<(Self, Vec<Repair>), Issue> {
        let mended = (refusal.keyword == Keyword::Syntax).then(|| mend(source, limits.depth));
        let mended = match mended.flatten() {
            Some(Ok(mended)) if !mended.repairs.is_empty() => mended,
            Some(Err(issue)) => {
                // Where the text is JSON up to the mistake, the parser can say more.
                let said = [CUT_OFF, UNESCAPED_QUOTE, WRONG_BRACKET]
                    .map(|it| refusal.message.starts_with(it));
                let is_better = (issue.message == UNCLOSED && said.contains(&true))
                    || refusal.message.starts_with(&issue.message);
                return Err(if is_better { refusal } else { issue });
            }
            _ => return Err(refusal),
        };
        let mut json = Self::with_room(mended.text.len());
        let parser = Parser::new(&mended.text, &mut json.nodes, &mut json.text, 0, limits.depth);
        Parser { is_mended: true, ..parser }.whole(0)?;
        json.check_size()?;
        let (listed, more) = mended.repairs.split_at(mended.repairs.len().min(limits.issues));
        let listed = listed.iter().map(|&(node, kind)| Repair { path: json.path_to(node), kind });
        let more = more.first().map(|_| Repair { path: Path::default(), kind: RepairKind::More });
        let repairs = listed.chain(more).collect();
        Ok((json, repairs))
    }
}

const CUT_OFF: &str = "the JSON is cut off";
const WRONG_BRACKET: &str = "a bracket does not match the one that it closes";
const UNESCAPED_QUOTE: &str = "a double quote inside a string must be written \\\"";

/// What the grammar calls for next.
#[derive(Clone, Copy)]
enum Wanted {
    Value,
    Key,
    Colon,
    Separator,
}

impl<'a> Parser<'a> {
    /// Appends to these nodes a value that is already `depth` levels deep.
    #[inline]
    pub(crate) fn new(
        source: &'a str,
        nodes: &'a mut Vec<Node>,
        text: &'a mut Strings,
        depth: usize,
        max_depth: usize,
    ) -> Self {
        let base = text.len();
        text.push(source);
        Self {
            source,
            base,
            nodes,
            text,
            depth,
            max_depth,
            decoded_keys: Vec::new(),
            is_mended: false,
            error: None,
        }
    }

    pub(crate) fn whole(mut self, start: usize) -> Result<(), Issue> {
        let bytes = self.source.as_bytes();
        if let Some((next, at)) = self.value(bytes, start).map(|end| Self::token(bytes, end))
            && at < self.source.len()
        {
            self.fail(
                at,
                match next {
                    b'{' | b'[' => "a second JSON value is joined to the first",
                    _ => "there is more text after the JSON value",
                },
            );
        }
        self.error.map_or(Ok(()), Err)
    }

    /// The next byte that is not white space, or 0 at the end, and its position.
    #[inline(always)]
    fn token(bytes: &[u8], mut at: usize) -> (u8, usize) {
        loop {
            match bytes.get(at) {
                Some(&byte) if byte > b' ' => return (byte, at),
                Some(b' ' | b'\n' | b'\r' | b'\t') => at += 1,
                _ => return (0, at),
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, bytes: &[u8], at: usize) -> Parsed {
        let (first, at) = Self::token(bytes, at);
        if first == b'"' {
            return self.string(bytes, at);
        }
        match (first, at) {
            (b'-' | b'0'..=b'9', at) => self.number(bytes, at),
            (b'{', at) => self.object(at),
            (b'[', at) => self.array(at),
            (b't', at) => self.word(at, "true", Node::Bool(true)),
            (b'f', at) => self.word(at, "false", Node::Bool(false)),
            (b'n', at) => self.word(at, "null", Node::Null),
            (_, at) => self.expected(at, Wanted::Value),
        }
    }

    #[inline(always)]
    fn word(&mut self, at: usize, word: &str, node: Node) -> Parsed {
        let rest = &self.source.as_bytes()[at..];
        if !rest.starts_with(word.as_bytes()) {
            let is_cut = word.as_bytes().starts_with(rest);
            return self.expected(if is_cut { self.source.len() } else { at }, Wanted::Value);
        }
        self.nodes.push(node);
        Some(at + word.len())
    }

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span {
        Span { start: (self.base + start) as u32, len: (end - start) as u32 }
    }

    #[inline(always)]
    fn number(&mut self, bytes: &[u8], at: usize) -> Parsed {
        let (node, end) = match tokens::number(bytes, at) {
            Ok((Number::Integer(integer), end)) => (Node::Integer(integer), end),
            Ok((Number::Float(float, decimals), end)) => (Node::Float(float, Some(decimals)), end),
            Ok((Number::Other, end)) if Num::is_finite(&self.source[at..end]) => {
                (Node::Digits(self.span(at, end)), end)
            }
            Ok((Number::Other, _)) => return self.fail(at, "a number is too large"),
            Err(bad) => return self.bad_token(at, bad),
        };
        self.nodes.push(node);
        Some(end)
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], quote: usize) -> Parsed {
        let end = plain_end(bytes, quote + 1);
        if bytes.get(end) != Some(&b'"') {
            return self.escaped_string(quote + 1, end);
        }
        self.nodes.push(Node::String(self.span(quote + 1, end)));
        Some(end + 1)
    }

    /// `start..end` is the string's first plain run.
    #[inline(never)]
    fn escaped_string(&mut self, mut start: usize, mut end: usize) -> Parsed {
        let (bytes, first) = (self.source.as_bytes(), self.text.len());
        loop {
            self.text.push(&self.source[start..end]);
            if bytes.get(end) == Some(&b'"') {
                let span = Span { start: first as u32, len: (self.text.len() - first) as u32 };
                self.nodes.push(Node::String(span));
                return Some(end + 1);
            }
            match unescape(&bytes[end..]) {
                Ok((character, len)) => {
                    self.text.0.push(character);
                    start = end + len;
                }
                Err(bad) => return self.bad_token(end, bad),
            }
            end = plain_end(bytes, start);
        }
    }

    /// Reserves a container's node, and gives its position.
    #[inline(always)]
    fn open(&mut self) -> Option<usize> {
        if self.depth >= self.max_depth {
            self.error = Some(too_deep(self.max_depth));
            return None;
        }
        self.depth += 1;
        self.nodes.push(Node::Null);
        Some(self.nodes.len() - 1)
    }

    /// After an item or a member: whether another follows, and the position after the mark.
    #[inline(always)]
    fn separator(&mut self, bytes: &[u8], at: usize, close: u8) -> Option<(bool, usize)> {
        match Self::token(bytes, at) {
            (b',', at) => Some((true, at + 1)),
            (mark, at) if mark == close => Some((false, at + 1)),
            (_, at) => {
                self.expected(at, Wanted::Separator);
                None
            }
        }
    }

    /// The same, after the opening bracket.
    #[inline(always)]
    fn first(bytes: &[u8], bracket: usize, close: u8) -> (bool, usize) {
        let (mark, at) = Self::token(bytes, bracket + 1);
        if mark == close { (false, at + 1) } else { (true, at) }
    }

    fn array(&mut self, bracket: usize) -> Parsed {
        let (start, mut len, bytes) = (self.open()?, 0, self.source.as_bytes());
        let (mut more, mut at) = Self::first(bytes, bracket, b']');
        while more {
            let end = self.value(bytes, at)?;
            ((more, at), len) = (self.separator(bytes, end, b']')?, len + 1);
        }
        self.nodes[start] = Node::array(self.nodes, start, len);
        self.depth -= 1;
        Some(at)
    }

    fn object(&mut self, brace: usize) -> Parsed {
        let (start, mut len, bytes) = (self.open()?, 0, self.source.as_bytes());
        // A bit for each key, by its length and its ends. Keys with different bits differ.
        let (mut bits, decoded_keys) = (0_u64, self.decoded_keys.len());
        let (mut more, mut at) = Self::first(bytes, brace, b'}');
        while more {
            let (quote, key) = Self::token(bytes, at);
            if quote != b'"' {
                return self.expected(key, Wanted::Key);
            }
            let mut end = plain_end(bytes, key + 1);
            if let Some([last, b'"']) = bytes.get(end - 1..=end) {
                bits |= 1
                    << (((end - key) * 11 + usize::from(bytes[key + 1]) * 5 + usize::from(*last))
                        % 64);
                self.nodes.push(Node::String(self.span(key + 1, end)));
                end += 1;
            } else {
                self.decoded_keys.push((self.nodes.len(), key));
                end = self.escaped_string(key + 1, end)?;
            }
            let end = match Self::token(bytes, end) {
                (b':', colon) => self.value(bytes, colon + 1)?,
                (_, at) => return self.expected(at, Wanted::Colon),
            };
            ((more, at), len) = (self.separator(bytes, end, b'}')?, len + 1);
        }
        self.nodes[start] = Node::object(self.nodes, start, len, 0);
        self.depth -= 1;
        if (bits.count_ones() as usize) < len {
            self.check_keys(start)?;
        }
        self.decoded_keys.truncate(decoded_keys);
        Some(at)
    }

    /// Refuses a duplicate key in the object whose node is at `start`.
    #[inline(never)]
    fn check_keys(&mut self, start: usize) -> Option<()> {
        let positions = || {
            let next = |key: &usize| self.nodes.get(key + 1).map(|value| key + 1 + value.size());
            std::iter::successors(Some(start + 1), next).take(self.nodes[start].len())
        };
        let keys = positions().map(|at| Some(self.text.of(self.nodes[at])));
        let Some(&(later, _)) = repeats(keys, self.nodes[start].len()).first() else {
            return Some(());
        };
        let repeat = positions().nth(later)?;
        let key = self.nodes[repeat];
        let at = match (self.decoded_keys.iter().find(|(node, _)| *node == repeat), key) {
            (Some((_, at)), _) => *at,
            (_, Node::String(span)) => span.start as usize - self.base - 1,
            _ => 0,
        };
        self.fail(at, &format!("duplicate key {}", excerpt(self.text.of(key)))).map(drop)
    }

    #[cold]
    fn expected(&mut self, at: usize, wanted: Wanted) -> Parsed {
        let (before, rest) = self.source.split_at(self.source.floor_char_boundary(at));
        let is_mark = rest.starts_with([',', ':', ']', '}']);
        let mistake = match wanted {
            _ if rest.starts_with("//") || rest.starts_with("/*") => "JSON has no comments",
            Wanted::Value if is_mark => "a value is missing",
            Wanted::Value if rest.starts_with("```") => "a code fence is not part of JSON",
            Wanted::Value if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                "JSON has no such number"
            }
            Wanted::Value => r#"text must be in double quotes, as in "text""#,
            Wanted::Key if rest.starts_with('}') => "a comma has no key after it",
            Wanted::Key => r#"a key must be in double quotes, as in {"key": 1}"#,
            Wanted::Colon => r#"a key needs a colon and a value, as in {"key": 1}"#,
            _ if rest.starts_with([']', '}']) => WRONG_BRACKET,
            _ if before.trim_ascii_end().ends_with('"')
                && !rest.starts_with(['"', '{', '[', ':']) =>
            {
                UNESCAPED_QUOTE
            }
            Wanted::Separator => "a comma is missing",
        };
        self.fail(at, &format!("{mistake}; see {}", excerpt(rest)))
    }

    #[cold]
    fn bad_token(&mut self, at: usize, bad: BadToken) -> Parsed {
        match bad {
            BadToken::CutOff => self.fail(self.source.len(), ""),
            BadToken::Malformed(cause) => self.fail(at, cause),
        }
    }

    #[cold]
    fn fail(&mut self, at: usize, cause: &str) -> Parsed {
        let cause = if at >= self.source.len() { CUT_OFF } else { cause };
        let before = &self.source[..self.source.floor_char_boundary(at)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        let place = format!(", at line {line}, column {column}");
        let message = format!("{cause}{}", if self.is_mended { "" } else { &place });
        self.error = Some(Issue::of(Keyword::Syntax, message));
        None
    }
}
