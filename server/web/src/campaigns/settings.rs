//! The calendar, the house rules and the campaign's name. In a running game, changes are announced.

use anyhow::Result;
use galaxy_app::campaigns::settings;
use galaxy_engine::kit::{HOUR, Moment, fields::Field, prose::list};
use galaxy_model::{
    campaigns::WEEKDAYS,
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::{MAX_HOLIDAYS, MAX_TITLE_CHARS},
    routes::{InCampaign, Route, to},
};
use galaxy_site::{
    disputes::ruling::PAUSE_REASON,
    error::CheckOnForm,
    fields,
    play::{CampaignTx, clock::change_rules, settle_and_commit},
};
use galaxy_store::{
    calendar::Holiday,
    campaigns::{Campaign, Stage},
};

use crate::{
    campaigns::create::CampaignForm,
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::Reply,
    rules::edition_change,
};

/// Moving the day's end must not rob anyone of their turn.
const SHORTEST_DAY: Moment = 12 * HOUR;

/// "The host sets a break." is logged as "set a break."
fn in_the_past(news: &str) -> String {
    let tenses = [("The host changes", "changed"), ("The host sets", "set"), ("The host cancels", "cancelled")];
    tenses
        .iter()
        .find_map(|(present, past)| Some(format!("{past}{}", news.strip_prefix(present)?)))
        .unwrap_or_else(|| news.to_owned())
}

async fn finish(ctx: &CampaignContext, mut tx: CampaignTx, news: Option<String>, page: Route<InCampaign>) -> Reply {
    if let Some(news) = &news {
        ctx.log(&mut tx.db, &in_the_past(news)).await?;
    }
    let news = news.filter(|_| tx.is_running());
    let done = if news.is_some() { Done::Announced } else { Done::Saved };
    if let Some(news) = news {
        tx.announce(news).await?;
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(page.done(done)))
}

async fn calendar_page(ctx: &CampaignContext, form: FormState) -> Reply {
    let today = ctx.campaign.today(ctx.request.now)?;
    let holidays = ctx.request.db().await?.holidays(ctx.campaign.id).await?;
    let coming = holidays
        .into_iter()
        .filter(|(_, holiday)| holiday.last_day > today)
        .map(|(id, holiday)| (id, holiday.description()));
    Ok(ctx.form_page(form.is_valid(), || settings::calendar(&form, ctx.campaign.has_started(), coming.collect())))
}

pub async fn show_calendar(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    calendar_page(&ctx, ctx.campaign.as_form()).await
}

pub async fn submit_calendar(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let news = if ctx.request.action() == Action::Week {
        set_week(&mut tx, &mut form)?
    } else {
        // The page's other form keeps its values.
        form.values.extend(ctx.campaign.as_form().values);
        change_holidays(&mut tx, &mut form).await?
    };
    if !form.is_valid() {
        drop(tx);
        return calendar_page(&ctx, form).await;
    }
    finish(&ctx, tx, news, to::SETTINGS_CALENDAR).await
}

fn set_week(tx: &mut CampaignTx, form: &mut FormState) -> Result<Option<String>> {
    let campaign = &mut tx.campaign;
    let before = campaign.calendar.clone();
    campaign.read_clock(form, tx.now)?;
    let calendar = &mut campaign.calendar;
    calendar.days_off = WEEKDAYS
        .into_iter()
        .zip(0..)
        .map(|(day, bit)| u8::from(!form.get(FieldName::listed(day)).is_empty()) << bit)
        .sum();
    if calendar.weekdays_off().count() == WEEKDAYS.len() {
        form.refuse(field::DAYS_OFF, "At least one day of the week must be played. To stop play, pause the game.");
    }
    if let Stage::Running(day) = campaign.stage
        && form.is_valid()
        && calendar.end_of(day.date.tomorrow()?)? - day.ends_at < SHORTEST_DAY
    {
        form.refuse(
            field::DAY_END,
            "That would make the next day shorter than 12 hours. A morning end falls on the next date and a later one \
             on its own, so move it back through midnight, a few hours a day.",
        );
    }
    let days_off = calendar.days_off_sentence().unwrap_or_else(|| "There are no weekly days off.".to_owned());
    let ends = format!("{} ({})", calendar.day_end.strftime("%H:%M"), calendar.zone_name());
    Ok((*calendar != before)
        .then(|| format!("The host changes the calendar, from the end of this day: days end at {ends}. {days_off}")))
}

