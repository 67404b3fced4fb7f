//! The card of a force, and the forms for meeting an attack.

use galaxy_engine::kit::{
    name::Name,
    prose::{capitalized, count, list},
};

use super::{Card, Choice, Focus, Group, Icon, OrderForm, Part};
use crate::{
    battle::Formation,
    check::{check, ready},
    data::{Experience, ForceKind, Listed, Technology},
    model::{Allowance, Force, Operation, PlanetRef, StandingOrder},
    order::{AttackOrder, Order},
    view::{Incoming, View},
};

pub(super) fn head(view: &View, force: &Force) -> Card {
    let name = &force.name;
    let mut facts = format!(
        "{} {} of {}, {}. {}; {}.",
        capitalized(force.experience),
        force.kind,
        count(force.units, "unit"),
        force.whereabouts(),
        list([force.class].iter().chain(&force.upgrades).map(Listed::label), "and"),
        count(force.columns(), "column")
    );
    match &force.standing {
        Some(StandingOrder::Fight(formation)) => facts += &format!(" Standing formation: {formation}."),
        Some(StandingOrder::Withdraw) => facts += " Standing order: withdraw.",
        None => {}
    }
    let mut card = Card::new(Icon::Force(force.kind), name, facts);
    card.warnings.extend(force.resting.then(|| "Just reborn: it takes orders from your next turn.".to_owned()));
    card.warnings.extend(view.me.support_of(name).is_none().then(|| format!("It has no {}.", force.kind.building())));
    card.done.extend(view.me.turn().used.iter().filter_map(|used| match used {
        Allowance::Force(by, operation) if by == name => Some(operation.past_tense().to_owned()),
        _ => None,
    }));
    card
}

pub(super) fn card(view: &View, force: &Force) -> Card {
    let (name, mut card) = (&force.name, head(view, force));
    let partner = view.me.cargo_of(name).or(view.me.carrier_of(force));
    card.links.extend(force.planet().map(|planet| (planet.name.to_string(), Focus::Planet(planet.clone()))));
    card.links.extend(partner.map(|partner| (partner.name.to_string(), Focus::Force(partner.name.clone()))));
    let is_ready = |operation| ready(view, name, operation);
    if is_ready(Operation::Reinforce).is_ok() || card.done.is_empty() {
        reinforcing(&mut card, view, force);
    }
    if is_ready(Operation::Upgrade).is_ok() {
        upgrading(&mut card, view, force);
    }
    if is_ready(Operation::Move).is_ok() {
        moving(&mut card, view, force);
    }
    if is_ready(Operation::Attack).is_ok() {
        attacking(&mut card, view, force);
    }
    if force.blockading {
        if !view.regime().every_operation {
            card.facts += " Another operation ends the blockade.";
        }
        card.offer(Some("Lift…"), [Choice::new(view, "Lift the blockade", &Order::Lift { fleet: name.clone() })], None);
    } else if let Some(planet) =
        force.planet().filter(|planet| planet.owner != view.me.seat && is_ready(Operation::Blockade).is_ok())
    {
        card.offer(
            None,
            [Choice::new(view, format!("Blockade {}", planet.name), &Order::Blockade { fleet: name.clone() })],
            None,
        );
    }
    let withdraw = (force.kind == ForceKind::Fleet)
        .then(|| Choice::new(view, "Always withdraw", &Order::Standing { force: name.clone(), formation: None }));
    let parts = [Part::words(format!("standing {} formation", name.typed())), Part::formation(view, force, false)];
    let even = Order::Standing { force: name.clone(), formation: Some(Formation::even(force).columns().to_vec()) };
    card.groups.extend(check(view, &even).is_ok().then(|| Group {
        fold: Some("Standing order…".to_owned()),
        choices: withdraw.into_iter().collect(),
        order_form: Some(OrderForm::new("Fight like this if I do not answer", parts)),
        is_immediate: true,
    }));
    if view.me.support_of(name).is_none() {
        card.offer(
            Some("Disband…"),
            [Choice::new(view, format!("Disband {name}"), &Order::Disband { force: name.clone() })],
            None,
        );
    }
    card
}

