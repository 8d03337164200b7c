use serde::{Deserialize, Serialize};

use crate::Card;

/// Preview a web page. Nothing is fetched: give what you know.
#[derive(Debug, Clone, PartialEq, Eq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Link {
    /// The page.
    #[card(format = "uri", schemes("https", "http"), "x-kai-format" = "url")]
    pub url: String,
    /// Its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", max_length = 300)]
    pub title: Option<String>,
    /// A sentence or two about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", max_length = 1000)]
    pub description: Option<String>,
    /// A preview picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(format = "uri", schemes("https", "http", "data"), "x-kai-format" = "url")]
    pub image: Option<String>,
    /// The picture's alt text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", max_length = 300)]
    pub image_alt: Option<String>,
    /// The site's icon.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", format = "uri", schemes("https", "http", "data"), "x-kai-format" = "url")]
    pub favicon: Option<String>,
    /// Shown in place of the URL's host.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 253)]
    pub domain: Option<String>,
    /// Shown in place of the domain.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(max_length = 200)]
    pub site_name: Option<String>,
}

impl Link {
    /// A bare link.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            title: None,
            description: None,
            image: None,
            image_alt: None,
            favicon: None,
            domain: None,
            site_name: None,
        }
    }

    setters! {
        some title: impl Into<String>,
        some description: impl Into<String>,
        some image: impl Into<String>,
        some image_alt: impl Into<String>,
        some favicon: impl Into<String>,
        some domain: impl Into<String>,
        some site_name: impl Into<String>,
    }
}
