//! A file that holds a JSON Schema document.

use kitn_cards::{RegistryError, Validator};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::place::line_of_pointer;

pub(crate) struct SchemaFile<'a> {
    file: &'a Input,
    text: String,
    pub(crate) schema: Value,
}

impl<'a> SchemaFile<'a> {
    pub(crate) fn read(file: &'a Input) -> Result<Self> {
        let text = file.data()?;
        if text.is_empty() {
            return Err(Error::in_file(file, "the file is empty"));
        }
        // serde_json lets the last of two equal keys win, and the library's parser refuses them.
        let any_json = Validator::new(&Value::Bool(true)).expect("`true` is a schema");
        any_json.validate(&text).map_err(|issues| Error::in_file(file, &issues[0].message))?;
        match serde_json::from_str(&text).map_err(|error| Error::in_file(file, error))? {
            schema @ (Value::Object(_) | Value::Bool(_)) => Ok(Self { file, text, schema }),
            _ => Err(Error::in_file(file, "not a JSON Schema, which is an object or a boolean")),
        }
    }

    /// The library's refusal, at the line that caused it.
    pub(crate) fn blame(&self, error: RegistryError) -> Error {
        match &error {
            RegistryError::BadName(_) => Error::new(error),
            RegistryError::BadSchema { pointer: Some(pointer), .. } => {
                Error::at_line(self.file, line_of_pointer(pointer, &self.text), error)
            }
            _ => Error::in_file(self.file, error),
        }
    }
}
