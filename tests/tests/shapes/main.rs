//! Seeded properties of every shape and every built-in, judged by the jsonschema crate.

mod compatible;
mod damage;
mod differences;
mod differential;
mod edges;
mod generics;
mod guarantees;
mod identity;
mod instances;
mod large;
mod round_trip;
mod strict;
mod tools;
mod typescript;
mod words;
