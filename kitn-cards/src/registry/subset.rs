use bumpalo::Bump;
use serde_json::Value;

use crate::StrictError;
use crate::project::{BudgetOptions, ToolListBuilder};
use crate::provider::{Provider, Strict, StrictProvider, Target};
use crate::schema::document;

/// Checks named schemas, just as they are written, as the strict tools of one request to `P`.
///
/// Nothing is rewritten first, so an object that is not closed is a violation here.
///
/// ```
/// use kitn_cards::provider::Anthropic;
/// use serde_json::json;
///
/// let schema = json!({"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}});
/// let error = kitn_cards::check_subset::<Anthropic>([("counter", &schema)]).unwrap_err();
/// assert_eq!(error.keywords(), ["minimum", "additionalProperties"]);
/// ```
///
/// Needs the default feature `registry`.
///
/// # Errors
///
/// If the provider would refuse a schema, or all of them together.
pub fn check_subset<'a, P: StrictProvider>(
    schemas: impl IntoIterator<Item = (&'a str, &'a Value)>,
) -> Result<(), Box<StrictError>> {
    Strict::<P>::TARGET.check_subset(schemas)
}

impl Target {
    /// [`check_subset`], against this provider's rules in this mode.
    ///
    /// Needs the default feature `registry`.
    ///
    /// # Errors
    ///
    /// If the provider would refuse a schema, or all of them together.
    pub fn check_subset<'a>(
        self,
        schemas: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Result<(), Box<StrictError>> {
        let mut request = ToolListBuilder::new(self, BudgetOptions::DEFAULT);
        for (name, schema) in schemas {
            request.add_as_written(name, document::parse(schema, &Bump::new(), true).node);
        }
        request.finish().map(drop)
    }
}
