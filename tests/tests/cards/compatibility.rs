use std::fs;
use std::path::{Path, PathBuf};

use kitn_cards::builtin::{BuiltinCard, Link};
use kitn_cards::export::{self, Broken, SchemaPart, Schemas};
use kitn_cards::{Card, CardData, CardSet, Validator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Field, One, data};

fn lines(old: &Schemas, new: &Schemas) -> Vec<String> {
    let line = |change: &export::SchemaChange| {
        let line = change.to_string();
        line.split_once(": (root)").unwrap().1.trim_start_matches(": ").to_owned()
    };
    export::diff(old, new).iter().map(line).collect()
}

fn card(schema: &Value) -> Schemas {
    Schemas::new().with("c", SchemaPart::Data, schema.clone())
}

fn changes(old: &Value, new: &Value) -> Vec<String> {
    lines(&card(old), &card(new))
}

fn derived<Old: Field, New: Field>() -> Vec<String> {
    lines(&Schemas::of::<One<Old>>().unwrap(), &Schemas::of::<One<New>>().unwrap())
}

fn broken(old: &Value, new: &Value, part: SchemaPart) -> Vec<Broken> {
    let [old, new] = [old, new].map(|schema| Schemas::new().with("c", part, schema.clone()));
    let changes = export::diff(&old, &new);
    [Broken::StoredCards, Broken::FrontEnds, Broken::Answers]
        .into_iter()
        .filter(|whom| changes.iter().any(|change| change.breaks.contains(whom)))
        .collect()
}

