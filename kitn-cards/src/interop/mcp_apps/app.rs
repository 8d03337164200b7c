//! The tools that only the view calls.

use rmcp::model::{
    CallToolRequestParams, CallToolResult, MetaObject, Tool as McpTool, ToolAnnotations,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::run::{CallRun, Refusal};
use super::{object, ui_meta};
use crate::base::digest::digest;
use crate::view::html::Html;
use crate::view::{Post, State, View};
use crate::{CardSet, PartialCard};

const ANSWER: &str = "answer_card";
const READ: &str = "read_card";
const DRAFT: &str = "draft_card";

/// Where a card's result has its HTML. Hosts keep `_meta` from the model.
const META_KEY: &str = "kitn-cards/view";

#[derive(Debug, Clone)]
pub(super) enum AppCall {
    Answer(Post),
    Read { etag: Option<String> },
    Draft(DraftArguments),
}

#[derive(Deserialize)]
struct AnswerArguments {
    fields: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct ReadArguments {
    id: String,
    etag: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DraftArguments {
    tool: String,
    arguments: Map<String, Value>,
    max_bytes: usize,
}

/// What the view gets. Without `html`, it keeps what it shows.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Drawn {
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    etag: Option<String>,
    /// An answer, to wake the model with.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// The same for an answer that was recorded before, which the model may have heard of.
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier_message: Option<String>,
    /// What the model should know, but need not wake for.
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<String>,
}

impl Drawn {
    fn of(view: &View) -> Self {
        let html = Html::new("").card(view);
        let etag = format!("{:x}", digest(&[html.as_bytes()]));
        Self { html: Some(html), etag: Some(etag), ..Self::default() }
    }
}

pub(super) fn meta(view: &View) -> MetaObject {
    MetaObject(object(json!({META_KEY: Drawn::of(view)})))
}

pub(super) fn is_tool(name: &str) -> bool {
    [ANSWER, READ, DRAFT].contains(&name)
}

pub(super) fn tools() -> [McpTool; 3] {
    let tool = |name, description, properties: Value, required: &[&str]| {
        let schema = json!({"type": "object", "properties": properties, "required": required});
        McpTool::new(name, description, object(schema))
            .with_annotations(ToolAnnotations::new().read_only(name != ANSWER))
            .with_meta(ui_meta(json!({"visibility": ["app"]})))
    };
    let text = json!({"type": "string"});
    let pair = json!({"type": "array", "items": text, "minItems": 2, "maxItems": 2});
    let size = json!({"type": "integer", "minimum": 0});
    [
        tool(
            ANSWER,
            "Check and record what the user entered in a card's form.",
            json!({"fields": {"type": "array", "items": pair}}),
            &["fields"],
        ),
        tool(READ, "Draw a card as it is recorded.", json!({"id": text, "etag": text}), &["id"]),
        tool(
            DRAFT,
            "Draw a card whose arguments are still arriving.",
            json!({"tool": text, "arguments": {"type": "object"}, "maxBytes": size}),
            &["tool", "arguments", "maxBytes"],
        ),
    ]
}

/// Reads a call to one of these tools, and the id of any card that it names.
pub(super) fn read(request: &CallToolRequestParams) -> Result<(Option<String>, AppCall), String> {
    let (none, name) = (Map::new(), &*request.name);
    let arguments = request.arguments.as_ref().unwrap_or(&none);
    // serde's message would quote the value, however long or secret.
    let malformed = |_| format!("the arguments do not fit the schema of {name}");
    Ok(match name {
        ANSWER => {
            let fields = AnswerArguments::deserialize(arguments).map_err(malformed)?.fields;
            let post = Post::from_pairs(fields).map_err(|error| error.to_string())?;
            (Some(post.card_id().to_owned()), AppCall::Answer(post))
        }
        READ => {
            let ReadArguments { id, etag } = <_>::deserialize(arguments).map_err(malformed)?;
            (Some(id), AppCall::Read { etag })
        }
        _ => (None, AppCall::Draft(<_>::deserialize(arguments).map_err(malformed)?)),
    })
}

impl<S: CardSet> CallRun<'_, S> {
    pub(super) fn serve_view(&mut self, call: &AppCall) -> Result<CallToolResult, Refusal> {
        let drawn = match call {
            AppCall::Answer(post) => self.answer(post)?,
            AppCall::Read { etag } => {
                Some(Drawn::of(&self.view()?)).filter(|it| it.etag != *etag).unwrap_or_default()
            }
            AppCall::Draft(draft) => self.draft(draft)?,
        };
        let mut result = CallToolResult::success(Vec::new());
        result.structured_content = Some(serde_json::to_value(drawn)?);
        Ok(result)
    }

    fn answer(&mut self, post: &Post) -> Result<Drawn, Refusal> {
        let view = self.take(post)?;
        let mut drawn = Drawn::of(&view);
        let slot = match view.state {
            _ if self.answer.is_some() => &mut drawn.message,
            _ if self.is_changed => &mut drawn.context,
            State::Answered => &mut drawn.earlier_message,
            _ => return Ok(drawn),
        };
        *slot = Some(self.report(&self.status(&view)?)?);
        Ok(drawn)
    }

    fn draft(&self, draft: &DraftArguments) -> Result<Drawn, Refusal> {
        let offer = &self.server.offer;
        let card = PartialCard::new_in(offer, &draft.tool, "draft");
        let mut card = card.ok_or_else(|| offer.unknown_tool(&draft.tool))?;
        // The host has closed the JSON where it broke off. Opened again, half a URL is not a whole
        // one.
        let text = serde_json::to_string(&draft.arguments)?;
        let text = text.trim_end_matches(['}', ']']);
        card.push(text.strip_suffix('"').unwrap_or(text));
        let so_far = card.snapshot();
        let html =
            Html::new("").card(&View::of_draft::<S>(so_far.card_type, so_far.id, so_far.draft));
        Ok(Drawn { html: Some(html).filter(|it| it.len() <= draft.max_bytes), ..Drawn::default() })
    }
}
