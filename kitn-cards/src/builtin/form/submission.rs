//! Checking a submission against its form. The front end checks only the top level, and spells
//! some values its own way.

use std::collections::{HashMap, HashSet};
use std::mem;

use indexmap::IndexMap;
use serde_json::{Map, Number, Value};

use super::field::is_filled;
use super::{EnumValue, FieldFormat, FieldType, FormField};
use crate::base::issue::{Segment, excerpt};
use crate::base::rule::format::Format;
use crate::base::rule::{
    Num, NumberRules, Pattern, PatternBudget, StringRules, check_count, text_weight, url, weight,
};
use crate::schema::Kinds;
use crate::{Issue, Keyword, Limits};

/// A pattern can cost a step for each of its states on each byte.
const MAX_MATCHING_STEPS: usize = 1 << 26;

/// Each row of a list costs all of its fields, however empty the row is. A long key or a large
/// read-only value counts by its weight.
const MAX_VISITED_FIELDS: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Submission<'f> {
    pub(super) issues: Vec<Issue>,
    /// Each with its size, if it is usable.
    patterns: HashMap<&'f str, Option<(Pattern, usize)>>,
    budget: PatternBudget,
    /// Each field's options by their spelling, by the field's address.
    options: HashMap<*const FormField, HashMap<String, &'f EnumValue>>,
    matching_steps: usize,
    visited_fields: usize,
}

impl<'f> Submission<'f> {
    fn is_full(&self) -> bool {
        self.issues.len() > Limits::DEFAULT.issues || self.visited_fields > MAX_VISITED_FIELDS
    }

    fn under<R>(&mut self, segment: impl Fn() -> Segment, check: impl FnOnce(&mut Self) -> R) -> R {
        let start = self.issues.len();
        let result = check(self);
        self.issues[start..].iter_mut().for_each(|issue| issue.path.prepend(segment()));
        result
    }

    fn refuse<T>(&mut self, keyword: Keyword, message: String) -> Option<T> {
        self.issues.push(Issue::of(keyword, message));
        None
    }

    /// The values in the form's order, without the empty ones.
    pub(super) fn members(
        &mut self,
        fields: &'f IndexMap<String, FormField>,
        required: &[String],
        data: &Value,
    ) -> Option<Map<String, Value>> {
        let Value::Object(given) = data else { return self.mistyped("an object", data) };
        for key in
            given.keys().filter(|key| !fields.contains_key(*key)).take(Limits::DEFAULT.issues)
        {
            self.issues.push(
                Issue::of(Keyword::AdditionalProperties, "is not a field of the form").at(&**key),
            );
        }
        let fixed = fields.values().filter(|field| field.read_only).flat_map(|it| &it.default);
        let keys = fields.keys().chain(required).map(|key| text_weight(key));
        self.visited_fields += keys.chain(fixed.map(weight)).sum::<usize>();
        if self.visited_fields > MAX_VISITED_FIELDS {
            return self
                .refuse(Keyword::Limit, "the rows have over a million fields in all".into());
        }
        let required: HashSet<_> = required.iter().collect();
        let mut values = Map::new();
        for (key, field) in fields {
            if self.is_full() {
                break;
            }
            let value = self.under(
                || Segment::from(&**key),
                |own| own.member(field, given.get(key), required.contains(key)),
            );
            values.extend(value.map(|value| (key.clone(), value)));
        }
        Some(values)
    }

    fn member(
        &mut self,
        field: &'f FormField,
        given: Option<&Value>,
        required: bool,
    ) -> Option<Value> {
        let given = given.filter(|value| is_filled(value));
        if field.read_only
            && let Some(fixed) = field.starting_value()
        {
            return match given {
                Some(given) if !is_echo(given, fixed) => self.read_only(),
                _ => Some(fixed.clone()),
            };
        }
        let is_switch = field.kind == Some(FieldType::Boolean);
        match given {
            // A switch that was never touched is sent as `false`, or in a fieldset is left out.
            None | Some(Value::Bool(false)) if is_switch && required => {
                self.value(field, &false.into())
            }
            Some(Value::Bool(false)) if is_switch => {
                let may_be_off =
                    field.options.is_empty() || field.options.contains(&EnumValue::Boolean(false));
                may_be_off.then_some(false.into())
            }
            Some(_) if field.read_only => self.read_only(),
            Some(value) => self.value(field, value),
            None if required => self.refuse(Keyword::Required, "is required".into()),
            None => None,
        }
    }

    fn read_only(&mut self) -> Option<Value> {
        self.refuse(Keyword::Const, "is read-only".into())
    }

