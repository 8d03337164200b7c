//! Rows of one path of ours beside one other way to do its job.

use std::time::Duration;

use crate::support::{Contestant, is_selected, micros, print_table, race};

const BUDGET: Duration = Duration::from_millis(400);

pub(crate) struct Table {
    title: &'static str,
    rows: Vec<Vec<String>>,
    /// By the name of the row.
    speed_ups: Vec<(String, f64)>,
}

impl Table {
    pub(crate) fn new(title: &'static str) -> Self {
        Self { title, rows: Vec::new(), speed_ups: Vec::new() }
    }

    pub(crate) fn add<Ours, Other>(
        &mut self,
        name: &str,
        bytes: usize,
        ours: impl FnMut() -> Ours,
        (other_name, other): (&str, impl FnMut() -> Other),
    ) {
        if !is_selected(name) {
            return;
        }
        let [ours, other] = race([Contestant::new(ours), Contestant::new(other)], BUDGET);
        self.speed_ups.push((name.to_owned(), other / ours));
        let speed_up = format!("{:.2}x", other / ours);
        let (name, other_name) = (name.to_owned(), other_name.to_owned());
        self.rows.push(vec![
            name,
            bytes.to_string(),
            micros(ours),
            other_name,
            micros(other),
            speed_up,
        ]);
    }

    /// Adds the geometric mean of the rows whose names start with this.
    pub(crate) fn add_mean(&mut self, start: &str) {
        let rows = self.speed_ups.iter().filter(|(name, _)| name.starts_with(start));
        let logs: Vec<_> = rows.map(|(_, speed_up)| speed_up.ln()).collect();
        if !logs.is_empty() {
            let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
            let mut row = vec![format!("{start}, geometric mean")];
            row.resize(5, String::new());
            row.push(format!("{mean:.2}x"));
            self.rows.push(row);
        }
    }

    pub(crate) fn print(self) {
        let columns = ["Path", "Bytes", "kitn-cards", "Beside", "Its time", "Speed-up"];
        print_table(self.title, &columns, &self.rows);
    }
}
