//! A game of the group's own at /c/war. Its host referees it.

use super::{Browser, Database, Fields, Page, Server, THURSDAY, invite};

const NAMES: [&str; 5] = ["Ash", "Birch", "Cedar", "Dogwood", "Elm"];

pub struct Refereed {
    pub server: Server,
    pub host: Browser,
    pub players: Vec<Browser>,
}

impl Refereed {
    pub fn lobby(database: Database, template: &str, players: usize) -> Self {
        Self::on(Server::start(database, THURSDAY, &[]), template, players)
    }

    pub fn on(server: Server, template: &str, players: usize) -> Self {
        let host = server.owner();
        host.new_game("War").says("What do you start from?");
        host.post("/c/war/referee/file", &[("template", template)]).says("ready to be made your own");
        let join = |name: &&str| {
            let player = invite(&server, &host, "player", &name.to_lowercase());
            player.post("/c/war/join", &[("name", name)]).says("on the roster");
            player
        };
        Self { players: NAMES[..players].iter().map(join).collect(), server, host }
    }

    /// Seats the players. The opening is still to be published.
    pub fn seat(self) -> Self {
        self.host.post("/c/war/settings", &[("do", "start")]).says("The players are seated");
        self
    }

    pub fn playing(database: Database, template: &str, players: usize) -> Self {
        let game = Self::lobby(database, template, players).seat();
        game.work("publish", &[]);
        game
    }

    pub fn tool(&self, tool: &str, fields: &Fields<'_>) -> Page {
        self.host.post("/c/war/referee", &[&[("tool", tool)], fields].concat())
    }

    #[track_caller]
    pub fn work(&self, tool: &str, fields: &Fields<'_>) -> Page {
        self.tool(tool, fields).is(200).clone()
    }

    #[track_caller]
    pub fn change(&self, target: &str, value: &str, names: &str) {
        self.work("change", &[("target", target), ("operation", "set"), ("value", value), ("names", names)]);
    }

    pub fn design(&self, part: &str, fields: &Fields<'_>) -> Page {
        self.host.post(&format!("/c/war/referee/design?part={part}"), fields)
    }

    /// Closes the orders, carries out those that it can, and publishes.
    pub fn finish_turn(&self) {
        self.work("close", &[]);
        self.tool("carry-out", &[]);
        self.work("publish", &[]);
    }

    pub fn invite(&self, role: &str, name: &str) -> Browser {
        invite(&self.server, &self.host, role, name)
    }
}

impl Browser {
    pub fn new_game(&self, title: &str) -> Page {
        let campaign = [
            ("title", title),
            ("visibility", "public"),
            ("zone", "UTC"),
            ("day_end", "04:00"),
            ("edition", "homebrew"),
        ];
        self.post("/campaigns/new", &campaign)
    }

    /// Types orders in a game of the group's own.
    pub fn give(&self, orders: &str) -> Page {
        self.post("/c/war/turn", &[("orders", orders)])
    }
}

impl Page {
    /// The value of the choice with this label.
    #[track_caller]
    pub fn choice(&self, label: &str) -> String {
        let html = self.html.replace("<!>", "");
        let (before, _) = html.split_once(&format!(">{label}</option>")).expect(label);
        before.rsplit_once("value=\"").unwrap().1.split('"').next().unwrap().to_owned()
    }
}