async fn change_holidays(tx: &mut CampaignTx, form: &mut FormState) -> Result<Option<String>> {
    let id = tx.campaign.id;
    let tomorrow = tx.campaign.today(tx.now)?.tomorrow()?;
    let mut holidays = tx.db.holidays(id).await?;
    holidays.retain(|(_, holiday)| holiday.last_day >= tomorrow);
    if form.action() == Action::Cancel {
        let Some((found, holiday)) = holidays.iter().find(|(each, _)| each.to_string() == form.get(field::HOLIDAY))
        else {
            return Ok(None);
        };
        if holiday.reason.starts_with(PAUSE_REASON) {
            form.refuse(field::WHOLE_FORM, "That pause is part of a ruling, and only an appeal can lift it.");
        }
        tx.db.delete_holiday(id, *found).await?;
        return Ok(Some(format!("The host cancels a break. {}.", holiday.description())));
    }
    let reason = fields::line(form, field::REASON, "The occasion", false, MAX_TITLE_CHARS);
    if reason.starts_with(PAUSE_REASON) {
        form.refuse(field::REASON, "Those words are kept for the pauses that rulings order.");
    }
    let first_day = fields::date(form, field::FIRST_DAY, tomorrow);
    let last_day = fields::date(form, field::LAST_DAY, first_day.unwrap_or(tomorrow));
    if holidays.len() >= MAX_HOLIDAYS {
        form.refuse(field::WHOLE_FORM, format!("A campaign can have at most {MAX_HOLIDAYS} holidays to come."));
    }
    let holiday = first_day.zip(last_day).map(|(first_day, last_day)| Holiday { first_day, last_day, reason });
    let Some(holiday) = holiday.filter(|new| holidays.iter().all(|(_, old)| old != new)) else { return Ok(None) };
    tx.db.add_holiday(id, &holiday).await?;
    Ok(Some(format!("The host sets a break. {}.", holiday.description())))
}

/// Settings that shape the set-up are fixed from then on.
fn open_options(campaign: &Campaign) -> Vec<Field> {
    let mut fields = campaign.game.forms.options.clone();
    fields.retain(|field| !campaign.has_started() || campaign.game.forms.can_change_in_play(field.key));
    fields
}

async fn rules_page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let editions = edition_change::choices(ctx, &mut ctx.request.db().await?)
        .await?
        .iter()
        .map(|edition| (edition.id().to_owned(), edition.title.clone()))
        .collect();
    Ok(ctx.form_page(form.is_valid(), || {
        settings::house_rules(
            form,
            &open_options(&ctx.campaign),
            ctx.campaign.has_started(),
            (&ctx.campaign.edition, editions),
        )
    }))
}

pub async fn show_rules(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    if ctx.campaign.game.has_phases() {
        return Ok(ctx.redirect(to::RULES));
    }
    rules_page(&ctx, &FormState::with(ctx.campaign.options.clone())).await
}

pub async fn submit_rules(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let game = &ctx.campaign.game;
    let mut tx = ctx.begin().await?;
    // The edition's numbers stay.
    let mut wanted = tx.campaign.options.clone();
    for field in open_options(&tx.campaign) {
        wanted
            .insert(field.key.to_owned(), form.values.get(field.key).cloned().unwrap_or_else(|| field.default_value()));
    }
    let options = form.accept(game.rules.clean_settings(&wanted)).unwrap_or_else(|| tx.campaign.options.clone());
    let changes = galaxy_site::rulebooks::settings::changes(game, &tx.campaign.options, &options);
    if !changes.is_empty() {
        let edition = tx.campaign.edition.clone();
        form.check(change_rules(&mut tx, edition, options).await)?;
    }
    if !form.is_valid() {
        drop(tx);
        return rules_page(&ctx, &form).await;
    }
    let described = list(changes.iter().map(|change| format!("“{}” becomes “{}”", change.label, change.value)), "and");
    let news = (!changes.is_empty())
        .then(|| format!("The host changes the house rules, from the end of this day: {described}."));
    finish(&ctx, tx, news, to::SETTINGS_RULES).await
}

pub async fn show_identity(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    Ok(ctx.page(|| settings::identity(&ctx.campaign.as_form())))
}

pub async fn submit_identity(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    tx.campaign.read_identity(&mut form);
    if !form.is_valid() {
        return Ok(ctx.form_page(false, || settings::identity(&form)));
    }
    let campaign = &tx.campaign;
    if (&campaign.title, &campaign.tagline, campaign.is_public)
        != (&ctx.campaign.title, &ctx.campaign.tagline, ctx.campaign.is_public)
    {
        let deed = format!(
            "saved the campaign as “{}”, {}.",
            campaign.title,
            if campaign.is_public { "public" } else { "private" }
        );
        ctx.log(&mut tx.db, &deed).await?;
    }
    finish(&ctx, tx, None, to::SETTINGS_CAMPAIGN).await
}
