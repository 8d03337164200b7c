//! The tools of one request, put together at run time.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::budget::{BudgetOptions, BudgetTotal};
use super::findings::RECORD;
use super::runtime::{Finding, Findings};
use super::tool::{ToolLayout, write_tool};
use super::tools::{ToolIter, Tools};
#[cfg(feature = "registry")]
use super::{projector::Pass, tool::write_schema};
use crate::base::issue::printable;
use crate::base::text::Text;
use crate::provider::{Budget, Target};
use crate::schema::CardSpec;
#[cfg(feature = "registry")]
use crate::{
    provider::{JsonSchema, Provider, Subset},
    schema::Node,
};

/// [`Tools`] that were made at run time.
///
/// Needs the default feature `offer`.
#[derive(Clone)]
pub struct ToolList {
    json: String,
    layouts: Vec<ToolLayout>,
}

impl ToolList {
    /// The same tools, as the type that [`tools`](crate::tools) gives.
    pub fn as_tools(&self) -> Tools<'_> {
        Tools { json: &self.json, layouts: &self.layouts }
    }

    /// The array, as JSON text.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Each tool, in order.
    pub fn iter(&self) -> ToolIter<'_> {
        self.as_tools().iter()
    }
}

impl<'a> IntoIterator for &'a ToolList {
    type Item = super::Tool<'a>;
    type IntoIter = ToolIter<'a>;

    fn into_iter(self) -> ToolIter<'a> {
        self.iter()
    }
}

super::tools::as_json!(ToolList);

/// Schemas that a provider would refuse. It displays as every violation.
///
/// Needs the default feature `offer`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StrictError {
    /// The provider's marker type, such as `"Anthropic"`.
    pub provider: &'static str,
    /// Where its rules were read.
    pub source: &'static str,
    /// When.
    pub date: &'static str,
    /// What is wrong with each schema.
    pub violations: Vec<Finding>,
    /// The limits on one request that the schemas exceed together.
    pub excess: Vec<String>,
    /// Each card's share of those limits.
    pub shares: Vec<(String, Budget)>,
}

impl StrictError {
    /// The keywords at fault, each once.
    pub fn keywords(&self) -> Vec<&str> {
        Vec::from_iter(
            self.violations.iter().map(|finding| &*finding.keyword).collect::<IndexSet<_>>(),
        )
    }

    /// The cards at fault, each once.
    pub fn cards(&self) -> Vec<&str> {
        Vec::from_iter(
            self.violations.iter().map(|finding| &*finding.card).collect::<IndexSet<_>>(),
        )
    }
}

impl fmt::Display for StrictError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} would refuse this request:", self.provider)?;
        self.violations.iter().try_for_each(|finding| writeln!(f, "  - {finding}"))?;
        self.excess.iter().try_for_each(|excess| writeln!(f, "  - {excess}"))?;
        for (card, Budget { optional, unions, .. }) in
            self.shares.iter().filter(|_| !self.excess.is_empty())
        {
            writeln!(f, "    {}: optional {optional}, unions {unions}", printable(card))?;
        }
        write!(f, "rules: {}, as read on {}", self.source, self.date)
    }
}

impl std::error::Error for StrictError {}

/// The node's JSON Schema, or why it has none.
#[cfg(feature = "registry")]
pub(crate) fn schema_text(node: &Node<'_>) -> Result<String, String> {
    let (json, layout) = Text::collect(|out| write_schema(node, out));
    if layout.violations == 0 {
        return Ok(json);
    }
    let (found, _) = Findings::by("", JsonSchema::TARGET, |projector| {
        (projector.pass, projector.subset) = (Pass::Schema, &Subset::EVERYTHING);
        projector.schema(node)
    });
    let reasons = found.violations.iter().map(|it| format!("{}: {}", it.path, it.reason));
    Err(Vec::from_iter(reasons).join("; "))
}

pub(crate) struct ToolListBuilder {
    target: Target,
    total: BudgetTotal,
    tools: ToolList,
    /// The type of the card that has each tool name.
    names: IndexMap<String, String>,
    violations: Vec<Finding>,
    shares: Vec<(String, Budget)>,
}

impl ToolListBuilder {
    pub(crate) fn new(target: Target, budget_options: BudgetOptions) -> Self {
        let tools = ToolList { json: String::new(), layouts: Vec::new() };
        Self {
            target,
            total: BudgetTotal::new(target, budget_options),
            tools,
            names: IndexMap::new(),
            violations: Vec::new(),
            shares: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, card: &CardSpec<'_>) {
        let target = self.target.strict_if(card.strict);
        let (json, layout) = Text::collect(|out| write_tool(card, target, out));
        if layout.violations > 0 {
            self.violations.extend(Findings::in_tool(card, target).violations);
        }
        self.claim(&json[layout.name.0..layout.name.1], card.card_type);
        self.tools.json.extend([if self.tools.layouts.is_empty() { "" } else { "," }, &json]);
        self.tools.layouts.push(layout);
        self.charge(card.card_type, layout.budget);
    }

    /// Two types can come to one name where `-` is sent as `_`.
    fn claim(&mut self, name: &str, card: &str) {
        if let Some(other) = self.names.insert(name.to_owned(), card.to_owned()) {
            self.violations.push(Finding {
                card: card.to_owned(),
                path: "(root)".to_owned(),
                keyword: "name".to_owned(),
                reason: format!("it and `{other}` would both be sent as `{name}`: rename one"),
            });
        }
    }

    /// Checks a document that will be sent as it is.
    #[cfg(feature = "registry")]
    pub(crate) fn add_as_written(&mut self, name: &str, node: &Node<'_>) {
        let (found, share) = Findings::by(name, self.target, |projector| {
            projector.pass = Pass::AsWritten;
            projector.as_written(node)
        });
        self.violations.extend(found.violations);
        self.charge(name, share);
    }

    fn charge(&mut self, card: &str, share: Budget) {
        self.total.add(share);
        self.shares.push((card.to_owned(), share));
    }

    pub(crate) fn finish(self) -> Result<ToolList, Box<StrictError>> {
        let (excess, exceeded) = Text::collect(|out| self.total.write_excess(out, "", RECORD));
        if self.violations.is_empty() && !exceeded {
            return Ok(ToolList { json: format!("[{}]", self.tools.json), ..self.tools });
        }
        let subset = self.target.subset();
        Err(Box::new(StrictError {
            provider: self.target.dialect.name,
            source: subset.source,
            date: subset.date,
            violations: self.violations,
            excess: excess.split_terminator(RECORD).map(str::to_owned).collect(),
            shares: self.shares,
        }))
    }
}
