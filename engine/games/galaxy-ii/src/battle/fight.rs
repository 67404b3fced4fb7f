use super::{Column, ColumnOutcome, ColumnSide, Combatant, Fight, MAX_COLUMNS, Outcome, Pair, Side, Survivors};
use crate::data::{ForceKind, Options, Special, Technology};

pub fn fight(kind: ForceKind, sides: &Pair<Combatant>, options: &Options) -> Outcome {
    let battle = Battle { kind, sides, options };
    let widest = sides.iter().map(|side| side.formation.columns().len()).max().unwrap_or(0);
    let mut flanks = [[0; MAX_COLUMNS + 1]; 2];
    let mut columns = Vec::new();
    // G2-8.2
    for number in (1..=widest).rev() {
        let column = battle.column(number, flanks.map(|flank| flank[number]));
        // G2-8.4, G2-R14: 5 passes to 3, 4 to 2, and both of those to 1.
        for side in Side::BOTH {
            let unopposed = column.sides[side.other().index()].is_none();
            if number > 1 && (unopposed || column.winner == Some(side)) {
                let flank = &mut flanks[side.index()];
                let carried = if options.flank_carries { flank[number] } else { 0 };
                flank[(number - 2).max(1)] += options.numbers.flank_bonus() + carried;
            }
        }
        columns.push(column);
    }
    // G2-8.6
    let wins = Side::BOTH.map(|side| columns.iter().filter(|column| column.winner == Some(side)).count());
    let winner = if wins[0] > wins[1] { Side::Attacker } else { Side::Defender };
    let survivors = Side::BOTH.map(|side| battle.survivors(side, winner, &columns));
    Outcome { kind, winner, columns, survivors }
}

struct Battle<'a> {
    kind: ForceKind,
    sides: &'a Pair<Combatant>,
    options: &'a Options,
}

