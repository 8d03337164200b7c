//! Times reading a tool call against the jsonschema crate and serde_json.
//!
//! `cargo bench -p kitn-cards-tests --features peers --bench read [-- filter]`
//!
//! A filter is any part of a name such as `text/form/small`, `invalid/link/large` or
//! `value/tasks/small`.

mod cards;
mod inputs;
mod peers;
mod races;
#[path = "../support/mod.rs"]
mod support;

use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use serde_json::{Value, json};

use cards::{Contacts, Inventory, Report};
use peers::{Generated, Peers};
use support::{is_selected, micros, print_table};

#[derive(Default)]
struct Tables {
    text: Vec<Vec<String>>,
    invalid: Vec<Vec<String>>,
    value: Vec<Vec<String>>,
}

impl Tables {
    /// `counts` make the small and the large input. `faults` are what makes them invalid: an object
    /// from JSON Pointers to wrong values.
    fn add<C: Generated + Clone + PartialEq>(
        &mut self,
        input: fn(usize) -> Value,
        counts: [usize; 2],
        faults: Value,
    ) {
        let (peers, faults) = (Peers::of::<C>(), faults.as_object().unwrap());
        for (size, count) in ["small", "large"].into_iter().zip(counts) {
            let wanted = |table| is_selected(&format!("{table}/{}/{size}", C::TYPE));
            let name = format!("{}, {size}", C::TYPE);
            let text = input(count).to_string();
            let mut value: Value = serde_json::from_str(&text).unwrap();
            if wanted("text") {
                self.text.push(row(&name, &text, &races::valid_text::<C>(&peers, &text), 3));
            }
            if wanted("value") {
                self.value.push(row(&name, &text, &races::valid_value::<C>(&peers, &value), 2));
            }
            if wanted("invalid") {
                for (pointer, wrong) in faults {
                    *value.pointer_mut(pointer).expect(pointer) = wrong.clone();
                }
                let text = value.to_string();
                let times = races::invalid_text::<C>(&peers, &text, faults.len());
                self.invalid.push(row(&name, &text, &times, 3));
            }
        }
    }

    fn print(&self) {
        let columns = |peers: &[&'static str]| {
            [&["Card", "Bytes", "kitn-cards"], peers, &["Speed-up"]].concat()
        };
        let peers = ["`Value`", "Macro", "`JsonText`", "serde_json alone", "Floor"];
        print_table("Valid text to a typed card (µs)", &columns(&peers), &self.text);
        print_table("Invalid text to every issue (µs)", &columns(&peers[..3]), &self.invalid);
        print_table("A `&Value` to a typed card (µs)", &columns(&peers[..2]), &self.value);
        for (name, rows) in
            [("Valid text", &self.text), ("Invalid text", &self.invalid), ("`&Value`", &self.value)]
        {
            print_mean(name, rows);
        }
    }
}

/// Of the speed-ups, which end each row.
fn print_mean(name: &str, rows: &[Vec<String>]) {
    let speed_up = |row: &Vec<String>| row.last()?.trim_end_matches('x').parse::<f64>().ok();
    let all: Vec<_> = rows.iter().filter_map(speed_up).collect();
    if let Some(worst) = all.iter().copied().reduce(f64::min) {
        let mean = (all.iter().map(|it| it.ln()).sum::<f64>() / all.len() as f64).exp();
        println!("{name}: {mean:.2}x as a geometric mean, and {worst:.2}x at worst.");
    }
}

/// The speed-up is over the fastest of the `validating` peers, whose times follow ours.
fn row(name: &str, text: &str, times: &[f64], validating: usize) -> Vec<String> {
    let fastest = times[1..=validating].iter().copied().fold(f64::INFINITY, f64::min);
    let mut row = vec![name.to_owned(), text.len().to_string()];
    row.extend(times.iter().copied().map(micros));
    row.push(format!("{:.2}x", fastest / times[0]));
    row
}

fn main() {
    let mut tables = Tables::default();
    let faults = json!({"/tone": "loud", "/actions/1/label": ""});
    tables.add::<Confirm>(inputs::confirm, [1, 1120], faults);
    let faults = json!({"/options/0/label": "", "/options/2/id": true});
    tables.add::<Choice>(inputs::choice, [3, 620], faults);
    let faults = json!({"/tasks/1/label": "", "/tasks/2/checked": "yes"});
    tables.add::<Tasks>(inputs::tasks, [5, 840], faults);
    let faults = json!({"/properties/field_0/type": "text", "/properties/field_3/maximum": "many"});
    tables.add::<Form>(inputs::form, [5, 820], faults);
    let faults = json!({"/url": "blog post", "/title": true});
    tables.add::<Link>(inputs::link, [0, 100_000], faults);
    let faults = json!({"/id": "watch?v=aB3", "/aspectRatio": "21:9"});
    tables.add::<Embed>(inputs::embed, [0, 100_000], faults);
    let faults = json!({"/files/0/status": "new", "/tab": "source"});
    tables.add::<Artifact>(inputs::artifact, [2, 56], faults);
    let faults = json!({"/blocks/0/level": 9, "/blocks/2/value": "high"});
    tables.add::<Report>(inputs::report, [6, 1080], faults);
    let faults = json!({"/labels/region": true, "/warehouses/warehouse-1/SKU-07919/price": -1});
    tables.add::<Inventory>(inputs::inventory, [3, 88], faults);
    let faults = json!({"/contacts/0/email": "ada at example.com", "/contacts/1/handle": "José"});
    tables.add::<Contacts>(inputs::contacts, [2, 480], faults);
    tables.print();
}
