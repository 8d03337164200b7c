//! Any site that the user has open can send requests to loopback, and these may spend a key.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use kitn_cards::view::html::{POLICY, SANDBOX_POLICY};

pub(crate) async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    // Browsers leave the default port out.
    let port = if port == 80 { String::new() } else { format!(":{port}") };
    let is_ours = |value: &HeaderValue, scheme: &str| {
        ["127.0.0.1", "localhost"].iter().any(|host| *value == format!("{scheme}{host}{port}"))
    };
    // A foreign `Host` is DNS rebinding; a foreign `Origin` is another site's script or form.
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_ours(host, ""))
        || !headers.get(header::ORIGIN).is_none_or(|origin| is_ours(origin, "http://"))
    {
        return (StatusCode::FORBIDDEN, "this server answers only its own page").into_response();
    }

    let policy = if request.uri().path() == "/sandbox" { SANDBOX_POLICY } else { POLICY };
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A refused form comes back with what was typed, which may be a password.
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
