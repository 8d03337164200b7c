//! What a derive's input means, once serde's attributes and ours are read.

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::{Generics, Ident, LitInt, Member, Path, Type};

use crate::json::Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Tool,
    Card,
    Data,
}

pub(crate) struct Item {
    pub(crate) ident: Ident,
    pub(crate) generics: Generics,
    pub(crate) library: Path,
    pub(crate) notes: Notes,
    pub(crate) body: Body,
    pub(crate) card: Option<CardOptions>,
    /// It has `#[repr(packed)]`, so its fields cannot be borrowed.
    pub(crate) packed: bool,
}

pub(crate) enum Body {
    Struct {
        fields: Fields,
        tag: Option<(String, Name)>,
    },
    /// On the wire it is its one field.
    Transparent(Box<Field>),
    /// On the wire it is another type: `from`, `try_from` or `as`.
    StandIn(Box<Type>, Vec<Held>),
    Enum(Tagging, Vec<Variant>),
    /// A mistake has been reported.
    Unknown,
}

/// A field of a type that another stands for.
pub(crate) struct Held {
    pub(crate) variant: Option<Ident>,
    pub(crate) member: Member,
}

#[derive(Clone)]
pub(crate) enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

pub(crate) struct Variant {
    pub(crate) ident: Ident,
    pub(crate) name: Name,
    pub(crate) notes: Notes,
    pub(crate) fields: Fields,
    pub(crate) untagged: bool,
    /// It has `#[default]`.
    pub(crate) default: bool,
}

pub(crate) struct Fields {
    pub(crate) style: Style,
    /// Without those that serde does not read.
    pub(crate) list: Vec<Field>,
    pub(crate) closed: bool,
    pub(crate) rules: Vec<Rule>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Named,
    Tuple,
    Newtype,
    Unit,
}

pub(crate) struct Field {
    pub(crate) member: Member,
    pub(crate) name: Name,
    /// The type that it is on the wire.
    pub(crate) ty: Type,
    /// Whether `ty` is from `as`, and so not the field's own.
    pub(crate) stands_in: bool,
    /// Where it is marked as one that the app fills in.
    pub(crate) server_at: Option<Span>,
    pub(crate) notes: Notes,
    pub(crate) presence: Presence,
    /// Where serde is told that it may leave the field out.
    pub(crate) skipped_at: Option<Span>,
    pub(crate) skip: Option<Skip>,
    /// Where it is given a deserializer of its own.
    pub(crate) custom_at: Option<Span>,
    pub(crate) borrow: Option<Borrow>,
    pub(crate) span: Span,
}

/// A `skip_serializing_if` that may leave out more than `None`.
pub(crate) struct Skip {
    pub(crate) test: syn::ExprPath,
    /// An expression for the default that serde gives the field.
    pub(crate) default: Option<TokenStream>,
}

/// A field that serde's derive would borrow from its input.
#[derive(Clone, Copy)]
pub(crate) struct Borrow {
    pub(crate) is_static: bool,
}

impl Borrow {
    pub(crate) const ERROR: &str = "this field would borrow from the text of a call, which is gone once the call is read: use a type that owns its data, such as `String` for `&str`, and no `#[serde(borrow)]`";
}

/// It mirrors the library's `Presence`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    ByType,
    Always,
    Defaulted,
    TypeDefault,
    Flattened,
    Content,
}

/// A name on the wire.
#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
    pub(crate) aliases: Vec<(String, Span)>,
}

pub(crate) enum Description {
    Literal(String),
    /// An expression of type `&'static str`, which only the compiler can evaluate.
    Constant(TokenStream),
}

/// What doc comments and `#[card(..)]` say about a value.
#[derive(Default)]
pub(crate) struct Notes {
    /// An empty description hides that of the field's type.
    pub(crate) description: Option<Description>,
    pub(crate) facets: Vec<Facet>,
    pub(crate) checks: Vec<Check>,
    /// Another type stands for the value on the wire.
    pub(crate) converted: bool,
    /// serde may leave the field out although it holds a value.
    pub(crate) skippable: bool,
    pub(crate) needs_approval: bool,
}

/// A function of the user's.
pub(crate) struct Check {
    pub(crate) path: Path,
    /// Whether its last argument is the app's context.
    pub(crate) takes_context: bool,
}

pub(crate) struct Facet {
    /// As the user wrote it.
    pub(crate) key: String,
    pub(crate) span: Span,
    pub(crate) kind: FacetKind,
}

