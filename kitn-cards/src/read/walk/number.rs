use super::Walker;
use crate::Keyword;
use crate::base::issue::RepairKind;
use crate::base::rule::{Num, NumberRules, Report};
use crate::read::plan::{Expect, NumberPlan, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
    /// Reads a short number that is valid at a glance, and otherwise stays.
    #[inline(always)]
    pub(super) fn plain_number(&mut self, expect: &Expect) -> Option<Num> {
        if !self.state.attention.is_unobserved() || !expect.allowed.is_empty() {
            return None;
        }
        self.source.plain_number(|number| match &expect.shape {
            Shape::Number(plan) => plan.surely_allows(number),
            _ => true,
        })
    }

    /// Also says whether serde is to have all 128 bits.
    #[inline(never)]
    pub(super) fn number(&mut self, expect: &Expect) -> Result<(Num, bool), Stop> {
        let number = self.source.number()?;
        match &expect.shape {
            Shape::Number(plan) => {
                Ok((self.check_number(expect, plan, number)?, plan.integer && self.plan.typed))
            }
            _ => {
                self.conclude(expect, |digests| digests.number(number));
                Ok((number, false))
            }
        }
    }

    #[inline(never)]
    pub(super) fn check_number(
        &mut self,
        expect: &Expect,
        plan: &NumberPlan,
        mut number: Num,
    ) -> Result<Num, Stop> {
        if let (true, Num::Float(_)) = (plan.integer, number) {
            number = self.whole(number)?;
        }
        self.conclude(expect, |digests| digests.number(number));
        self.state.log.hardening = expect.hard;
        let within = plan.rules.check(number, &mut self.state.log);
        let broken = plan.broken_by(number);
        if let (Some((keyword, limit)), true) = (broken, within) {
            NumberRules::refuse(keyword, limit, number, &mut self.state.log);
        }
        self.state.log.hardening = false;
        if broken.is_some() { Err(Stop::REPORTED) } else { Ok(number) }
    }

    /// To JSON Schema, `5.0` is an integer.
    #[cold]
    fn whole(&mut self, float: Num) -> Result<Num, Stop> {
        if let integer @ Num::Integer(_) = float.normalised() {
            if self.state.manner.repairs {
                self.state.log.repair(RepairKind::FloatAsInteger);
            }
            return Ok(integer);
        }
        let advice = if float.as_f64().fract() == 0.0 { ", in digits only" } else { "" };
        self.state
            .log
            .report(Keyword::Type, &|| format!("must be an integer{advice}, but is {float}"));
        self.state.digest = self.plan.digests.number(float);
        Err(Stop::REPORTED)
    }
}