    /// Why the front end could not submit the field as it starts out.
    pub(super) fn issues_of_default(&mut self, field: &'f FormField) -> Vec<Issue> {
        let Some(default) = field.starting_value() else { return Vec::new() };
        // A switch that must be turned on, as for consent, starts off.
        if *default == false && field.kind == Some(FieldType::Boolean) && !field.read_only {
            return Vec::new();
        }
        // The front end checks a default as it is written, so `"4"` is no integer here.
        if let Some(value) = self.value(field, default)
            && mem::discriminant(&value) != mem::discriminant(default)
        {
            self.mistyped::<()>(Kinds::of_value(&value).name(), default);
        }
        let mut issues = mem::take(&mut self.issues);
        // The user can fill in the rest.
        issues.retain(|issue| {
            field.read_only || !matches!(issue.keyword, Keyword::Required | Keyword::MinItems)
        });
        issues
    }

    fn value(&mut self, field: &'f FormField, value: &Value) -> Option<Value> {
        let chosen = if field.options.is_empty() || field.kind == Some(FieldType::Array) {
            None
        } else {
            Some(self.option(field, value)?)
        };
        let value = chosen.as_ref().unwrap_or(value);
        match (field.value_type(), value) {
            (Some(FieldType::String) | None, Value::String(text)) => self.string(field, text),
            (Some(FieldType::Number | FieldType::Integer), _) | (None, Value::Number(_)) => {
                self.number(field, value)
            }
            (Some(FieldType::Boolean) | None, Value::Bool(_)) => Some(value.clone()),
            (Some(FieldType::Boolean), Value::String(text))
                if text == "true" || text == "false" =>
            {
                Some((text == "true").into())
            }
            (Some(FieldType::Array), Value::Array(items)) => self.array(field, items),
            (Some(FieldType::Object), _) => {
                self.members(&field.properties, &field.required, value).map(Value::Object)
            }
            (Some(FieldType::Boolean), _) => self.mistyped("a boolean", value),
            (Some(FieldType::Array), _) => self.mistyped("an array", value),
            _ => self.mistyped("a string", value),
        }
    }

    fn mistyped<T>(&mut self, wanted: &str, value: &Value) -> Option<T> {
        let found = value.as_str().map_or_else(
            || Kinds::of_value(value).name().to_owned(),
            |text| excerpt(text).to_string(),
        );
        self.refuse(Keyword::Type, format!("must be {wanted}, but is {found}"))
    }

