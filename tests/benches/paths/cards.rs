//! Cards and inputs that the reading benchmark does not have, drawn from a seed.

use std::collections::BTreeMap;

use fastrand::Rng;
use kitn_cards::builtin::{Confirm, Form, Tasks};
use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq, CardSet)]
pub(crate) enum AppCard {
    Confirm(Confirm),
    Tasks(Tasks),
    Form(Form),
    Survey(Survey),
}

/// Show the readings of weather stations.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Survey {
    #[card(min_length = 1, max_length = 120)]
    title: String,
    summary: Option<String>,
    #[card(min_items = 1, unique_by = "code")]
    stations: Vec<Station>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Station {
    #[card(pattern = "^[A-Z]{2}-[0-9]+$")]
    code: String,
    #[card(min_length = 1)]
    name: String,
    #[card(minimum = -90, maximum = 90)]
    latitude: f64,
    #[card(minimum = -180, maximum = 180)]
    longitude: f64,
    elevation_in_metres: Option<i32>,
    sky: Sky,
    #[card(format = "date")]
    last_serviced: Option<String>,
    #[serde(default)]
    staffed: bool,
    remark: Option<String>,
    celsius: Vec<f32>,
    #[serde(default)]
    alerts: BTreeMap<String, u16>,
}

#[derive(Debug, Clone, Copy, PartialEq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sky {
    Clear,
    PartlyCloudy,
    Overcast,
    Fog,
}

fn words(rng: &mut Rng, most: usize) -> String {
    const WORDS: &str = "north ridge harbour lower old field airport São-Tomé valley gauge lake \
        sensor Tromsø upper bridge was replaced after the storm east mast \"B\" point west 東京";
    let all: Vec<_> = WORDS.split(' ').collect();
    (0..rng.usize(1..=most)).map(|_| all[rng.usize(..all.len())]).collect::<Vec<_>>().join(" ")
}

/// With `null` for each field that is left out, as in OpenAI's strict mode.
pub(crate) fn survey_with_nulls(stations: usize) -> Value {
    let rng = &mut Rng::with_seed(stations as u64);
    let decimal = |rng: &mut Rng, most: i32, scale: i32| {
        f64::from(rng.i32(-most * scale..most * scale)) / f64::from(scale)
    };
    let station = |index: usize| {
        let sky = ["clear", "partly-cloudy", "overcast", "fog"][rng.usize(..4)];
        let alerts = &["wind", "frost", "flood"][..rng.usize(..4)];
        let alerts: Value = alerts.iter().map(|alert| (*alert, rng.u16(..500))).collect();
        json!({
            "code": format!("WX-{}", 1000 + index),
            "name": words(rng, 3),
            "latitude": decimal(rng, 90, 10_000),
            "longitude": decimal(rng, 180, 10_000),
            "elevationInMetres": rng.bool().then(|| rng.i32(-50..4000)),
            "sky": sky,
            "lastServiced": rng.bool().then(|| format!("2029-{:02}-{:02}", rng.u8(1..13), rng.u8(1..29))),
            "staffed": rng.bool(),
            "remark": (rng.u8(..3) == 0).then(|| words(rng, 30)),
            "celsius": (0..rng.usize(1..12)).map(|_| decimal(rng, 30, 10)).collect::<Value>(),
            "alerts": alerts,
        })
    };
    let stations: Value = (0..stations).map(station).collect();
    json!({"title": words(rng, 6), "summary": null, "stations": stations})
}

pub(crate) fn survey(stations: usize) -> Value {
    let mut survey = survey_with_nulls(stations);
    for_each_object(&mut survey, &mut |object| object.retain(|_, member| !member.is_null()));
    survey
}

pub(crate) fn stations(survey: &mut Value) -> impl DoubleEndedIterator<Item = &mut Value> {
    survey["stations"].as_array_mut().unwrap().iter_mut()
}

pub(crate) fn for_each_object(
    value: &mut Value,
    change: &mut impl FnMut(&mut serde_json::Map<String, Value>),
) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_object(item, change)),
        Value::Object(members) => {
            change(members);
            members.values_mut().for_each(|member| for_each_object(member, change));
        }
        _ => {}
    }
}
