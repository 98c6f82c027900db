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

type Refusal = (StatusCode, String);

/// Serves on other threads, until the process ends. What `handle` returns is printed, and is the reply.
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
            Ok(news) => say!("{news}"),
            Err((_, reason)) => remark!("refused a request", "{reason}"),
        }
        let (status, text) = result.map_or_else(|refusal| refusal, |news| (StatusCode::OK, news));
        reply(request, status, text)
    });
    let server = server.bind(address).with_global_timeout(TIMEOUT).spawn().with_context(context)?;
    say!(
        "Listening on http://{address}/. Click Competitive Companion on a problem or a contest; Ctrl-C stops."
    );
    Ok(server)
}

fn receive<T: DeserializeOwned>(request: &mut Request<Body>) -> Result<T, Refusal> {
    let require = |holds: bool, status, reason: &str| {
        if holds { Ok(()) } else { Err((status, reason.into())) }
    };
    let starts = |value: &HeaderValue, start: &str| {
        value.as_bytes().to_ascii_lowercase().starts_with(start.as_bytes())
    };
    // A browser names the sender of every POST, and a page cannot forge that.
    let mut origins = request.headers().get_all(ORIGIN).iter();
    let trusted =
        origins.all(|origin| EXTENSION_SCHEMES.iter().any(|scheme| starts(origin, scheme)));
    require(trusted, StatusCode::FORBIDDEN, "it comes from a web page, not from the extension")?;
    require(request.method() == Method::POST, StatusCode::METHOD_NOT_ALLOWED, "it is not a POST")?;
    let is_json =
        request.headers().get(CONTENT_TYPE).is_some_and(|kind| starts(kind, "application/json"));
    require(is_json, StatusCode::UNSUPPORTED_MEDIA_TYPE, "it is not application/json")?;

    let fits = |length| {
        require(length <= MAX_BODY_BYTES, StatusCode::PAYLOAD_TOO_LARGE, "its body is over 16 MiB")
    };
    fits(request.body().len().unwrap_or(0))?;
    let mut body = Vec::new();
    let read = request.body_mut().take(MAX_BODY_BYTES + 1).read_to_end(&mut body);
    fits(
        read.map_err(|error| {
            (StatusCode::BAD_REQUEST, format!("its body did not arrive: {error}"))
        })? as u64,
    )?;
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

/// A reply's text. Closing a socket with unread data would lose the reply, so that is read after.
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
