//! A set as one request shows it.

pub(crate) mod edits;
mod narrow;
mod read;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use bumpalo::Bump;

pub use narrow::OfferError;

use crate::project::{Findings, ToolListBuilder};
use crate::provider::{Provider, Target};
use crate::read::Plan;
use crate::schema::data::Context;
use crate::schema::{CardSpec, escaped};
use crate::{CardSet, Finding, NoTools, Offered, Reader, StrictError, ToolList, ToolSet};
use edits::Edits;

/// The cards `C` and the tools `T`, as one request shows them: some left out, fields narrowed to
/// the values that are known now, descriptions in another language.
///
/// All of it is in the tools and is enforced on reading, and cards and arguments keep their types.
/// The same offer always gives the same bytes, so prompt caches hit. Methods name a card or a tool
/// by its [`TYPE`](crate::Card::TYPE), and a field by its JSON names joined with dots.
///
/// ```
/// use kitn_cards::builtin::{BuiltinCard, Choice, Confirm};
/// use kitn_cards::provider::Anthropic;
/// use kitn_cards::{Card, Offer};
///
/// let offer = Offer::<BuiltinCard>::new()
///     .only::<Choice>()
///     .narrow(Choice::TYPE, "options.id", ["SK101", "SK205"])?
///     .require(Choice::TYPE, "prompt")?;
/// assert!(offer.tools::<Anthropic>()?.json().contains(r#""enum":["SK101","SK205"]"#));
///
/// let invented = r#"{"prompt":"Which?","options":[{"id":"XX1","label":"Noon"}]}"#;
/// assert!(offer.tool_call("kai_choice", invented, "1").unwrap().is_err());
/// assert!(offer.tool_call(Confirm::TOOL_NAME, "{}", "2").unwrap().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the default feature `offer`.
pub struct Offer<C, T = NoTools> {
    members: Vec<OfferEntry>,
    reader: Reader,
    context: Option<Arc<dyn Any + Send + Sync>>,
    fill_card: Option<Fill<C>>,
    fill_tool: Option<Fill<T>>,
}

type Fill<S> = Arc<dyn Fn(&mut S) + Send + Sync>;

#[derive(Clone)]
struct OfferEntry {
    spec: &'static CardSpec<'static>,
    is_offered: bool,
    description: Option<String>,
    /// The set's own edits with the offer's, once the offer has any.
    edits: Option<Edits>,
    plan: Arc<OnceLock<Plan>>,
}

impl OfferEntry {
    fn spec<'a>(&'a self, arena: &'a Bump) -> CardSpec<'a> {
        let own: CardSpec<'a> = *self.spec;
        CardSpec {
            description: self.description.as_ref().map_or(own.description, |it| escaped(it, arena)),
            node: self
                .edits
                .as_ref()
                .map_or(own.node, |it| it.over(own.node.split_edits().0, arena)),
            ..own
        }
    }

    fn plan(&self) -> &Plan {
        match self.edits {
            None => Plan::of(self.spec.node),
            Some(_) => self.plan.get_or_init(|| Plan::new(self.spec(&Bump::new()).node, true)),
        }
    }
}

impl<C: CardSet, T: ToolSet> Default for Offer<C, T> {
    fn default() -> Self {
        let member = |spec| OfferEntry {
            spec,
            is_offered: true,
            description: None,
            edits: None,
            plan: Arc::default(),
        };
        let members = <(C, T)>::OFFERED.iter().map(member).collect();
        Self { members, reader: Reader::new(), context: None, fill_card: None, fill_tool: None }
    }
}

impl<C: CardSet, T: ToolSet> Offer<C, T> {
    /// All of both sets, as they are declared.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only these: a card, a tool, a set or a pair of sets. A call to any other is refused.
    #[must_use]
    pub fn only<S: Offered>(self) -> Self {
        self.keep(|spec| S::OFFERED.iter().any(|kept| kept.tool_name == spec.tool_name))
    }

    /// Leaves these out.
    #[must_use]
    pub fn without<S: Offered>(self) -> Self {
        self.keep(|spec| S::OFFERED.iter().all(|gone| gone.tool_name != spec.tool_name))
    }

    /// Keeps the cards and tools whose type passes the test, such as those of a tenant's plan.
    #[must_use]
    pub fn retain(self, mut test: impl FnMut(&str) -> bool) -> Self {
        self.keep(|spec| test(spec.card_type))
    }

    fn keep(mut self, mut test: impl FnMut(&CardSpec<'_>) -> bool) -> Self {
        self.members.iter_mut().for_each(|member| member.is_offered &= test(member.spec));
        self
    }

    /// Fills in the server fields of each valid card. Its rules are then checked again.
    #[must_use]
    pub fn fill_cards(self, fill: impl Fn(&mut C) + Send + Sync + 'static) -> Self {
        Self { fill_card: Some(Arc::new(fill)), ..self }
    }

    /// The same for a tool's arguments, before any approval is asked for.
    #[must_use]
    pub fn fill_tools(self, fill: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        Self { fill_tool: Some(Arc::new(fill)), ..self }
    }

    /// Sets the options that calls are read with.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// Gives the app's context to the checks that take it.
    #[must_use]
    pub fn context(self, context: impl Any + Send + Sync) -> Self {
        Self { context: Some(Arc::new(context)), ..self }
    }

    pub(crate) fn given_context(&self) -> Context<'_> {
        self.context.as_deref().map_or(Context::Missing, |context| Context::Given(context))
    }

    /// The type of each card and tool that is on offer, in order.
    pub fn types(&self) -> impl Iterator<Item = &'static str> {
        self.offered().map(|member| member.spec.card_type)
    }

    fn offered(&self) -> impl Iterator<Item = &OfferEntry> + Clone {
        self.members.iter().filter(|member| member.is_offered)
    }

    /// The tool definitions.
    ///
    /// # Errors
    ///
    /// If `P` is a strict mode that they do not fit, alone or together.
    pub fn tools<P: Provider>(&self) -> Result<ToolList, Box<StrictError>> {
        self.tools_for(P::TARGET)
    }

    /// [`tools`](Self::tools), for a provider that is chosen at run time.
    ///
    /// # Errors
    ///
    /// As for [`tools`](Self::tools).
    pub fn tools_for(&self, target: Target) -> Result<ToolList, Box<StrictError>> {
        let (mut request, arena) = (ToolListBuilder::new(target, <(C, T)>::BUDGET), Bump::new());
        self.offered().for_each(|member| request.add(&member.spec(&arena)));
        request.finish()
    }

    /// What [`tools`](Self::tools) moves into descriptions or encodes. Reading still enforces it.
    pub fn relaxations<P: Provider>(&self) -> Vec<Finding> {
        let found = |member: &OfferEntry| {
            Findings::in_tool(&member.spec(&Bump::new()), P::TARGET.strict_if(member.spec.strict))
        };
        self.offered().flat_map(|member| found(member).relaxations).collect()
    }
}

impl<C, T> Clone for Offer<C, T> {
    fn clone(&self) -> Self {
        Self {
            members: self.members.clone(),
            reader: self.reader,
            context: self.context.clone(),
            fill_card: self.fill_card.clone(),
            fill_tool: self.fill_tool.clone(),
        }
    }
}

impl<C: CardSet, T: ToolSet> fmt::Debug for Offer<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Offer").field(&Vec::from_iter(self.types())).finish()
    }
}
