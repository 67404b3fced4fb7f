//! Which cards a seat may use, and the three ways to a deck: a file, the practice deck, or numbered cards on trust.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, stem},
        name::Name,
        phrase::Line,
        prose::list,
        refusal::{Refusal, refuse},
        sheet::Sheet,
    },
    tabletop::{
        cards::{Files, Id, copies, in_file},
        parsed::{ParsedOrder, optional_number},
    },
};

use super::{
    Judged, View,
    affiliation::{Affiliation, Role},
    cards::{Card, DECK_FILE, NON_ALIGNED, Part, Pile, Type},
    state::{Own, Phase, Side, SideId},
};
use crate::{effect, seating::SeatingView};

const MOST_SEED_CARDS: u32 = 40;
const FEWEST_DRAW_CARDS: u32 = 40;
const MOST_NUMBERED: u32 = 200;

/// The affiliations that may use a card, and the rule that says so; none for a neutral or Non-Aligned card.
fn owners(card: &Card) -> Option<(Vec<Affiliation>, &'static str)> {
    let icons: Vec<Affiliation> = card.icons.iter().filter_map(|icon| Affiliation::find(icon)).collect();
    match (card.tied_to, card.border.as_deref().and_then(Affiliation::find)) {
        (Some(tied), _) => Some((vec![tied], "GG-2.2")),
        (_, Some(border)) => {
            Some((vec![border], if icons.iter().any(|icon| *icon != border) { "GG-2.4" } else { "GG-2.2" }))
        }
        _ if icons.is_empty() => None,
        _ => Some((icons, if card.border.is_some() { "GG-2.5" } else { "GG-2.2" })),
    }
}

fn allows(side: &Side, card: &Card) -> Result<(), Refusal> {
    let (name, own, owners) = (&card.name, side.affiliation, owners(card));
    if let Some((owners, rule)) = owners.as_ref().filter(|(owners, _)| !owners.contains(&own)) {
        refuse!(*rule, "{name} belongs to the {} seat.", list(owners, "or"));
    }
    let has_title =
        card.titles.iter().any(|title| own.titles().iter().any(|known| stem(known) == stem(title.as_str())));
    let is_official = owners.is_some() && card.kind.is_none_or(|kind| kind == Type::Personnel) && has_title;
    let is_non_aligned =
        card.border.as_deref() == Some(NON_ALIGNED) || card.icons.iter().any(|icon| icon == NON_ALIGNED);
    match side.role {
        Role::Bureaucracy if !is_official && (owners.is_some() || is_non_aligned) => {
            refuse!(
                "GG-3.2",
                "{name} is not for the Bureaucracy, which takes neutral cards and its own personnel titled {}.",
                list(own.titles(), "or")
            )
        }
        Role::Militia if is_official => refuse!("GG-3.3", "{name} has a title that belongs to the Bureaucracy."),
        _ => Ok(()),
    }
}

#[easy_ext::ext(DeckView)]
pub(crate) impl View {
    fn unbanned(&self, card: &Card) -> Result<(), Refusal> {
        if self.open.bans.iter().any(|ban| ban.key() == card.name.key()) {
            refuse!("GG-R14", "The host has banned {}.", card.name);
        }
        Ok(())
    }

    fn wanting_deck(&self, at: SideId) -> Result<SideId, Refusal> {
        match self.open.phase {
            Phase::Decks if !self.open.sides[at].has_deck => Ok(at),
            Phase::Claiming => self.not_now(
                "GG-1.1",
                "Decks come once every seat is taken, as a split affiliation changes what is legal.",
            ),
            _ => refuse!("GG-2.1", "{} has its deck.", self.open.sides[at].name()),
        }
    }
}

