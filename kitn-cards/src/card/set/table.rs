//! A set's cards in one list, gathered at compile time from its members, which may be sets too.
#![expect(missing_docs, reason = "it is public only for the derives")]

use std::marker::PhantomData;

use super::CardSet;
use crate::base::names::as_hyphen;
use crate::base::text::{Message, each};
use crate::project::{BudgetOptions, Only, strict_budget, strict_report};
use crate::provider::Provider;
use crate::schema::{CardSpec, Node};

/// The most cards that a set can have.
pub(super) const MOST: usize = 1024;

/// One member of a set, with what the set says about it.
#[derive(Clone, Copy)]
pub struct MemberSpec {
    pub cards: &'static [CardSpec<'static>],
    pub retired: &'static [CardSpec<'static>],
    pub budget_options: BudgetOptions,
    pub strict: bool,
    pub is_retired: bool,
    /// Its one card's node, with edits over it.
    pub node: Option<&'static Node<'static>>,
    pub description: Option<&'static str>,
}

impl MemberSpec {
    pub(crate) const fn of<S: CardSet>() -> Self {
        let (cards, retired, budget_options) = (S::CARDS, S::RETIRED, S::BUDGET_OPTIONS);
        Self {
            cards,
            retired,
            budget_options,
            strict: true,
            is_retired: false,
            node: None,
            description: None,
        }
    }

    #[track_caller]
    pub const fn only_card(&self) -> &'static CardSpec<'static> {
        match self.cards {
            [card] if self.retired.is_empty() => card,
            _ => panic!(
                "`hide`, `require`, `describe` and `description` go on a variant that holds one card, not a set"
            ),
        }
    }

    const fn len(&self, retired: bool) -> usize {
        match (retired, self.is_retired) {
            (false, false) => self.cards.len(),
            (false, true) => 0,
            (true, false) => self.retired.len(),
            (true, true) => self.retired.len() + self.cards.len(),
        }
    }

    const fn card(&self, retired: bool, index: usize) -> CardSpec<'static> {
        match retired {
            true if index < self.retired.len() => self.retired[index],
            true => self.cards[index - self.retired.len()],
            false => {
                let card = self.cards[index];
                let node = if let Some(node) = self.node { node } else { card.node };
                let description =
                    if let Some(text) = self.description { text } else { card.description };
                CardSpec { node, description, strict: card.strict && self.strict, ..card }
            }
        }
    }
}

/// What has members: a derived set, or a pair of sets.
pub trait HasMembers {
    const MEMBERS: &'static [MemberSpec];
}

/// The first `len` items of the smallest of a few arrays that holds them, since an array's length
/// cannot depend on a type parameter.
macro_rules! prefix {
    ($array:ident::<$($argument:tt),*>, $len:expr) => {
        // Each branch is a call, because a constant is evaluated even in a branch that is not
        // taken.
        match $len {
            ..=4 => $array::<$($argument,)* 4>(),
            5..=16 => $array::<$($argument,)* 16>(),
            17..=128 => $array::<$($argument,)* 128>(),
            129..=$crate::card::set::table::MOST => $array::<$($argument,)* { $crate::card::set::table::MOST }>(),
            _ => panic!("a set can have at most 1,024 cards"),
        }
        .split_at($len)
        .0
    };
}
pub(super) use prefix;

/// The cards of `S` that are on offer, or those that are retired.
pub struct Table<S, const RETIRED: bool>(PhantomData<S>);

impl<S: HasMembers, const RETIRED: bool> Table<S, RETIRED> {
    const LEN: usize = count(S::MEMBERS, RETIRED);

    pub const CARDS: &'static [CardSpec<'static>] = prefix!(cards::<S, RETIRED>, Self::LEN);
    pub const TYPES: &'static [&'static str] = prefix!(types::<S, RETIRED>, Self::LEN);
}

const fn count(members: &[MemberSpec], retired: bool) -> usize {
    let mut len = 0;
    each!(for member in members {
        len += member.len(retired);
    });
    len
}

const fn gather<const N: usize>(members: &[MemberSpec], retired: bool) -> [CardSpec<'static>; N] {
    const BLANK: CardSpec<'static> = CardSpec {
        card_type: "",
        tool_name: "",
        description: "",
        resource_uri: "",
        node: Node::NEVER,
        is_tool: false,
        strict: false,
    };
    let (mut cards, mut len) = ([BLANK; N], 0);
    each!(for member in members {
        let (start, end) = (len, len + member.len(retired));
        while len < end {
            cards[len] = member.card(retired, len - start);
            len += 1;
        }
    });
    cards
}

