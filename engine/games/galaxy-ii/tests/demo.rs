//! The demo's script, against the facts of the original campaign.

use galaxy_ii::{ForceReport, data::Experience, scenario::Scenario};

/// Empire | government | planets | uncolonized | armies | fleets
const WEEK_1: [&str; 6] = [
    "The Dominion | Utopia | Axis, Traxon, Radris | 4 | Axis Guard, Traxon Guard | Axis Squadron",
    "Fred's Dominating Empire | Planetary Council | Galactic | 0 | The Dominating | The Destruction",
    "Mykonian Empire | Planetary Council | Mykonia, Taerwadi, Drak, Hyde | 2 | Mykonia Guard, Drak Guard | Mykonian \
     Grand Fleet",
    "Praetorian Empire | Utopia | Hôgdig, Çheroñ, Jinion, Miry | 2 | Quasar Legion | Hôgdigian Fleet",
    "Tharinian Republic | Utopia | Thain, Khalen, Arisne | 11 | Thain's Crusaders, Guardians of Khalen, Argonauts | \
     High Fleet",
    "United Kingdom | Planetary Council | Great Britain, Greenland, India, New World, Shanghai | 9 | Her Majesty's \
     Royal Highlanders, Indian Guard | British Navy",
];

const WEEK_2: [&str; 6] = [
    "The Dominion | Utopia | Axis, Traxon, Radris, Kadish, Char | 17 | Axis Guard, Traxon Guard, Radris Guard, Kadish \
     Guard | Axis Squadron",
    "Fred's Dominating Empire | Planetary Council | Galactic | 0 | The Dominating | The Destruction",
    "Mykonian Empire | Planetary Council | Mykonia, Taerwadi, Drak, Hyde, Mnosjetz | 11 | Mykonia Guard, Drak Guard | \
     Mykonian Grand Fleet",
    "Praetorian Empire | Utopia | Hôgdig, Çheroñ, Jinion, Miry, Novæle, Wentyre, Seränt, Preatoria | 8 | Quasar \
     Legion, Çheroñian Army | Hôgdigian Fleet",
    "Tharinian Republic | Utopia | Thain, Khalen, Arisne, Antioch, Texla, Midgard | 26 | Thain's Crusaders, Guardians \
     of Khalen, Argonauts, Spartans, Alpha Legion | High Fleet, Admiral Benbow's Strikers",
    "United Kingdom | Planetary Council | Great Britain, Greenland, India, New World, Shanghai, Greece | 20 | Her \
     Majesty's Royal Highlanders, Indian Guard, Redcoats, Savage Norsemen | British Navy",
];

#[test]
fn the_engine_computes_both_reports_name_for_name() {
    let played =
        serde_json::from_str::<Scenario>(include_str!("../../../../content/demo/game.json")).unwrap().play().unwrap();
    assert_eq!(played.refusals.iter().map(|refusal| refusal.rule.as_deref()).collect::<Vec<_>>(), [Some("G2-4.5")]);
    assert_eq!(played.reports.len(), 2);
    for (report, (rows, totals)) in played.reports.iter().zip([(WEEK_1, [20, 48, 60, 14]), (WEEK_2, [31, 113, 60, 21])])
    {
        let forces = |forces: &[ForceReport]| {
            assert!(forces.iter().all(|force| force.experience == Experience::Green));
            forces.iter().map(|force| force.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        let printed = report.empires.iter().map(|each| {
            let planets = each.planets.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ");
            format!(
                "{} | {} | {planets} | {} | {} | {}",
                each.name,
                each.government,
                each.uncolonized,
                forces(&each.armies),
                forces(&each.fleets)
            )
        });
        assert_eq!(printed.collect::<Vec<_>>(), rows);
        assert_eq!([report.colonized, report.total, report.allowed, report.needed], totals);
        assert_eq!(report.cap_closed(), report.week == 2);
    }
}
