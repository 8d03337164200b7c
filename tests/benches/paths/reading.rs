//! Reading a call: as it is spelled, with faults, and by a schema known at run time.

use std::hint::black_box;

use fastrand::Rng;
use jsonschema::json::JsonText;
use kitn_cards::{Card, CardEnvelope, CardSet, InvalidCard, Registry, Validator};
use kitn_cards_tests::oracle::{parse, validator};
use serde_json::{Value, json};

use crate::SIZES;
use crate::cards::{AppCard, Survey, for_each_object, stations, survey, survey_with_nulls};
use crate::table::Table;

fn read(text: &str) -> Result<CardEnvelope<AppCard>, InvalidCard<AppCard>> {
    AppCard::from_tool_call(black_box(Survey::TOOL_NAME), black_box(text), "call_1").unwrap()
}

/// jsonschema on the text, and then serde_json: the fastest peer.
struct Peer(jsonschema::Validator<JsonText>);

impl Peer {
    fn new(schema: &str) -> Self {
        let options = jsonschema::options_for::<JsonText>().should_validate_formats(true);
        Self(options.build(&parse(schema)).unwrap())
    }

    fn is_valid(&self, text: &str) -> bool {
        self.0.is_valid(JsonText::parse(black_box(text.as_bytes())).unwrap().root())
    }

    fn read(&self, text: &str) -> Survey {
        assert!(self.is_valid(text));
        serde_json::from_str(text).unwrap()
    }

    fn errors(&self, text: &str) -> Vec<(String, String)> {
        let document = JsonText::parse(black_box(text.as_bytes())).unwrap();
        let errors = self.0.iter_errors(document.root()).take(100);
        errors.map(|error| (error.instance_path().to_string(), error.to_string())).collect()
    }
}

/// As Python's `json.dumps` writes it: a space after each separator, and only ASCII.
fn as_python(value: &Value) -> String {
    let lines = format!("{value:#}");
    let lines = lines
        .lines()
        .map(|line| line.trim_start().to_owned() + if line.ends_with(',') { " " } else { "" });
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    lines.collect::<String>().encode_utf16().map(escape).collect()
}

fn shuffled(mut value: Value) -> Value {
    let mut rng = Rng::with_seed(1);
    for_each_object(&mut value, &mut |object| {
        let mut members = Vec::from_iter(std::mem::take(object));
        rng.shuffle(&mut members);
        object.extend(members);
    });
    value
}

fn with_each_station(mut survey: Value, change: impl FnMut(&mut Value)) -> Value {
    stations(&mut survey).for_each(change);
    survey
}

pub(crate) fn spellings() -> Table {
    let (mut table, peer) =
        (Table::new("Other spellings of valid text (µs)"), Peer::new(Survey::SCHEMA));
    for (size, count) in SIZES {
        let value = survey(count);
        let spellings = [
            ("compact", value.to_string()),
            ("spaced and ASCII", as_python(&value)),
            ("indented", format!("{value:#}")),
            ("keys shuffled", shuffled(value.clone()).to_string()),
        ];
        for (spelling, text) in spellings {
            assert_eq!(read(&text).unwrap().data, AppCard::Survey(peer.read(&text)));
            let other = ("`JsonText`", || peer.read(&text));
            table.add(&format!("{spelling}, {size}"), text.len(), || read(&text), other);
        }
    }
    table
}

pub(crate) fn faults() -> Table {
    let (mut table, peer) =
        (Table::new("Encodings, repairs and issues (µs)"), Peer::new(Survey::SCHEMA));
    for (size, count) in SIZES {
        let (value, clean) = (survey(count), survey(count).to_string());
        let as_entries = |station: &mut Value| {
            let alerts = station["alerts"].as_object().unwrap().iter();
            station["alerts"] =
                alerts.map(|(key, value)| json!({"key": key, "value": value})).collect();
        };
        let quoted =
            |station: &mut Value| station["latitude"] = station["latitude"].to_string().into();
        let mut stringified = value.clone();
        stringified["stations"] = value["stations"].to_string().into();
        let repairable = [
            ("strict nulls", survey_with_nulls(count).to_string()),
            (
                "strict nulls and entries",
                with_each_station(survey_with_nulls(count), as_entries).to_string(),
            ),
            ("a code fence", format!("```json\n{clean}\n```")),
            ("numbers in quotes", with_each_station(value.clone(), quoted).to_string()),
            ("a list in a string", stringified.to_string()),
        ];
        for (fault, text) in repairable {
            assert_eq!(read(&text).unwrap().data, AppCard::Survey(peer.read(&clean)));
            let other = ("`JsonText`, clean text", || peer.read(&clean));
            table.add(&format!("{fault}, {size}"), text.len(), || read(&text), other);
        }

        let mut last_wrong = value.clone();
        stations(&mut last_wrong).next_back().unwrap()["latitude"] = 91.into();
        let all_wrong = with_each_station(value, |station| station["sky"] = "sunny".into());
        for (fault, value) in
            [("an issue at the end", last_wrong), ("an issue in each item", all_wrong)]
        {
            let text = value.to_string();
            assert!(read(&text).is_err() && !peer.errors(&text).is_empty());
            let other = ("`JsonText`", || peer.errors(&text));
            table.add(&format!("{fault}, {size}"), text.len(), || read(&text), other);
        }
    }
    table
}

pub(crate) fn at_run_time() -> Table {
    let (mut table, schema) = (Table::new("Untyped reading (µs)"), parse(Survey::SCHEMA));
    let (peer, text_peer) = (validator(&schema), Peer::new(Survey::SCHEMA));
    let (ours, mut registry) = (Validator::new(&schema).unwrap(), Registry::new());
    registry.add::<Survey>().add_schema("document", schema).unwrap();
    for (size, count) in SIZES {
        let (value, text) = (survey(count), survey(count).to_string());
        let parsed = || parse(black_box(&text));
        let checked = || Some(parsed()).filter(|value| peer.is_valid(value)).unwrap();
        let name = |path| format!("{path}, {size}");
        for (path, tool) in
            [("registry, derived", "kai_survey"), ("registry, document", "kai_document")]
        {
            let read = || registry.tool_call(tool, &text, "call_1").unwrap().unwrap();
            table.add(&name(path), text.len(), read, ("`Value` and jsonschema", checked));
        }
        let other = ("`JsonText`", || assert!(text_peer.is_valid(&text)));
        table.add(&name("`Validator`, text"), text.len(), || ours.validate(&text).unwrap(), other);
        let other = ("jsonschema", || assert!(peer.is_valid(black_box(&value))));
        table.add(
            &name("`Validator`, `&Value`"),
            text.len(),
            || ours.validate(&value).unwrap(),
            other,
        );
        let unchecked = || kitn_cards::card_from_tool_call("kai_survey", parsed(), "call_1");
        table.add(&name("`card_from_tool_call`"), text.len(), unchecked, ("`Value`", parsed));
    }
    table.add_mean("registry");
    table.add_mean("`Validator`");
    table
}
