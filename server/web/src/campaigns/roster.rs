use galaxy_app::campaigns::roster::{Roster, RosterEmpire, roster};
use galaxy_engine::kit::fields::FieldKind;
use galaxy_model::{diplomacy::Declaration, routes::to};
use galaxy_site::markup::markdown;
use galaxy_store::people::{Entrant, Role, empire_names};

use crate::{context::CampaignContext, http::Reply};

/// The names that an entrant had to give, besides its own.
pub fn facts(ctx: &CampaignContext, entrant: &Entrant) -> Vec<(&'static str, String)> {
    let fields = ctx.campaign.game.forms.entry.iter();
    let names = fields.filter(|field| field.key != "name" && matches!(field.kind, FieldKind::Name { required: true }));
    names.filter_map(|field| Some((field.label, entrant.entry.get(field.key)?.clone()))).collect()
}

pub fn profile(ctx: &CampaignContext, seat: usize, entrant: &Entrant, declarations: &[Declaration]) -> RosterEmpire {
    let names = empire_names(&ctx.entrants);
    RosterEmpire {
        seat,
        name: entrant.name().to_owned(),
        player: entrant.played_by(),
        facts: facts(ctx, entrant),
        lore: markdown::render(&entrant.lore, &ctx.href(to::RULES)),
        declarations: declarations
            .iter()
            .filter(|each| Some(each.from) == entrant.seat)
            .filter_map(|each| Some((each.stance, names.get(each.to.index())?.clone())))
            .collect(),
        is_out: entrant.is_out,
        is_mine: ctx.entrant() == Some(entrant),
    }
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let members = ctx.request.db().await?.members(ctx.campaign.id).await?;
    let declarations = ctx.request.db().await?.declarations(ctx.campaign.id).await?;
    let holders =
        |role| members.iter().filter(|member| member.roles.contains(&role)).map(|member| member.name.clone()).collect();
    let empires = ctx.empires().enumerate().map(|(seat, entrant)| profile(&ctx, seat, entrant, &declarations));
    let page = Roster {
        empires: empires.collect(),
        staff: vec![
            ("Game master", ctx.game_master.iter().cloned().collect()),
            ("Host", holders(Role::Host)),
            ("Moderator", holders(Role::Moderator)),
            ("Reporter", holders(Role::Reporter)),
        ],
    };
    Ok(ctx.page(|| roster(page)))
}
