//! Connections: accepting them, dropping idle ones, and letting the last requests finish.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{body::Body, extract::ConnectInfo, http::header};
use galaxy_model::limits::{MAX_HEAD_BYTES, SHUTDOWN_GRACE};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutStream;

use crate::http::{cache, server::Server};

/// Returns once the site has been stopped, and its requests are answered or out of time.
pub async fn serve(site: Arc<Server>, listener: TcpListener) {
    let shared = Arc::new((Arc::clone(&site), (site.router)(Arc::clone(&site))));
    tokio::spawn(forget_old(Arc::clone(&site)));
    let connections = GracefulShutdown::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(site.setup.timeout).max_buf_size(MAX_HEAD_BYTES);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = site.stopped() => break,
        };
        let Ok((stream, peer)) = accepted.inspect_err(|error| tracing::warn!("a connection was not accepted: {error}"))
        else {
            // Out of file handles, most likely, until some close.
            site.rest(Duration::from_millis(100)).await;
            continue;
        };
        let _unsupported = stream.set_nodelay(true);
        let shared = Arc::clone(&shared);
        let service = service_fn(move |mut request: Request<Incoming>| {
            let shared = Arc::clone(&shared);
            request.extensions_mut().insert(ConnectInfo(peer));
            async move {
                let known = request.headers().get(header::IF_NONE_MATCH).cloned();
                let response = cache::respond(&shared.0, &shared.1, request.map(Body::new)).await;
                Ok::<_, Infallible>(cache::unless_known(response, known.as_ref()))
            }
        });
        // A client that stops reading must not keep its answer in memory.
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(site.setup.timeout));
        tokio::spawn(connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service)));
    }
    drop(listener);
    if tokio::time::timeout(SHUTDOWN_GRACE, connections.shutdown()).await.is_err() {
        tracing::warn!("some requests did not finish in time, and were cut off");
    }
}

async fn forget_old(site: Arc<Server>) {
    while site.rest(Duration::from_secs(1)).await {
        site.pages.forget_old();
        site.repeats.forget_old();
    }
}
