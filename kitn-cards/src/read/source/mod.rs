//! Where JSON comes from: a cursor over text, or over a `Value`.

mod text;
mod value;

use std::borrow::Cow;

pub(crate) use text::TextSource;
pub(crate) use value::ValueSource;

use super::plan::{Expect, Field, Key};
use super::stop::Stop;
use crate::base::issue::Issue;
use crate::base::rule::Num;
use crate::schema::Kinds;

/// Each reading method is for a value whose kind [`Source::peek`] has just given.
pub(crate) trait Source<'s> {
    /// Where a value is.
    type Mark: Copy;
    type Members;
    type Items;

    /// Whether an object can have the same key twice.
    const REPEATS_KEYS: bool;

    fn mark(&self) -> Self::Mark;
    fn seek(&mut self, mark: Self::Mark);
    /// Seeks, and forgets any fault met while looking ahead.
    fn rewind(&mut self, mark: Self::Mark);
    /// Tells the value here from every other in the source.
    fn address(&self) -> usize;
    /// Roughly the size of the whole, in bytes.
    fn extent(&self) -> usize;

    fn peek(&mut self) -> Result<Kinds, Stop>;
    fn null(&mut self) -> Result<(), Stop>;
    fn boolean(&mut self) -> Result<bool, Stop>;
    fn number(&mut self) -> Result<Num, Stop>;
    /// Reads the number if it is short and `accept` takes it, and otherwise stays.
    fn plain_number(&mut self, accept: impl FnOnce(Num) -> bool) -> Option<Num>;
    fn string(&mut self) -> Result<Cow<'s, str>, Stop>;
    /// Reads the string if it needs no decoding, and otherwise stays.
    fn plain_string(&mut self) -> Option<&'s str>;
    /// Moves past the string if it is surely valid without being decoded, and otherwise stays.
    fn pass_string(&mut self, expect: &Expect) -> bool;
    /// Moves past a value without checking it, for looking ahead.
    fn skip(&mut self);

    fn open_array(&mut self) -> Self::Items;
    fn next_item(&mut self, items: &mut Self::Items) -> Result<bool, Stop>;
    fn items_left(items: &Self::Items) -> Option<usize>;

    fn members_left(members: &Self::Members) -> Option<usize>;

    /// Whether the object here may start with a key of the wire encodings.
    fn may_be_encoded(&self) -> bool;
    fn open_object(&mut self) -> Self::Members;
    /// Moves to the next key, if there is one.
    fn next_member(&mut self, members: &mut Self::Members) -> Result<bool, Stop>;
    /// Moves past the key if it is spelled just as `key` is.
    fn take_key(&mut self, members: &Self::Members, key: &Key) -> bool;
    /// Moves straight to the next member's value, if the member is plainly one of these fields,
    /// has no bit in `given`, and its value can be read as it stands. Otherwise stays.
    fn next_field<'f>(
        &mut self,
        members: &mut Self::Members,
        fields: &'f [Field],
        given: u64,
    ) -> Option<(&'f Field, Kinds)>;
    /// The same for a map's next entry, if its key is surely valid. Gives the key and its address.
    fn next_entry(
        &mut self,
        members: &mut Self::Members,
        key: &Expect,
        value: &Expect,
    ) -> Option<(&'s str, usize, Kinds)>;
    /// The same for an array's next item.
    fn next_plain_item(&mut self, items: &mut Self::Items, item: &Expect) -> Option<Kinds>;
    /// Moves past the object's end if that is plainly next, and otherwise stays.
    fn take_end(&mut self, members: &Self::Members) -> bool;
    fn key(&mut self, members: &Self::Members) -> Result<Cow<'s, str>, Stop>;

    /// Fails, because the key at `address` was given before.
    fn repeated_key(&mut self, address: usize) -> Stop;
    /// Checks that nothing follows the value that was read.
    fn finish(&mut self) -> Result<(), Stop>;
    fn has_fault(&self) -> bool;
    /// Why the source is not JSON, once that has come to light.
    fn fault(&self) -> Option<Issue>;
}
