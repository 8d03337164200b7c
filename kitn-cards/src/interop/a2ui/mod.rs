//! Cards over A2UI.