const fn cards<S: HasMembers, const RETIRED: bool, const N: usize>() -> &'static [CardSpec<'static>]
{
    const { &gather::<N>(S::MEMBERS, RETIRED) }
}

const fn types<S: HasMembers, const RETIRED: bool, const N: usize>() -> &'static [&'static str] {
    const {
        &{
            let (cards, mut types, mut index) = (Table::<S, RETIRED>::CARDS, [""; N], 0);
            while index < cards.len() {
                types[index] = cards[index].card_type;
                index += 1;
            }
            types
        }
    }
}

/// A set's own budget options, with what the sets inside it reserve.
pub const fn budget_options(mut own: BudgetOptions, members: &[MemberSpec]) -> BudgetOptions {
    each!(for member in members {
        own.reserved = own.reserved.plus(member.budget_options.reserved);
        if own.limits.is_none() {
            own.limits = member.budget_options.limits;
        }
    });
    own
}

/// The first card that has the type of an earlier one, and the position of its member.
pub type Repeat = Option<(usize, &'static str)>;

/// Finds the first repeat. It uses a hash table, since comparing every pair would cost a large set
/// more than all its other checks.
pub const fn first_repeat(members: &[MemberSpec]) -> Repeat {
    let (mut table, mut position) = ([(u16::MAX, 0_u16); 2 * MOST], 0);
    while position < members.len() && position < MOST {
        let mut index = 0;
        while let Some(card_type) = type_at(&members[position], index) {
            let mut slot = spelling_hash(card_type) % table.len();
            while let (known, at) = table[slot]
                && known != u16::MAX
            {
                if let Some(known) = type_at(&members[known as usize], at as usize)
                    && is_spelled_alike(known, card_type)
                {
                    return Some((position, card_type));
                }
                slot = (slot + 1) % table.len();
            }
            table[slot] = (position as u16, index as u16);
            index += 1;
        }
        position += 1;
    }
    None
}

const fn type_at(member: &MemberSpec, index: usize) -> Option<&'static str> {
    match index.checked_sub(member.cards.len()) {
        None => Some(member.cards[index].card_type),
        Some(index) if index < member.retired.len() => Some(member.retired[index].card_type),
        Some(_) => None,
    }
}

const fn spelling_hash(card_type: &str) -> usize {
    let (mut bytes, mut hash) = (card_type.as_bytes(), 0);
    while let [byte, rest @ ..] = bytes {
        (bytes, hash) = (rest, (hash * 131 + as_hyphen(*byte) as usize) % 1_000_003);
    }
    hash
}

const fn is_spelled_alike(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    // From the end, where names of one family differ.
    while let ([left_head @ .., a], [right_head @ .., b]) = (left, right)
        && as_hyphen(*a) == as_hyphen(*b)
    {
        (left, right) = (left_head, right_head);
    }
    matches!((left, right), ([], []))
}

/// The compile error for the member at `index`, in a set of cards or of tools.
pub const fn check_member(
    members: &[MemberSpec],
    repeat: Repeat,
    index: usize,
    of_tools: bool,
) -> Message {
    match (members[index].cards, repeat) {
        ([CardSpec { is_tool: true, .. }, ..], _) if !of_tools => Message::of(&[
            "this is a tool, not a card: put it in an enum with `#[derive(ToolSet)]`, and offer both sets, as in `tools::<(AppCard, AppTool), P>()`",
        ]),
        ([CardSpec { is_tool: false, .. }, ..], _) if of_tools => Message::of(&[
            "this is a card, not a tool: put it in an enum with `#[derive(CardSet)]`, or derive `Tool` on it instead",
        ]),
        (_, Some((position, card_type))) if position == index => Message::of(&[
            "the set already has a card of type \"",
            card_type,
            "\", or one that differs only by `_` for `-`: remove one, or rename one with `#[card(name = \"...\")]`. To use a generic card twice, derive `Card` on a newtype of each: `struct Orders(Table<Order>);`",
        ]),
        _ => Message::NONE,
    }
}

/// The compile error for the first of a member's cards that does not fit `P`.
pub const fn member_report<P: Provider>(member: &MemberSpec) -> Message<32_768> {
    let mut index = 0;
    while index < member.len(false) {
        let card = member.card(false, index);
        if card.strict && crate::project::strict_fails::<P>(&card) {
            return strict_report::<P>(&card, Only::Except(&[]));
        }
        index += 1;
    }
    Message::NONE
}

/// The compile error for members that together exceed a request's budget.
pub const fn set_budget<P: Provider>(
    members: &[MemberSpec],
    own: BudgetOptions,
) -> Message<32_768> {
    let cards = gather::<MOST>(members, false);
    strict_budget::<P>(cards.split_at(count(members, false)).0, budget_options(own, members))
}