fn reinforcing(card: &mut Card, view: &View, force: &Force) {
    let order = |units| Order::Reinforce { force: force.name.clone(), units };
    let most = view.me.stock.minerals / view.options.numbers.unit_minerals();
    let sample = Choice::new(view, "Reinforce", &order(1));
    let Ok(commits) = sample.commits else { return card.offer(None, [sample], None) };
    let warning = if force.experience == Experience::Green { "" } else { "it turns green" };
    let amounts = [1, 5].into_iter().filter(|&units| units < most).chain([most]);
    let choices = amounts.map(|units| Choice::new(view, format!("Reinforce +{units}"), &order(units)).noting(warning));
    let parts =
        [Part::words(format!("reinforce {} with", force.name.typed())), Part::number("Units to add", most.div_ceil(2))];
    let order_form = (most > 2).then(|| OrderForm { commits, ..OrderForm::new("Reinforce", parts) });
    // One stray tap must not end a blockade.
    if force.blockading {
        return card.offer(Some("Reinforce…"), choices, order_form);
    }
    card.offer(None, choices, None);
    card.offer(Some("Reinforce…"), [], order_form);
}

fn upgrading(card: &mut Card, view: &View, force: &Force) {
    let known = view.known_in(force.kind.upgrade_class());
    let fit = |technology: Technology| {
        Choice::new(view, format!("Fit {technology}"), &Order::Upgrade { force: force.name.clone(), technology })
            .noting(view.options.numbers.effect(technology))
    };
    card.offer(Some("Upgrade…"), force.class.next_drive().into_iter().chain(known).map(fit), None);
}

fn moving(card: &mut Card, view: &View, force: &Force) {
    let me = &view.me;
    let fleets = me
        .forces_of(ForceKind::Fleet)
        .filter(|_| force.kind == ForceKind::Army)
        .map(|fleet| (&fleet.name, format!("Aboard {}", fleet.name)));
    let places: Vec<(&Name, String)> =
        fleets.chain(me.planets.iter().map(|planet| (&planet.name, planet.name.to_string()))).collect();
    let order = |to: &Name| Order::Move { force: force.name.clone(), to: to.clone() };
    let open: Vec<&(&Name, String)> = places.iter().filter(|(to, _)| check(view, &order(to)).is_ok()).collect();
    if let Some((sample, _)) = open.first().copied().or(places.first()) {
        let options = open.iter().map(|(to, label)| (to.typed(), label.clone())).collect();
        card.offer_slip(view, "Move…", &order(sample), || {
            OrderForm::new(
                "Move",
                [Part::words(format!("move {} to", force.name.typed())), Part::Pick { label: "Move to", options }],
            )
        });
    }
}

fn bare_attack(force: &Force, target: &PlanetRef, then_invade: bool) -> Order {
    let (target, force, then_invade) = (target.clone(), force.name.clone(), then_invade.then_some(None));
    Order::Attack(Box::new(AttackOrder {
        target,
        force,
        formation: None,
        against: None,
        retreat: None,
        then_blockade: false,
        then_invade,
    }))
}

/// `keyword` opens the clause; without a choice there is none.
fn haven_pick(view: &View, label: &'static str, keyword: &str, fought_over: Option<&PlanetRef>) -> Option<Part> {
    let havens = view.me.planets.iter().filter(|planet| view.me.is_haven(planet, fought_over));
    let mut options = vec![(String::new(), "Home, or the largest safe planet".to_owned())];
    options.extend(havens.map(|planet| (format!("{keyword} {}", planet.name.typed()), planet.name.to_string())));
    (options.len() > 2).then_some(Part::Pick { label, options })
}

fn attacking(card: &mut Card, view: &View, force: &Force) {
    let me = &view.me;
    let foreign = me
        .known
        .iter()
        .filter(|thing| thing.force.is_none())
        .map(|thing| PlanetRef { owner: thing.owner, name: thing.name.clone() });
    let mut targets: Vec<PlanetRef> = match me.carrier_of(force).and_then(Force::planet) {
        Some(below) => vec![below.clone()],
        None => {
            let own = me.planets.iter().map(|planet| me.refer_to(planet));
            own.filter(|planet| view.enemy_fleet_at(planet).is_some()).chain(foreign).collect()
        }
    };
    // The fleet's own orbit comes first if a rival is in it.
    if let Some(at) = targets.iter().position(|it| force.planet() == Some(it) && view.enemy_fleet_at(it).is_some()) {
        targets[..=at].rotate_right(1);
    }
    let cargo = me.cargo_of(&force.name);
    for (fold, army) in
        [("Attack…", None), ("Attack, then invade…", cargo)].into_iter().take(1 + usize::from(cargo.is_some()))
    {
        let order = |target: &PlanetRef| bare_attack(force, target, army.is_some());
        let open: Vec<&PlanetRef> = targets.iter().filter(|target| check(view, &order(target)).is_ok()).collect();
        if let Some(sample) =
            open.first().copied().or(targets.iter().rfind(|target| target.owner != me.seat)).or(targets.first())
        {
            card.offer_slip(view, fold, &order(sample), || attack_slip(view, force, &open, army));
        }
    }
}

