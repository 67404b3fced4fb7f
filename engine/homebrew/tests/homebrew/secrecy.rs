//! Over random games of random designs: changing what a viewer may not see changes nothing that they are sent.

use galaxy_engine::{
    game::View as _,
    kit::{chance::Chance, seat::Seat},
};
use galaxy_homebrew::{
    design::{Holds, Visibility},
    file::GameFile,
    forms::Tool,
    referee::Act,
};

use crate::table::{NAMES, Table, form};

const VISIBILITIES: [&str; 4] = ["everyone", "revealed", "owner", "game-master"];
const KINDS: [&str; 4] = ["side", "region", "unit", "relic"];
const FIELDS: [&str; 3] = ["might", "wealth", "lore"];
const PLAYERS: usize = 3;

fn pick<T: Copy>(chance: &mut Chance, items: &[T]) -> T {
    items[chance.index(items.len())]
}

/// Parts that do not fit together are refused, and so left out.
fn random_game(chance: &mut Chance, is_open: bool) -> Table {
    let mut table = Table::of(GameFile::default());
    table.ok(Tool::Generate, &[("shape", "hexes"), ("columns", "3"), ("down", "2")]);
    table.edit("field.region.owner", &[("name", "Owner"), ("seen_by", pick(chance, &VISIBILITIES[..3]))]).unwrap();
    table.edit("map..", &[("sight", pick(chance, &["", "0"]))]).unwrap();
    for kind in &KINDS[2..] {
        let seen_by = pick(chance, &VISIBILITIES);
        table
            .edit("kind..", &[("name", kind), ("seen_by", seen_by), ("has_owner", "yes"), ("is_piece", "yes")])
            .unwrap();
    }
    for (kind, field) in KINDS.iter().flat_map(|kind| FIELDS.map(|field| (kind, field))) {
        let fields = [("name", field), ("holds", "number"), ("default", "5"), ("seen_by", pick(chance, &VISIBILITIES))];
        table.edit(&format!("field.{kind}."), &fields).unwrap();
    }
    for field in FIELDS {
        let _ = table.edit("standings..", &[("first", field)]);
    }
    let verb =
        [("name", "send"), ("cost_field", "wealth"), ("cost", "1"), ("only_if", pick(chance, &["", "might > 2"]))];
    table.edit("order..", &verb).or_else(|_| table.edit("order..", &verb[..1])).unwrap();
    table.edit("blank.send.", &[("name", "unit"), ("holds", "link:unit"), ("only_if", "lore > 1")]).unwrap();
    table.edit("blank.send.", &[("name", "goal"), ("after", "to"), ("holds", "link:region"), ("most", "1")]).unwrap();
    table.edit("effect.send.", &[("target", "unit.region"), ("value", "goal")]).unwrap();
    table.paste("side", &format!("Name,For a player\n{},yes\n{},yes\n{},yes", NAMES[0], NAMES[1], NAMES[2])).unwrap();
    table.paste("region", "Name,Owner\nA1,Ash\nC1,Birch\nC2,Cedar").unwrap();
    for kind in &KINDS[2..] {
        let rows: String =
            (0..6).map(|at| format!("\n{kind} {at},{},{}", NAMES[at % PLAYERS], ["A1", "C1", "C2"][at % 3])).collect();
        table.paste(kind, &format!("Name,Owner,Region{rows}")).unwrap();
    }
    table.start(PLAYERS, is_open)
}

/// All that the first seat is sent or can ask for, its refusals and any referee's desk of its own included.
fn everything_sent(table: &Table, is_open: bool) -> String {
    let view = table.view(0);
    let probes: String = (0..8).map(|at| format!("send unit {at} to B1\nsend ghost to A1\n")).collect();
    let mut sent = format!("{view:?}{}{:?}{:?}", view.for_programs(), view.board(), view.preview(&probes));
    sent += &format!("{}{:?}{:?}", table.heard(Some(0)), table.state.reader_view(), table.state.rolls().len());
    if is_open {
        let preview = table.state.preview(table.access, None, &form(&[]));
        sent += &format!("{:?}{preview:?}{:?}", table.desk(), table.state.file(table.access));
    }
    sent
}

/// Changes, in one table, what the first seat may not see. It goes by the design alone, and not by any view.
fn change_secrets(table: &mut Table, chance: &mut Chance) -> usize {
    let (access, mut changes) = (table.access, 0);
    let desk = table.desk();
    let (design, own) = (desk.design(), desk.sides()[0].0.clone());
    for record in desk.world.all() {
        let (kind, is_own) =
            (design.kind(&record.kind).unwrap(), record.owner(design).is_some_and(|it| it.to_string() == own));
        // Nothing of the first seat's leaves the west, so it never has the east in sight.
        let is_far = record.place(design).is_none_or(|place| desk.world.name_of(place).starts_with('C'));
        for field in kind.fields.iter().filter(|field| field.holds == Holds::Number) {
            let is_hidden = match kind.visibility_of(field) {
                Visibility::Everyone => false,
                Visibility::Revealed => !is_own && is_far,
                Visibility::Owner => !is_own,
                Visibility::GameMaster => true,
            };
            if is_hidden && chance.one_in(2) {
                let target = format!("{}.{}", kind.key, field.key);
                table.change(&target, "add", &(1 + chance.below(9)).to_string(), record.name.as_str()).unwrap();
                changes += 1;
            }
        }
    }
    for kind in design.kinds.iter().filter(|kind| kind.seen_by > Visibility::Everyone) {
        table.paste(&kind.key, &format!("Name,Owner,Region\nghost {},Birch,C1", chance.below(1000))).unwrap();
    }
    assert_eq!(table.access, access);
    changes
}

