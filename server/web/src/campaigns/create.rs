//! A new campaign, and the fields that its settings share.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::create::new_campaign;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    confirmations::Done,
    forms::{FieldName, FormState, field},
    limits::{MAX_SLUG_CHARS, MAX_TITLE_CHARS},
    routes::to,
};
use galaxy_site::{
    fields,
    markup::slug,
    play,
    rulebooks::{book, game_file::WholeGame},
};
use galaxy_store::campaigns::GameMasters;
use galaxy_store::{campaigns::Campaign, people::Role};
use jiff::{
    civil::{Date, Time},
    tz::TimeZone,
};

use crate::{
    context::permissions::creator,
    http::{Reply, RequestContext, redirect},
    rules::library,
};

#[easy_ext::ext(CampaignForm)]
pub(super) impl Campaign {
    /// Its settings as their forms show them.
    fn as_form(&self) -> FormState {
        let calendar = &self.calendar;
        let mut form = FormState::with([
            (field::TITLE, self.title.clone()),
            (field::TAGLINE, self.tagline.clone()),
            (field::VISIBILITY, (if self.is_public { "public" } else { "private" }).to_owned()),
            (field::ZONE, calendar.zone_name().to_owned()),
            (field::DAY_END, calendar.day_end.strftime("%H:%M").to_string()),
            (field::START_DATE, calendar.start_date.to_string()),
        ]);
        calendar.weekdays_off().for_each(|day| form.set(FieldName::listed(day), "yes"));
        form
    }

    fn read_identity(&mut self, form: &mut FormState) {
        self.title = fields::line(form, field::TITLE, "The title", true, MAX_TITLE_CHARS);
        self.tagline = fields::line(form, field::TAGLINE, "The tagline", false, MAX_TITLE_CHARS);
        self.is_public = form.get(field::VISIBILITY) == "public";
    }

    fn read_clock(&mut self, form: &mut FormState, now: Moment) -> Result<()> {
        self.calendar.zone = fields::zone(form, field::ZONE).unwrap_or(TimeZone::UTC);
        match Time::strptime("%H:%M", form.get(field::DAY_END).trim()) {
            Ok(day_end) => self.calendar.day_end = day_end,
            Err(_) => form.refuse(
                field::DAY_END,
                format!("“{}” is not a time of day. Write it like this: 04:00.", form.get(field::DAY_END)),
            ),
        }
        let is_unchanged = form.get(field::START_DATE) == self.calendar.start_date.to_string();
        if !self.has_started() && !is_unchanged {
            let earliest = self.calendar.day_of(now)?.yesterday()?;
            let given = if form.get(field::START_DATE).is_empty() {
                None
            } else {
                fields::date(form, field::START_DATE, earliest)
            };
            self.calendar.start_date = given.unwrap_or(earliest);
        }
        Ok(())
    }
}

fn blank(request: &RequestContext) -> Result<Campaign> {
    let mut campaign = Campaign::new(String::new(), Arc::clone(request.site.store.catalog.first()), Date::default());
    campaign.calendar.start_date = campaign.calendar.day_of(request.now)?;
    Ok(campaign)
}

async fn page(request: &RequestContext, form: &FormState) -> Reply {
    let editions = library::published(request, &mut request.db().await?)
        .await?
        .iter()
        .map(|edition| (edition.id().to_owned(), edition.title.clone()))
        .collect();
    Ok(request.form_page(form.is_valid(), || new_campaign(form, editions)))
}

pub async fn show(request: RequestContext) -> Reply {
    creator(&request)?;
    let mut form = blank(&request)?.as_form();
    form.set(field::START_DATE, "");
    form.set(field::EDITION, request.query("edition").unwrap_or_default());
    page(&request, &form).await
}

pub async fn submit(request: RequestContext) -> Reply {
    let user = creator(&request)?;
    let mut form = request.form();
    let mut campaign = blank(&request)?;
    let wanted = Some(request.field(field::EDITION)).filter(|id| !id.is_empty()).unwrap_or(&campaign.game.id);
    let offered = library::published(&request, &mut request.db().await?).await?;
    let edition = offered.into_iter().find(|edition| edition.id() == wanted);
    let scripted = edition.as_ref().and_then(book::shipped_game);
    match edition {
        Some(edition) => {
            (campaign.game, campaign.edition, campaign.options) =
                (Arc::clone(&edition.game), edition.id().to_owned(), edition.settings)
        }
        None => form.refuse(field::EDITION, "Choose a rulebook from the list."),
    }
    if campaign.game.has_phases() && scripted.is_none() {
        campaign.game_masters = GameMasters { current: Some(user.id), all: [user.id].into() };
    }
    campaign.read_identity(&mut form);
    campaign.read_clock(&mut form, request.now)?;
    campaign.slug = match form.get(field::SLUG).trim().to_lowercase() {
        typed if typed.is_empty() => slug::ascii(&campaign.title),
        typed => typed,
    };
    if campaign.slug.is_empty() || campaign.slug != slug::ascii(&campaign.slug) {
        form.refuse(
            field::SLUG,
            format!("Give an address of up to {MAX_SLUG_CHARS} letters a to z, digits and single hyphens."),
        );
    }
    if form.is_valid() {
        let mut db = request.site.store.begin().await?;
        if let Some(campaign) = db.create_campaign(&campaign).await? {
            db.grant(campaign.id, user.id, Role::Host).await?;
            if let Some(game) = scripted {
                let mut tx = play::begin_within(&request.site, db, campaign.id, request.now).await?;
                WholeGame::shipped(game, &request.site.store.catalog)?.install(&mut tx, user.id).await?;
                return Ok(tx
                    .commit()
                    .await
                    .map(|()| redirect(to::SETTINGS.done(Done::Created).of(&campaign.slug)))?);
            }
            db.commit().await?;
            let next =
                if campaign.game.has_phases() { to::REFEREE_FILE.link() } else { to::SETTINGS.done(Done::Created) };
            return Ok(redirect(next.of(&campaign.slug)));
        }
        form.refuse(field::SLUG, format!("The address /c/{} is taken. Choose another.", campaign.slug));
    }
    page(&request, &form).await
}
