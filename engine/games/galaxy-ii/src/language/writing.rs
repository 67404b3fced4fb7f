//! An order as a line of text, which reads back as the same order. Buttons write drafts through this.

use galaxy_engine::kit::{name::Name, seat::Seat};

use crate::{
    battle::Column,
    data::{Listed, Stock},
    model::{Goods, Known},
    order::{AttackOrder, Columns, Garrison, Order, ReconTarget, Reply, Which, WhichOffer},
    view::View,
};

fn clause(keyword: &str, name: Option<&Name>) -> String {
    name.map(|name| format!(" {keyword} {}", name.typed())).unwrap_or_default()
}

fn amounts(stock: Stock) -> String {
    stock.phrases().collect::<Vec<_>>().join(", ")
}

fn formation(columns: &Columns) -> String {
    columns.as_deref().map(|columns| format!(" formation {}", Column::typed(columns))).unwrap_or_default()
}

fn goods(goods: &Goods) -> String {
    let technologies = goods.technologies.iter().map(|each| format!("technology {}", each.typed()));
    let planets = goods.planets.iter().map(|planet| format!("planet {}", planet.name.typed()));
    let items: Vec<String> = goods
        .stock
        .phrases()
        .chain(technologies)
        .chain(planets)
        .chain(goods.loans.iter().map(ToString::to_string))
        .collect();
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
}

impl View {
    pub(crate) fn typed_empire(&self, seat: Seat) -> String {
        self.roster.get(seat.index()).map(|entry| entry.name.typed()).unwrap_or_default()
    }

    /// With its empire, if another has something of the same name.
    pub(crate) fn typed_thing(&self, thing: &Known) -> String {
        match self.me.known.iter().any(|other| other.owner != thing.owner && other.name == thing.name) {
            true => format!("{}: {}", self.typed_empire(thing.owner), thing.name.typed()),
            false => thing.name.typed(),
        }
    }
}

impl Order {
    pub fn line(&self, view: &View) -> String {
        let lower = |word: &dyn ToString| word.to_string().to_lowercase();
        match self {
            Self::Collect { planet, stock } => format!("collect {} from {}", amounts(*stock), planet.typed()),
            Self::Build { planet, improvement, garrison } => {
                let garrison = match garrison {
                    Garrison::Unnamed => String::new(),
                    Garrison::New(name) => clause("as", Some(name)),
                    Garrison::Existing(name) => clause("for", Some(name)),
                };
                format!("build {improvement} on {}{garrison}", planet.typed())
            }
            Self::Demolish { improvement, which: Which::On(planet) } => {
                format!("demolish {improvement} on {}", planet.typed())
            }
            Self::Demolish { improvement, which: Which::Of(force) } => {
                format!("demolish {improvement} of {}", force.typed())
            }
            Self::Explore { from, name } => {
                format!("explore{}{}", clause("from", from.as_ref()), clause("as", name.as_ref()))
            }
            Self::Rename { planet, to } => format!("rename {} to {}", planet.typed(), to.typed()),
            Self::Colonize { planet, from } => format!("colonize {}{}", planet.typed(), clause("from", from.as_ref())),
            Self::Migrate { population, from, to } => {
                format!("migrate {population} from {} to {}", from.typed(), to.typed())
            }
            Self::Grow { planet } => format!("grow {}", planet.typed()),
            Self::Research { technology, from } => {
                format!("research {}{}", lower(&technology.label()), clause("from", from.as_ref()))
            }
            Self::Recon { target, from } => {
                let target = match target {
                    ReconTarget::Empire(seat) => format!("empire {}", view.typed_empire(*seat)),
                    ReconTarget::Thing(thing) => format!(
                        "{} {}",
                        thing.force.map_or_else(|| "planet".to_owned(), |kind| kind.to_string()),
                        view.typed_thing(thing)
                    ),
                };
                format!("recon {target}{}", clause("from", from.as_ref()))
            }
            Self::Government(government) => format!("government {}", lower(government)),
            Self::Reinforce { force, units } => format!("reinforce {} with {units}", force.typed()),
            Self::Upgrade { force, technology } => {
                format!("upgrade {} with {}", force.typed(), lower(&technology.label()))
            }
            Self::Move { force, to } => format!("move {} to {}", force.typed(), to.typed()),
            Self::Attack(attack) => attack.line(view),
            Self::Blockade { fleet } => format!("blockade with {}", fleet.typed()),
            Self::Lift { fleet } => format!("lift blockade with {}", fleet.typed()),
            Self::Defend { force, formation: columns, retreat } => {
                format!("defend with {}{}{}", force.typed(), formation(columns), clause("retreat to", retreat.as_ref()))
            }
            Self::Withdraw { to } => format!("withdraw{}", clause("to", to.as_ref())),
            Self::Standing { force, formation: None } => format!("standing {} withdraw", force.typed()),
            Self::Standing { force, formation: columns } => format!("standing {}{}", force.typed(), formation(columns)),
            Self::Disband { force } => format!("disband {}", force.typed()),
            Self::Offer { to, gives, asks } => {
                let price = if *asks == Goods::default() { String::new() } else { format!(" for {}", goods(asks)) };
                format!("offer {} {}{price}", view.typed_empire(*to), goods(gives))
            }
            Self::Reply { reply, offer } => {
                let verb = match reply {
                    Reply::Accept => "accept",
                    Reply::Decline => "decline",
                    Reply::Cancel => "cancel",
                };
                match offer {
                    WhichOffer::Number(number) => format!("{verb} {number}"),
                    WhichOffer::NewestWith(seat) => format!("{verb} from {}", view.typed_empire(*seat)),
                }
            }
            Self::CallOffLoan { unique, partner, is_lent_by_me: true } => {
                format!("recall {unique} from {}", view.typed_empire(*partner))
            }
            Self::CallOffLoan { unique, partner, .. } => format!("return {unique} to {}", view.typed_empire(*partner)),
            Self::Vote(None) => "vote continue".to_owned(),
            Self::Vote(Some(winners)) if winners.is_empty() => "vote draw".to_owned(),
            Self::Vote(Some(winners)) => format!(
                "vote for {}",
                winners.iter().map(|&seat| view.typed_empire(seat)).collect::<Vec<_>>().join(", ")
            ),
            Self::FileReport => "file report".to_owned(),
            Self::Resign => "resign".to_owned(),
            Self::CatchUp => "catch up".to_owned(),
            Self::SkipMissedTurns => "skip missed turns".to_owned(),
            Self::End => "end".to_owned(),
        }
    }
}

impl AttackOrder {
    fn line(&self, view: &View) -> String {
        let against = self.against.map(|seat| format!(" against {}", view.typed_empire(seat)));
        let invasion = self.then_invade.as_ref().map(|columns| format!(" then invade{}", formation(columns)));
        format!(
            "attack {} with {}{}{}{}{}{}",
            view.typed_thing(&(&self.target).into()),
            self.force.typed(),
            formation(&self.formation),
            against.unwrap_or_default(),
            clause("retreat to", self.retreat.as_ref()),
            if self.then_blockade { " then blockade" } else { "" },
            invasion.unwrap_or_default()
        )
    }
}
