//! Times the public paths that the reading and stream benchmarks leave out.
//!
//! `cargo bench -p kitn-cards-tests --features peers --bench paths [-- part of a row's name]`

mod answers;
mod cards;
mod conversations;
mod envelopes;
mod reading;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod threads;

/// How many stations make a small survey, and one of about 100 KB.
const SIZES: [(&str, usize); 2] = [("small", 3), ("large", 380)];

fn main() {
    reading::spellings().print();
    reading::faults().print();
    reading::at_run_time().print();
    envelopes::table().print();
    answers::table().print();
    threads::table().print();
    conversations::offers().print();
    conversations::table().print();
}
