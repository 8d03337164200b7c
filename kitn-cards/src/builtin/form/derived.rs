//! A form made from a derived struct.

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::Number;

use super::values::when_cleared;
use super::{EnumValue, FieldFormat, FieldType, Form, FormField};
use crate::base::text::unescape;
use crate::schema::{self, Facet, Members, Peeled, Shape};
use crate::{CardData, Issue, Keyword};

/// Deeper than any form is drawn, which is how a recursive type shows.
const MAX_DEPTH: usize = 8;

impl Form {
    /// A form with a field for each of a struct's. [`FormValues::parse`](super::FormValues::parse)
    /// gives the struct back.
    ///
    /// Doc comments become help text, `title` the label, and hints such as
    /// `"x-kai-widget" = "slider"` carry over. A rule that a form has no keyword for is enforced by
    /// `parse`.
    ///
    /// ```
    /// use kitn_cards::CardData;
    /// use kitn_cards::builtin::{Form, FormValues};
    ///
    /// #[derive(CardData, serde::Deserialize)]
    /// struct Booking {
    ///     #[card(minimum = 1, maximum = 8)]
    ///     seats: u8,
    /// }
    ///
    /// let form = Form::of::<Booking>()?;
    /// let values: FormValues = form.check(&serde_json::json!({"seats": "4"}))?;
    /// assert_eq!(values.parse::<Booking>()?.seats, 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `T` is not a struct with named fields, is recursive, or has a field that no control can
    /// fill.
    pub fn of<T: CardData>() -> Result<Self, Issue> {
        match field(&Peeled::of(T::NODE, None), 0)? {
            FormField {
                kind: Some(FieldType::Object),
                title,
                description,
                properties,
                required,
                ..
            } => {
                let order = Some(properties.keys().cloned().collect());
                Ok(Self { title, description, properties, required, order, ..Self::new() })
            }
            _ => Err(Issue::hard("a form is made from a struct with named fields")),
        }
    }
}

fn field(peeled: &Peeled<'_>, depth: usize) -> Result<FormField, Issue> {
    let mut field = match peeled.shape {
        _ if depth > MAX_DEPTH => return Err(Issue::hard("a form cannot be recursive")),
        Shape::Boolean => FormField::new(FieldType::Boolean),
        Shape::Number(_) => FormField::new(FieldType::Number),
        Shape::String => FormField::new(FieldType::String),
        Shape::Integer(range) => {
            let (min, max) = range.stated(32);
            FormField {
                minimum: min.and_then(Number::from_i128),
                maximum: max.and_then(Number::from_i128),
                ..FormField::new(FieldType::Integer)
            }
        }
        Shape::Literals(literals) => {
            let options = literals
                .values
                .iter()
                .map(|literal| EnumValue::Text(unescape(literal.value)))
                .collect();
            FormField { options, ..FormField::new(FieldType::String) }
        }
        Shape::Array(item) => FormField::list_of(field(&peeled.item(item, None), depth + 1)?),
        Shape::Object(_)
            if Members::forms(peeled.shape) == 1 && Members::of(peeled.shape, 0).rest.is_none() =>
        {
            fieldset(&Members::of(peeled.shape, 0), depth)?
        }
        _ => {
            return Err(Issue::hard(
                "a form has no control for a map, a tuple, any JSON or an enum with data",
            ));
        }
    };
    peeled.facets.as_slice().iter().try_for_each(|facet| apply(facet, &mut field))?;
    Ok(field)
}

fn fieldset(members: &Members<'_>, depth: usize) -> Result<FormField, Issue> {
    let (mut properties, mut required) = (IndexMap::new(), Vec::new());
    for property in (0..members.len()).map(|index| members.property(index)) {
        let (key, peeled) = (unescape(property.name), Peeled::property(property, None));
        let mut field = field(&peeled, depth + 1).map_err(|mut issue| {
            issue.path.prepend((&*key).into());
            issue
        })?;
        if let (Shape::Literals(_), Some(json)) = (peeled.shape, peeled.type_default(property)) {
            field.default = field.default.or(serde_json::from_str(json).ok());
        }
        // To the front end, a required switch must be touched and a required list filled.
        let may_be_empty = matches!(peeled.shape, Shape::Boolean | Shape::Array(_))
            && field.min_items.unwrap_or(0) == 0;
        let refuses_empty =
            field.min_length.or(field.min_items).unwrap_or(0) > 0 || field.format.is_some();
        // A cleared number or choice would come back as its default.
        let is_number_or_choice =
            matches!(peeled.shape, Shape::Integer(_) | Shape::Number(_) | Shape::Literals(_));
        let has_own_default = peeled.stated_default().is_some()
            || field.default.is_some()
            || matches!(property.presence, schema::Presence::Defaulted);
        let must_not_be_cleared = (refuses_empty && when_cleared(&peeled).is_some())
            || (is_number_or_choice && !peeled.option && has_own_default);
        if must_not_be_cleared || (!peeled.is_optional(property) && !may_be_empty) {
            required.push(key.clone());
        }
        properties.insert(key, field);
    }
    Ok(FormField { properties, required, ..FormField::new(FieldType::Object) })
}

fn apply(facet: &Facet<'_>, field: &mut FormField) -> Result<(), Issue> {
    fn parsed<T: DeserializeOwned>(json: &str) -> Result<Option<T>, Issue> {
        serde_json::from_str(json).map(Some).map_err(|error| Issue::hard(error.to_string()))
    }
    let number = |number: &schema::Number<'_>| match *number {
        schema::Number::Integer(integer) => Number::from_i128(integer),
        schema::Number::Decimal(_, float) => Number::from_f64(float),
    };
    match *facet {
        Facet::Description(text) => {
            field.description = Some(unescape(text)).filter(|text| !text.is_empty())
        }
        Facet::Note(Keyword::Title, json) => field.title = parsed(json)?,
        Facet::Note(Keyword::Default, json) => field.default = parsed(json)?,
        Facet::Const(json) => (field.default, field.read_only) = (parsed(json)?, true),
        Facet::Hint("x-kai-widget", json) => field.widget = parsed(json)?,
        Facet::Hint("x-kai-placeholder", json) => field.placeholder = parsed(json)?,
        Facet::Hint("x-kai-step", json) => field.step = parsed(json)?,
        // A local time's pattern wants the seconds that the control leaves out.
        Facet::Hint("x-kai-local", json) => (field.format, field.pattern) = (parsed(json)?, None),
        Facet::Count(Keyword::MinLength, count) => field.min_length = Some(count),
        Facet::Count(Keyword::MaxLength, count) => field.max_length = Some(count),
        Facet::Count(Keyword::MinItems, count) => field.min_items = Some(count),
        Facet::Count(Keyword::MaxItems, count) => field.max_items = Some(count),
        // A decimal is typed into a text box, which has no bounds.
        Facet::Bound(..) if field.kind == Some(FieldType::String) => {}
        Facet::Bound(Keyword::Minimum | Keyword::ExclusiveMinimum, bound) => {
            field.minimum = number(&bound)
        }
        Facet::Bound(Keyword::Maximum | Keyword::ExclusiveMaximum, bound) => {
            field.maximum = number(&bound)
        }
        Facet::Bound(Keyword::MultipleOf, step) => field.step = field.step.take().or(number(&step)),
        Facet::Pattern(source) => field.pattern = field.pattern.take().or(Some(unescape(source))),
        Facet::Format(name) => {
            field.format = serde_json::from_value::<FieldFormat>(name.into()).ok()
        }
        _ => {}
    }
    Ok(())
}
