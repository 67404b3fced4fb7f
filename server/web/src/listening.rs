//! Connections: accepting them, dropping idle ones, and letting the last requests finish.

use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::ConnectInfo,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use galaxy_model::limits::{MAX_HEAD_BYTES, MAX_STREAMS, SHUTDOWN_GRACE};
use hyper::{
    Request,
    body::Incoming,
    server::conn::{http1, http2},
    service::service_fn,
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::graceful::{GracefulShutdown, Watcher},
};
use rustls_acme::acme::ACME_TLS_ALPN_NAME;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
};
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;

use crate::http::{cache, front_door, server::Server};

/// What a listener speaks.
#[derive(Clone)]
pub enum Door {
    Http,
    Https(TlsAcceptor),
    /// Plain HTTP that only sends people on to HTTPS.
    Redirect,
}

struct Shared {
    site: Arc<Server>,
    router: Router,
    door: Door,
}

fn to_https(site: &Server, request: &Request<Incoming>) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let origin = match site.settings().hosts.contains_key(host) {
        true => format!("https://{host}"),
        false => site.setup.origin.clone(),
    };
    let address = request.uri().path_and_query().map_or("/", |address| address.as_str());
    (StatusCode::PERMANENT_REDIRECT, [(header::LOCATION, format!("{origin}{address}"))]).into_response()
}

async fn answer(shared: Arc<Shared>, peer: SocketAddr, mut request: Request<Incoming>) -> Result<Response, Infallible> {
    if matches!(shared.door, Door::Redirect) {
        return Ok(to_https(&shared.site, &request));
    }
    request.extensions_mut().insert(ConnectInfo(peer));
    // HTTP/2 names the host in the address.
    if let Some(host) = request.uri().authority().and_then(|host| HeaderValue::from_str(host.as_str()).ok()) {
        request.headers_mut().insert(header::HOST, host);
    }
    let known = request.headers().get(header::IF_NONE_MATCH).cloned();
    let response = front_door::respond(&shared.site, &shared.router, request.map(Body::new)).await;
    Ok(cache::unless_known(response, known.as_ref()))
}

async fn converse<S>(shared: Arc<Shared>, watcher: Watcher, stream: S, peer: SocketAddr, is_http2: bool)
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (timeout, stream) = (shared.site.setup.timeout, TokioIo::new(stream));
    let service = service_fn(move |request| answer(Arc::clone(&shared), peer, request));
    let _broken_off = if is_http2 {
        let mut http = http2::Builder::new(TokioExecutor::new());
        http.timer(TokioTimer::new()).keep_alive_interval(timeout).keep_alive_timeout(timeout);
        http.max_concurrent_streams(MAX_STREAMS).max_header_list_size(MAX_HEAD_BYTES as u32);
        watcher.watch(http.serve_connection(stream, service)).await
    } else {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(MAX_HEAD_BYTES);
        watcher.watch(http.serve_connection(stream, service)).await
    };
}

async fn connect(shared: Arc<Shared>, watcher: Watcher, stream: TcpStream, peer: SocketAddr) {
    let _unsupported = stream.set_nodelay(true);
    // A client that stops reading must not keep its answer in memory.
    let (timeout, mut stream) = (shared.site.setup.timeout, TimeoutStream::new(stream));
    stream.set_write_timeout(Some(timeout));
    let Door::Https(acceptor) = &shared.door else {
        return converse(shared, watcher, Box::pin(stream), peer, false).await;
    };
    let Ok(Ok(stream)) = tokio::time::timeout(timeout, acceptor.accept(Box::pin(stream))).await else { return };
    match stream.get_ref().1.alpn_protocol() {
        // The handshake was all that the authority wanted.
        Some(ACME_TLS_ALPN_NAME) => {}
        protocol => {
            let is_http2 = protocol == Some(b"h2");
            converse(shared, watcher, stream, peer, is_http2).await;
        }
    }
}

/// Returns once the site has been stopped, and its requests are answered or out of time.
pub async fn serve(site: Arc<Server>, listener: TcpListener, door: Door) {
    if !matches!(door, Door::Redirect) {
        tokio::spawn(keep_fresh(Arc::clone(&site)));
    }
    let shared = Arc::new(Shared { router: (site.router)(Arc::clone(&site)), site: Arc::clone(&site), door });
    let connections = GracefulShutdown::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = site.stopped() => break,
        };
        match accepted {
            Ok((stream, peer)) => drop(tokio::spawn(connect(Arc::clone(&shared), connections.watcher(), stream, peer))),
            Err(error) => {
                tracing::warn!("a connection was not accepted: {error}");
                // Out of file handles, most likely, until some close.
                site.rest(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    if tokio::time::timeout(SHUTDOWN_GRACE, connections.shutdown()).await.is_err() {
        tracing::warn!("some requests did not finish in time, and were cut off");
    }
}

async fn keep_fresh(site: Arc<Server>) {
    while site.rest(Duration::from_secs(1)).await {
        site.pages.forget_old();
        site.repeats.forget_old();
        // While the database is away, the last settings hold. The scheduler reports that trouble.
        let _unread = site.read_settings().await;
    }
}
