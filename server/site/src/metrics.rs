//! Prometheus metrics. Labels are routes and outcomes, never campaigns or people.

use std::time::Duration;

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_store::Store;
use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::ConstGauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::backup::schedule::Schedule;

type Counters<const N: usize> = Family<[(&'static str, String); N], Counter>;

#[derive(Debug)]
pub struct Metrics {
    requests: Counters<3>,
    seconds: Histogram,
    deliveries: Counters<2>,
    pub cache_hits: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            seconds: Histogram::new(exponential_buckets(0.001, 4.0, 8)),
            deliveries: Family::default(),
            cache_hits: Counter::default(),
        }
    }
}

impl Metrics {
    pub fn count_request(&self, method: &str, route: &str, status: u16, took: Duration) {
        let labels = [("method", method.to_owned()), ("route", route.to_owned()), ("status", status.to_string())];
        self.requests.get_or_create(&labels).inc();
        self.seconds.observe(took.as_secs_f64());
    }

    pub fn count_delivery(&self, channel: &str, outcome: &str) {
        self.deliveries.get_or_create(&[("channel", channel.to_owned()), ("outcome", outcome.to_owned())]).inc();
    }
}

pub async fn text(metrics: &Metrics, store: &Store, backups: Option<&Schedule>, now: Moment) -> Result<String> {
    let mut registry = Registry::with_prefix("galaxy");
    registry.register("requests", "Requests that reached a handler", metrics.requests.clone());
    registry.register("request_duration_seconds", "Time to answer them", metrics.seconds.clone());
    registry.register("page_cache_hits", "Requests answered from the page cache", metrics.cache_hits.clone());
    registry.register("deliveries", "Attempts to send mail, pushes and webhooks", metrics.deliveries.clone());
    let from_database = async {
        let mut db = store.connect().await?;
        anyhow::Ok((db.earliest_job().await?, db.count_deliveries().await?))
    };
    let from_database = tokio::time::timeout(Duration::from_secs(2), from_database).await.ok().and_then(Result::ok);
    let mut gauge = |name: &str, help: &str, value: i64| registry.register(name, help, ConstGauge::new(value));
    gauge("database_up", "Whether the database answers", from_database.is_some().into());
    if let Some((earliest, (waiting, given_up))) = from_database {
        gauge(
            "clock_lag_seconds",
            "How late the most overdue campaign clock is",
            earliest.map_or(0, |due| (now - due).max(0)),
        );
        gauge("deliveries_waiting", "Deliveries still to be sent", waiting);
        gauge("deliveries_given_up", "Recent deliveries that failed for good", given_up);
    }
    if let Some((made, _)) = backups.and_then(|schedule| schedule.made().pop()) {
        gauge("last_backup_timestamp_seconds", "When this server last made a scheduled backup", made);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)?;
    Ok(text)
}
