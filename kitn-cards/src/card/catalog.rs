use std::ops::Deref;

use crate::card::call::ReadCard;
use crate::provider::Target;
use crate::read::Plan;
use crate::{Arguments, EnvelopeData, Limits, StrictError, ToolList};

/// Cards that are put together at run time: an [`Offer`](crate::Offer), a `Registry`, or a pointer
/// to either. The methods that end in `_in` take one. Only this crate implements it.
///
/// Needs the default feature `offer`.
pub trait Catalog: Sync {
    /// What its envelopes hold: an offer's set of cards, or a registry's `Value`.
    type Card: EnvelopeData;

    #[doc(hidden)]
    fn project(&self, target: Target) -> Result<ToolList, Box<StrictError>>;

    #[doc(hidden)]
    fn read_call(
        &self,
        name: &str,
        arguments: Arguments<'_>,
        id: &str,
    ) -> Option<ReadCard<Self::Card>>;

    #[doc(hidden)]
    fn draft_plan(&self, name: &str) -> Option<DraftPlan<'_>>;
}

/// Users cannot name it, which seals the trait.
pub struct DraftPlan<'c> {
    /// As the catalog holds it.
    pub(crate) card_type: &'c str,
    pub(crate) plan: &'c Plan,
    pub(crate) limits: Limits,
}

impl<P: Deref<Target: Catalog> + Sync> Catalog for P {
    type Card = <P::Target as Catalog>::Card;

    fn project(&self, target: Target) -> Result<ToolList, Box<StrictError>> {
        (**self).project(target)
    }

    fn read_call(
        &self,
        name: &str,
        arguments: Arguments<'_>,
        id: &str,
    ) -> Option<ReadCard<Self::Card>> {
        (**self).read_call(name, arguments, id)
    }

    fn draft_plan(&self, name: &str) -> Option<DraftPlan<'_>> {
        (**self).draft_plan(name)
    }
}
