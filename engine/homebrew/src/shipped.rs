//! The scripted games that come with Galaxy. They are files like any host's.

pub struct Shipped {
    pub id: &'static str,
    pub about: &'static str,
    /// Its `game.md`.
    pub text: &'static str,
    pub source: &'static str,
    pub examples: &'static str,
}

macro_rules! shipped {
    ($id:literal, $about:literal) => {
        Shipped {
            id: $id,
            about: $about,
            text: include_str!(concat!("../../../content/games/", $id, "/game.md")),
            source: include_str!(concat!("../../../content/games/", $id, "/script.luau")),
            examples: include_str!(concat!("../../../content/games/", $id, "/examples.txt")),
        }
    };
}

pub const GAMES: [Shipped; 3] = [
    shipped!("marches", "Houses raise armies and fight for 20 regions, with dice and fog. For 2 to 5."),
    shipped!("nightfall", "A village votes by day, and the wolves among it hunt by night. For 5 to 15."),
    shipped!("entente", "Powers move, support and convoy all at once, with no dice. Nobody wins alone. For 2 to 6."),
];

pub fn find(id: &str) -> Option<&'static Shipped> {
    GAMES.iter().find(|game| game.id == id)
}
