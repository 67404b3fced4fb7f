/// A paragraph such as `{{report 2}}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Embed {
    Battle(String),
    Fact(String),
    Report(i64),
    /// Its key and last week; without one it grows with the game.
    Chart(String, Option<i64>),
    /// The map, the standings, a record or a roll of a group's own game, as it was typed.
    OfTheGame(String),
    Unreadable(String),
}

impl Embed {
    pub fn parse(paragraph: &str) -> Option<Self> {
        let inner = paragraph.trim().strip_prefix("{{")?.strip_suffix("}}")?.to_lowercase();
        let words: Vec<&str> = inner.split([' ', ':']).filter(|word| !word.is_empty() && *word != "week").collect();
        let embed = match words[..] {
            // A battle's whole address will do.
            ["battle", .., key] => key.rsplit('/').next().map(|key| Self::Battle(key.to_owned())),
            ["fact", key] => Some(Self::Fact(key.to_owned())),
            ["report", week] => week.parse().ok().map(Self::Report),
            ["chart", key] => Some(Self::Chart(key.to_owned(), None)),
            ["chart", key, week] => week.parse().ok().map(|week| Self::Chart(key.to_owned(), Some(week))),
            ["map" | "standings" | "record" | "roll", ..] => Some(Self::OfTheGame(paragraph.trim().to_owned())),
            ["battle" | "fact" | "report" | "chart", ..] => None,
            _ => return None,
        };
        Some(embed.unwrap_or_else(|| Self::Unreadable(paragraph.trim().to_owned())))
    }
}
