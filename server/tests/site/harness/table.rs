//! A tabletop campaign at /c/war. Its host is its first player.

use galaxy_store::people::Entrant;
use serde_json::{Value, json};

use super::{Browser, Database, Page, Program, Server, THURSDAY, invite};

const NAMES: [&str; 5] = ["Ann", "Bo", "Cy", "Di", "Ed"];

pub struct Table {
    pub server: Server,
    pub players: Vec<Browser>,
    pub programs: Vec<Program>,
}

impl Table {
    pub fn lobby(database: Database, ruleset: &str, people: usize) -> Self {
        let server = Server::start(database, THURSDAY, &[]);
        let mut players = vec![server.owner()];
        let campaign =
            [("title", "War"), ("visibility", "public"), ("zone", "UTC"), ("day_end", "04:00"), ("edition", ruleset)];
        players[0].post("/campaigns/new", &campaign).says("Your campaign is ready");
        for name in &NAMES[1..people] {
            players.push(invite(&server, &players[0], "player", &name.to_lowercase()));
        }
        for (player, name) in players.iter().zip(NAMES) {
            player.post("/c/war/join", &[("name", name)]).says("You are on the roster");
        }
        let programs = players.iter().map(|player| player.program(&server, &[("play", "yes")])).collect();
        Self { server, players, programs }
    }

    pub fn start(self) -> Self {
        self.host()
            .post("/c/war/settings", &[("do", "start"), ("practice_cards", "yes")])
            .says("The game is under way");
        self
    }

    pub fn host(&self) -> &Browser {
        &self.players[0]
    }

    pub fn invite(&self, role: &str, name: &str) -> Browser {
        invite(&self.server, self.host(), role, name)
    }

    pub fn entrant(&self, seat: usize) -> Entrant {
        self.server.database.with_unmigrated_store(async |store| {
            let mut db = store.connect().await?;
            let id = db.campaign("war").await?.unwrap().id;
            Ok(db.entrants(id).await?.remove(seat))
        })
    }

    pub fn load(&self, file: &str, text: &str) -> Page {
        self.host().post(&format!("/c/war/settings/cards?file={file}"), &[("do", "use"), ("cards", text)])
    }

    pub fn state(&self, seat: usize) -> Value {
        self.programs[seat].get("/view").json(200)["state"].take()
    }

    /// The first seat that the game waits for.
    pub fn awaited(&self) -> usize {
        self.state(0)["waiting"][0]["who"].as_u64().unwrap() as usize
    }

    pub fn give_default(&self) {
        let seat = self.awaited();
        self.programs[seat].post("/orders", json!({"orders": self.state(seat)["default"]}), None).json(200);
    }

    /// Until what the game waits for, or its stage, has these words.
    pub fn default_until(&self, words: &str) {
        while !self.state(0)["waiting"].to_string().contains(words) {
            self.give_default();
        }
    }
}

impl Browser {
    /// Types an order at the table.
    pub fn order(&self, orders: &str) -> Page {
        self.post(
            "/c/war/turn",
            &[("revision", &self.turn().value_of("revision")), ("orders", orders), ("move", "typed-turn")],
        )
    }
}
