use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::CardData;
use crate::builtin::is_default;
use crate::card::answer::passwords::MASK;
use crate::card::event::present;

/// A field of a [`Form`](super::Form). The front end ignores any other keyword, so one is refused
/// rather than silently dropped.
#[derive(Debug, Clone, PartialEq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[card(description = "")]
pub struct FormField {
    /// Give it for every field.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<FieldType>,
    /// The label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Help text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The starting value.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[card(as = Option<Value>)]
    pub default: Option<Value>,
    /// Pick one. To pick several, put it on items.
    #[serde(rename = "enum", default, skip_serializing_if = "Vec::is_empty")]
    #[card(min_items = 1)]
    pub options: Vec<EnumValue>,
    /// For a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub format: Option<FieldFormat>,
    /// The least that a number may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub minimum: Option<Number>,
    /// The most that a number may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub maximum: Option<Number>,
    /// The fewest characters of a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub min_length: Option<usize>,
    /// Over 120 gives a text area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// A regex, no lookaround.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The fewest items of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub min_items: Option<usize>,
    /// The most items of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub max_items: Option<usize>,
    /// An array's items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<FormField>>,
    /// An object's fields.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, FormField>,
    /// For an object: the keys that must be filled in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[card(description = "")]
    pub required: Vec<String>,
    /// Fixed at its default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// A rating runs from 1 to maximum.
    #[serde(rename = "x-kai-widget", skip_serializing_if = "Option::is_none")]
    pub widget: Option<Widget>,
    /// The hint in an empty box.
    #[serde(rename = "x-kai-placeholder", skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub placeholder: Option<String>,
    /// A slider's or a number's step.
    #[serde(rename = "x-kai-step", skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub step: Option<Number>,
}

/// The JSON type of a [`FormField`]'s value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum FieldType {
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

/// The formats that the front end has a control for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum FieldFormat {
    Email,
    Uri,
    Url,
    Date,
    DateTime,
    Time,
}

/// A control for a [`FormField`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum Widget {
    Textarea,
    Slider,
    Rating,
    Radio,
    Select,
    Checkbox,
    Password,
    Switch,
}

/// One of a [`FormField`]'s options. Convert a `&str`, a `String` or an `i64`.
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
#[card(description = "")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum EnumValue {
    Text(String),
    Number(Number),
    Boolean(bool),
}

impl EnumValue {
    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Number(number) => number.clone().into(),
            Self::Boolean(value) => (*value).into(),
        }
    }
}

impl From<&str> for EnumValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for EnumValue {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for EnumValue {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

/// The front end takes `null`, `""` and `[]` for no value.
pub(super) fn is_filled(value: &Value) -> bool {
    !(value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty))
}

impl FormField {
    /// A field of this type.
    pub fn new(kind: FieldType) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// A string that is one of these.
    pub fn one_of(options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            options: options.into_iter().map(|text| EnumValue::Text(text.into())).collect(),
            ..Self::new(FieldType::String)
        }
    }

    /// An array of these.
    pub fn list_of(item: Self) -> Self {
        Self { items: Some(Box::new(item)), ..Self::new(FieldType::Array) }
    }

    /// Its `type` or, if it has none, what its control implies.
    pub(crate) fn value_type(&self) -> Option<FieldType> {
        self.kind.or(match self.widget {
            Some(Widget::Slider | Widget::Rating) => Some(FieldType::Number),
            Some(Widget::Switch) => Some(FieldType::Boolean),
            _ if self.items.is_some() => Some(FieldType::Array),
            _ => (!self.properties.is_empty()).then_some(FieldType::Object),
        })
    }

    /// The bounds that its control has if it states none.
    pub(crate) fn usual_range(&self) -> Option<(i128, i128)> {
        match self.widget {
            Some(Widget::Slider) => Some((0, 100)),
            Some(Widget::Rating) => Some((1, 5)),
            _ => None,
        }
    }

    /// Its `default`, unless that leaves it empty.
    pub(crate) fn starting_value(&self) -> Option<&Value> {
        self.default.as_ref().filter(|value| is_filled(value))
    }

    /// Sets `default`.
    #[must_use]
    pub fn default_value(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    setters! {
        some title: impl Into<String>,
        some description: impl Into<String>,
        some format: FieldFormat,
        some minimum: impl Into<Number>,
        some maximum: impl Into<Number>,
        some min_length: usize,
        some max_length: usize,
        some pattern: impl Into<String>,
        some min_items: usize,
        some max_items: usize,
        some widget: Widget,
        some placeholder: impl Into<String>,
        some step: impl Into<Number>,
        plain read_only: bool,
    }
}

/// Masks the value of each password among a form's values.
pub(super) fn mask_passwords(
    fields: &IndexMap<String, FormField>,
    values: &mut serde_json::Map<String, Value>,
) {
    fn mask(field: &FormField, value: &mut Value) {
        match (value, &field.items) {
            (value, _) if field.widget == Some(Widget::Password) => *value = MASK.into(),
            (Value::Object(values), _) => mask_passwords(&field.properties, values),
            (Value::Array(values), Some(item)) => values.iter_mut().for_each(|it| mask(item, it)),
            _ => {}
        }
    }

    for (key, value) in values {
        fields.get(key).inspect(|field| mask(field, value));
    }
}
