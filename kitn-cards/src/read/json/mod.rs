//! JSON as one flat vector of nodes, which is what the reader's stages hand to each other.

mod compare;
mod mend;
mod parse;
mod tokens;
mod value;
mod write;

pub(crate) use compare::repeats;
pub(crate) use parse::Parser;
pub(crate) use tokens::{BadToken, plain_end, unescape};
pub(crate) use write::Writer;

use crate::Keyword;
use crate::base::issue::{Issue, Path, Segment};
use crate::base::rule::{Num, same_bytes};
use crate::schema::Kinds;

/// One value. Its nodes are in document order: a container, then its items, or its keys and values.
#[derive(Clone, Default)]
pub struct Json {
    pub(crate) nodes: Vec<Node>,
    pub(crate) text: Strings,
}

/// The input, followed by whatever was decoded or made from it. Nodes point into it.
#[derive(Clone, Default)]
pub(crate) struct Strings(String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Node {
    Null,
    Bool(bool),
    Integer(i64),
    /// With how many decimals it was written with, if it came from text.
    Float(f64, Option<u8>),
    /// A number with more digits than the other two are sure to hold, or a map's integer key.
    Digits(Span),
    String(Span),
    /// A key that was written as a struct's field, or that the checker supplied.
    Field(Span),
    /// `size` counts the nodes of the whole value.
    Array {
        len: u32,
        size: u32,
    },
    /// `plan` says what the object was checked as.
    Object {
        len: u32,
        size: u32,
        plan: u32,
    },
    /// An `Option` that was written as `None`: absent or `null`, depending on where it is.
    None,
    /// Tells serde that the `null` after it is a value, and not `None`.
    Some,
    /// A member's value that no type takes, which steers serde away from an untagged variant.
    Decoy,
}

impl Span {
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.len as usize
    }
}

impl Node {
    /// How many nodes the value takes.
    #[inline]
    pub(crate) fn size(self) -> usize {
        match self {
            Self::Array { size, .. } | Self::Object { size, .. } => size as usize,
            Self::Some => 2,
            _ => 1,
        }
    }

    /// How many items or members it has.
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Array { len, .. } | Self::Object { len, .. } => len as usize,
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn kind(self) -> Kinds {
        match self {
            Self::Null | Self::None | Self::Some | Self::Decoy => Kinds::NULL,
            Self::Bool(_) => Kinds::BOOLEAN,
            Self::Integer(_) | Self::Float(..) | Self::Digits(_) => Kinds::NUMBER,
            Self::String(_) | Self::Field(_) => Kinds::STRING,
            Self::Array { .. } => Kinds::ARRAY,
            Self::Object { .. } => Kinds::OBJECT,
        }
    }

    /// The container at `start`, which ends where the nodes do.
    #[inline]
    pub(crate) fn array(nodes: &[Self], start: usize, len: usize) -> Self {
        Self::Array { len: len as u32, size: (nodes.len() - start) as u32 }
    }

    #[inline]
    pub(crate) fn object(nodes: &[Self], start: usize, len: usize, plan: u32) -> Self {
        Self::Object { len: len as u32, size: (nodes.len() - start) as u32, plan }
    }
}

impl Strings {
    /// Positions are 32 bits, and this leaves room for what is decoded from the text.
    const MAX: usize = 1 << 31;

    #[inline]
    pub(crate) fn push(&mut self, text: &str) -> Span {
        let start = self.0.len();
        self.0.push_str(text);
        Span { start: start as u32, len: text.len() as u32 }
    }

    #[inline]
    pub(crate) fn get(&self, span: Span) -> &str {
        // Only text that is refused for its size has spans that miss.
        self.0.get(span.start as usize..span.start as usize + span.len as usize).unwrap_or_default()
    }

    /// The text of a string or a key, and `""` for any other node.
    #[inline]
    pub(crate) fn of(&self, node: Node) -> &str {
        match node {
            Node::String(span) | Node::Field(span) | Node::Digits(span) => self.get(span),
            _ => "",
        }
    }

    /// The bytes of a span, for comparisons. It skips the check for character boundaries.
    #[inline]
    pub(crate) fn bytes(&self, span: Span) -> &[u8] {
        self.0
            .as_bytes()
            .get(span.start as usize..span.start as usize + span.len())
            .unwrap_or_default()
    }

    pub(crate) fn number(&self, node: Node) -> Option<Num> {
        match node {
            Node::Integer(integer) => Some(Num::Integer(integer.into())),
            Node::Float(float, _) => Some(Num::Float(float)),
            Node::Digits(span) => Num::parse(self.get(span)),
            _ => None,
        }
    }

    /// A number's digits as they were written, unless a client's parsing has lost them.
    pub(crate) fn spelling(&self, node: Node) -> Option<String> {
        match node {
            Node::Integer(integer) => Some(integer.to_string()),
            Node::Float(float, Some(decimals)) => Some(format!("{float:.*}", decimals.into())),
            Node::Digits(span) => Some(self.get(span).to_owned()),
            _ => None,
        }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl Json {
    /// With room for the usual JSON of this many bytes. Allocators serve up to 1 KiB quickest.
    #[inline]
    fn with_room(bytes: usize) -> Self {
        let (nodes, text) = if bytes < 1000 { (64, 1024) } else { (bytes / 12, bytes + bytes / 4) };
        Self { nodes: Vec::with_capacity(nodes), text: Strings(String::with_capacity(text)) }
    }

    #[inline]
    pub(crate) fn root(&self) -> JsonRef<'_> {
        self.at(0)
    }

    #[inline]
    pub(crate) fn at(&self, at: usize) -> JsonRef<'_> {
        JsonRef { json: self, at }
    }

