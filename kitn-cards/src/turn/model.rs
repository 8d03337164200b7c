//! Whole request bodies.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::choice::Reason;
use super::fields::Fields;
use super::{AnyProvider, ToolChoice, Transcript, TurnProvider, TurnReader, UnsupportedChoice};
use crate::Tools;
use crate::provider::Target;
use crate::read::json::Json;

/// A model at a provider, and what each request to it says beside messages and tools.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::provider::Anthropic;
/// use kitn_cards::turn::{Model, Transcript};
///
/// let model = Model::new::<Anthropic>("my-model").system("Be brief.").option("temperature", 0.2);
/// let mut transcript = Transcript::new();
/// transcript.push_user("Hello");
///
/// let request = model.request(&transcript, kitn_cards::tools::<Link, Anthropic>())?;
/// assert_eq!(request.body()["system"], "Be brief.");
/// # Ok::<(), kitn_cards::turn::UnsupportedChoice>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    provider: AnyProvider,
    target: Target,
    pub(super) name: String,
    pub(super) system: Option<String>,
    pub(super) max_tokens: Option<u32>,
    pub(super) streams: bool,
    ends_at_done: bool,
    tool_choice: Option<Result<Value, UnsupportedChoice>>,
    /// The tool that the choice names, as the provider spells it.
    forced: Option<String>,
    options: Fields,
}

/// What a format puts in a body.
pub(super) struct RequestParts<'a> {
    pub(super) model: &'a Model,
    pub(super) messages: Vec<Value>,
    /// `None` rather than an empty list, which providers refuse.
    pub(super) tools: Option<Value>,
    pub(super) tool_choice: Option<Value>,
    pub(super) container: Option<&'a str>,
}

impl AnyProvider {
    /// [`Model::new`], for this provider without strict mode.
    pub fn model(self, name: impl Into<String>) -> Model {
        Model {
            provider: self,
            target: self.target(),
            name: name.into(),
            system: None,
            max_tokens: None,
            streams: true,
            ends_at_done: false,
            tool_choice: None,
            forced: None,
            options: Fields::new(),
        }
    }
}

impl Model {
    /// The model of this name at `P`, in `P`'s mode. Gemini and Bedrock take the name, and whether
    /// to stream, in the URL instead of the body.
    ///
    /// A model's private reasoning is sent back only to the same provider and name.
    pub fn new<P: TurnProvider>(name: impl Into<String>) -> Self {
        Self { target: P::TARGET, ..AnyProvider::of::<P>().model(name) }
    }

    /// Sets the system prompt.
    #[must_use]
    pub fn system(self, prompt: impl Into<String>) -> Self {
        Self { system: Some(prompt.into()), ..self }
    }

    /// Limits the reply's tokens. Anthropic demands a limit, and gets 8,192 without this.
    #[must_use]
    pub fn max_tokens(self, max_tokens: u32) -> Self {
        Self { max_tokens: Some(max_tokens), ..self }
    }

    /// Asks for a stream, as is the default, or for a whole response.
    #[must_use]
    pub fn stream(self, streams: bool) -> Self {
        Self { streams, ..self }
    }

    /// Sets [`TurnReader::ends_at_done`] on its readers.
    #[must_use]
    pub fn ends_at_done(self, ends_at_done: bool) -> Self {
        Self { ends_at_done, ..self }
    }

    /// Says whether the model has to call a tool.
    #[must_use]
    pub fn tool_choice(self, choice: ToolChoice<'_>) -> Self {
        let forced = match choice {
            ToolChoice::Tool(name) => Some(self.provider.tool_name(name).into_owned()),
            _ => None,
        };
        Self { tool_choice: Some(self.provider.tool_choice(choice)), forced, ..self }
    }

    /// Sets any other member of the body. An object is merged with ours, and `null` removes ours.
    #[must_use]
    pub fn option(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.options.insert(key.into(), value.into());
        self
    }

    /// The provider.
    pub fn provider(&self) -> AnyProvider {
        self.provider
    }

    /// The provider and its mode, which its tools are projected for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A reader for its reply.
    pub fn reader(&self) -> TurnReader {
        let mut reader = self.provider.reader().ends_at_done(self.ends_at_done);
        // llama.cpp's Responses says `completed` of a reply that hit the limit.
        if self.provider == AnyProvider::OpenAiResponses {
            let option = self.options.get("max_output_tokens");
            reader.cut_off_at = option.map_or(self.max_tokens.map(u64::from), Value::as_u64);
        }
        reader
    }

    /// The next request. Add its turn to the transcript with
    /// [`push_turn_by`](Transcript::push_turn_by) and this model's [`name`](Self::name).
    ///
    /// # Errors
    ///
    /// If the provider cannot say the [`tool_choice`](Self::tool_choice), or it names a tool
    /// that is not among these.
    pub fn request(
        &self,
        transcript: &Transcript,
        tools: Tools<'_>,
    ) -> Result<Request, UnsupportedChoice> {
        if let Some(name) = &self.forced
            && tools.iter().all(|tool| tool.name() != name)
        {
            return Err(UnsupportedChoice(Reason::NotOffered(name.clone())));
        }
        let tools = Some(tools).filter(|tools| !tools.is_empty());
        let mut body = (self.provider.format().body)(RequestParts {
            model: self,
            messages: transcript.messages_for(self.provider, &self.name),
            tools: tools.map(|tools| parsed(tools)),
            tool_choice: self.tool_choice.clone().transpose()?.filter(|_| tools.is_some()),
            container: transcript.open_container(self.provider, &self.name),
        });
        merge(&mut body, &self.options);
        Ok(Request(body))
    }

    /// The same model, without a tool choice that forces a call.
    #[cfg(feature = "conversation")]
    pub(crate) fn unforced(&self) -> Self {
        let none = self.provider.tool_choice(ToolChoice::None);
        let tool_choice = self.tool_choice.clone().filter(|it| *it == none);
        Self { tool_choice, forced: None, ..self.clone() }
    }
}

/// It uses this crate's parser, since a schema of 64 levels is deeper as JSON than serde_json
/// reads.
fn parsed(tools: Tools<'_>) -> Value {
    Json::parse(tools.json(), 0, usize::MAX).expect("the projector writes JSON").root().to_value()
}

fn merge(body: &mut Fields, options: &Fields) {
    for (key, value) in options {
        match (body.get_mut(key), value) {
            (Some(Value::Object(ours)), Value::Object(theirs)) => merge(ours, theirs),
            (_, Value::Null) => drop(body.shift_remove(key)),
            _ => drop(body.insert(key.clone(), value.clone())),
        }
    }
}

/// The body of a request to a provider. It serialises and displays as JSON.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Request(Fields);

impl Request {
    /// Its members, under the provider's names for them.
    pub fn body(&self) -> &serde_json::Map<String, Value> {
        &self.0
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
