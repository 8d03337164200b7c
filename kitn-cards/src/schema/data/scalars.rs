use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;

use super::{CardData, leaves};
use crate::Keyword;
use crate::schema::{Exclusion, Facet, Node, Range, Shape};

macro_rules! integers {
    ($($type:ty),*) => {leaves! {$(
        $type => Shape::Integer(&Range { min: <$type>::MIN as i128, max: <$type>::MAX as u128, nonzero: false });
        NonZero<$type> => Shape::Integer(&Range {
            min: NonZero::<$type>::MIN.get() as i128,
            max: <$type>::MAX as u128,
            nonzero: true,
        });
    )*}};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

leaves! {
    () => Shape::Null;
    bool => Shape::Boolean;
    // `f32::MAX` as it is written, which is a little above its exact value.
    f32 => Shape::Number(3.402_823_5e38);
    f64 => Shape::Number(f64::MAX);
    str => Shape::String;
    String => Shape::String;
    // `a/b` and `a//b` are equal paths.
    std::path::Path => Shape::String, [Facet::Converted];
    std::path::PathBuf => Shape::String, [Facet::Converted];
    char => Shape::String, [Facet::Converted, Facet::Count(Keyword::MinLength, 1), Facet::Count(Keyword::MaxLength, 1)];
    Ipv4Addr => Shape::String, [Facet::Converted, Facet::Format("ipv4")];
    Ipv6Addr => Shape::String, [Facet::Converted, Facet::Format("ipv6")];
    IpAddr => Shape::Union(
        &[Node::of(Shape::Same(Ipv4Addr::NODE)), Node::of(Shape::Same(Ipv6Addr::NODE))],
        Exclusion::AnyOf,
    );
    serde_json::Value => Shape::Any;
    serde_json::Number => Shape::Number(f64::MAX), [Facet::Exact];
    serde_json::Map<String, serde_json::Value> => Shape::Map { key: Node::STRING, value: Node::ANY };
}

impl<T: ?Sized> CardData for std::marker::PhantomData<T> {
    const NODE: &'static Node<'static> = <()>::NODE;
}
