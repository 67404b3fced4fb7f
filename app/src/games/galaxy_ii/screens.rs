use std::{any::Any, sync::Arc};

use galaxy_engine::{
    game::{Report, View},
    kit::{prose::list, seat::Seat},
};
use galaxy_ii::{BattleExample, Detail, EmpireReport};
use galaxy_model::{forms::FormState, routes::to};
use leptos::prelude::*;
use serde_json::Value;

use super::{battle, dealings, dossier, empire, finds, report, technology, turn};
use crate::{diplomacy::Diplomacy, frame::Html, games, html::IntoHtml, turn::Turn};

pub(crate) struct Screens;

impl games::Screens for Screens {
    fn turn(&self, page: &Turn) -> Option<Html> {
        Some(turn::turn(page.view.downcast()?, page))
    }

    fn technology(&self, view: &dyn View, draft: &str, stamp: &[(String, String)]) -> Option<Html> {
        Some(technology::technology(view.downcast()?, draft, &turn::post(to::TURN, stamp, &FormState::default())))
    }

    fn dossier(&self, view: &dyn View, rival: Seat, reports: &[Arc<dyn Report>]) -> Option<Html> {
        Some(dossier::dossier(view.downcast()?, rival, &<dyn Report>::downcast_all(reports)))
    }

    fn dealings(&self, page: &Diplomacy) -> Option<[Html; 2]> {
        let view = page.view.as_ref()?.downcast()?;
        Some(dealings::dealings(view, page.partner, &turn::post(to::TURN_DIPLOMACY, &page.stamp, &page.form)))
    }

    fn overview(&self, views: &[Arc<dyn View>]) -> Option<Html> {
        let views: Vec<&galaxy_ii::View> = views.iter().filter_map(|view| view.downcast()).collect();
        (!views.is_empty()).then(|| super::realms::realms(&views))
    }

    fn position(&self, view: &Arc<dyn View>) -> Option<Html> {
        let view: &galaxy_ii::View = view.downcast()?;
        let holdings = format!("A {}, holding {}.", view.me.government, view.me.stock);
        Some((view! { <p>{holdings}</p> }, empire::at_a_glance(view)).into_html())
    }

    fn detail(&self, detail: &Value, href: Option<String>) -> Option<Html> {
        match Detail::read(detail)? {
            Detail::Battle(report) => Some(battle::battle_summary(&report, href)),
            Detail::Exploration(exploration) => Some(finds::exploration(&exploration)),
            Detail::Recon(_) => None,
        }
    }

    fn battle_in_a_post(&self, detail: &Value, href: Option<String>) -> Option<Html> {
        Some(battle::battle_embed(&Detail::battle_in(detail)?, href))
    }

    fn battle(&self, detail: &Value) -> Option<Html> {
        Some(battle::battle_page(&Detail::battle_in(detail)?))
    }

    fn example(&self, example: &dyn Any) -> Option<Html> {
        let BattleExample { outcome, numbers } = example.downcast_ref()?;
        Some(battle::battle_example(outcome, numbers))
    }

    fn report_in_brief(&self, report: &dyn Report) -> Option<Html> {
        Some(report::standings(report.downcast()?, None))
    }

    fn report_in_a_feed(&self, report: &dyn Report) -> Option<Html> {
        let report: &galaxy_ii::Report = report.downcast()?;
        let line =
            |empire: &EmpireReport| view! { <li>{format!("{}: {}", empire.name, list(&empire.planets, "and"))}</li> };
        Some(view! { <ul>{report.empires.iter().map(line).collect_view()}</ul> }.into_html())
    }

    fn report(&self, report: &dyn Report, previous: Option<&dyn Report>) -> Option<[Html; 2]> {
        let (report, previous) = (report.downcast()?, previous.and_then(|previous| previous.downcast()));
        let empires = view! {
            <h2>"What each empire declares"</h2>
            {report::report_empires(report, previous)}
        };
        Some([report::report_totals(report, previous), empires.into_html()])
    }

    fn side_by_week(&self, reports: &[Arc<dyn Report>], seat: usize) -> Option<Html> {
        let reports = <dyn Report>::downcast_all(reports);
        (!reports.is_empty()).then(|| report::empire_by_week(&reports, seat))
    }
}