pub(crate) enum FacetKind {
    /// With the name of the library's `Keyword`.
    Count(&'static str, Count),
    Bound(&'static str, Bound),
    Default(Json),
    Examples(Json),
    Title(String),
    Hint(Json),
    Const(Json),
    Pattern(String),
    Format(String),
    UniqueBy(String),
    Schemes(Vec<String>),
    UniqueItems,
    Hard,
    Items(Vec<Facet>),
}

pub(crate) enum Count {
    Literal(LitInt),
    Constant(TokenStream),
}

pub(crate) enum Bound {
    Integer(i128),
    Decimal(String, f64),
    Constant(TokenStream),
}

pub(crate) struct Rule {
    /// A field, and the values that it must have; with none, being present is enough.
    pub(crate) when: Option<(Ident, Vec<Json>)>,
    pub(crate) fields: Vec<Ident>,
    pub(crate) all: bool,
}

pub(crate) struct CardOptions {
    pub(crate) name: String,
    pub(crate) name_span: Span,
    pub(crate) strict: Vec<Strict>,
    pub(crate) resource_uri: String,
    pub(crate) answer: AnswerOptions,
    pub(crate) version: Option<LitInt>,
    pub(crate) upgrade_from: Option<Type>,
    pub(crate) dismissible: Option<Path>,
    pub(crate) view: Option<Path>,
    pub(crate) answerable: Option<Path>,
    pub(crate) is_tool: bool,
    /// With no function, the arguments are listed.
    pub(crate) approval: Option<Option<Path>>,
}

#[derive(Default)]
pub(crate) struct AnswerOptions {
    pub(crate) ty: Option<Type>,
    /// Checks a submitted answer against the card.
    pub(crate) checks: Vec<Check>,
    /// Makes the answer from the event itself.
    pub(crate) with: Option<Path>,
}

/// A provider whose strict mode `cargo check` is to hold the type to.
pub(crate) struct Strict {
    /// The name of its marker type.
    pub(crate) provider: &'static str,
    pub(crate) is_relaxed: bool,
    pub(crate) span: Span,
}

pub(crate) struct Set {
    pub(crate) ident: Ident,
    pub(crate) visibility: syn::Visibility,
    /// The name of its enum of answers.
    pub(crate) answer: Ident,
    pub(crate) generics: Generics,
    pub(crate) library: Path,
    pub(crate) members: Vec<SetMember>,
    /// Whether every variant became a member.
    pub(crate) whole: bool,
    pub(crate) of_tools: bool,
    pub(crate) strict: Vec<Strict>,
    pub(crate) reserve: Option<Amounts>,
    pub(crate) limits: Option<Amounts>,
}

pub(crate) struct SetMember {
    pub(crate) ident: Ident,
    /// Without any `Box` around it.
    pub(crate) ty: Type,
    /// The variant's own type, if that is a `Box`.
    pub(crate) boxed: Option<Type>,
    pub(crate) strict: bool,
    /// It stays readable, but is not offered.
    pub(crate) retired: bool,
    pub(crate) description: Option<Description>,
    pub(crate) edits: Vec<Edit>,
}

/// What a set changes about one field of a member.
pub(crate) struct Edit {
    /// Wire names, joined by dots.
    pub(crate) path: syn::LitStr,
    pub(crate) kind: EditKind,
}

pub(crate) enum EditKind {
    Hide,
    Require,
    Describe(Description),
}

/// Fields of the library's `Budget`, and their values.
pub(crate) type Amounts = Vec<(Ident, TokenStream)>;

impl Name {
    /// The name, and then its aliases.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = (&str, Span)> {
        let aliases = self.aliases.iter().map(|(alias, span)| (&**alias, *span));
        std::iter::once((&*self.text, self.span)).chain(aliases)
    }
}

impl Fields {
    /// The field that a rule names.
    pub(crate) fn named(&self, ident: &Ident) -> Option<&Field> {
        self.list.iter().find(
            |field| matches!(&field.member, Member::Named(own) if own.unraw() == ident.unraw()),
        )
    }
}

impl Body {
    /// The fields of the struct, or of each variant.
    pub(crate) fn field_groups(&self) -> Vec<&Fields> {
        match self {
            Self::Struct { fields, .. } => vec![fields],
            Self::Enum(_, variants) => variants.iter().map(|variant| &variant.fields).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Transparent(field) => vec![field],
            _ => self.field_groups().into_iter().flat_map(|fields| &fields.list).collect(),
        }
    }
}

impl Facet {
    /// The expressions that its limits are given by, where they are not literals.
    pub(crate) fn constants(&self) -> Vec<&TokenStream> {
        match &self.kind {
            FacetKind::Count(_, Count::Constant(tokens))
            | FacetKind::Bound(_, Bound::Constant(tokens)) => vec![tokens],
            FacetKind::Items(facets) => facets.iter().flat_map(Self::constants).collect(),
            _ => Vec::new(),
        }
    }
}

impl Notes {
    pub(crate) fn is_password(&self) -> bool {
        let is_it = |facet: &Facet| matches!(&facet.kind, FacetKind::Hint(json) if json.text == r#""password""#);
        self.facets.iter().any(|facet| facet.key == "x-kai-widget" && is_it(facet))
    }

    pub(crate) fn default_value(&self) -> Option<&Json> {
        self.facets.iter().find_map(|facet| match &facet.kind {
            FacetKind::Default(json) => Some(json),
            _ => None,
        })
    }
}
