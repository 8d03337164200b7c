//! What kitn-cards costs a user's build. Name `derive`, `reading` or `footprint` to run only that part.

mod cards;
mod derive;
mod footprint;
mod project;
mod reading;

fn main() {
    let names: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in
        [("derive", derive::run as fn()), ("reading", reading::run), ("footprint", footprint::run)]
    {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}