impl Battle<'_> {
    fn placed(&self, side: Side, number: usize) -> Option<Column> {
        self.sides[side.index()].formation.columns().get(number - 1).copied()
    }

    fn upgrade(&self, side: Side, number: usize) -> Option<Technology> {
        self.placed(side, number)?.upgrade
    }

    /// A column's special, unless the opposing column cancels it (G2-7.12).
    fn special(&self, side: Side, number: usize) -> Option<Special> {
        let own = self.upgrade(side, number)?;
        let special = |upgrade| self.options.numbers.technology(upgrade).special;
        match self.upgrade(side.other(), number).map(special) {
            Some(Special::Cancels(target)) if target.is_none_or(|target| target == own) => None,
            _ => Some(special(own)),
        }
    }

    /// G2-R13: whole-force specials count from every column, whatever becomes of it.
    fn whole_force(&self, side: Side, amount: fn(Special) -> i64) -> i64 {
        (1..=MAX_COLUMNS).filter_map(|number| self.special(side, number)).map(amount).sum()
    }

    fn column(&self, number: usize, flanks: Pair<i64>) -> ColumnOutcome {
        let mut sides = Side::BOTH.map(|side| self.before_the_fight(side, number));
        let winner = match &mut sides {
            [Some(attacker), Some(defender)] => match (attacker.left, defender.left) {
                // G2-R15
                (0, 0) => None,
                (_, 0) => Some(Side::Attacker),
                (0, _) => Some(Side::Defender),
                _ => Some(self.clash(number, [attacker, defender], flanks)),
            },
            _ => None,
        };
        ColumnOutcome { number, winner, sides }
    }

    fn before_the_fight(&self, side: Side, number: usize) -> Option<ColumnSide> {
        let Column { units, upgrade } = self.placed(side, number)?;
        let lost = match self.special(side.other(), number) {
            Some(Special::FirstStrike(losses)) => u32::try_from(losses).unwrap_or_default().min(units),
            _ => 0,
        };
        let special_cancelled = upgrade.is_some() && self.special(side, number).is_none();
        Some(ColumnSide {
            units,
            upgrade,
            special_cancelled,
            lost_before_the_fight: lost,
            fight: None,
            left: units - lost,
        })
    }

    fn clash(&self, number: usize, columns: Pair<&mut ColumnSide>, flanks: Pair<i64>) -> Side {
        let fights =
            Side::BOTH.map(|side| self.strength(side, number, columns[side.index()].left, flanks[side.index()]));
        let winner = if fights[0].strength > fights[1].strength { Side::Attacker } else { Side::Defender };
        for (side, column) in Side::BOTH.into_iter().zip(columns) {
            let mut fight = fights[side.index()];
            // G2-8.5: the winner's lead is taken off, and the loser's shortfall added.
            fight.base_casualties = fight.units / 2 - (fight.strength - fights[side.other().index()].strength);
            // G2-R16
            if self.options.floor_before_specials {
                fight.base_casualties = fight.base_casualties.max(0);
            }
            fight.special_casualties = self.special_casualties(side, number, winner);
            let casualties = (fight.base_casualties + fight.special_casualties).clamp(0, fight.units);
            fight.casualties = u32::try_from(casualties).unwrap_or(column.left);
            column.left -= fight.casualties;
            column.fight = Some(fight);
        }
        winner
    }

    /// G2-8.3
    fn strength(&self, side: Side, number: usize, units: u32, flank: i64) -> Fight {
        let combatant = &self.sides[side.index()];
        let opposing = self.special(side.other(), number);
        let own = self.upgrade(side, number);
        let voided = matches!(opposing, Some(Special::VoidsBonus(target)) if target.is_none() || target == own);
        let numbers = &self.options.numbers;
        let bonus = own.map(|own| numbers.technology(own)).filter(|_| !voided);
        let at_home = self.kind == ForceKind::Army && side == Side::Defender;
        let mut fight = Fight {
            units: i64::from(units),
            upgrade: bonus.map_or(0, |upgrade| [upgrade.attack, upgrade.defence][side.index()]),
            flank: if opposing == Some(Special::VoidsFlank) { 0 } else { flank },
            experience: numbers.experience_bonus(combatant.experience),
            government: numbers.government(combatant.government).combat,
            defences: numbers.defence_bonus() * i64::from(combatant.defences),
            population: if at_home { i64::from(combatant.population) } else { 0 },
            support: self.whole_force(side, |special| if let Special::Support(bonus) = special { bonus } else { 0 }),
            ..Fight::default()
        };
        fight.strength = fight.units
            + fight.upgrade
            + fight.flank
            + fight.experience
            + fight.government
            + fight.defences
            + fight.population
            + fight.support;
        fight
    }

    fn special_casualties(&self, side: Side, number: usize, winner: Side) -> i64 {
        let saved = match self.special(side, number) {
            Some(Special::FewerCasualties(saved)) => saved,
            _ => 0,
        };
        let added = match self.special(side.other(), number) {
            Some(Special::MoreCasualties(added)) => added,
            Some(Special::MoreCasualtiesInVictory(added)) if winner != side => added,
            _ => 0,
        };
        let barrage =
            self.whole_force(side.other(), |special| if let Special::Barrage(added) = special { added } else { 0 });
        added + barrage - saved
    }

    fn survivors(&self, side: Side, winner: Side, columns: &[ColumnOutcome]) -> Survivors {
        let own =
            || columns.iter().rev().filter_map(|column| Some((column.number, column.sides[side.index()].as_ref()?)));
        let units = own().map(|(_, column)| column.left).sum();
        // G2-R16: a Destroyer acts even if its own column is beaten or emptied.
        let wrecked = |number| winner != side && self.special(winner, number) == Some(Special::Wrecks);
        let lost = own().filter(|&(number, column)| column.left == 0 || wrecked(number));
        // G2-7.10
        let before = self.sides[side.index()].experience;
        let experience = if winner == side { before.after_a_win() } else { before };
        Survivors {
            units,
            experience: (units > 0).then_some(experience),
            upgrades_lost: lost.filter_map(|(_, column)| column.upgrade).collect(),
        }
    }
}
