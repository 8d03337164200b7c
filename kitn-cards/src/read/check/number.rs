//! Numbers. Each is exact in the terms of the type that gets it, or is an issue.

use super::Checker;
use crate::Keyword;
use crate::base::issue::{RepairKind, excerpt};
use crate::base::rule::{Num, NumberRules, Report, is_exact, widen};
use crate::read::json::{Node, Span};
use crate::read::plan::{NumberPlan, Precision};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn number(&mut self, plan: &NumberPlan, node: Node) {
        // Only a `Value` with `arbitrary_precision` has numbers that no float holds.
        let number = self.out.text.number(node).unwrap_or(Num::Float(f64::INFINITY));
        let digits = self.out.text.of(node);
        match (number, node) {
            (Num::Float(float), _) if plan.integer => {
                let whole = number.normalised();
                let has_all_digits = digits.is_empty() || is_exact(digits, float);
                let (Num::Integer(integer), true) = (whole, has_all_digits) else {
                    let is_whole = float.fract() == 0.0 && has_all_digits;
                    let advice = if is_whole { ", in digits only" } else { "" };
                    let found = if has_all_digits { number.to_string() } else { shown(digits) };
                    let message = || format!("must be an integer{advice}, but is {found}");
                    self.log.refuse(Keyword::Type, &message);
                    return self.out.nodes.push(node);
                };
                if self.options.repairs {
                    self.log.repair(RepairKind::FloatAsInteger);
                }
                self.bounds(plan, whole);
                self.out.nodes.push(Node::Integer(integer as i64));
            }
            (_, Node::Digits(span)) if plan.precision == Precision::Json => {
                self.bounds(plan, number);
                self.json_number(span);
            }
            _ if plan.integer || plan.precision == Precision::Json => {
                self.bounds(plan, number);
                self.out.nodes.push(node);
            }
            _ => self.float(plan, number, node),
        }
    }

    /// For an `f32` or an `f64`. The nearest one must keep the rules too, and not be a false zero.
    fn float(&mut self, plan: &NumberPlan, number: Num, node: Node) {
        let (float, digits) = (number.as_f64(), self.out.text.of(node));
        let nearest = if plan.precision == Precision::Single { widen(float as f32) } else { float };
        if nearest == 0.0 && (float != 0.0 || !(digits.is_empty() || is_exact(digits, 0.0))) {
            self.log.report(Keyword::Type, &|| "is too close to 0 to be told from it".to_owned());
        } else if self.bounds(plan, number) {
            plan.rules.check(Num::Float(nearest), &mut self.log);
        }
        self.out.nodes.push(if let Node::Digits(_) = node {
            Node::Float(float, None)
        } else {
            node
        });
    }

    /// Says whether the number is within the author's bounds and the type's.
    pub(super) fn bounds(&mut self, plan: &NumberPlan, number: Num) -> bool {
        let is_within = plan.rules.check(number, &mut self.log);
        let Some((keyword, limit)) = plan.broken_by(number) else { return is_within };
        if is_within {
            NumberRules::refuse(keyword, limit, number, &mut self.log);
        }
        self.log.score.unbuildable += 1;
        false
    }

    /// A long number that goes into a `serde_json::Number`.
    pub(super) fn json_number(&mut self, span: Span) {
        let digits = self.out.text.get(span);
        let is_held =
            || digits.parse::<serde_json::Number>().is_ok_and(|it| it.to_string() == digits);
        let float = digits.parse().unwrap_or(f64::INFINITY);
        let node = match (digits.parse::<i64>(), digits.parse::<u64>()) {
            (Ok(integer), _) => Node::Integer(integer),
            (_, Ok(_)) => Node::Digits(span),
            _ if is_exact(digits, float) => Node::Float(float, None),
            _ if is_held() => Node::Digits(span),
            _ => {
                self.log.report(Keyword::Type, &|| {
                    format!(
                        "has more digits than can be kept, so send {} as a string or round it",
                        shown(digits)
                    )
                });
                Node::Float(float, None)
            }
        };
        self.out.nodes.push(node);
    }
}

fn shown(digits: &str) -> String {
    excerpt(digits).to_string().replace('"', "")
}
