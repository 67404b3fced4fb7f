//! What a player can still do today. Every example is put through `check`, so none is illegal.

use super::{
    GalaxyII,
    data::{Class, ForceKind, Government, Improvement, Stock},
    model::{Force, Phase, Planet},
    view::View,
};
use crate::{
    draft::check_line,
    kit::{
        lookup::Vocabulary,
        prose::{count, list},
    },
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// None for what must come before the turn.
    pub phase: Option<Phase>,
    pub text: String,
    /// A legal order that does it.
    pub example: String,
}

pub fn agenda(view: &View) -> Vec<Suggestion> {
    let mut agenda = Agenda { view, phase: None, found: Vec::new() };
    agenda.chores();
    agenda.phase = Some(Phase::Economy);
    view.me.planets.iter().for_each(|planet| agenda.economy(planet));
    agenda.phase = Some(Phase::Expansion);
    agenda.expansion();
    agenda.phase = Some(Phase::Military);
    view.me.forces.iter().for_each(|force| agenda.military(force));
    agenda.found
}

struct Agenda<'a> {
    view: &'a View,
    phase: Option<Phase>,
    found: Vec<Suggestion>,
}

impl Agenda<'_> {
    fn is_legal(&self, order: &str) -> bool {
        check_line::<GalaxyII>(self.view, order).is_ok()
    }

    /// Adds the first legal one of these orders, if there is one.
    fn suggest(&mut self, text: String, examples: impl IntoIterator<Item = String>) {
        if let Some(example) = examples.into_iter().find(|example| self.is_legal(example)) {
            self.found.push(Suggestion { phase: self.phase, text, example });
        }
    }

    fn chores(&mut self) {
        let me = &self.view.me;
        if me.report_unfiled {
            self.suggest("Confirm your report".to_owned(), ["file report".to_owned()]);
        }
        for planet in me.planets.iter().filter(|planet| planet.excess() > 0) {
            let text = format!("Demolish {} on {}", count(planet.excess(), "improvement"), planet.name);
            self.suggest(
                text,
                planet.improvements().last().map(|kind| format!("demolish {kind} on {}", planet.name.typed())),
            );
        }
        if !me.owed.is_empty() {
            self.suggest(
                format!("Play the oldest of {}", count(me.owed.len(), "missed turn")),
                ["catch up".to_owned()],
            );
            self.suggest("Or give them up".to_owned(), ["skip missed turns".to_owned()]);
        }
        for offer in self.view.offers.iter().filter(|offer| !offer.is_mine) {
            let text = format!("Answer offer {}, from {}", offer.number, self.view.name_of(offer.partner));
            self.suggest(text, ["accept", "decline"].map(|reply| format!("{reply} {}", offer.number)));
        }
    }

    fn economy(&mut self, planet: &Planet) {
        let (name, most, yields) = (planet.name.typed(), self.view.yield_of(planet), planet.yields());
        // As even a mix as the planet allows.
        let kinds = u32::try_from(yields.len()).unwrap_or(1);
        let shares =
            yields.iter().zip(0..).map(|(&resource, at)| Stock::only(resource, (most + kinds - 1 - at) / kinds));
        let mix: Vec<String> = shares.fold(Stock::default(), Stock::plus).phrases().collect();
        let text = format!("{}: collect {most} ({})", planet.name, list(&yields, "or"));
        self.suggest(text, [format!("collect {} from {name}", mix.join(", "))]);

        let wanted = [Improvement::Laboratory, Improvement::BlackOps]
            .into_iter()
            .find(|&kind| self.view.me.buildings().all(|(_, each)| each.kind != kind));
        let verb = if self.view.me.government == Government::Utopia { "build" } else { "build instead" };
        self.suggest(
            format!("{}: {verb}", planet.name),
            [format!("build {} on {name}", wanted.unwrap_or(Improvement::Observatory))],
        );
    }

    /// Operations left in buildings of one kind.
    fn left(&self, kind: Improvement) -> usize {
        let me = &self.view.me;
        let working = me.buildings().filter(|(planet, building)| building.kind == kind && !planet.is_blockaded());
        working
            .map(|(_, building)| {
                me.government.operations_per_building().saturating_sub(me.turn().uses_of(building.serial))
            })
            .sum()
    }

    fn expansion(&mut self) {
        let view = self.view;
        let me = &view.me;
        self.suggest(format!("Explore ({} left)", self.left(Improvement::Observatory)), ["explore".to_owned()]);
        let best = me.uncolonized.iter().max_by_key(|survey| (survey.kind.allows().len(), survey.unique.is_some()));
        let text = format!("Colonize ({} left)", self.left(Improvement::ColonyCenter));
        self.suggest(text, best.map(|survey| format!("colonize {}", survey.name.typed())));
        for planet in &me.planets {
            self.suggest(format!("Grow {}", planet.name), [format!("grow {}", planet.name.typed())]);
        }
        let (fullest, emptiest) = (
            me.planets.iter().max_by_key(|planet| planet.spare_population()),
            me.planets.iter().min_by_key(|planet| planet.spare_population()),
        );
        let migration = fullest
            .zip(emptiest)
            .map(|(from, to)| format!("migrate 1 from {} to {}", from.name.typed(), to.name.typed()));
        self.suggest("Move population".to_owned(), migration);
        for next in Class::ALL.into_iter().filter_map(|class| class.technologies().find(|&each| !me.knows(each))) {
            let text = format!("Research {next} for {} science", view.research_cost(next));
            self.suggest(text, [format!("research {}", next.name().to_lowercase())]);
        }
        let rivals = view.roster.iter().map(|entry| format!("recon empire {}", entry.name.typed()));
        self.suggest(format!("Recon ({} left)", self.left(Improvement::BlackOps)), rivals);
        let governments =
            Government::ALL.iter().rev().map(|each| format!("government {}", each.label().to_lowercase()));
        self.suggest("Change government".to_owned(), governments);
    }

    fn military(&mut self, force: &Force) {
        let me = &self.view.me;
        let name = force.name.typed();
        let below = me
            .carrier_of(force)
            .and_then(Force::planet)
            .map(|planet| format!("attack {} with {name}", planet.name.typed()));
        let blockade = (force.kind == ForceKind::Fleet && !force.blockading).then(|| format!("blockade with {name}"));
        let upgrade = force.class.next().map(|next| format!("upgrade {name} with {}", next.code()));
        let free_upgrade = format!("upgrade {name} with {}", force.kind.upgrade_class().first().name().to_lowercase());
        let examples = below
            .into_iter()
            .chain(blockade)
            .chain([format!("reinforce {name} with 1")])
            .chain(upgrade)
            .chain([free_upgrade]);
        let cost = if force.blockading { " (that ends its blockade)" } else { "" };
        self.suggest(format!("{}: reinforce, upgrade, move or attack{cost}", force.name), examples);
    }
}
