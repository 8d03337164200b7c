//! A stand-in for a model: it plays `script.json` as OpenAI's server-sent events.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Duration;

use kitn_cards::testing::Reply;
use kitn_cards::turn::{AnyProvider, Request};
use serde::Deserialize;

/// Slow enough to watch a card being drawn.
const PACE: Duration = Duration::from_millis(15);

#[derive(Deserialize)]
struct Scene {
    /// The first scene plays whose cues are all in what the model has just heard.
    cues: Vec<String>,
    reply: Reply,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    #[serde(default)]
    tool_calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
}

pub(crate) fn respond(request: &Request) -> crate::Result<Packets> {
    let messages = Vec::<Message>::deserialize(&request.body()["messages"])?;
    // It hears the last message, and the name of the call that this may be the result of.
    let mut recent = messages.iter().rev();
    let last = recent.next().and_then(|it| it.content.as_deref()).unwrap_or_default();
    let call = recent.next().and_then(|it| it.tool_calls.last()).map_or("", |it| &it.function.name);
    let heard = format!("{call} {last}").to_lowercase();

    let scenes: Vec<Scene> = serde_json::from_str(include_str!("script.json"))?;
    let fits = |scene: &&Scene| scene.cues.iter().all(|cue| heard.contains(cue));
    let reply = &scenes.iter().find(fits).ok_or("no scene fits")?.reply;
    Ok(Packets(reply.stream(AnyProvider::OpenAi).into_iter().map(VecDeque::from).collect()))
}

/// A response body that gives one event at a time.
pub(crate) struct Packets(VecDeque<VecDeque<u8>>);

impl Read for Packets {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(packet) = self.0.front_mut() else { return Ok(0) };
        std::thread::sleep(PACE);
        let length = packet.read(buffer)?;
        if packet.is_empty() {
            self.0.pop_front();
        }
        Ok(length)
    }
}
