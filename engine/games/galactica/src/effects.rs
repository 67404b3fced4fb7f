//! What a card file can say that a card does, and when the referee plays it.

use galaxy_engine::{
    kit::{lookup::Vocabulary, phrase::Line, prose::list, refusal::Refusal, seat::Seat},
    tabletop::{
        cards::all_of,
        effects::{Effects, Fact, Language, Resolution, Target},
        moves::Choice,
        parsed::several,
    },
};

use super::{
    Galactica, Referee, View,
    cards::{Activation, BRIG, Crisis, SICKBAY, Ship, Skill},
    combat::{Named, Piece},
    crisis::Branch,
    declarations::Counter,
    loyalty::Title,
    moves::{areas, in_space},
    state::{Open, Place, Resource, Task, Verdict},
    turn::area,
};

pub(super) const LANGUAGE: Language = Language {
    orders: &[
        ("adjust RESOURCE +N", "gain $2 $1"),
        ("adjust RESOURCE -N", "lose $2 $1"),
        ("adjust TRACK +N", "move $1 up by $2"),
        ("adjust TRACK -N", "move $1 down by $2"),
        ("place N centurion", "put $1 Centurion(s) aboard"),
        ("place N PIECE in AREA", "place $1 $2(s) in $3"),
        ("remove N centurion", "remove $1 Centurion(s)"),
        ("remove N PIECE in AREA", "remove $1 $2(s) from $3"),
        ("destroy SHIP", "destroy $1"),
        ("damage SHIP", "damage $1"),
        ("shift SHIP to AREA", "move $1 to $2"),
        ("inspect SHIP", "look secretly at $1"),
        ("send PLAYER to PLACE", "send $1 to $2"),
        ("force PLAYER to discard N", "have $1 discard $2 skill card(s)"),
        ("give TITLE to PLAYER", "make $2 the $1"),
        ("name PLAYER", "name $1"),
        ("draw N quorum", "the President draws $1 Quorum card(s)"),
        ("draw super crisis", "draw a Super Crisis"),
        ("draw N SKILL", "draw $1 card(s) of $2"),
        ("draw N SKILL for PLAYER", "have $3 draw $1 card(s) of $2"),
        ("play CARD", "play $1"),
        ("roll", "roll the die"),
        ("check COLOURS difficulty N", "call a check of $1, with difficulty $2"),
        ("check COLOURS difficulty N partial N", "call a check of $1, with difficulty $2 and a partial pass at $3"),
        ("scout", "gain the right to bury this turn’s Crisis"),
        ("launch myself in AREA", "launch in a Viper into $1"),
        ("launch viper in AREA", "launch an unpiloted Viper into $1"),
        ("fly to AREA", "fly to $1"),
        ("attack SHIP with viper", "attack $1 with an unpiloted Viper"),
        ("attack SHIP", "attack $1"),
        ("repair viper", "repair a Viper"),
        ("repair PLACE", "repair $1"),
        ("jump", "order an early jump"),
        ("activate ACTIVATION", "$1"),
        ("caprica crisis", "set the top Crisis on the fleet"),
        ("caprica CARD", "set $1 on the fleet"),
    ],
    targets: &[
        Target::open("president", "PLAYER", "the President"),
        Target::open("admiral", "PLAYER", "the Admiral"),
        Target::open("prisoner", "PLAYER", "a player in the Brig"),
        Target::open("patient", "PLAYER", "a player in Sickbay"),
        Target::open("free player", "PLAYER", "a player who is not in the Brig"),
        Target::open("area", "AREA", "an area of your choice"),
        Target::open("my area", "AREA", "your area"),
        Target::open("location", "PLACE", "a Galactica location of your choice"),
        Target::open("skill", "SKILL", "a skill of your choice"),
        Target::open("enemy", "SHIP", "a Cylon ship"),
        Target::open("raider", "SHIP", "a Raider"),
        Target::open("viper", "SHIP", "an unpiloted Viper"),
        Target::open("civilian", "SHIP", "a civilian ship in space"),
        Target::open("activation", "ACTIVATION", "carry out one Cylon activation"),
        Target::secret("quorum card", "CARD", "a Quorum card"),
        Target::secret("super crisis", "CARD", "a Super Crisis that you hold"),
    ],
    facts: &[
        Fact::amount("food", "food"),
        Fact::amount("fuel", "fuel"),
        Fact::amount("morale", "morale"),
        Fact::amount("population", "population"),
        Fact::amount("distance", "the distance"),
        Fact::amount("jump", "the jump track"),
        Fact::amount("raptors", "the number of Raptors"),
        Fact::amount("cards", "your number of skill cards"),
        Fact::amount("super crises", "your number of Super Crises"),
        Fact::amount("roll", "the roll"),
        Fact::amount("difficulty", "the check’s difficulty"),
        Fact::amount("added", "the number of cards added so far"),
        Fact::whether("pass", "the check is passed", "the check is not passed"),
        Fact::whether("piloting", "you are in a Viper", "you are not in a Viper"),
        Fact::whether("pilot", "your character is a pilot", "your character is no pilot"),
        Fact::whether("president", "you are the President", "you are not the President"),
        Fact::whether("used", "you have used your character’s ability", "you have not yet used it in this game"),
    ],
    slot,
};

