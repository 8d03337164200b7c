//! A type for the test, which is another crate, to nest.

use serde::{Deserialize, Serialize};

#[derive(cards::CardData, Serialize, Deserialize)]
pub struct Place {
    #[card(pattern = "^[A-Z]{3}$")]
    pub code: String,
}
