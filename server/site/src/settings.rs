//! The owner's choices as requests and jobs use them. Each server reads them again every second.

use std::{
    collections::BTreeMap,
    sync::{Arc, PoisonError},
};

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::limits::RESET_NOTICE;
use galaxy_store::site_settings::Chosen;

use crate::{outbound::mail::Mailer, site::Site};

pub const DEFAULT_NAME: &str = "Galaxy";

#[derive(Default)]
pub struct Settings {
    pub chosen: Chosen,
    /// The slugs that `chosen` names, of those campaigns that are still public.
    pub front: Option<String>,
    pub hosts: BTreeMap<String, String>,
    mailer: Option<Arc<Mailer>>,
}

impl Settings {
    pub fn name(&self) -> &str {
        self.chosen.name.as_deref().unwrap_or(DEFAULT_NAME)
    }
}

impl Site {
    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.settings.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// The operator's, or else the owner's.
    pub fn mailer(&self) -> Option<Arc<Mailer>> {
        self.setup.mailer.clone().or_else(|| self.settings().mailer.clone())
    }

    /// Whoever runs the mail server can read reset links, so players get time to take their addresses away.
    pub fn resets_held_until(&self, now: Moment) -> Option<Moment> {
        let changed_at = self.settings().chosen.mail_changed_at.filter(|_| self.setup.mailer.is_none())?;
        Some(changed_at + RESET_NOTICE).filter(|until| *until > now)
    }

    pub async fn read_settings(&self) -> Result<()> {
        let (mut db, old) = (self.store.connect().await?, self.settings());
        let chosen = db.site_settings().await?;
        let mut slugs = BTreeMap::new();
        for id in chosen.front.iter().chain(chosen.hosts.values()) {
            slugs.extend(db.campaign_by_id(*id).await?.filter(|it| it.is_public).map(|it| (*id, it.slug)));
        }
        let mailer = match &chosen.mail {
            _ if chosen.mail == old.chosen.mail => old.mailer.clone(),
            Some(mail) => Some(Arc::new(Mailer::new(&mail.url, &mail.from, self.setup.base_url.as_deref())?)),
            None => None,
        };
        let hosts = chosen.hosts.iter().filter_map(|(host, id)| Some((host.clone(), slugs.get(id)?.clone()))).collect();
        let front = chosen.front.and_then(|id| slugs.get(&id).cloned());
        *self.settings.write().unwrap_or_else(PoisonError::into_inner) =
            Arc::new(Settings { chosen, front, hosts, mailer });
        Ok(())
    }
}