pub(super) const EFFECTS: Effects<Galactica> = Effects {
    language: &LANGUAGE,
    in_hand: |open| if let Some(Task::Cards(cards)) = open.task() { cards } else { &[] },
    in_hand_mut: |open| if let Some(Task::Cards(cards)) = open.agenda.front_mut() { Some(cards) } else { None },
    targets,
    fact,
};

fn slot(slot: &str, typed: &str) -> Result<String, Refusal> {
    let line = Line::new(typed)?;
    Ok(match slot {
        "RESOURCE" => return Resource::read(typed).map(|it| it.to_string()).map_err(|_| Refusal::unknown("")),
        "TRACK" => Counter::read(typed)?.to_string(),
        "PIECE" => Piece::read(typed)?.to_string(),
        "SKILL" => Skill::read(typed)?.to_string(),
        "TITLE" => Title::read(typed)?.to_string(),
        "ACTIVATION" => Activation::read(typed)?.in_words().to_owned(),
        "COLOURS" => list(several::<Skill>(line.phrase())?, "and"),
        "AREA" => format!("area {}", area(line.phrase())?),
        "PLAYER" => return Err(Refusal::unreadable("A player is a target in square brackets, such as [me].")),
        "SHIP" => match Named::read(line.phrase())? {
            Named { piece: Piece::Galactica, .. } => "Galactica".to_owned(),
            Named { piece, area, .. } => {
                format!("a {piece}{}", area.map(|it| format!(" in area {it}")).unwrap_or_default())
            }
        },
        _ => typed.to_owned(),
    })
}

fn targets(view: &View, _: &str, target: &str) -> Vec<Choice> {
    let open = &view.open;
    let players = |keep: &dyn Fn(Seat) -> bool| {
        view.company.seats().zip(view.players()).filter(|(seat, _)| keep(*seat)).map(|(_, choice)| choice).collect()
    };
    let is_at = |seat: Seat, name: &str| open.location_of(seat).is_some_and(|place| place.is(name));
    match target {
        "president" => players(&|seat| open.president == Some(seat)),
        "admiral" => players(&|seat| open.admiral == Some(seat)),
        "prisoner" => players(&|seat| is_at(seat, BRIG)),
        "patient" => players(&|seat| is_at(seat, SICKBAY)),
        "free player" => players(&|seat| !is_at(seat, BRIG)),
        "area" | "my area" => {
            let is_meant =
                |area: &u8| target == "area" || view.who.is_some_and(|me| open.player(me).place == Place::Space(*area));
            (1..)
                .zip(areas())
                .filter(|(area, _)| is_meant(area))
                .map(|(_, it)| Choice { label: it.label.to_lowercase(), ..it })
                .collect()
        }
        "location" => {
            let places =
                open.cards.locations.iter().filter(|it| it.ship == Ship::Galactica && !it.is(BRIG) && !it.is(SICKBAY));
            places.map(|place| Choice::named(&place.id, place.name.as_str())).collect()
        }
        "skill" => Skill::ALL.iter().map(|skill| Choice::new(skill.label(), skill.label())).collect(),
        "enemy" => in_space(view, &[Piece::Raider, Piece::HeavyRaider, Piece::Basestar]),
        "raider" => in_space(view, &[Piece::Raider]),
        "viper" => in_space(view, &[Piece::Viper]),
        "civilian" => in_space(view, &[Piece::Civilian]),
        "activation" => Activation::ALL.iter().map(|kind| Choice::new(kind.label(), kind.in_words())).collect(),
        "quorum card" => {
            all_of(&open.cards.quorum, &view.seen.quorum).map(|it| Choice::named(&it.id, it.name.as_str())).collect()
        }
        _ => all_of(&open.cards.crises, &view.seen.hand.super_crises)
            .map(|it| Choice::named(&it.id, it.name.as_str()))
            .collect(),
    }
}

