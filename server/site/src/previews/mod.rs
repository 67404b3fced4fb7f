//! Pictures of a story, a report or the board, for chat apps and the book. They are made from public things alone.

mod drawing;

use anyhow::Result;
use galaxy_engine::game::Report;
use galaxy_homebrew::board::Board;
use galaxy_model::paper::Colour;
use galaxy_store::{Db, campaigns::Campaign, posts::Post};
use tokio::sync::Semaphore;

use crate::{
    blocking::aside,
    blog::reports::{report_in, reports_until},
    play::oversight::PublicGame,
};

/// Anyone can ask for one, so they are drawn one at a time.
static DRAWING: Semaphore = Semaphore::const_new(1);

/// What stands beside the words.
enum Figure {
    None,
    Map(Board),
    /// What is counted; then each seat, its name and its figure.
    Bars(String, Vec<(usize, String, i64)>),
    Lines(Vec<String>),
}

pub struct Preview {
    /// Ground, ink and accent.
    colours: [Colour; 3],
    paper: String,
    title: String,
    note: String,
    foot: String,
    figure: Figure,
    is_cover: bool,
}

impl Preview {
    fn new(campaign: &Campaign, title: &str, note: &str) -> Self {
        let [ground, ink, accent] = campaign.paper.look(&campaign.game).colours();
        Self {
            colours: [ground, ink, campaign.paper.accent.map_or(accent, |own| own.readable_on(ground))],
            paper: campaign.paper.name(&campaign.game).to_owned(),
            title: title.to_owned(),
            note: note.to_owned(),
            foot: if title == campaign.title { String::new() } else { campaign.title.clone() },
            figure: Figure::None,
            is_cover: false,
        }
    }

    /// A PNG.
    pub async fn draw(self) -> Result<Vec<u8>> {
        aside(&DRAWING, move || drawing::png(&self)).await?
    }
}

async fn standings(db: &mut Db, campaign: &Campaign, week: i64) -> Result<Figure> {
    let charts = <dyn Report>::charts_of(&reports_until(db, campaign.id, week).await?);
    let Some(chart) = charts.into_iter().next() else { return Ok(Figure::None) };
    let title = format!("{}, {} {}", chart.title, chart.period.to_lowercase(), chart.weeks.last().unwrap_or(&0));
    let bars = chart.series.into_iter().filter_map(|it| Some((it.seat?.index(), it.name, (*it.values.last()?)?)));
    Ok(Figure::Bars(title, bars.collect()))
}

fn map(board: Option<Board>) -> Option<Figure> {
    board.filter(|board| board.regions.iter().any(|region| !region.area.outline.is_empty())).map(Figure::Map)
}

/// The game as everyone sees it now.
pub async fn board(db: &mut Db, campaign: &Campaign, game: &PublicGame) -> Result<Preview> {
    let mut preview = Preview::new(campaign, &campaign.title, &campaign.tagline);
    preview.foot = game.stage(campaign);
    preview.figure = match (game.table(), map(game.reader_view().ok().and_then(|view| view.board()))) {
        (Some(table), _) => {
            let standing = table.standing();
            preview.note = standing.summary;
            let lines: Vec<_> = standing.figures.iter().map(|(label, value)| format!("{label}: {value}")).collect();
            if lines.is_empty() { standings(db, campaign, i64::MAX).await? } else { Figure::Lines(lines) }
        }
        (_, Some(map)) => map,
        _ => standings(db, campaign, i64::MAX).await?,
    };
    Ok(preview)
}

/// `post` is published.
pub async fn post(db: &mut Db, campaign: &Campaign, game: &PublicGame, post: &Post) -> Result<Preview> {
    let mut preview = Preview::new(campaign, &post.title, &post.summary);
    if let Some(week) = post.week {
        let report = report_in(db.catalog(), post)?;
        preview.figure = match map(report.downcast().and_then(|own| game.reader_view().ok()?.board_in(own))) {
            Some(map) => map,
            None => standings(db, campaign, week).await?,
        };
    }
    Ok(preview)
}

/// The book's.
pub async fn cover(db: &mut Db, campaign: &Campaign, game: &PublicGame) -> Result<Preview> {
    let figure = board(db, campaign, game).await?.figure;
    Ok(Preview { figure, is_cover: true, ..Preview::new(campaign, &campaign.title, &campaign.tagline) })
}
