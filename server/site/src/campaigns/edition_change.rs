//! Moving a campaign to another edition.

use anyhow::{Context, Result};
use galaxy_engine::kit::{fields::Form, prose::list};
use galaxy_model::{blog::PostKind, rulebooks::Comparison};
use galaxy_store::{Db, campaigns::Campaign, editions::Edition, posts::Post, tokens};

use crate::{
    blog::publishing,
    markup::markdown::escape,
    play::{CampaignTx, clock::change_rules},
    rulebooks::{book, comparison::comparison},
};

const CHANGES_ON_THE_WIRE: usize = 5;

pub async fn edition(db: &mut Db, id: &str) -> Result<Edition> {
    book::find(db, id).await?.with_context(|| format!("the edition {id} is missing"))
}

/// An edition's settings, but for those that a running game has fixed.
pub fn settings_under(new: &Edition, campaign: &Campaign) -> Form {
    let forms = &campaign.game.forms;
    if !campaign.has_started() {
        return new.settings.clone();
    }
    let fixed = campaign.options.iter().filter(|(key, _)| !forms.can_change_in_play(key));
    let open = new.settings.iter().filter(|(key, _)| forms.can_change_in_play(key));
    fixed.chain(open).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// From the rules that the campaign was last given.
pub async fn comparison_with(db: &mut Db, campaign: &Campaign, new: &Edition) -> Result<Comparison> {
    Ok(comparison((&edition(db, &campaign.edition).await?, &campaign.options), (new, &settings_under(new, campaign))))
}

/// `by` decided it.
pub async fn carry_out(tx: &mut CampaignTx, id: &str, by: &str) -> Result<()> {
    let new = edition(&mut tx.db, id).await?;
    let compared = comparison_with(&mut tx.db, &tx.campaign, &new).await?;
    let from = tx.campaign.edition.clone();
    tx.db.open_edition_to(tx.campaign.id, &from).await?;
    change_rules(tx, new.id().to_owned(), settings_under(&new, &tx.campaign)).await?;
    let when = if tx.is_running() { "from the end of this day" } else { "from now" };
    let changes: Vec<String> = compared.settings.iter().map(crate::rulebooks::settings::in_words).collect();
    let brief = match changes.len() {
        0 => String::new(),
        1..=CHANGES_ON_THE_WIRE => format!(": {}", list(&changes, "and")),
        many => format!(", with {many} changes"),
    };
    tx.announce(format!("The campaign moves to {}, {when}{brief}.", new.title)).await?;
    tx.log(by, &format!("moved the campaign to the edition {}.", new.title)).await?;

    let cited = compared.settings.iter().map(|change| change.rule.map(|rule| format!(" ({rule})")).unwrap_or_default());
    let settings: String =
        changes.iter().zip(cited).map(|(change, rule)| format!("- {}{rule}\n", escape(change))).collect();
    let passages: String = compared
        .passages
        .iter()
        .map(|(anchor, title, _)| format!("- [{}](/rulesets/{id}#{anchor})\n", escape(title)))
        .collect();
    let part =
        |heading: &str, items: String| if items.is_empty() { items } else { format!("## {heading}\n\n{items}\n") };
    let body = format!(
        "We play [{}](/rulesets/{id}) {when}. Nothing that has already happened changes.\n\n{}\n\n{}{}[The two \
         editions, word by word](/rulesets/{id}/diff?from={from})",
        escape(&new.title),
        escape(&new.note),
        part("Settings", settings),
        part("Passages that read differently", passages),
    );
    let post = Post {
        title: format!("New rules: {}", new.title),
        body,
        ..Post::new(tokens::random(), PostKind::Announcement, tx.now)
    };
    publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, tx.now).await?;
    Ok(())
}
