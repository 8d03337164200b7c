use std::sync::Arc;

use axum::Router;

use crate::chat::App;

pub(super) fn routes(_app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
}
