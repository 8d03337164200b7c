//! Turning what the projector writes into `&'static str`s.
//!
//! An associated const of a generic type is evaluated only when something uses it, so a projection
//! that nobody asks for costs nothing. An array's length cannot depend on a type parameter, so the
//! text is written once into a scratch buffer and then copied into the smallest of a few sizes that
//! holds it.

use std::marker::PhantomData;

use super::budget::BudgetOptions;
use super::compile_error::write_compile_error;
use super::output::write_output;
use super::tool::{ToolLayout, write_schema, write_tool};
use crate::CardData;
use crate::base::text::{Filled, Text, each};
use crate::provider::Target;
use crate::schema::{CardSpec, Node};

pub(crate) enum Job {
    Schema(&'static Node<'static>),
    Tool(&'static CardSpec<'static>, Target),
    Array(&'static [&'static str]),
    Output(&'static [CardSpec<'static>], Target, BudgetOptions),
    /// Why a set cannot be projected; empty if it can.
    CompileError(&'static [CardSpec<'static>], &'static [ToolLayout], Target, BudgetOptions),
}

pub(crate) trait Render {
    const JOB: Job;
}

impl Job {
    const fn run(&self, out: &mut Text<'_>) -> ToolLayout {
        match self {
            Self::Schema(node) => return write_schema(node, out),
            Self::Tool(card, target) => return write_tool(card, *target, out),
            Self::Output(cards, target, budget_options) => {
                return write_output(cards, *target, *budget_options, out);
            }
            Self::Array(items) => {
                let mut lead = "";
                out.push("[");
                each!(for item in items {
                    out.push_after(lead, item);
                    lead = ",";
                });
                out.push("]");
            }
            Self::CompileError(cards, layouts, target, budget_options) => {
                write_compile_error(cards, layouts, *target, *budget_options, out)
            }
        }
        ToolLayout { len: out.len(), ..ToolLayout::EMPTY }
    }
}

const SCRATCH: usize = 16 * 1024;

pub(crate) struct Constant<R>(PhantomData<R>);

macro_rules! smallest {
    ($len:expr, $($size:expr),*) => {
        // Each branch is a call, because a constant is evaluated even in a branch that is not
        // taken.
        $(if $len < $size { sized::<R, { $size }>($len) } else)* {
            panic!("a card's JSON is over 16 MiB")
        }
    };
}

impl<R: Render> Constant<R> {
    const SCRATCH: &'static (Filled<SCRATCH>, ToolLayout) = &{
        let mut scratch = Filled::EMPTY;
        let layout = R::JOB.run(&mut scratch.text());
        (scratch, layout)
    };

    pub(crate) const LAYOUT: ToolLayout = Self::SCRATCH.1;

    /// The text, for another constant to copy. A program that kept it would keep the whole scratch
    /// buffer.
    pub(crate) const fn piece() -> &'static str {
        match Self::SCRATCH {
            (scratch, ToolLayout { len: len @ ..SCRATCH, .. }) => scratch.prefix(*len),
            _ => Self::text(),
        }
    }

    /// This is a function for the same reason as `sized`.
    const fn text() -> &'static str {
        Self::TEXT
    }

    pub(crate) const TEXT: &'static str = {
        let len = Self::LAYOUT.len;
        smallest!(
            len,
            1,
            512,
            1024,
            1536,
            2048,
            3072,
            4096,
            6144,
            8192,
            12288,
            1 << 14,
            3 << 13,
            1 << 15,
            3 << 14,
            1 << 16,
            1 << 17,
            1 << 18,
            1 << 19,
            1 << 20,
            1 << 22,
            1 << 24
        )
    };
}

struct Fitted<R, const N: usize>(PhantomData<R>);

impl<R: Render, const N: usize> Fitted<R, N> {
    const BYTES: &'static Filled<N> = &{
        let mut bytes = Filled::EMPTY;
        if N <= SCRATCH {
            bytes.text().push(Constant::<R>::SCRATCH.0.prefix(Constant::<R>::LAYOUT.len));
        } else {
            R::JOB.run(&mut bytes.text());
        }
        bytes
    };
}

const fn sized<R: Render, const N: usize>(len: usize) -> &'static str {
    Fitted::<R, N>::BYTES.prefix(len)
}

struct SchemaOf<T: ?Sized>(PhantomData<T>);

impl<T: CardData + ?Sized> Render for SchemaOf<T> {
    const JOB: Job = Job::Schema(T::NODE);
}

impl<T: CardData + ?Sized> SchemaOf<T> {
    const TEXT: &'static str = match Constant::<Self>::LAYOUT.violations {
        0 => Constant::<Self>::TEXT,
        _ => panic!(
            "the type has no JSON Schema: a map in it has keys that are not strings, integers or a unit enum, or it is over 64 levels deep"
        ),
    };
}

/// The JSON Schema (draft 2020-12) of any [`CardData`], as a constant. For a card, this is
/// [`Card::SCHEMA`](crate::Card::SCHEMA).
pub const fn schema<T: CardData + ?Sized>() -> &'static str {
    SchemaOf::<T>::TEXT
}
