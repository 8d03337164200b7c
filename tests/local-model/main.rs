//! The tools, the readers and the replies against llama.cpp and a real model. `run` starts both.

mod conversation;
mod format;
mod grammars;
mod server;
mod turns;
