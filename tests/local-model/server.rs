//! The server that `serve` started, and its log.

use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kitn_cards::turn::{Delta, Turn, TurnError};
use serde_json::Value;

use crate::format::Format;

const TIMEOUT: Duration = Duration::from_secs(120);

/// One test's hold on the server, so that what the log gains is about that test's request.
pub(crate) struct Server {
    _lock: MutexGuard<'static, ()>,
}

/// What came of a request that the server accepted.
pub(crate) struct Exchange {
    pub(crate) turn: Result<Turn, TurnError>,
    pub(crate) body: String,
    pub(crate) log: String,
}

impl Exchange {
    /// A request whose grammar fails still succeeds, so only the log can tell.
    pub(crate) fn grammar_compiled(&self) -> bool {
        !self.log.contains("failed to parse grammar")
    }

    /// The tokens of the prompt and the reply, by the server's log, which leaves out the last.
    pub(crate) fn tokens(&self) -> u64 {
        let (_, rest) = self.log.split_once("stop processing: n_tokens = ").unwrap();
        rest.split(',').next().unwrap().parse::<u64>().unwrap() + 1
    }
}

impl Server {
    pub(crate) fn lock() -> Self {
        static LOCK: Mutex<()> = Mutex::new(());
        Self { _lock: LOCK.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    /// Streams the reply through our reader.
    pub(crate) fn send(
        &self,
        format: Format,
        request: &Value,
        mut on_delta: impl FnMut(Delta<'_>),
    ) -> Exchange {
        let mut reader = format.provider().reader();
        let (body, log) = self.post(format, request, |packet| reader.push(packet, &mut on_delta));
        Exchange { turn: reader.finish(), body, log }
    }

    /// Passes on the reply as the network splits it, and gives all of it and the request's log.
    pub(crate) fn post(
        &self,
        format: Format,
        request: &impl std::fmt::Display,
        mut on_packet: impl FnMut(&[u8]),
    ) -> (String, String) {
        let start = log().len();
        let mut response = ureq::post(variable("KITN_MODEL_URL") + format.path())
            .config()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .build()
            .content_type("application/json")
            .send(request.to_string())
            .unwrap();
        let (status, mut stream) = (response.status(), response.body_mut().as_reader());
        let (mut body, mut packet) = (Vec::new(), [0; 4096]);
        while let len @ 1.. = stream.read(&mut packet).unwrap() {
            on_packet(&packet[..len]);
            body.extend(&packet[..len]);
        }
        let body = String::from_utf8_lossy(&body).into_owned();
        assert!(status.is_success(), "{status}: {body}\nfor {request}");
        (body, log_of_request(start))
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use tests/local-model/run"))
}

fn log() -> Vec<u8> {
    std::fs::read(variable("KITN_MODEL_LOG")).unwrap()
}

/// A thread of its own writes the log, so this waits for the line that ends a request.
fn log_of_request(start: usize) -> String {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        let log = String::from_utf8_lossy(&log()[start..]).into_owned();
        if log.contains("stop processing") {
            return log;
        }
        assert!(Instant::now() < deadline, "the log never ended the request:\n{log}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
