//! Reading calls by an offer.

use super::{Fill, Offer, OfferEntry};
use crate::base::issue::excerpt;
use crate::base::names::{meant_card_type, meant_tool_name};
use crate::card::call::ReadCard;
use crate::card::catalog::DraftPlan;
use crate::card::envelope::validate_card;
use crate::card::set::{read_by, unknown_card};
use crate::provider::Target;
use crate::read::Outcome;
use crate::{
    Arguments, Called, CardEnvelope, CardSet, Catalog, InvalidCard, Issue, Keyword, Reader,
    StrictError, ToolList, ToolSet,
};

impl<C: CardSet, T: ToolSet> Offer<C, T> {
    /// Reads a call to a card, as [`CardSet::from_tool_call`] does, and holds it to this offer.
    ///
    /// # Errors
    ///
    /// As for [`CardSet::from_tool_call`], and if the call breaks what this offer has narrowed.
    pub fn tool_call<'a>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<CardEnvelope<C>, InvalidCard<C>>> {
        let ((card_type, is_repaired), arguments) = (self.meant(name)?, arguments.into());
        let mut outcome = match self.find(card_type, false) {
            Some(member) => self.read(member, arguments, &self.fill_card),
            None => Outcome::refused(unknown_card(card_type, &mut self.names(false))),
        };
        is_repaired.then(|| outcome.note_repaired_name());
        Some(self.reader.conclude(outcome, card_type, arguments, id))
    }

    /// Reads a call to one of the app's tools, as [`Reader::tool`] does, and holds it to this
    /// offer.
    ///
    /// # Errors
    ///
    /// As for [`Reader::tool`], and if the tool is not on offer or the call breaks what is
    /// narrowed.
    pub fn tool<'a>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<Called<T>, InvalidCard>> {
        let name = meant_tool_name(name, T::TYPES, self.reader.options.repairs)?;
        let arguments = arguments.into();
        let outcome = match self.find(name, true) {
            Some(member) => self.read(member, arguments, &self.fill_tool),
            None => Outcome::refused(self.unknown_tool(name)),
        };
        Some(self.reader.conclude_tool(outcome, name, arguments, id))
    }

    pub(crate) fn unknown_tool(&self, name: &str) -> Issue {
        let names = Vec::from_iter(self.offered().map(|member| member.spec.tool_name)).join(", ");
        let message =
            format!("there is no tool {}; the tools on offer are: {names}", excerpt(name));
        Issue::of(Keyword::UnknownCard, message)
    }

    fn read<S: CardSet>(
        &self,
        member: &OfferEntry,
        arguments: Arguments<'_>,
        fill: &Option<Fill<S>>,
    ) -> Outcome<S> {
        let (Reader { limits, options, .. }, context) = (self.reader, self.given_context());
        let reader = Reader { limits, options, context };
        let mut outcome = read_by(member.plan(), member.spec.card_type, arguments, &reader);
        if let (Some(fill), Some(value), []) = (fill, &mut outcome.value, &outcome.issues[..]) {
            fill(value);
            outcome
                .issues
                .extend(validate_card(value, context).err().into_iter().flat_map(|it| it.0));
        }
        outcome
    }

    fn meant<'a>(&'a self, name: &'a str) -> Option<(&'a str, bool)> {
        meant_card_type(name, self.names(false), self.reader.options.repairs)
    }

    fn names(&self, of_tools: bool) -> impl Iterator<Item = &str> + Clone {
        let members = self.offered().filter(move |member| member.spec.is_tool == of_tools);
        members.map(|member| member.spec.card_type)
    }

    fn find(&self, card_type: &str, is_tool: bool) -> Option<&OfferEntry> {
        self.offered().find(|it| it.spec.card_type == card_type && it.spec.is_tool == is_tool)
    }
}

impl<C: CardSet, T: ToolSet> Catalog for Offer<C, T> {
    type Card = C;

    fn project(&self, target: Target) -> Result<ToolList, Box<StrictError>> {
        self.tools_for(target)
    }

    fn read_call(&self, name: &str, arguments: Arguments<'_>, id: &str) -> Option<ReadCard<C>> {
        self.tool_call(name, arguments, id)
    }

    fn draft_plan(&self, name: &str) -> Option<DraftPlan<'_>> {
        let member = self.find(self.meant(name)?.0, false)?;
        let card_type = member.spec.card_type;
        Some(DraftPlan { card_type, plan: member.plan(), limits: self.reader.limits })
    }
}