/// A schema, a narrower one, and the change between them.
fn narrowings() -> Vec<(Value, Value, String)> {
    let rows = json!([
        [{"type": "number"}, {"type": "integer"}, "type changed from number to integer"],
        [{"type": ["number", "string"]}, {"type": "string"}, "type changed from number or string to string"],
        [{"type": ["string", "null"]}, {"type": "string"}, "no longer nullable"],
        [{"maximum": 9}, {"maximum": 5}, "`maximum` changed from 9 to 5"],
        [{"maximum": 9007199254740993_u64}, {"maximum": 9007199254740992_u64},
            "`maximum` changed from 9007199254740993 to 9007199254740992"],
        [{"exclusiveMinimum": 0}, {"exclusiveMinimum": 1.5}, "`exclusiveMinimum` changed from 0 to 1.5"],
        [{"minimum": 1}, {"minimum": 1, "exclusiveMinimum": 1}, "`minimum` 1 removed"],
        [{"multipleOf": 2}, {"multipleOf": 4}, "`multipleOf` changed from 2 to 4"],
        [{}, {"minLength": 2}, "`minLength` 2 added"],
        [{"maxItems": 3}, {"maxItems": 1}, "`maxItems` changed from 3 to 1"],
        [{}, {"minProperties": 1}, "`minProperties` 1 added"],
        [{}, {"uniqueItems": true}, "`uniqueItems` true added"],
        [{}, {"pattern": "^a"}, "`pattern` \"^a\" added"],
        [{}, {"format": "date"}, "`format` \"date\" added"],
        [{"x-kai-schemes": ["a", "b"]}, {"x-kai-schemes": ["b"]}, "`x-kai-schemes` changed from [\"a\",\"b\"] to [\"b\"]"],
        [{"enum": ["a", "b"]}, {"const": "a"}, "value \"b\" removed"],
        [{"type": "string"}, {"enum": ["a", "b"]}, "now limited to listed values"],
        [{"properties": {"a": {}}}, {"properties": {"a": {}}, "required": ["a"]}, ".a: now required"],
        [{}, {"additionalProperties": false}, "now closed to other fields"],
        [{"items": {"maximum": 9}}, {"items": {"maximum": 1}}, "[]: `maximum` changed from 9 to 1"],
        [{"prefixItems": [{}, {}]}, {"prefixItems": [{}, {"maximum": 1}]}, "[1]: `maximum` 1 added"],
        [{}, {"additionalProperties": {"maximum": 1}}, ".*: `maximum` 1 added"],
        [{}, {"propertyNames": {"minLength": 2}}, ".(key): `minLength` 2 added"],
        [{}, {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
            "`anyOf` [{\"required\":[\"a\"]},{\"required\":[\"b\"]}] added"],
        [{}, {"allOf": [{"if": {"required": ["a"]}, "then": false}]},
            "`if` {\"if\":{\"required\":[\"a\"]},\"then\":false} added"],
    ]);
    serde_json::from_value(rows).unwrap()
}

#[test]
fn narrowing_breaks_stored_cards_and_answers_and_widening_breaks_front_ends() {
    for (wide, narrow, change) in narrowings() {
        assert_eq!(changes(&wide, &narrow)[0], format!("{change}; breaks stored cards"));
        assert_eq!(broken(&wide, &narrow, SchemaPart::Data), [Broken::StoredCards], "{change}");
        assert_eq!(broken(&narrow, &wide, SchemaPart::Data), [Broken::FrontEnds], "{change}");
        assert_eq!(broken(&wide, &narrow, SchemaPart::Answer), [Broken::Answers], "{change}");
        assert_eq!(broken(&narrow, &wide, SchemaPart::Answer), [], "{change}");
    }
}

#[test]
fn a_value_that_only_one_schema_takes_is_never_missed() {
    let mut schemas = Vec::from_iter(narrowings().into_iter().flat_map(|(a, b, _)| [a, b]));
    schemas.extend([
        json!(false),
        json!({"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 2}]}),
        json!({"anyOf": [{"type": "integer"}, {"type": "number", "minimum": 2}]}),
        json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}),
        json!({"anyOf": [{"enum": ["a", 1]}, {"type": "string", "minLength": 2}]}),
        json!({"not": {"type": "string"}}),
        json!({"patternProperties": {"^a": {"type": "string"}}}),
    ]);
    let values = json!([null, true, 0, 1, 1.5, 2, 2.5, 7, 10, "a", "b", "ab", "2027-01-02", [], [1, 1],
        [5, 5], [1, 2, 3, 4], {}, {"a": 1}, {"a": 5}, {"b": 1}, {"ab": "a"}]);
    let verdicts = Vec::from_iter(schemas.iter().map(|schema| {
        let validator = Validator::new(schema).ok()?;
        let values = values.as_array().unwrap().iter();
        Some(Vec::from_iter(values.map(|value| validator.validate(&value.to_string()).is_ok())))
    }));
    let usable =
        Vec::from_iter(schemas.iter().zip(&verdicts).filter_map(|(a, b)| Some((a, b.as_ref()?))));
    assert!(usable.len() > 50);
    for (old, before) in &usable {
        for (new, after) in &usable {
            let whom = broken(old, new, SchemaPart::Data);
            for verdicts in before.iter().zip(*after) {
                match verdicts {
                    (true, false) => assert!(whom.contains(&Broken::StoredCards), "{old} {new}"),
                    (false, true) => assert!(whom.contains(&Broken::FrontEnds), "{old} {new}"),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn another_spelling_or_description_is_no_change() {
    let rows = json!([
        [{"title": "a", "not": {"description": "a"}}, {"description": "b", "not": {}, "minLength": 0}],
        [{"enum": ["a", "b"]}, {"oneOf": [{"const": "b", "description": "B"}, {"const": "a"}]}],
        [{"type": ["string", "null"]}, {"anyOf": [{"type": "null"}, {"type": "string"}]}],
        [{"minimum": 1}, {"$ref": "#/$defs/A", "$defs": {"A": {"minimum": 1.0}}}],
        [{"$ref": "#"}, {}],
    ]);
    for (old, new) in serde_json::from_value::<Vec<(Value, Value)>>(rows).unwrap() {
        assert_eq!(changes(&old, &new), [""; 0], "{old}");
    }
}

#[test]
fn what_is_not_understood_is_breaking() {
    let behind = |most| json!({"not": {"$ref": "#/$defs/A"}, "$defs": {"A": {"maximum": most}}});
    let anchored = |most| json!({"$ref": "#a", "$defs": {"A": {"$anchor": "a", "maximum": most}}});
    for (old, new) in [
        (json!({}), json!({"x-mine": 1})),
        (json!({"x-mine": {"title": "a"}}), json!({"x-mine": {"title": "b"}})),
        (json!({"minimum": "1"}), json!({"minimum": "2"})),
        (json!({"pattern": "a"}), json!({"pattern": "b"})),
        (json!({"$ref": "a.json"}), json!({"$ref": "b.json"})),
        (json!({"$ref": "#/a"}), json!({"$ref": "#/b"})),
        (
            json!({"properties": {"a": {"default": 1}}}),
            json!({"properties": {"a": {"default": 2}}}),
        ),
        (behind(1), behind(2)),
        (anchored(1), anchored(2)),
    ] {
        let whom = broken(&old, &new, SchemaPart::Data);
        assert_eq!(whom, [Broken::StoredCards, Broken::FrontEnds], "{new}");
    }
    let unions = json!({"allOf": vec![json!({"anyOf": [{"minimum": 1}, {"maximum": 0}]}); 64]});
    assert!(changes(&unions, &json!({}))[0].contains("too complex"));
}

#[test]
fn fields_are_added_removed_and_renamed() {
    data! {
        struct Old { id: u8, note: Option<String> }
        struct More { id: u8, note: Option<String>, tip: Option<u8>, total: u8 }
        struct Renamed { id: u8, remark: Option<String> }
        #[serde(deny_unknown_fields)]
        struct Closed { id: u8 }
        #[serde(deny_unknown_fields)]
        struct ClosedMore { id: u8, tip: Option<u8> }
        struct Priced { id: u8, note: Option<String>, #[card(server)] #[serde(default)] price: u8 }
    }
    assert_eq!(
        derived::<Vec<Old>, Vec<More>>(),
        [
            ".v[].tip: optional field added; breaks nothing",
            ".v[].total: required field added; breaks stored cards"
        ]
    );
    assert_eq!(
        derived::<More, Old>()[1],
        ".v.total: required field removed; breaks stored cards and front ends"
    );
    assert_eq!(
        derived::<Old, Renamed>(),
        [
            ".v.note: optional field removed; breaks stored cards",
            ".v.remark: optional field added; breaks nothing"
        ]
    );
    assert_eq!(
        derived::<Closed, ClosedMore>(),
        [".v.tip: optional field added; breaks front ends"]
    );
    assert!(derived::<Old, Priced>()[0].starts_with(".v.price: "));
    assert_eq!(
        derived::<(u8, bool), (u8, String)>(),
        [".v[1]: type changed from boolean to string; breaks stored cards and front ends"]
    );
}

#[test]
fn variants_are_matched_whatever_their_order() {
    data! {
        #[serde(tag = "kind")]
        enum Old { Circle { r: u8 }, Square { side: u8 } }
        #[serde(tag = "kind")]
        enum New { Dot, Circle { r: u16 } }
        enum Keyed { A(u8), B(bool), C }
        enum KeyedMore { D(u8), B(bool), A(u8), C }
        #[serde(untagged)]
        enum Untagged { Text { text: String }, Link { url: String } }
        #[serde(untagged)]
        enum UntaggedMore { Link { url: String, label: Option<String> }, Text { text: String } }
        struct Flat { id: u8, #[serde(flatten)] rest: Keyed2 }
        struct FlatMore { id: u8, #[serde(flatten)] rest: Keyed3 }
        enum Keyed2 { A(u8), B(bool) }
        enum Keyed3 { A(u8), B(bool), D(u8) }
    }
    assert_eq!(
        derived::<Old, New>(),
        [
            ".v<Circle>.r: `maximum` changed from 255 to 65535; breaks front ends",
            ".v: variant \"Square\" removed; breaks stored cards",
            ".v: variant \"Dot\" added; breaks front ends",
        ]
    );
    assert_eq!(derived::<Keyed, KeyedMore>(), [".v: variant \"D\" added; breaks front ends"]);
    assert_eq!(
        derived::<Untagged, UntaggedMore>(),
        [".v.label: optional field added; breaks nothing"]
    );
    assert_eq!(derived::<Flat, FlatMore>(), [".v: variant added; breaks front ends"]);
}

#[test]
fn a_change_in_a_recursive_type_is_listed_once() {
    data! {
        struct Tree { size: u16, children: Vec<Tree> }
        struct Bush { size: u8, children: Vec<Bush> }
    }
    assert_eq!(
        derived::<Tree, Bush>(),
        [".v.size: `maximum` changed from 65535 to 255; breaks stored cards"]
    );
}

#[derive(CardData, Serialize, Deserialize)]
struct Order {
    count: u16,
}

#[derive(CardData, Serialize, Deserialize)]
struct SmallOrder {
    count: u8,
}

macro_rules! quotes {
    ($($name:ident($($option:tt)*);)*) => {$(
        /// A quote.
        #[derive(Card, Serialize, Deserialize)]
        #[card(name = "quote", $($option)*)]
        struct $name {
            price: u8,
        }
    )*};
}

quotes! {
    Quote(answer = Order);
    Stricter(answer = SmallOrder);
    Versioned(answer = SmallOrder, version = 2, upgrade_from = Quote);
    WithoutUpgrade(answer = Order, version = 2);
    Unanswered();
}

impl From<Quote> for Versioned {
    fn from(old: Quote) -> Self {
        serde_json::from_value(json!(old)).unwrap()
    }
}

#[derive(CardSet)]
enum Retired {
    Link(Link),
    #[card(retired)]
    Quote(Quote),
}

fn released<S: CardSet>(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released").join(name);
    let _ = fs::remove_dir_all(&folder);
    export::write::<S>(&folder).unwrap();
    folder
}

#[track_caller]
fn assert_fails<S: CardSet>(folder: &Path, text: &str) {
    let error = export::check_compatible::<S>(folder).unwrap_err().to_string();
    assert!(error.contains(text), "{error}");
}

#[test]
fn a_breaking_change_needs_a_new_version() {
    let first = released::<Quote>("first");
    export::check_compatible::<Quote>(&first).unwrap();
    export::check_compatible::<Versioned>(&first).unwrap();
    export::check_compatible::<Retired>(&first).unwrap();
    assert_fails::<Stricter>(
        &first,
        "quote answer: (root).count: `maximum` changed from 65535 to 255; breaks answers",
    );
    assert_fails::<WithoutUpgrade>(
        &first,
        "quote: version raised from 1 to 2, but no `upgrade_from`",
    );
    assert_fails::<Unanswered>(&first, "answer removed; breaks answers");
    assert_fails::<Link>(&first, "quote: (root): card removed; breaks stored cards");
    assert_fails::<Quote>(&released::<Unanswered>("unanswered"), "answer added; breaks front ends");
    assert_fails::<Stricter>(&released::<Versioned>("second"), "version lowered from 2 to 1");
}

#[test]
fn an_export_reads_back_as_its_set() {
    let read = Schemas::read(released::<BuiltinCard>("builtin")).unwrap();
    assert_eq!(read, Schemas::of::<BuiltinCard>().unwrap());
    assert!(released::<Retired>("retired").join("quote.result.schema.json").exists());
}

#[test]
fn a_folder_with_no_export_is_an_error() {
    let folder = released::<Link>("spoilt");
    fs::write(folder.join("link.schema.json"), "{").unwrap();
    assert_fails::<Link>(&folder, "link.schema.json: EOF");
    fs::remove_file(folder.join("link.schema.json")).unwrap();
    assert_fails::<Link>(&folder, "has no card");
    assert_fails::<Link>(&folder.join("absent"), "absent: ");
}
