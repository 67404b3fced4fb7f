//! Mending one campaign's log from a backup, while the rest of the site stays as it is.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use galaxy_engine::kit::Moment;
use galaxy_store::{
    Store,
    campaigns::{Campaign, Stage},
};
use serde_json::Value;

use super::file::{Line, Reader};

type Cells = HashMap<String, Value>;

/// The backup's rows for these steps of the campaign.
fn steps_in(path: &Path, campaign: &Campaign, wanted: &BTreeSet<i64>) -> Result<Vec<Cells>> {
    let (_, mut reader) = Reader::open(path)?;
    let (mut current, mut names, mut id, mut steps) = (String::new(), Vec::new(), None, Vec::new());
    while let Some(line) = reader.next_line()? {
        match line {
            Line::Table { table, columns } => (current, names) = (table, columns),
            Line::Row(cells) if current == "campaigns" || current == "game_log" => {
                let row: Cells = names.iter().cloned().zip(cells).collect();
                let number = |column: &str| row.get(column).and_then(Value::as_i64);
                // Ids and addresses can be used again, and a seed is not.
                if row.get("seed").and_then(Value::as_str).is_some_and(|seed| campaign.seed.is(seed)) {
                    id = number("id");
                } else if id.is_some()
                    && number("campaign_id") == id
                    && number("sequence").is_some_and(|step| wanted.contains(&step))
                {
                    steps.push(row);
                }
            }
            _ => {}
        }
    }
    ensure!(id.is_some(), "it does not hold the campaign /c/{}", campaign.slug);
    Ok(steps)
}

/// Copies the steps that are missing or changed, all or none, and returns how many.
pub async fn mend(store: &Store, path: &Path, slug: &str, now: Moment) -> Result<usize> {
    let mut db = store.connect().await?;
    let campaign = db.campaign(slug).await?.with_context(|| format!("there is no campaign /c/{slug}"))?;
    let damaged = db.damaged_steps(campaign.id).await?;
    drop(db);
    if damaged.is_empty() {
        return Ok(0);
    }
    let steps = steps_in(path, &campaign, &damaged)?;
    let mut db = store.begin().await?;
    let campaign = db.lock_campaign(campaign.id).await?;
    for step in steps {
        db.put_step_back(campaign.id, &step).await?;
    }
    for &step in &damaged {
        if db.log_page(campaign.id, step - 1, step).await.is_err() {
            bail!("it does not hold a sound step {step}; try a backup from after that step and before the damage");
        }
    }
    // Nobody knows when play became impossible, so the whole of the day in play is given back.
    if let Stage::Running(day) = campaign.stage
        && day.outages_counted_until < now
    {
        db.add_outage(Some(campaign.id), day.outages_counted_until..now).await?;
    }
    db.commit().await.map(|()| damaged.len())
}