    /// Adds the value to other nodes, and its text to theirs.
    pub(crate) fn append_to(self, nodes: &mut Vec<Node>, text: &mut Strings) {
        let base = text.push(&self.text.0).start;
        let moved = |span: Span| Span { start: span.start.wrapping_add(base), ..span };
        nodes.extend(self.nodes.into_iter().map(|node| match node {
            Node::String(span) => Node::String(moved(span)),
            Node::Field(span) => Node::Field(moved(span)),
            Node::Digits(span) => Node::Digits(moved(span)),
            node => node,
        }));
    }

    /// Refuses what 32-bit positions cannot hold, whatever the limits allow.
    #[inline]
    pub(crate) fn check_size(&self) -> Result<(), Issue> {
        match self.text.len().max(self.nodes.len()) {
            ..Strings::MAX => Ok(()),
            _ => Err(Issue::of(Keyword::Limit, "the JSON is over 2 GiB")),
        }
    }

    /// Checks the depth of nodes that came from a Rust value, which no parser has limited.
    pub(crate) fn check_depth(&self, limit: usize) -> Result<(), Issue> {
        let mut ends = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            if let Node::Array { size, .. } | Node::Object { size, .. } = node {
                while ends.pop_if(|end| *end <= at).is_some() {}
                ends.push(at + *size as usize);
                if ends.len() > limit {
                    return Err(crate::base::limits::too_deep(limit));
                }
            }
        }
        Ok(())
    }

    /// The path of the node at `target`.
    pub(crate) fn path_to(&self, target: usize) -> Path {
        let (mut path, mut here) = (Path::default(), self.root());
        let holds = |value: &JsonRef<'_>| target < value.at + value.node().size();
        while here.at < target {
            let item = here.items().enumerate().find(|(_, item)| holds(item));
            let member = || here.members().find(|(_, value)| holds(value));
            let step = item.map(|(index, item)| (Segment::Index(index), item));
            let Some((segment, inner)) = step.or_else(|| member().map(|(k, v)| (k.into(), v)))
            else {
                break;
            };
            path.push(segment);
            here = inner;
        }
        path
    }
}

/// A value inside a [`Json`].
#[derive(Clone, Copy)]
pub(crate) struct JsonRef<'j> {
    pub(crate) json: &'j Json,
    pub(crate) at: usize,
}

impl<'j> JsonRef<'j> {
    #[inline]
    pub(crate) fn node(self) -> Node {
        self.json.nodes[self.at]
    }

    /// The text of a string or a key, and `""` for any other value.
    #[inline]
    pub(crate) fn text(self) -> &'j str {
        self.json.text.of(self.node())
    }

    pub(crate) fn number(self) -> Option<Num> {
        self.json.text.number(self.node())
    }

    /// An array's items, or an object's keys and values in turn.
    #[inline]
    pub(crate) fn children(self) -> Children<'j> {
        Children { json: self.json, at: self.at + 1, end: self.at + self.node().size() }
    }

    /// None, unless it is an array.
    #[inline]
    pub(crate) fn items(self) -> Children<'j> {
        self.children_if(Kinds::ARRAY)
    }

    /// None, unless it is an object.
    #[inline]
    pub(crate) fn members(self) -> Members<'j> {
        Members(self.children_if(Kinds::OBJECT))
    }

    #[inline]
    fn children_if(self, kind: Kinds) -> Children<'j> {
        let all = self.children();
        Children { end: if self.node().kind() == kind { all.end } else { 0 }, ..all }
    }

    #[inline(always)]
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let (Json { nodes, text }, mut at) = (self.json, self.at + 1);
        let Node::Object { len, .. } = self.node() else { return None };
        for _ in 0..len {
            match *nodes.get(at..)?.first_chunk()? {
                [_, Node::Decoy] => at += 2,
                [Node::String(own) | Node::Field(own), _]
                    if same_bytes(text.bytes(own), key.as_bytes()) =>
                {
                    return Some(self.json.at(at + 1));
                }
                [_, value] => at += 1 + value.size(),
            }
        }
        None
    }
}

#[derive(Clone)]
pub(crate) struct Children<'j> {
    json: &'j Json,
    at: usize,
    end: usize,
}

impl<'j> Children<'j> {
    #[inline]
    pub(crate) fn next_key(&mut self) -> Option<&'j str> {
        let key = self.json.nodes.get(self.at).filter(|_| self.at < self.end)?;
        self.at += 1;
        Some(self.json.text.of(*key))
    }
}

impl<'j> Iterator for Children<'j> {
    type Item = JsonRef<'j>;

    #[inline]
    fn next(&mut self) -> Option<JsonRef<'j>> {
        let child = self.json.at(self.at);
        (self.at < self.end).then(|| {
            self.at += child.node().size();
            child
        })
    }
}

/// Without the decoys.
#[derive(Clone)]
pub(crate) struct Members<'j>(Children<'j>);

impl<'j> Iterator for Members<'j> {
    type Item = (&'j str, JsonRef<'j>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (key, value) = (self.0.next()?, self.0.next()?);
            if !matches!(value.node(), Node::Decoy) {
                return Some((key.text(), value));
            }
        }
    }
}
