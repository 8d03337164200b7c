//! Whether a type can be read from text that it does not outlive.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

/// `Reading::<T>::IS_OWNED` is the inherent constant if `T` meets its bound, and otherwise the
/// trait's.
pub struct Reading<T>(PhantomData<T>);

impl<T: DeserializeOwned> Reading<T> {
    pub const IS_OWNED: bool = true;
}

pub trait Borrowing {
    const IS_OWNED: bool = false;
}

impl<T> Borrowing for Reading<T> {}
