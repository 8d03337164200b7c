//! What the tests share: cards of every shape, and seeded instances of any schema.

pub mod generate;
pub mod mutate;
pub mod oracle;
pub mod shapes;
pub mod wire;