    /// A drop-down gives its option as a string, whatever the option's type.
    fn option(&mut self, field: &'f FormField, value: &Value) -> Option<Value> {
        let spelling = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Num::of(number).map(|number| number.to_string()),
            _ => value.as_bool().map(|value| value.to_string()),
        };
        let options = self.options.entry(field).or_insert_with(|| {
            field
                .options
                .iter()
                .rev()
                .filter_map(|option| Some((spelling(&option.to_value())?, option)))
                .collect()
        });
        match spelling(value).and_then(|spelling| options.get(&spelling)) {
            Some(option) => Some(option.to_value()),
            None => self.refuse(Keyword::Enum, "is not one of the field's options".into()),
        }
    }

    fn number(&mut self, field: &FormField, value: &Value) -> Option<Value> {
        let number = match value {
            Value::Number(number) => Num::of(number),
            // An input's number may have no digit before the point, or zeros that JSON does not.
            Value::String(text) => Num::parse(text.trim()),
            _ => None,
        };
        let is_integer = field.kind == Some(FieldType::Integer);
        let Some(number) = number
            .map(Num::normalised)
            .filter(|number| !(is_integer && matches!(number, Num::Float(_))))
        else {
            return self.mistyped(if is_integer { "an integer" } else { "a number" }, value);
        };
        let range = field.usual_range();
        let bound = |own: &Option<Number>, usual: Option<i128>| {
            own.as_ref().and_then(Num::of).or(usual.map(Num::Integer))
        };
        let (min, max) = (
            bound(&field.minimum, range.map(|range| range.0)),
            bound(&field.maximum, range.map(|range| range.1)),
        );
        let bounds =
            [min.map(|min| (Keyword::Minimum, min)), max.map(|max| (Keyword::Maximum, max))];
        NumberRules(bounds.into_iter().flatten().collect()).check(number, &mut self.issues);
        let json = match number {
            Num::Integer(integer) => Number::from_i128(integer),
            Num::Huge(_) => None,
            Num::Float(float) => Number::from_f64(float),
        };
        json.map(Value::Number).or_else(|| self.refuse(Keyword::Maximum, "is too large".into()))
    }

    fn string(&mut self, field: &'f FormField, text: &str) -> Option<Value> {
        let (min, max) = (field.min_length.unwrap_or(0), field.max_length.unwrap_or(usize::MAX));
        StringRules { min, max, content: Vec::new() }.check(text, &mut self.issues);
        if let Some(source) = &field.pattern {
            self.pattern(source, text);
        }
        let Some(format) = field.format else { return Some(text.into()) };
        let (text, valid, wanted) = match format {
            FieldFormat::Date => (text.to_owned(), Format::Date.is_match(text), Format::Date),
            FieldFormat::DateTime => local(text, "0000-00-00T00:00".len(), Format::DateTime),
            FieldFormat::Time => local(text, "00:00".len(), Format::Time),
            // Addresses outside ASCII are real, though JSON Schema's `email` has none.
            FieldFormat::Email => {
                let ascii = text
                    .replace(|letter: char| !letter.is_ascii() && letter.is_alphanumeric(), "a");
                (text.to_owned(), Format::Email.is_match(&ascii), Format::Email)
            }
            FieldFormat::Uri | FieldFormat::Url => {
                url::check_no_script(text, &mut self.issues);
                let encoded = url::encode_non_ascii(text);
                (encoded.clone().unwrap_or_else(|| text.to_owned()), encoded.is_some(), Format::Uri)
            }
        };
        if !valid {
            return self.refuse(
                Keyword::Format,
                format!("must be {}, but is {}", wanted.description(), excerpt(&text)),
            );
        }
        Some(text.into())
    }

    fn pattern(&mut self, source: &'f str, text: &str) {
        let pattern = self.patterns.entry(source).or_insert_with(|| {
            let size = self.budget.admit(source).ok()?;
            Some((Pattern::simulated(source).ok()?, size))
        });
        let steps = pattern.as_ref().map_or(0, |(_, size)| size.saturating_mul(text.len() + 1));
        self.matching_steps = self.matching_steps.saturating_add(steps);
        let (keyword, message) = match pattern {
            _ if self.matching_steps > MAX_MATCHING_STEPS => {
                (Keyword::Limit, "is too much text to match against the form's patterns".to_owned())
            }
            Some((pattern, _)) if pattern.is_match(text) => return,
            Some(_) => (
                Keyword::Pattern,
                format!("must match the regex {}, but is {}", excerpt(source), excerpt(text)),
            ),
            None => {
                (Keyword::Pattern, "cannot be checked: the form's pattern is not usable".to_owned())
            }
        };
        self.issues.push(Issue::of(keyword, message));
    }

    fn array(&mut self, field: &'f FormField, items: &[Value]) -> Option<Value> {
        static TAG: std::sync::LazyLock<FormField> = std::sync::LazyLock::new(FormField::default);
        let (min, max) = (field.min_items.unwrap_or(0), field.max_items.unwrap_or(usize::MAX));
        check_count(
            items.len(),
            min..=max,
            [Keyword::MinItems, Keyword::MaxItems],
            &mut self.issues,
        );
        let (item, mut values, mut ticked) =
            (field.items.as_deref().unwrap_or(&TAG), Vec::new(), HashSet::new());
        for (index, given) in items.iter().enumerate() {
            if self.is_full() {
                break;
            }
            values.extend(self.under(
                || Segment::Index(index),
                |own| match own.value(item, given)? {
                    value if item.options.is_empty() || ticked.insert(value.clone()) => Some(value),
                    _ => own.refuse(Keyword::UniqueItems, "is picked twice".into()),
                },
            ));
        }
        Some(values.into())
    }
}

/// Whether the browser sent this value back. JavaScript has only floats, and writes `5.0` as `5`.
fn is_echo(given: &Value, fixed: &Value) -> bool {
    match (given, fixed) {
        (Value::Number(given), Value::Number(fixed)) => given.as_f64() == fixed.as_f64(),
        (Value::String(given), Value::Number(fixed)) => *given == fixed.to_string(),
        (Value::Array(given), Value::Array(fixed)) => {
            given.len() == fixed.len() && given.iter().zip(fixed).all(|(a, b)| is_echo(a, b))
        }
        (Value::Object(given), Value::Object(fixed)) => {
            given.len() == fixed.len()
                && given.iter().all(|(key, a)| fixed.get(key).is_some_and(|b| is_echo(a, b)))
        }
        _ => given == fixed,
    }
}

/// The browser's controls give no seconds and no offset. The seconds are zero; the offset is not
/// known, so none is made up.
fn local(text: &str, to_the_minute: usize, format: Format) -> (String, bool, Format) {
    let text = if text.len() == to_the_minute { format!("{text}:00") } else { text.to_owned() };
    let valid = format.is_match(&text) || format.is_match(&format!("{text}Z"));
    (text, valid, format)
}
