//! What a server sends to a renderer.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Component, VERSION};

/// One message for a renderer. It serialises as A2UI v0.9 has it, with its `version`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// Starts a surface. A renderer throws if it has one of this id.
    CreateSurface {
        /// The card's id.
        surface_id: String,
        /// The catalog that its components are from.
        catalog_id: String,
    },
    /// Adds components, and replaces those of the same ids.
    UpdateComponents {
        /// The card's id.
        surface_id: String,
        /// At least one.
        components: Vec<Component>,
    },
    /// Sets a value that components are bound to.
    UpdateDataModel {
        /// The card's id.
        surface_id: String,
        /// A JSON Pointer, or `/` for the whole model.
        path: String,
        /// What is there now.
        value: Value,
    },
    /// Takes a surface down.
    DeleteSurface {
        /// The card's id.
        surface_id: String,
    },
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Versioned { version: VERSION, body: self }.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Versioned<'a> {
    version: &'static str,
    #[serde(flatten, with = "Body")]
    body: &'a Message,
}

/// A message without its version.
#[derive(Serialize)]
#[serde(remote = "Message", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Body {
    CreateSurface { surface_id: String, catalog_id: String },
    UpdateComponents { surface_id: String, components: Vec<Component> },
    UpdateDataModel { surface_id: String, path: String, value: Value },
    DeleteSurface { surface_id: String },
}
