use kitn_cards::adapter::{self, ClientCall, ToolsError};
use kitn_cards::provider::{Mcp, OpenAi};
use kitn_cards::{Registry, tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use crate::cards::{AppCard, WHOLE, assert_whole};

struct Cards;

impl ServerHandler for Cards {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(adapter::rmcp::tools(tools::<AppCard, Mcp>()).unwrap()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(CallToolResponse::Complete(
            match adapter::rmcp::with_id(&request, "call_1").card::<AppCard>() {
                None => return Err(ErrorData::invalid_params("there is no such tool", None)),
                Some(Ok(envelope)) => CallToolResult::structured(json!(envelope)),
                Some(Err(invalid)) => {
                    CallToolResult::error(vec![ContentBlock::text(invalid.correction())])
                }
            },
        ))
    }
}

async fn connect() -> RunningService<RoleClient, ()> {
    let (near, far) = tokio::io::duplex(4096);
    tokio::spawn(async { Cards.serve(far).await.unwrap().waiting().await });
    ().serve(near).await.unwrap()
}

fn note(arguments: &str) -> CallToolRequestParams {
    CallToolRequestParams::new("kai_note").with_arguments(serde_json::from_str(arguments).unwrap())
}

#[tokio::test]
async fn the_client_lists_the_tools_with_their_views() {
    let listed = json!(connect().await.list_all_tools().await.unwrap());
    assert_eq!(listed, json!(tools::<AppCard, Mcp>()));
    assert_eq!(listed[0]["_meta"]["ui"]["resourceUri"], "ui://app/note");
}

#[tokio::test]
async fn a_call_becomes_a_card_with_the_callers_id() {
    let result = connect().await.call_tool(note(WHOLE)).await.unwrap();
    let read = || adapter::rmcp::with_id(&note(WHOLE), "call_1").card::<AppCard>();
    assert_eq!(result.structured_content, Some(json!(read().unwrap().unwrap())));
    assert_whole(read());
}

#[tokio::test]
async fn no_arguments_are_an_empty_object() {
    let result = connect().await.call_tool(CallToolRequestParams::new("kai_note")).await.unwrap();
    assert_eq!(result.structured_content.unwrap()["type"], "note");
}

#[tokio::test]
async fn an_invalid_card_and_another_tool_are_told_apart() {
    let client = connect().await;
    let result = client.call_tool(note(r#"{"stars":300}"#)).await.unwrap();
    assert_eq!(result.is_error, Some(true));
    assert!(json!(result.content).to_string().contains("stars"));
    let error = client.call_tool(CallToolRequestParams::new("search")).await.unwrap_err();
    assert!(error.to_string().contains("no such tool"));
}

#[test]
fn another_providers_tools_are_refused() {
    let error = adapter::rmcp::tools(tools::<AppCard, OpenAi>()).unwrap_err();
    assert!(matches!(error, ToolsError::WrongProvider { found: "OpenAi", .. }));
}

#[test]
fn a_schema_too_deep_to_parse_is_an_error() {
    // A registry takes 128 levels, and the tool around the schema adds one.
    let deep = (0..125).fold(json!(0), |inner, _| json!([inner]));
    let schema =
        json!({"type": "object", "description": "Deep.", "properties": {"a": {"default": deep}}});
    let mut registry = Registry::new();
    registry.add_schema("deep", schema).unwrap();
    let error = adapter::rmcp::tools(registry.tools::<Mcp>().unwrap().as_tools()).unwrap_err();
    assert!(matches!(error, ToolsError::Unreadable { tool, .. } if tool == "kai_deep"));
}
