//! The eight affiliations, in the order of their seats.

use galaxy_engine::{
    game::Rows,
    kit::{
        lookup::{Vocabulary, vocabulary},
        prose::list,
    },
};

vocabulary!(Affiliation, "an affiliation" {
    Federation = "Federation", Borg = "Borg", Klingon = "Klingon", Romulan = "Romulan",
    Ferengi = "Ferengi", Bajoran = "Bajoran", Dominion = "Dominion", Cardassian = "Cardassian",
});
vocabulary!(Role, "a role" { Whole = "whole", Militia = "Militia", Bureaucracy = "Bureaucracy" });

impl Affiliation {
    /// So many seats further, counter-clockwise.
    pub fn after(self, seats: usize) -> Self {
        Self::ALL[(self as usize + seats) % Self::ALL.len()]
    }

    pub fn facing(self) -> Self {
        self.after(4)
    }

    pub fn neighbours(self) -> [Self; 2] {
        [self.after(7), self.after(1)]
    }

    /// For eliminating it (GG-7.1).
    pub fn victory_points(self) -> i32 {
        [250, 300, 200, 225, 100, 125, 150, 175][self as usize]
    }

    /// Its Bureaucracy's personnel (GG-3.2).
    pub fn titles(self) -> &'static [&'static str] {
        match self {
            Self::Federation => &["Admiral", "Ambassador", "President"],
            Self::Borg => &[],
            Self::Klingon => &["Emperor", "Chancellor", "Klingon Intelligence", "High Council"],
            Self::Romulan => &["Admiral", "Senator", "Proconsul", "Tal Shiar"],
            Self::Ferengi => &["Nagus", "VIP"],
            Self::Bajoran => &["Kai", "Vedek", "Minister"],
            Self::Dominion => &["Founder"],
            Self::Cardassian => &["Obsidian Order", "Legate"],
        }
    }

    pub fn headquarters(self) -> String {
        if self == Self::Cardassian { "Central Command".to_owned() } else { format!("{self} Headquarters") }
    }
}

pub(super) fn table() -> Rows {
    let heading =
        ["Seat", "Affiliation", "Faces", "Victory Points", "Its Bureaucracy’s personnel"].map(str::to_owned).to_vec();
    let row = |each: &Affiliation| {
        let titles = if each.titles().is_empty() { "It has none".to_owned() } else { list(each.titles(), "and") };
        vec![
            (*each as usize + 1).to_string(),
            each.to_string(),
            each.facing().to_string(),
            each.victory_points().to_string(),
            titles,
        ]
    };
    [heading].into_iter().chain(Affiliation::ALL.iter().map(row)).collect()
}