/// A refusal cites its first fault's rule, and lists the others too.
fn submit(view: &View, at: SideId, mut cards: Vec<Card>, is_on_trust: bool, kind: &'static str) -> Judged {
    const MOST_LISTED: usize = 12;
    let size = |part: Part| cards.iter().filter(|card| card.deck == part).map(|card| card.count).sum::<u32>();
    let (seed, draw) = (size(Part::Seed), size(Part::Draw));
    let sizes = [
        (seed > MOST_SEED_CARDS).then(|| {
            format!("There are {seed} seed cards, dilemmas included, and at most {MOST_SEED_CARDS} are allowed.")
        }),
        (draw < FEWEST_DRAW_CARDS)
            .then(|| format!("The draw deck has {draw} cards, and needs at least {FEWEST_DRAW_CARDS}.")),
    ];
    let illegal =
        cards.iter().filter_map(|card| allows(&view.open.sides[at], card).and_then(|()| view.unbanned(card)).err());
    let mut faults =
        sizes.into_iter().flatten().map(|fault| Refusal::by("GG-2.1", fault)).chain(illegal).take(MOST_LISTED);
    if let Some(first) = faults.next() {
        let message = faults.fold(first.message.clone(), |message, fault| format!("{message} {fault}"));
        return Err(Refusal { message, ..first });
    }
    if !view.company.is_automatic() {
        cards.iter_mut().for_each(Card::forget_base_game);
    }
    let has_values = |card: &Card| match card.kind {
        Some(Type::Ship) => card.base_range.is_some(),
        Some(Type::Personnel) => card.base_cunning.is_some(),
        kind => kind.is_some(),
    };
    let is_worked = cards.iter().all(has_values) && cards.iter().any(|card| card.base_cunning.is_some());
    effect(move |referee| {
        referee.open.sides[at].is_worked = is_worked;
        let ids = |keep: &dyn Fn(&Card) -> bool| {
            cards.iter().filter(|card| keep(card)).flat_map(|card| copies(&card.id, card.count)).collect::<Vec<Id>>()
        };
        let pile = |pile: Pile| ids(&|card| card.deck == Part::Seed && card.dilemma_pile == Some(pile));
        referee.secret.sides[at] = Own {
            deck: referee.shuffled(&format!("deck of side {at}"), ids(&|card| card.deck == Part::Draw)),
            dilemmas: [Pile::Space, Pile::SpacePlanet, Pile::Planet]
                .map(|each| referee.shuffled(&format!("dilemmas of side {at}"), pile(each))),
            tent: ids(&|card| card.deck == Part::Tent),
            unseeded: ids(&|card| card.deck == Part::Seed && card.dilemma_pile.is_none()),
            list: Arc::new(cards),
            ..Own::default()
        };
        (referee.open.sides[at].has_deck, referee.open.sides[at].is_on_trust) = (true, is_on_trust);
        referee.log_side(at, format!("brings {kind}"));
    })
}

pub(super) fn load(view: &View, side: &str, sheet: &Sheet) -> Judged {
    let line = Line::new(side)?;
    let (name, nothing) = (Some(line.phrase()).filter(|name| !name.is_empty()), line.phrase().split_at(0).0);
    let parsed = ParsedOrder { side: name, verb: nothing, words: nothing, reason: None, is_granted: false };
    let at = view.wanting_deck(view.side(&parsed, |at| !view.open.sides[at].has_deck)?)?;
    let mut cards: Vec<Card> = sheet.cards().map_err(|fault| in_file(&DECK_FILE, vec![fault]))?;
    cards.iter_mut().for_each(|card| super::list::complete(card, &view.open.list));
    let is_on_trust = cards.iter().any(|card| card.kind.is_none());
    let kind = if is_on_trust { "a deck with types left blank, which is legal on trust" } else { "a legal deck" };
    submit(view, at, cards, is_on_trust, kind)
}

