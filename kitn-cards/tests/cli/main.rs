//! The command, run as a user runs it.

mod calls;
mod cards;
mod diff;
mod files;
mod model_output;
mod run;
mod samples;
mod strict;
mod terminal;
