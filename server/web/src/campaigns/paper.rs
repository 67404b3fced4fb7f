//! The paper's name, look, menu and pictures.

use galaxy_app::campaigns::paper::{Slot, paper};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::{MAX_MENU_LABEL_CHARS, MAX_MENU_LINKS, MAX_PAPER_NAME_CHARS, MAX_URL_CHARS},
    paper::{Colour, Look, OPTIONAL_SECTIONS, Paper},
    routes::to,
};
use galaxy_site::{error::CheckOnForm, fields};
use url::Url;

use crate::{
    blog::images,
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::Reply,
};

const LOGO: &str = "logo";
const BANNER: &str = "banner";

fn slots(ctx: &CampaignContext) -> Vec<Slot> {
    let paper = &ctx.campaign.paper;
    let slot = |key: &str, label: &str, picture: Option<&String>| Slot {
        key: key.to_owned(),
        label: label.to_owned(),
        picture: picture.cloned(),
    };
    let emblems = ctx
        .empires()
        .map(|side| slot(&side.id.to_string(), &format!("The emblem of {}", side.name()), paper.emblems.get(&side.id)));
    [slot(LOGO, "The logo", paper.logo.as_ref()), slot(BANNER, "The banner", paper.banner.as_ref())]
        .into_iter()
        .chain(emblems)
        .collect()
}

fn fill_in(ctx: &CampaignContext, form: &mut FormState) {
    let (paper, game) = (&ctx.campaign.paper, &ctx.campaign.game);
    let tick = |is_on: bool| if is_on { "yes" } else { "" };
    let [.., accent] = paper.look(game).colours();
    form.set(field::NAME, paper.name(game));
    form.set(field::LOOK, paper.look(game).key());
    form.set(field::COLOUR, paper.accent.unwrap_or(accent).to_string());
    form.set(field::OWN_COLOUR, tick(paper.accent.is_some()));
    form.set(
        field::LINES,
        paper.links.iter().map(|(label, address)| format!("{label} {address}\n")).collect::<String>(),
    );
    for (key, section, _) in OPTIONAL_SECTIONS {
        form.set(format!("menu_{key}"), tick(!paper.leaves_out(section)));
    }
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = FormState::default();
    fill_in(&ctx, &mut form);
    Ok(ctx.page(|| paper(&slots(&ctx), &form)))
}

fn link(line: &str) -> Result<(String, String), String> {
    let (label, address) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
    let label = label.trim().trim_end_matches([':', '|', ',', '-', ' ']);
    let address = Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    match address.filter(|_| !label.is_empty()) {
        None => Err(format!("“{line}” needs a label, then an address that starts with https://.")),
        Some(_) if label.chars().count() > MAX_MENU_LABEL_CHARS => {
            Err(format!("A label can have {MAX_MENU_LABEL_CHARS} characters, and “{label}” has more."))
        }
        Some(address) => Ok((label.to_owned(), address.into())),
    }
}

fn read(form: &mut FormState, paper: &mut Paper) {
    paper.name = Some(fields::line(form, field::NAME, "The paper’s name", false, MAX_PAPER_NAME_CHARS));
    paper.look = Look::from_key(form.get(field::LOOK)).map(|look| look.key().to_owned());
    let has_colour = !form.get(field::OWN_COLOUR).is_empty();
    paper.accent = Colour::parse(form.get(field::COLOUR)).filter(|_| has_colour);
    if has_colour && paper.accent.is_none() {
        form.refuse(field::COLOUR, "Give the colour as six hex digits, such as #8a1c12.");
    }
    let keys = OPTIONAL_SECTIONS.map(|(key, ..)| key.to_owned());
    paper.left_out = keys.into_iter().filter(|key| form.get(format!("menu_{key}")).is_empty()).collect();
    let typed = fields::text(form, field::LINES, "The list of links", false, MAX_MENU_LINKS * MAX_URL_CHARS);
    match typed.lines().map(str::trim).filter(|line| !line.is_empty()).map(link).collect::<Result<Vec<_>, _>>() {
        Ok(links) if links.len() <= MAX_MENU_LINKS => paper.links = links,
        Ok(_) => form.refuse(field::LINES, format!("The menu has room for {MAX_MENU_LINKS} links of your own.")),
        Err(fault) => form.refuse(field::LINES, fault),
    }
}

/// Returns the picture that was there.
fn put(paper: &mut Paper, slot: &str, picture: Option<String>) -> Option<String> {
    match (slot, picture) {
        (LOGO, picture) => std::mem::replace(&mut paper.logo, picture),
        (BANNER, picture) => std::mem::replace(&mut paper.banner, picture),
        (side, Some(picture)) => paper.emblems.insert(side.parse().ok()?, picture),
        (side, None) => paper.emblems.remove(&side.parse().ok()?),
    }
}

pub async fn submit(Allowed { ctx, user, .. }: Allowed<can::Host>) -> Reply {
    let (mut form, slots, target) = (ctx.request.form(), slots(&ctx), ctx.request.field(field::TARGET));
    let mut picture = None;
    if ctx.request.file().is_some_and(|file| !file.is_empty()) {
        match slots.iter().any(|slot| slot.key == target) {
            true => picture = form.check_field(field::IMAGE, images::store(&ctx, user.id).await)?,
            false => form.refuse(field::TARGET, OVERTAKEN),
        }
    }
    let (id, mut tx) = (ctx.campaign.id, ctx.begin().await?);
    read(&mut form, &mut tx.campaign.paper);
    if !form.is_valid() {
        drop(tx);
        return Ok(ctx.form_page(false, || paper(&slots, &form)));
    }
    if let Some(key) = &picture {
        tx.db.put_image_in_game(id, key).await?;
    }
    let removed =
        slots.iter().filter(|slot| form.has(format!("remove_{}", slot.key))).map(|slot| (slot.key.as_str(), None));
    for (slot, new) in removed.chain(picture.map(|key| (target, Some(key)))).collect::<Vec<_>>() {
        if let Some(old) = put(&mut tx.campaign.paper, slot, new) {
            tx.db.take_image_from_game(id, &old).await?;
        }
    }
    tx.commit().await?;
    Ok(ctx.redirect(to::SETTINGS_PAPER.done(Done::Saved)))
}