pub(super) fn can_invade(view: &View, fleet: &Force, target: &PlanetRef) -> bool {
    view.me.cargo_of(&fleet.name).is_some() && check(view, &bare_attack(fleet, target, true)).is_ok()
}

/// A form for each force that could attack this planet, or else the reason why none can.
pub(super) fn attacks_on(card: &mut Card, view: &View, target: &PlanetRef) {
    let can_attack = |force: &&Force| check(view, &bare_attack(force, target, false)).is_ok();
    let able: Vec<&Force> = view.me.forces.iter().filter(can_attack).collect();
    for force in &able {
        let form = |army| Some(OrderForm { commits: true, ..attack_slip(view, force, &[target], army) });
        if can_invade(view, force, target) {
            let fold = format!("Attack with {}, then invade…", force.name);
            card.offer((able.len() > 1).then_some(&fold), [], form(view.me.cargo_of(&force.name)));
        }
        card.offer(Some(&format!("Attack with {}…", force.name)), [], form(None));
    }
    let fleet = view.me.forces_of(ForceKind::Fleet).next().filter(|_| able.is_empty());
    card.offer(None, fleet.map(|fleet| Choice::new(view, "Attack", &bare_attack(fleet, target, false))), None);
}

fn attack_slip(view: &View, force: &Force, targets: &[&PlanetRef], army: Option<&Force>) -> OrderForm {
    let target = |target: &&PlanetRef| {
        (view.typed_thing(&(*target).into()), format!("{} ({})", target.name, view.name_of(target.owner)))
    };
    let mut parts = vec![
        Part::words("attack"),
        Part::Pick { label: "Target", options: targets.iter().map(target).collect() },
        Part::words(format!("with {} formation", force.name.typed())),
        Part::formation(view, force, true),
    ];
    if force.kind == ForceKind::Fleet {
        if view.rivals().count() > 1 {
            let rivals = view
                .rivals()
                .filter(|rival| rival.truce_days_left == 0)
                .map(|rival| (format!("against {}", rival.name.typed()), rival.name.to_string()));
            let options = [(String::new(), "The planet’s owner first".to_owned())].into_iter().chain(rivals).collect();
            parts.push(Part::Pick { label: "If several empires are there, fight", options });
        }
        parts.extend(haven_pick(view, "If beaten, fall back to", "retreat to", None));
        let label = "Then blockade it, if the orbit is clear".to_owned();
        parts.extend(view.options.blockade_on_arrival.then(|| Part::Tick {
            label,
            words: "then blockade".to_owned(),
            is_ticked: false,
        }));
    }
    parts.extend(
        army.into_iter().flat_map(|army| [Part::words("then invade formation"), Part::formation(view, army, true)]),
    );
    let then = if army.is_some() { ", then invade" } else { "" };
    OrderForm::new(format!("Attack with {}{then}", force.name), parts)
}

/// A card for each force that could meet the attack, and one for withdrawing.
pub fn defence(view: &View, attack: &Incoming) -> Vec<Card> {
    let planet = Some(&attack.planet);
    let fight = |force: &Force| {
        let mut card = Card::new(
            Icon::Force(force.kind),
            format!("Fight with {}", force.name),
            format!("{}, {}.", count(force.units, "unit"), force.experience),
        );
        let parts =
            [Part::words(format!("defend with {} formation", force.name.typed())), Part::formation(view, force, true)];
        let order_form = OrderForm::new(
            format!("Defend with {}", force.name),
            parts.into_iter().chain(haven_pick(view, "If beaten, fall back to", "retreat to", planet)),
        );
        card.offer(None, [], Some(OrderForm { commits: true, ..order_form }));
        card
    };
    let mut cards: Vec<Card> = view.me.forces_at(attack.kind, &attack.planet).map(fight).collect();
    if attack.kind == ForceKind::Fleet {
        let mut card = Card::new(
            Icon::Force(attack.kind),
            "Or withdraw",
            "All your fleets there leave without a fight. You learn nothing of the attacker’s formation.",
        );
        match Choice::new(view, "Withdraw", &Order::Withdraw { to: None }) {
            refused @ Choice { commits: Err(_), .. } => card.offer(None, [refused], None),
            _ => {
                let order_form = OrderForm::new(
                    "Withdraw",
                    [Part::words("withdraw")].into_iter().chain(haven_pick(view, "Withdraw to", "to", planet)),
                );
                card.offer(None, [], Some(OrderForm { commits: true, ..order_form }));
            }
        }
        cards.push(card);
    }
    cards
}
