//! Cards over the AI SDK's UI message stream.
