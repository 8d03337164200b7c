use kitn_cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct BarChart {
    bars: Vec<u8>,
}

#[derive(Card, Serialize, Deserialize)]
#[card(name = "bar_chart")]
struct Bars {
    bars: Vec<u8>,
}

#[derive(CardSet)]
enum Charts {
    BarChart(BarChart),
    Bars(Bars),
}

fn main() {}
