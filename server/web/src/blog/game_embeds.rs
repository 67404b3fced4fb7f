//! What a post can embed of a group's own game: `{{map 3}}`, `{{standings 3}}`, `{{record Fenmoor}}` and `{{roll 2}}`.
//! Each comes from a reader's view.

use anyhow::Result;
use galaxy_app::news::post::Block;
use galaxy_engine::kit::name::caseless;
use galaxy_homebrew::view::in_words;
use galaxy_site::{
    blog::reports::report_in, error::refused, markup::markdown, play::oversight::PublicGame, site::Site,
};
use galaxy_store::{Db, campaigns::Campaign};

pub(super) async fn fetch(site: &Site, db: &mut Db, campaign: &Campaign, typed: &str) -> Result<Block> {
    if !campaign.game.has_phases() {
        return Ok(Block::Prose(markdown::render(typed, "")));
    }
    let words = typed.trim_matches(['{', '}', ' ']);
    let (what, rest) = words.split_once([' ', ':']).map_or((words, ""), |(what, rest)| (what, rest.trim()));
    let game = PublicGame::load(site, db, campaign).await?;
    let view = game.reader_view()?;
    let block = match what.to_lowercase().as_str() {
        "record" => {
            let record = view.world.all().find(|record| record.name.key() == caseless(rest));
            let fact = record.map(|record| Block::Fact(in_words(&view.design, &view.world, record)));
            fact.ok_or(format!("No record that everyone can see is called “{rest}”."))
        }
        "roll" => {
            let roll = game.rolls()?.into_iter().find(|(number, _)| number.is_some() && *number == rest.parse().ok());
            roll.map(|(_, roll)| Block::Fact(format!("{}, {}.", roll.when, roll.sentence())))
                .ok_or(format!("There is no public roll {rest}."))
        }
        what => {
            let number = match rest.to_lowercase().trim_start_matches("turn").trim() {
                "" => view.latest.as_ref().map(|report| report.number),
                turn => turn.parse().ok().and_then(|turn| game.report_of_turn(turn)),
            };
            let post = db.report(campaign.id, number.unwrap_or(0).into()).await?;
            let report = report_in(
                db.catalog(),
                &post.ok_or_else(|| refused(format!("{typed} names no turn that has been published.")))?,
            )?;
            match report.downcast().filter(|_| what == "map") {
                Some(own) => view
                    .board_in(own)
                    .map(|board| Block::Map(board, report.period()))
                    .ok_or("That turn has no map.".to_owned()),
                None => Ok(Block::Report(report)),
            }
        }
    };
    block.map_err(refused)
}

/// Groups, labels and codes, for the editor's list.
pub(super) fn on_offer(game: &PublicGame, most: usize) -> Result<Vec<(&'static str, String, String)>> {
    let view = game.reader_view()?;
    let mut offers = Vec::new();
    for turn in view.latest.iter().flat_map(|latest| (0..=latest.turn).rev()).take(most) {
        let label = if turn == 0 { "The opening".to_owned() } else { format!("After turn {turn}") };
        offers.extend(view.design.map.as_ref().map(|_| ("Maps", label.clone(), format!("{{{{map {turn}}}}}"))));
        offers.push(("Standings", label, format!("{{{{standings {turn}}}}}")));
    }
    offers.sort_by_key(|(group, ..)| *group);
    let rolls = game
        .rolls()?
        .into_iter()
        .rev()
        .filter_map(|(number, roll)| Some(("Rolls", roll.sentence(), format!("{{{{roll {}}}}}", number?))));
    let records = view
        .world
        .all()
        .take(10 * most)
        .map(|it| ("Records", it.name.to_string(), format!("{{{{record {}}}}}", it.name)));
    Ok(offers.into_iter().chain(rolls.take(most)).chain(records).collect())
}
