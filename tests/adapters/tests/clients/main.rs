//! Each adapter with its real client. The replies are written here, in the providers' formats.

mod async_openai;
mod cards;
mod genai;
mod replies;
mod rig;
mod rmcp;
mod server;