/// The same act, whatever comes of it.
fn random_act(table: &mut Table, mut chance: Chance) -> Result<(), String> {
    let chance = &mut chance;
    let (kind, field, other) = (pick(chance, &KINDS), pick(chance, &FIELDS), pick(chance, &FIELDS));
    let formulas = [
        other.to_owned(),
        format!("owner.{other}"),
        format!("sum(units.{other})"),
        "count(all relics)".to_owned(),
        "3".to_owned(),
    ];
    let value = &formulas[chance.index(formulas.len())];
    let condition = format!("{} > 6", formulas[chance.index(formulas.len())]);
    let only_if = pick(chance, &["", &condition]);
    match chance.below(6) {
        0 => table.edit(
            &format!("field.{kind}."),
            &[
                ("name", &format!("sum {}", chance.below(99))),
                ("holds", "computed"),
                ("formula", value),
                ("seen_by", pick(chance, &VISIBILITIES)),
            ],
        ),
        1 => table.tool(Tool::Delete, &[("kind", "relic"), ("only_if", &condition)]),
        2 => table.paste(kind, &format!("Name,{field}\n{} 1,", pick(chance, &["unit", "relic", "ghost"]))),
        3 if !table.desk().work.is_empty() => table.undo_last(),
        _ => table.tool(
            Tool::Change,
            &[("target", &format!("{kind}.{field}")), ("operation", "add"), ("value", value), ("only_if", only_if)],
        ),
    }
}

fn games() -> u64 {
    std::env::var("GALAXY_TEST_GAMES").map_or(10, |games| games.parse().unwrap()) * 3
}

#[test]
fn a_player_is_sent_nothing_that_depends_on_a_secret() {
    let mut changes = 0;
    for seed in 0..games() {
        let mut chance = Chance::new(seed);
        let mut one = random_game(&mut chance, false);
        let mut other = one.clone();
        for turn in 0..4 {
            changes += change_secrets(&mut other, &mut chance);
            other.ok(Tool::Roll, &[("label", "In secret"), ("dice", "d6")]);
            other.ok(
                Tool::Tell,
                &[("result", "For Birch"), (&format!("reader-{}", one.view(1).side().unwrap()), "yes")],
            );
            assert_eq!(
                everything_sent(&one, false),
                everything_sent(&other, false),
                "seed {seed}, work of turn {turn}"
            );
            [&mut one, &mut other].into_iter().for_each(|table| table.ok(Tool::Publish, &[]));
            other.order(1, "note Only here\nstanding note And here\nsecret roll d6 for luck").unwrap();
            let order = format!("send unit {} to {}", chance.below(6), pick(&mut chance, &["A1", "A2", "B1"]));
            assert_eq!(one.order(0, &order), other.order(0, &order), "seed {seed}");
            [&mut one, &mut other].into_iter().for_each(|table| table.ok(Tool::Close, &[]));
            assert_eq!(everything_sent(&one, false), everything_sent(&other, false), "seed {seed}, turn {turn}");
        }
        assert_ne!(format!("{:?}", one.view(1)), format!("{:?}", other.view(1)));
        other.check_replay();
    }
    assert!(changes > 1000, "{changes}");
}

#[test]
fn a_host_with_open_orders_learns_nothing_that_depends_on_a_secret() {
    let mut accepted = 0;
    for seed in 0..games() {
        let [mut one, mut other] = [(); 2].map(|()| random_game(&mut Chance::new(seed), false));
        change_secrets(&mut other, &mut Chance::new(seed));
        // So that both have taken as many steps, which the host does know.
        while one.desk().version != other.desk().version {
            one.ok(Tool::Tell, &[("result", "For Birch"), (&format!("reader-{}", one.view(1).side().unwrap()), "yes")]);
        }
        for table in [&mut one, &mut other] {
            table.ok(Tool::Publish, &[]);
            if let Err(why) = table.act(Act::NoGameMaster(true)) {
                assert!(why.contains("secret condition"), "{why}");
                table.edit("order..send", &[("name", "send"), ("cost_field", "wealth"), ("cost", "1")]).unwrap();
                table.act(Act::NoGameMaster(true)).unwrap();
            }
            table.access = galaxy_homebrew::desk::Access::Own(Some(Seat(0)));
        }
        for step in 0..30 {
            let chance = Chance::new(seed * 100 + step);
            let outcome = random_act(&mut one, chance.clone());
            assert_eq!(outcome, random_act(&mut other, chance), "seed {seed}, step {step}");
            accepted += usize::from(outcome.is_ok());
            if step % 10 == 9 {
                [&mut one, &mut other].into_iter().for_each(|table| table.ok(Tool::Correct, &[("reason", "Done")]));
            }
            assert_eq!(everything_sent(&one, true), everything_sent(&other, true), "seed {seed}, step {step}");
        }
    }
    assert!(accepted > 200, "{accepted}");
}