/// The practice deck is written for the Federation, which changes places with the seat's own affiliation.
fn practice(view: &View, side: &Side) -> Result<Vec<Card>, Refusal> {
    static WRITTEN: std::sync::LazyLock<Result<Vec<Card>, Refusal>> =
        std::sync::LazyLock::new(|| Files::default().cards(&DECK_FILE));
    let own = side.affiliation;
    let swap = |each: Affiliation| {
        if each == Affiliation::Federation {
            own
        } else if each == own {
            Affiliation::Federation
        } else {
            each
        }
    };
    let swap_word = |word: &mut String| {
        *word = Affiliation::find(word).map_or_else(|| word.clone(), |each| swap(each).label().to_lowercase())
    };
    let mut cards = WRITTEN.clone()?;
    for card in &mut cards {
        card.border.iter_mut().chain(&mut card.icons).for_each(swap_word);
        card.titles =
            own.titles().iter().take(card.titles.len().min(1)).map(|title| Name::coined((*title).to_owned())).collect();
        card.treaty = card.treaty.iter().copied().map(swap).collect();
        card.treaty.sort();
        if let [a, b] = card.treaty[..] {
            card.name = Name::coined(format!("{a}–{b} Treaty"));
        }
    }
    cards.retain(|card| allows(side, card).is_ok() && view.unbanned(card).is_ok());
    // Of a skirmish's seats, two would gain nothing by a treaty.
    let is_seated = |each: &Affiliation| view.open.sides_of(*each).next().is_some() && view.open.sides.len() > 2;
    cards.retain(|card| card.treaty.iter().all(is_seated));
    // Bans must not leave a late seat without a default.
    let draw: u32 = cards.iter().filter(|card| card.deck == Part::Draw).map(|card| card.count).sum();
    cards.extend((draw < FEWEST_DRAW_CARDS).then(|| Card {
        count: FEWEST_DRAW_CARDS - draw,
        kind: Some(Type::Other),
        ..numbered("Spare card", 1, Part::Draw)
    }));
    Ok(cards)
}

fn numbered(label: &str, number: u32, deck: Part) -> Card {
    let name = Name::coined(format!("{label} {number}"));
    Card::blank(Name::coined(name.key().replace([' ', '/'], "-")), name, deck)
}

/// "numbered draw 60 space 10 dual 10 planet 10 seed 4 tent 13"
fn on_trust(words: galaxy_engine::kit::phrase::Phrase<'_>) -> Result<Vec<Card>, Refusal> {
    const PARTS: [&str; 6] = ["draw", "seed", "tent", "space", "dual", "planet"];
    let sizes = words.read(&PARTS, |clauses| {
        galaxy_engine::tabletop::parsed::nothing_in(clauses.head)?;
        PARTS
            .iter()
            .map(|part| Ok(optional_number(clauses.get(part))?.unwrap_or(0)))
            .collect::<Result<Vec<u32>, Refusal>>()
    })?;
    if sizes.iter().any(|size| *size > MOST_NUMBERED) {
        return Err(Refusal::unreadable(format!("A numbered pile has at most {MOST_NUMBERED} cards.")));
    }
    let parts = [("Card", Part::Draw), ("Seed card", Part::Seed), ("Tent card", Part::Tent)].into_iter().zip(&sizes);
    let plain = parts.flat_map(|((label, part), size)| (1..=*size).map(move |number| numbered(label, number, part)));
    let dilemmas = Pile::ALL.iter().zip(&sizes[3..]).flat_map(|(pile, size)| {
        (1..=*size).map(|number| Card {
            kind: Some(Type::Dilemma),
            dilemma_pile: Some(*pile),
            ..numbered(&format!("{} dilemma", pile.title()), number, Part::Seed)
        })
    });
    Ok(plain.chain(dilemmas).collect())
}

pub(super) fn choose(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let at = view.wanting_deck(view.side(parsed, |at| !view.open.sides[at].has_deck)?)?;
    match (parsed.words.after("practice"), parsed.words.after("numbered")) {
        (Some(_), _) => submit(view, at, practice(view, &view.open.sides[at])?, false, "the practice deck"),
        (_, Some(sizes)) => {
            submit(view, at, on_trust(sizes)?, true, "a deck of numbered cards, which is legal on trust")
        }
        _ => Err(Refusal::unreadable(
            "Take the “practice” deck, or a “numbered” one with the size of each pile. A file is brought from your \
             table.",
        )),
    }
}
