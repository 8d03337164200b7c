//! Scalars, collections and wrappers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Colour;

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Point {
    pub x: i16,
    pub y: i16,
}

/// Every number type.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Numbers {
    pub u8: u8,
    pub u16: u16,
    pub u32: u32,
    pub u64: u64,
    pub u128: u128,
    pub usize: usize,
    pub i8: i8,
    pub i16: i16,
    pub i32: i32,
    pub i64: i64,
    pub i128: i128,
    pub isize: isize,
    pub f32: f32,
    pub f64: f64,
    pub positive: NonZero<u8>,
    pub nonzero: NonZero<i32>,
}

/// Scalars that are not numbers.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Scalars {
    pub flag: bool,
    pub text: String,
    pub letter: char,
    pub unit: (),
    pub ip: IpAddr,
    pub v4: Ipv4Addr,
    pub v6: Option<Ipv6Addr>,
}

/// No fields at all.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Empty {}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Metres(pub f64);

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Pair(pub u8, pub Option<String>);

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Marker;

/// Fields without names.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Tuples {
    pub newtype: Metres,
    pub pair: Pair,
    pub marker: Marker,
    pub one: (bool,),
    pub three: (String, Point, (i8, char)),
}

/// A newtype at the root.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Wrapped(pub Point);

pub type Maybe<T> = Option<T>;

/// Options in every position.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Options {
    pub plain: Option<u8>,
    pub aliased: Maybe<Point>,
    pub twice: Option<Option<bool>>,
    pub in_list: Vec<Option<Colour>>,
    pub in_map: BTreeMap<String, Option<Point>>,
    pub list: Option<Vec<String>>,
    pub boxed: Box<Option<i8>>,
}

/// Lists and sets.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Lists {
    pub nested: Vec<Vec<u8>>,
    pub array: [Point; 2],
    pub none: [u8; 0],
    pub queue: VecDeque<bool>,
    pub sorted: BTreeSet<i8>,
    pub hashed: HashSet<String>,
    pub colours: BTreeSet<Colour>,
}

/// Maps with every kind of key.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Maps {
    pub by_text: HashMap<String, Point>,
    pub by_unsigned: BTreeMap<u32, bool>,
    pub by_signed: BTreeMap<i64, String>,
    pub by_colour: BTreeMap<Colour, Vec<u8>>,
    pub by_letter: BTreeMap<char, u8>,
    pub by_address: BTreeMap<IpAddr, bool>,
}

/// Pointers.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Pointers {
    pub boxed: Box<Point>,
    pub counted: Rc<str>,
    pub shared: Arc<[u8]>,
    pub cow: Cow<'static, str>,
}

/// Any JSON.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Untyped {
    pub value: Value,
    pub map: Map<String, Value>,
    pub list: Vec<Value>,
    pub maybe: Option<Value>,
    pub number: serde_json::Number,
}
