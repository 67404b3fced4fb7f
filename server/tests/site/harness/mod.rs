//! Lets a test read as a story: sign in, post, expect.

mod browser;
mod database;
mod mocks;
mod outside;
mod refereed;
mod server;
mod table;

pub(crate) use self::database::on_both_databases;
pub use self::{
    browser::{Browser, Fields, Page},
    database::{Database, whole_log},
    mocks::{Mock, Request, SLOW},
    outside::{Outside, Program, opened},
    refereed::Refereed,
    server::{Server, eventually, run},
    table::Table,
};

pub const PASSWORD: &str = "correct horse battery";
/// The tests' games start on this Thursday, at noon. Their days end at 04:00 UTC.
pub const THURSDAY: &str = "2027-01-07T12:00:00Z";

impl Server {
    pub fn owner(&self) -> Browser {
        let owner = self.guest();
        owner
            .post(&self.link_after("no owner yet"), &[("name", "owner"), ("password", PASSWORD)])
            .says("You own this site");
        owner
    }

    pub fn sign_in(&self, name: &str) -> Browser {
        let browser = self.guest();
        browser.post("/sign-in", &[("name", name), ("password", PASSWORD)]).says("Sign out");
        browser
    }

    pub fn register(&self, name: &str) -> Browser {
        let browser = self.guest();
        browser.post("/register", &[("name", name), ("password", PASSWORD)]).says("Sign out");
        browser
    }
}

/// A campaign at /c/war whose host does not play, with the empires Red (Axis) and Blue (Thain).
pub struct War {
    pub server: Server,
    pub host: Browser,
    pub red: Browser,
    pub blue: Browser,
}

impl War {
    pub fn lobby(database: Database, time: &str, settings: &Fields<'_>) -> Self {
        Self::on(Server::start(database, time, &[]), time, settings)
    }

    pub fn on(server: Server, time: &str, settings: &Fields<'_>) -> Self {
        let host = server.owner();
        let defaults = [
            ("title", "War"),
            ("visibility", "public"),
            ("zone", "UTC"),
            ("day_end", "04:00"),
            ("start_date", &time[..10]),
        ];
        host.post("/campaigns/new", &[&defaults[..], settings].concat()).says("Your campaign is ready");
        let [red, blue] = [("Red", "Axis"), ("Blue", "Thain")].map(|(name, homeworld)| {
            let player = invite(&server, &host, "player", &name.to_lowercase());
            player.join(name, homeworld).says("You are on the roster");
            player
        });
        Self { server, host, red, blue }
    }

    pub fn started(database: Database) -> Self {
        Self::lobby(database, THURSDAY, &[]).start()
    }

    pub fn start(self) -> Self {
        self.host.post("/c/war/settings", &[("do", "start")]).says("The game is under way");
        self
    }

    pub fn unstarted(database: Database) -> Self {
        Self::lobby(database, THURSDAY, &[])
    }

    pub fn invite(&self, role: &str, name: &str) -> Browser {
        invite(&self.server, &self.host, role, name)
    }

    /// An empire's id, as forms send it.
    pub fn entrant(&self, empire: &str) -> String {
        self.server.database.with_unmigrated_store(async |store| {
            let mut db = store.connect().await?;
            let id = db.campaign("war").await?.unwrap().id;
            Ok(db.entrants(id).await?.iter().find(|entrant| entrant.name() == empire).unwrap().id.to_string())
        })
    }

    /// An account's id, as forms send it.
    pub fn member(&self, name: &str) -> String {
        let page = self.host.get("/c/war/settings/people").html;
        let form = page
            .split("name=\"member\" value=\"")
            .skip(1)
            .find(|rest| rest.contains(&format!("roles of {name}")))
            .unwrap();
        form.split('"').next().unwrap().to_owned()
    }

    /// Moves the clock, and waits until the scheduler alone has brought the front page to say `words`.
    #[track_caller]
    pub fn pass_to(&self, time: &str, words: &str) {
        self.server.set_clock(time);
        eventually(words, || self.host.get("/c/war").has(words));
    }
}

fn invite(server: &Server, host: &Browser, role: &str, name: &str) -> Browser {
    let token = host.post("/c/war/settings/people", &[("do", "invite"), ("role", role)]).between("/invite/", "\"");
    let browser = server.guest();
    browser.post(&format!("/invite/{token}"), &[("name", name), ("password", PASSWORD)]).says("Welcome");
    browser
}

impl Browser {
    pub fn join(&self, name: &str, homeworld: &str) -> Page {
        let (army, fleet) = (format!("{name} Army"), format!("{name} Fleet"));
        self.post("/c/war/join", &[("name", name), ("homeworld", homeworld), ("army", &army), ("fleet", &fleet)])
    }

    pub fn turn(&self) -> Page {
        self.get("/c/war/turn")
    }

    /// The turn page with a list or a thing open, such as "forces" or "0.Axis".
    pub fn showing(&self, focus: &str) -> Page {
        self.get(&format!("/c/war/turn?step={focus}"))
    }

    fn send_orders(&self, action: &str, orders: &str) -> Page {
        self.post("/c/war/turn", &[("revision", &self.turn().value_of("revision")), ("orders", orders), ("do", action)])
    }

    pub fn commit(&self, orders: &str) -> Page {
        self.send_orders("commit", orders)
    }

    pub fn save_draft(&self, orders: &str) -> Page {
        self.send_orders("preview", orders)
    }

    pub fn resign(&self) -> Page {
        let revision = self.commit("resign").value_of("revision");
        self.post("/c/war/turn", &[("revision", &revision), ("do", "commit"), ("sure", "yes")])
    }

    pub fn write(&self, action: &str, title: &str, body: &str) -> Page {
        self.edit("/c/war/newsroom/new", action, &[("title", title), ("body", body)])
    }

    /// Sends an editor's form: a story called "Title", unless `fields` say otherwise.
    pub fn edit(&self, editor: &str, action: &str, fields: &Fields<'_>) -> Page {
        self.post(
            editor,
            &[&[("do", action), ("kind", "story"), ("title", "Title"), ("body", "Text")], fields].concat(),
        )
    }

    pub fn publish(&self, fields: &Fields<'_>) -> Page {
        self.edit("/c/war/newsroom/new", "publish", fields)
    }
}
