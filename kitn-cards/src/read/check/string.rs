//! Strings, and an enum's values.

use super::Checker;
use super::work::Cost;
use crate::Keyword;
use crate::base::issue::{RepairKind, excerpt};
use crate::base::rule::{StringRules, url};
use crate::read::json::{Node, Span};
use crate::read::plan::{Names, Spelling};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn string(&mut self, rules: &StringRules, mut span: Span) {
        let text = self.out.text.get(span);
        if self.options.repairs
            && rules.is_strict_url()
            && !text.is_ascii()
            && let Some(encoded) = url::encode_non_ascii(text)
        {
            span = self.out.text.push(&encoded);
            self.log.repair(RepairKind::UrlEncoded);
        }
        rules.check(self.out.text.get(span), &mut self.log);
        if self.log.trying {
            self.spend(Cost::Trials, span.len() / 16);
        }
        self.out.nodes.push(Node::String(span));
    }

    /// serde gets the variant's own name, whatever the spelling that was read.
    #[inline(never)]
    pub(super) fn literal(&mut self, names: &Names, mut span: Span) {
        let text = self.out.text.get(span);
        match names.find(text, self.options.repairs) {
            Some((_, Spelling::Own)) => {}
            Some((position, spelling)) => {
                if spelling == Spelling::Repaired {
                    self.log.repair(RepairKind::EnumCase);
                }
                span = self.out.text.push(&names[position].text);
            }
            None => {
                let keyword = if names.len() == 1 { Keyword::Const } else { Keyword::Enum };
                let message = || format!("must be {}, but is {}", names.listed, excerpt(text));
                self.log.refuse(keyword, &message);
            }
        }
        self.out.nodes.push(Node::String(span));
    }
}
