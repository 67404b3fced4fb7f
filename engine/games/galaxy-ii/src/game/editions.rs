//! The editions that come with the game.

use galaxy_engine::game::ShippedEdition;

pub(super) const EDITIONS: &[ShippedEdition] = &[
    ShippedEdition {
        id: "galaxy-ii-balanced",
        title: "Galaxy II, balanced",
        note: "Four combat modifiers differ, so that each government wins its share between bots.",
        settings: &[
            ("bureaucracy_combat", "2"),
            ("democracy_combat", "10"),
            ("hive_mind_combat", "-20"),
            ("utopia_combat", "0"),
        ],
    },
    ShippedEdition {
        id: "galaxy-iii",
        title: "Galaxy III",
        note: "An example of an edition that adds things: the Technocracy, the trade port and a deck of weekly events.",
        settings: &[
            ("government.Technocracy.added", "on"),
            ("government.Technocracy.upkeep_energy", "1"),
            ("government.Technocracy.yields_science", "4"),
            ("improvement.trade port.added", "on"),
            ("improvement.trade port.falls", "on"),
            ("improvement.trade port.minerals", "4"),
            ("improvement.trade port.most", "1"),
            ("improvement.trade port.yields_energy", "1"),
            ("improvement.trade port.yields_minerals", "1"),
            ("event.Blight.added", "on"),
            ("event.Blight.lose_food", "10"),
            ("event.Blight.story", "A grey mould travels with the grain ships."),
            ("event.Derelict.added", "on"),
            ("event.Derelict.gain_minerals", "20"),
            ("event.Derelict.gain_science", "10"),
            ("event.Derelict.story", "A hulk older than any empire drifts into a quiet orbit."),
            ("event.Derelict.strikes", "the smallest empire"),
            ("event.General Strike.added", "on"),
            ("event.General Strike.days", "3"),
            ("event.General Strike.story", "The provinces ask what all this glory has done for them."),
            ("event.General Strike.strikes", "the largest empire"),
            ("event.General Strike.yield_cut", "1"),
            ("event.Long Summer.added", "on"),
            ("event.Long Summer.gain_food", "6"),
            ("event.Long Summer.population", "1"),
            ("event.Long Summer.story", "Every harvest comes in early."),
            ("event.Quiet Week.added", "on"),
            ("event.Quiet Week.copies", "2"),
            ("event.Quiet Week.story", "The observatories have nothing to report."),
        ],
    },
];
