//! Each type, and each instance of a generic one, keeps its own schema.

use std::marker::PhantomData;

use kitn_cards::{Card, CardData, schema};
use kitn_cards_tests::oracle::{parse, validator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Card, Serialize, Deserialize)]
struct Pair<A, B> {
    a: A,
    b: B,
}

/// `A` and `B` are recursive, so that they are known by their ids. Each takes only its own `n`.
fn assert_distinct<A, B>(of_a: &Value, of_b: &Value)
where
    A: CardData + Serialize + DeserializeOwned,
    B: CardData + Serialize + DeserializeOwned,
{
    let nested = |own: &Value, inner: &Value| json!({"n": own, "more": [{"n": inner, "more": []}]});
    let oracle = validator(&parse(Pair::<A, B>::SCHEMA));
    for (in_a, in_b, valid) in [(of_a, of_b, true), (of_a, of_a, false), (of_b, of_b, false)] {
        let pair = json!({"a": nested(of_a, in_a), "b": nested(of_b, in_b)});
        assert_eq!(oracle.is_valid(&pair), valid, "{pair}");
        assert_eq!(Pair::<A, B>::validate(&pair).is_ok(), valid, "{pair}");
    }
}

#[test]
fn const_parameters_of_any_type_tell_instances_apart() {
    #[derive(CardData, Serialize, Deserialize)]
    struct Only<const N: i32 = -1, const LOUD: bool = false, const MARK: char = 'x'> {
        #[card(minimum = N, maximum = N)]
        n: i32,
        more: Vec<Only<N, LOUD, MARK>>,
    }
    assert_distinct::<Only, Only<9, true>>(&json!(-1), &json!(9));
}

#[test]
fn so_do_the_constants_of_a_marker() {
    trait Length {
        const EXACTLY: usize;
    }
    impl Length for u8 {
        const EXACTLY: usize = 1;
    }
    impl Length for String {
        const EXACTLY: usize = 2;
    }
    const fn twice(length: usize) -> usize {
        2 * length
    }
    #[derive(CardData, Serialize, Deserialize)]
    struct Code<L>
    where
        L: Length,
    {
        #[card(min_length = twice(L::EXACTLY), max_length = twice(L::EXACTLY))]
        n: String,
        #[serde(bound = "")]
        more: Vec<Self>,
        #[serde(skip)]
        marker: PhantomData<L>,
    }
    assert_distinct::<Code<u8>, Code<String>>(&json!("ab"), &json!("abcd"));
}

#[test]
fn a_macro_may_make_two_types_of_one_name() {
    trait Listed {
        type List;
    }
    macro_rules! lists {
        ($($item:ty),*) => {$(
            const _: () = {
                #[derive(CardData, Serialize, Deserialize)]
                struct List {
                    n: $item,
                    more: Vec<List>,
                }
                impl Listed for $item {
                    type List = List;
                }
            };
        )*};
    }
    lists!(u8, bool);
    assert_distinct::<<u8 as Listed>::List, <bool as Listed>::List>(&json!(1), &json!(true));
}

mod other {
    #[derive(kitn_cards::CardData, serde::Serialize, serde::Deserialize)]
    pub(super) struct Page<T> {
        item: T,
    }
}

#[derive(Card, Serialize, Deserialize)]
struct Page<T> {
    inner: other::Page<T>,
    next: Option<Box<crate::generics::Page<T>>>,
}

#[test]
fn a_path_may_lead_to_a_generic_type_itself_or_to_its_namesake() {
    assert!(Page::<u8>::validate(r#"{"inner":{"item":1},"next":{"inner":{"item":2}}}"#).is_ok());
    assert!(Page::<u8>::validate(r#"{"inner":{"item":1},"next":{"item":2}}"#).is_err());
    assert_eq!(parse(Page::<u8>::SCHEMA)["properties"]["inner"]["required"], json!(["item"]));
}

#[test]
fn a_parameter_may_be_borrowed_or_only_mark_a_type() {
    #[derive(Serialize)]
    struct Customer;
    #[derive(CardData, Serialize)]
    struct Id<Of>(u8, PhantomData<Of>);
    #[derive(CardData, Serialize)]
    struct Rows<'a, T: ?Sized, Of> {
        #[card(min_items = 1)]
        rows: &'a [&'a T],
        id: Id<Of>,
        #[expect(clippy::type_complexity, reason = "the derive has to see it written out")]
        more: (Vec<Self>, PhantomData<fn() -> Of>),
    }
    let schema = parse(schema::<Rows<'_, str, Customer>>());
    let rows = json!({"type": "array", "minItems": 1, "items": {"type": "string"}});
    assert_eq!(schema["properties"]["rows"], rows);
}