fn fact(view: &View, _: &str, fact: &str) -> i64 {
    let (open, me) = (&view.open, view.who.unwrap_or(view.open.current));
    let (check, held) = (open.check.as_ref(), view.seen.held[me.index()]);
    match fact {
        "distance" => open.distance.into(),
        "jump" => open.jump.into(),
        "raptors" => open.raptors.into(),
        "cards" => held.skills as i64,
        "super crises" => held.super_crises as i64,
        "roll" => open.last_roll.into(),
        "difficulty" => check.map_or(0, |check| check.difficulty.into()),
        "added" => check.map_or(0, |check| check.added.iter().map(|(_, cards)| *cards as i64).sum()),
        "pass" => (open.verdict() == Some(Verdict::Pass)).into(),
        "piloting" => matches!(open.player(me).place, Place::Space(_)).into(),
        "pilot" => open.character(me).is_some_and(|it| it.role == crate::cards::Role::Pilot).into(),
        "president" => (open.president == Some(me)).into(),
        "used" => open.player(me).has_used_ability.into(),
        resource => Resource::find(resource).map_or(0, |resource| open.dial(resource).into()),
    }
}

impl Open {
    fn verdict(&self) -> Option<Verdict> {
        Some(self.check.as_ref()?.result.as_ref()?.verdict)
    }

    /// It is resolved before all else.
    pub(super) fn resolve(&mut self, card: Resolution) {
        self.first([Task::Cards(vec![card])]);
    }
}

impl Crisis {
    pub fn effects(&self) -> [&str; 6] {
        [&self.on_pass, &self.on_partial, &self.on_fail, &self.on_first, &self.on_second, &self.on_draw]
            .map(String::as_str)
    }

    /// With any effect given, an empty one is none.
    pub fn has_effects(&self) -> bool {
        self.effects().iter().any(|effect| !effect.is_empty())
    }

    /// The alternative to a check is its card's second option.
    pub(super) fn effect_of(&self, branch: Branch) -> &str {
        match branch {
            Branch::Check => "",
            Branch::First => &self.on_first,
            Branch::Second | Branch::Alternative => &self.on_second,
        }
    }
}

impl Referee<'_> {
    pub(super) fn resolve_crisis(&mut self) {
        let (branch, verdict, current) = (self.open.branch.take(), self.open.crisis_verdict.take(), self.open.current);
        let Some(crisis) = self.open.crisis() else { return };
        let (effect, outcome) = match (verdict, branch) {
            (Some(Verdict::Pass), _) => (&*crisis.on_pass, "passed"),
            (Some(Verdict::Partial), _) => (&*crisis.on_partial, "partly passed"),
            (Some(Verdict::Fail), _) => (&*crisis.on_fail, "failed"),
            (None, Some(branch @ Branch::First)) => (crisis.effect_of(branch), "first option"),
            (None, Some(branch @ Branch::Second)) => (crisis.effect_of(branch), "second option"),
            (None, Some(branch)) => (crisis.effect_of(branch), "the alternative"),
            (None, None) => ("", ""),
        };
        let cards = match crisis.has_effects() {
            true => {
                let [result, always] = [effect, &crisis.on_draw].map(|it| Resolution::new(current, &crisis.name, it));
                vec![if verdict.is_none() { result.checked() } else { result }, always]
            }
            false => vec![Resolution::owed(current, &crisis.name, outcome, &crisis.text)],
        };
        self.open.first([Task::Cards(cards)]);
    }

    /// What a location does to whoever starts a turn there, once they have drawn.
    pub(super) fn resolve_location(&mut self) {
        let place = self.open.location_of(self.open.current).filter(|place| !place.on_turn.is_empty());
        if let Some(card) = place.map(|place| Resolution::new(self.open.current, &place.name, &place.on_turn)) {
            self.open.resolve(card);
        }
    }
}
