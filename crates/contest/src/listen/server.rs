//! Receives JSON from a browser extension, over HTTP on the loopback address.

use anyhow::{Context, Result};
use oxhttp::model::header::{CONNECTION, CONTENT_TYPE, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use serde::de::DeserializeOwned;
use std::io::{self, Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::{mem, time::Duration};

const MAX_BODY_BYTES: u64 = 16 << 20;
const TIMEOUT: Duration = Duration::from_secs(10);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// The status and the reason with which a request is refused.
type Refusal = (StatusCode, String);

/// Serves on other threads, until the process ends. `handle` gets the parsed body of each valid
/// request. The message that it returns is printed, and is also the reply.
pub fn serve<T: DeserializeOwned>(
    port: u16,
    handle: impl Fn(T) -> Result<String> + Send + Sync + 'static,
) -> Result<ListeningServer> {
    let context = || format!("cannot listen on port {port}; choose another with --port");
    // Binding once beforehand shows which port the system picks for port 0.
    let address =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(context)?.local_addr()?;
    let server = Server::new(move |request| {
        let failed = |error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"));
        let result = receive(request).and_then(|value| handle(value).map_err(failed));
        match &result {
            Ok(message) => say!("{message}"),
            Err((_, reason)) => remark!("refused a request", "{reason}"),
        }
        let (status, text) = match result {
            Ok(message) => (StatusCode::OK, message),
            Err(refusal) => refusal,
        };
        reply(request, status, text)
    });
    let server = server.bind(address).with_global_timeout(TIMEOUT).spawn().with_context(context)?;
    say!(
        "Listening on http://{address}/. Click Competitive Companion on a problem or a contest; Ctrl-C stops."
    );
    Ok(server)
}

/// Parses a request's body. Refuses anything but a POST of JSON, and any request from a web page.
fn receive<T: DeserializeOwned>(request: &mut Request<Body>) -> Result<T, Refusal> {
    let require = |condition: bool, status, reason: &str| {
        if condition { Ok(()) } else { Err((status, reason.into())) }
    };
    let has_prefix = |value: &HeaderValue, start: &str| {
        value.as_bytes().to_ascii_lowercase().starts_with(start.as_bytes())
    };
    // A browser sets `Origin` on every POST, and a page cannot forge it. A request without that
    // header is not from a page, so it is allowed.
    let mut origins = request.headers().get_all(ORIGIN).iter();
    let trusted =
        origins.all(|origin| EXTENSION_SCHEMES.iter().any(|scheme| has_prefix(origin, scheme)));
    require(trusted, StatusCode::FORBIDDEN, "it comes from a web page, not from the extension")?;
    require(request.method() == Method::POST, StatusCode::METHOD_NOT_ALLOWED, "it is not a POST")?;
    let is_json = request
        .headers()
        .get(CONTENT_TYPE)
        .is_some_and(|kind| has_prefix(kind, "application/json"));
    require(is_json, StatusCode::UNSUPPORTED_MEDIA_TYPE, "it is not application/json")?;

    let check_size = |length| {
        require(length <= MAX_BODY_BYTES, StatusCode::PAYLOAD_TOO_LARGE, "its body is over 16 MiB")
    };
    // Check the declared length first, and then the real one, since none may be declared.
    check_size(request.body().len().unwrap_or(0))?;
    let mut body = Vec::new();
    let read = request.body_mut().take(MAX_BODY_BYTES + 1).read_to_end(&mut body);
    let length = read
        .map_err(|error| (StatusCode::BAD_REQUEST, format!("its body did not arrive: {error}")))?;
    check_size(length as u64)?;
    serde_json::from_slice(&body)
        .map_err(|error| (StatusCode::BAD_REQUEST, format!("it is not a problem: {error}")))
}

/// Answers at once and closes the connection, however much of the request is still to come.
fn reply(request: &mut Request<Body>, status: StatusCode, text: String) -> Response<Body> {
    let close = HeaderValue::from_static("close");
    request.headers_mut().insert(CONNECTION, close.clone());
    let unread = mem::take(request.body_mut());
    let mut response =
        Response::new(Body::from_read(ReplyBody { text: Cursor::new(text + "\n"), unread }));
    *response.status_mut() = status;
    response.headers_mut().insert(CONNECTION, close);
    response
}

/// A reply's text, with the unread rest of the request. Closing a socket that has unread data would
/// lose the reply, so the rest is drained when this is dropped, after the reply has been written.
struct ReplyBody {
    text: Cursor<String>,
    unread: Body,
}

impl Read for ReplyBody {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

impl Drop for ReplyBody {
    fn drop(&mut self) {
        _ = io::copy(&mut (&mut self.unread).take(4 * MAX_BODY_BYTES), &mut io::sink());
    }
}
