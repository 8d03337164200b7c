//! The keys of `#[card(..)]`.

use std::collections::BTreeMap;

use kitn_cards::Card;
use serde::{Deserialize, Serialize};

use super::{Colour, Point};

/// Bounded strings and numbers.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Bounded {
    #[card(min_length = 2, max_length = 4, title = "Code", examples("ab"), "x-hint" = true)]
    pub code: String,
    #[card(pattern = r"^[a-z]\w*-\d{2}$")]
    pub slug: Option<String>,
    #[card(pattern = "b+")]
    pub unanchored: String,
    #[card(minimum = -5, maximum = 5)]
    pub small: i32,
    #[card(exclusive_minimum = 0, exclusive_maximum = 1)]
    pub share: f64,
    #[card(multiple_of = 5, maximum = 50, hard)]
    pub step: Option<u8>,
    #[card(multiple_of = 0.25, minimum = -1.5, maximum = 9)]
    pub quarter: f32,
    #[card(minimum = 0, maximum = 0.1)]
    pub tenth: f32,
    #[card(const = "v1")]
    pub version: String,
    #[card(const = 2)]
    pub revision: Option<u8>,
}

/// Formats.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Formats {
    #[card(format = "date-time")]
    pub date_time: Option<String>,
    #[card(format = "date")]
    pub date: Option<String>,
    #[card(format = "time")]
    pub time: Option<String>,
    #[card(format = "duration")]
    pub duration: Option<String>,
    #[card(format = "email")]
    pub email: Option<String>,
    #[card(format = "hostname")]
    pub hostname: Option<String>,
    #[card(format = "ipv4")]
    pub ipv4: Option<String>,
    #[card(format = "ipv6")]
    pub ipv6: Option<String>,
    #[card(format = "uri")]
    pub uri: Option<String>,
    #[card(format = "uri-reference")]
    pub uri_reference: Option<String>,
    #[card(format = "uuid")]
    pub uuid: Option<String>,
    #[card(format = "uri", schemes("https"))]
    pub secure: Option<String>,
}

/// Bounded collections.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Counted {
    #[card(min_items = 1, max_items = 3, unique_items, items(min_length = 1, max_length = 2))]
    pub tags: Vec<String>,
    #[card(items(max_items = 2, items(minimum = 1)))]
    pub grid: Option<Vec<Vec<u8>>>,
    #[card(unique_by = "x")]
    pub points: Vec<Point>,
    #[card(unique_items)]
    pub weights: Vec<f64>,
    #[card(min_properties = 1, max_properties = 2)]
    pub scores: BTreeMap<String, u8>,
}

/// Rules that span fields.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(at_least_one_of(text, image))]
#[card(when(colour = "red", require(reason)))]
#[card(when(image, require(alt)))]
#[card(check = Ruled::is_ordered)]
pub struct Ruled {
    pub colour: Colour,
    pub text: Option<String>,
    pub image: Option<String>,
    pub alt: Option<String>,
    pub reason: Option<String>,
    pub from: u8,
    pub to: u8,
}

impl Ruled {
    fn is_ordered(&self) -> Result<(), &'static str> {
        if self.from <= self.to { Ok(()) } else { Err("ends before it starts") }
    }
}
