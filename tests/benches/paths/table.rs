//! Rows of one path of ours beside one other way to do its job.

use std::time::Duration;

use crate::support::{Contestant, is_selected, micros, print_table, race};

const BUDGET: Duration = Duration::from_millis(400);

pub(crate) struct Table {
    title: &'static str,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(title: &'static str) -> Self {
        Self { title, rows: Vec::new() }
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

    pub(crate) fn print(self) {
        let columns = ["Path", "Bytes", "kitn-cards", "Beside", "Its time", "Speed-up"];
        print_table(self.title, &columns, &self.rows);
    }
}
