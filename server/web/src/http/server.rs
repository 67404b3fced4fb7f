//! What every request shares.

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::Router;
use galaxy_model::ids::CampaignId;
use galaxy_site::{blocking::locked, import::plan::Progress, site::Site};

use crate::http::{cache::PageCache, repeats::Repeats};

pub struct Server {
    pub site: Arc<Site>,
    pub imports: Running,
    pub pages: PageCache,
    pub repeats: Repeats,
    /// Makes the site's routes, through which a static export reads its pages.
    pub router: fn(Arc<Self>) -> Router,
}

impl Server {
    pub fn new(site: Arc<Site>, router: fn(Arc<Self>) -> Router) -> Arc<Self> {
        Arc::new(Self {
            site,
            imports: Running::default(),
            pages: PageCache::default(),
            repeats: Repeats::default(),
            router,
        })
    }
}

impl Deref for Server {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

/// This server's imports, by campaign. One that a restart cut off stored nothing, and shows its preview again.
#[derive(Debug, Default)]
pub struct Running(Mutex<HashMap<CampaignId, Run>>);

impl Running {
    pub fn runs(&self) -> MutexGuard<'_, HashMap<CampaignId, Run>> {
        locked(&self.0)
    }
}

#[derive(Clone, Debug)]
pub enum Run {
    Working(Arc<Progress>),
    Failed(String),
}
