//! A loopback server that answers one request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::Value;

pub(crate) struct Server {
    pub(crate) url: String,
    request: Receiver<Value>,
}

impl Server {
    pub(crate) fn json(reply: Value) -> Self {
        Self::start("application/json", reply.to_string())
    }

    pub(crate) fn stream(events: &[Value]) -> Self {
        let events: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
        Self::start("text/event-stream", events + "data: [DONE]\n\n")
    }

    fn start(content_type: &'static str, reply: String) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (sender, request) = channel();
        std::thread::spawn(move || {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let mut body = Vec::new();
            for line in stream.by_ref().lines().map(Result::unwrap).take_while(|l| !l.is_empty()) {
                if let Some(length) = line.to_ascii_lowercase().strip_prefix("content-length:") {
                    body.resize(length.trim().parse().unwrap(), 0);
                }
            }
            stream.read_exact(&mut body).unwrap();
            sender.send(serde_json::from_slice(&body).unwrap()).unwrap();
            let length = reply.len();
            let head = format!("content-type: {content_type}\r\ncontent-length: {length}");
            write!(stream.get_mut(), "HTTP/1.1 200 OK\r\n{head}\r\n\r\n{reply}").unwrap();
        });
        Self { url, request }
    }

    /// The `tools` of the request that was answered.
    pub(crate) fn tools(&self) -> Value {
        self.request.try_recv().expect("a request")["tools"].take()
    }
}

/// An HTTP client that no proxy variable can divert.
pub(crate) fn http() -> reqwest::Client {
    let timeout = std::time::Duration::from_secs(60);
    reqwest::Client::builder().no_proxy().timeout(timeout).build().unwrap()
}
