//! Timing and tables, for any benchmark.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Runs some work a given number of times.
pub(crate) struct Contestant<'a>(Box<dyn FnMut(u32) + 'a>);

impl<'a> Contestant<'a> {
    /// Dropping what `work` returns is part of its time.
    pub(crate) fn new<R>(mut work: impl FnMut() -> R + 'a) -> Self {
        Self(Box::new(move |runs| (0..runs).for_each(|_| drop(black_box(work())))))
    }

    fn time(&mut self, runs: u32) -> Duration {
        let start = Instant::now();
        (self.0)(runs);
        start.elapsed()
    }

    /// Enough runs to dwarf the clock's cost, and few enough that most batches go undisturbed.
    fn batch(&mut self) -> u32 {
        const BATCH: Duration = Duration::from_micros(400);
        let mut runs = 1;
        while self.time(runs).min(self.time(runs)) < BATCH {
            runs *= 2;
        }
        runs
    }
}

/// Nanoseconds for one run of each: its best batch. They take turns, so noise hits them alike.
pub(crate) fn race<const N: usize>(
    mut contestants: [Contestant<'_>; N],
    budget: Duration,
) -> [f64; N] {
    let batches = contestants.each_mut().map(Contestant::batch);
    let (mut best, start) = ([f64::INFINITY; N], Instant::now());
    while start.elapsed() < budget {
        for ((contestant, runs), best) in contestants.iter_mut().zip(batches).zip(&mut best) {
            *best = best.min(contestant.time(runs).as_nanos() as f64 / f64::from(runs));
        }
    }
    best
}

/// Whether the command line's filters, if it has any, select this name.
pub(crate) fn is_selected(name: &str) -> bool {
    let filters: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Nanoseconds as microseconds, to about three digits.
pub(crate) fn micros(nanos: f64) -> String {
    let places = [1e3, 1e4, 1e5].iter().filter(|limit| nanos < **limit).count();
    format!("{:.places$}", nanos / 1e3)
}

/// Prints a Markdown table whose columns after the first are numbers, unless it has no rows.
pub(crate) fn print_table(title: &str, columns: &[&str], rows: &[Vec<String>]) {
    if rows.is_empty() {
        return;
    }
    println!("### {title}\n\n| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
    rows.iter().for_each(|row| println!("| {} |", row.join(" | ")));
    println!();
}
