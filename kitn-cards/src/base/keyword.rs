use std::fmt;

macro_rules! keywords {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The rule that an [`Issue`](crate::Issue) breaks: a JSON Schema keyword, or one of the
        /// few rules that JSON Schema has no word for.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Keyword {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant,)*
        }

        const _: () = assert!([$($name),*].len() <= 64, "a set of keywords is the bits of a `u64`");

        impl Keyword {
            /// The keyword as a schema spells it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The keyword of this spelling, if there is one.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    Type = "type",
    Enum = "enum",
    Const = "const",
    MinLength = "minLength",
    MaxLength = "maxLength",
    Pattern = "pattern",
    Format = "format",
    Minimum = "minimum",
    Maximum = "maximum",
    ExclusiveMinimum = "exclusiveMinimum",
    ExclusiveMaximum = "exclusiveMaximum",
    MultipleOf = "multipleOf",
    Items = "items",
    PrefixItems = "prefixItems",
    MinItems = "minItems",
    MaxItems = "maxItems",
    UniqueItems = "uniqueItems",
    Contains = "contains",
    UnevaluatedItems = "unevaluatedItems",
    Properties = "properties",
    Required = "required",
    AdditionalProperties = "additionalProperties",
    PropertyNames = "propertyNames",
    MinProperties = "minProperties",
    MaxProperties = "maxProperties",
    UnevaluatedProperties = "unevaluatedProperties",
    AllOf = "allOf",
    AnyOf = "anyOf",
    OneOf = "oneOf",
    Not = "not",
    Ref = "$ref",
    Title = "title",
    Default = "default",
    Examples = "examples",
    /// : two items share the value of a field that must be unique.
    UniqueBy = "x-kai-unique-by",
    /// : a URL's scheme is not safe where the URL is used.
    Schemes = "x-kai-schemes",
    /// : the card's own check function, or its `Deserialize`, refused the value.
    Check = "check",
    /// : the text is not one well-formed JSON value.
    Syntax = "syntax",
    /// : the input is past one of the [`Limits`](crate::Limits).
    Limit = "limit",
    /// : no card of this name is on offer.
    UnknownCard = "unknownCard",
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl serde::Serialize for Keyword {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
