//! A finished game's turning points and honours, read from its reports' charts.

use galaxy_engine::kit::{
    news::{Chart, Series},
    prose::count,
    seat::Seat,
};
use galaxy_model::campaigns::Honour;

const MOST_TURNING_POINTS: usize = 6;

/// The one that is highest, if it stands alone.
fn sole_best<T>(candidates: impl Iterator<Item = (T, i64)>) -> Option<(T, i64)> {
    let mut ranked: Vec<_> = candidates.collect();
    ranked.sort_by_key(|(_, figure)| *figure);
    let best = ranked.pop()?;
    ranked.last().is_none_or(|second| second.1 < best.1).then_some(best)
}

fn sides(chart: &Chart) -> impl Iterator<Item = &Series> + Clone {
    chart.series.iter().filter(|series| series.seat.is_some())
}

fn leader(chart: &Chart, at: usize) -> Option<(&Series, i64)> {
    sole_best(sides(chart).filter_map(|side| Some((side, (*side.values.get(at)?)?))))
}

/// Each side's change from one report to the next, with the place of the later one.
fn changes(chart: &Chart) -> impl Iterator<Item = ((&Series, usize), i64)> {
    sides(chart).flat_map(|side| {
        side.values.windows(2).zip(1..).filter_map(move |(pair, at)| Some(((side, at), pair[1]? - pair[0]?)))
    })
}

/// The latest changes of lead and the worst fall, earliest first: when, and what happened.
pub fn turning_points(chart: &Chart) -> Vec<(String, String)> {
    let (mut points, mut ahead) = (Vec::new(), None::<&Series>);
    for (at, (side, figure)) in (0..chart.weeks.len()).filter_map(|at| Some((at, leader(chart, at)?))) {
        match ahead.replace(side) {
            Some(former) if former.name == side.name => {}
            Some(former) => {
                points.push((at, format!("{} takes the lead from {}, with {figure}.", side.name, former.name)))
            }
            None => points.push((at, format!("{} is first to lead, with {figure}.", side.name))),
        }
    }
    points.drain(..points.len().saturating_sub(MOST_TURNING_POINTS - 1));
    let fall = changes(chart).filter(|(_, change)| *change < 0).min_by_key(|(_, change)| *change);
    points.extend(
        fall.map(|((side, at), change)| (at, format!("{} falls by {}. Nobody fell further.", side.name, -change))),
    );
    points.sort_by_key(|(at, _)| *at);
    points.into_iter().map(|(at, text)| (format!("{} {}", chart.period, chart.weeks[at]), text)).collect()
}

/// `orders` is how many each seat gave. A tie wins nothing.
pub fn honours(charts: &[Chart], orders: Vec<(Seat, i64)>) -> Vec<Honour> {
    let mut honours = Vec::new();
    let mut award = |title: &str, seat: Option<Seat>, reason: String| {
        honours.extend(seat.map(|seat| Honour { title: title.to_owned(), seat, reason }))
    };
    if let Some(race) = charts.first() {
        let period = race.period.to_lowercase();
        let leaders: Vec<_> = (0..race.weeks.len()).filter_map(|at| leader(race, at)).collect();
        let led = |side: &Series| leaders.iter().filter(|(each, _)| each.name == side.name).count() as i64;
        if let Some((side, periods)) = sole_best(sides(race).map(|side| (side, led(side)))).filter(|(_, led)| *led > 0)
        {
            award("Longest in front", side.seat, format!("Ahead for {}", count(periods, &period)));
        }
        if let Some(((side, at), gain)) = sole_best(changes(race)).filter(|(_, gain)| *gain > 0) {
            award("Greatest leap", side.seat, format!("Up by {gain} in {period} {}", race.weeks[at]));
        }
    }
    for chart in charts.iter().skip(1) {
        let peaks = sides(chart).filter_map(|side| Some((side, *side.values.iter().flatten().max()?)));
        if let Some((side, peak)) = sole_best(peaks) {
            award(&format!("Highest mark: {}", chart.title.to_lowercase()), side.seat, format!("Reached {peak}"));
        }
    }
    if let Some((seat, given)) = sole_best(orders.into_iter()) {
        award("Busiest hand", Some(seat), format!("Acted {}", count(given, "time")));
    }
    honours
}

#[cfg(test)]
mod tests {
    use super::*;

    fn race(figures: [[i64; 4]; 2]) -> Chart {
        let side = |(seat, name): (u8, &str)| Series {
            name: name.to_owned(),
            seat: Some(Seat(seat)),
            is_mark: false,
            values: figures[usize::from(seat)].map(Some).into(),
        };
        Chart {
            key: "land".to_owned(),
            title: "Land".to_owned(),
            period: "Week",
            weeks: vec![1, 2, 3, 4],
            series: [(0, "Red"), (1, "Blue")].map(side).into(),
        }
    }

    #[test]
    fn a_change_of_lead_is_a_turning_point_and_a_tie_is_not() {
        let race = race([[1, 3, 5, 3], [1, 2, 2, 7]]);
        let told: Vec<_> = turning_points(&race).into_iter().map(|(when, what)| format!("{when}: {what}")).collect();
        assert_eq!(
            told,
            [
                "Week 2: Red is first to lead, with 3.",
                "Week 4: Blue takes the lead from Red, with 7.",
                "Week 4: Red falls by 2. Nobody fell further."
            ]
        );
        let won: Vec<_> =
            honours(&[race], vec![(Seat(0), 9), (Seat(1), 9)]).into_iter().map(|it| (it.seat.0, it.reason)).collect();
        assert_eq!(won, [(0, "Ahead for 2 weeks".to_owned()), (1, "Up by 5 in week 4".to_owned())]);
    }

    #[test]
    fn a_level_game_has_neither() {
        let race = race([[1; 4]; 2]);
        assert!(turning_points(&race).is_empty() && honours(&[race], Vec::new()).is_empty());
    }
}
