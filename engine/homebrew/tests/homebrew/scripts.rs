//! A script's part in a campaign.

use galaxy_engine::{
    game::{State as _, View as _},
    kit::seat::Seat,
};
use galaxy_homebrew::{design::Routine, desk::Access, file::GameFile, forms::Tool, referee::Act, script::Script};

use crate::table::{Table, holds, lacks, refused, scripted, shipped, template};

const GOES_ON: &str = "\nfunction winners() end";

fn with(source: &str) -> GameFile {
    scripted(template("map-campaign"), source, "")
}

/// What everyone is told after one turn of this `resolve`.
pub fn announced(body: &str) -> Result<Vec<String>, String> {
    let mut table = Table::unattended(with(&format!("function resolve()\n{body}\nend{GOES_ON}")), 2);
    table.all_ready();
    table.resolve()?;
    table.check_replay();
    Ok(table.view(0).latest.unwrap().news.clone())
}

#[test]
fn a_game_referees_itself_with_sealed_orders_and_nothing_by_hand() {
    let mut table = Table::unattended(shipped("marches"), 2);
    table.order(0, "march Highfell Guard to Ashford").unwrap();
    table.order(1, "march Ironholt Guard to Wyndale\nfortify Ironholt").unwrap();
    refused(table.order(0, "note hello"), "nobody would read");
    refused(table.change("house.gold", "add", "9", "Ash"), "must agree to a game master");
    refused(table.act(Act::Script(None)), "the players vote");
    refused(table.resolve(), "nothing to do");
    table.all_ready();
    assert!(table.state.is_script_due() && !table.is_closed());
    assert!(table.desk().orders.is_empty() && table.view(0).shown.is_empty());
    table.resolve().unwrap();
    holds(&table.heard(None), "Birch takes Wyndale");
    holds(&table.words(1), "“Fortify Ironholt”: done.");
    for secret in ["ortify", "Ironholt Guard"] {
        lacks(&(table.heard(Some(0)) + &table.words(0) + &format!("{:?}", table.desk().world)), &format!("{secret}:"));
        lacks(&table.heard(Some(0)), secret);
    }
    assert_eq!(table.view(0).turn.unwrap().number, 2);
    table.check_replay();
}

#[test]
fn check_refuses_with_a_rule_and_sees_only_the_view() {
    let table = Table::unattended(shipped("marches"), 2);
    let refusal = table.view(0).checker()("march Highfell Guard to Highfell").unwrap_err();
    assert_eq!(refusal.cited(), "Highfell Guard is there already. (marching)");
    let nosy =
        "function check(order) return `{#game.all('army')} {game.find('house', 'Birch').gold} {order.side.gold}` end";
    let mut table = Table::unattended(with(&format!("{nosy}\nfunction resolve() end{GOES_ON}")), 2);
    assert_eq!(table.order(0, "fortify Highfell"), Err("1 nil 6".to_owned()));
    let mut table = Table::unattended(
        with(&format!("function check(order)\norder.side.gold = 9 end\nfunction resolve() end{GOES_ON}")),
        2,
    );
    assert_eq!(table.order(0, "fortify Highfell"), Err("The script failed in script.luau, line 2.".to_owned()));
}

#[test]
fn a_standing_order_meets_the_scripts_check_when_it_is_used() {
    let mut table = Table::unattended(shipped("marches"), 2);
    table.order(0, "standing march Highfell Guard to Highfell").unwrap();
    table.end_days(4, false);
    table.resolve().unwrap();
    holds(&table.words(0), "it does not hold. Highfell Guard is there already. (marching)");
}

#[test]
fn a_game_master_gets_what_the_script_leaves() {
    let source = "function resolve()
        for _, order in game.orders('fortify') do game.carry_out(order) end
        game.refer('the weather')
    end
    function winners() return { game.find('house', 'Birch') } end";
    let mut table = Table::of(with(source)).start(2, false);
    assert!(!table.state.is_script_due());
    table.ok(Tool::Publish, &[]);
    table.order(0, "fortify Highfell\nmarch Fell Riders to Ashford\nnote We bribe the guards").unwrap();
    table.all_ready();
    table.resolve().unwrap();
    assert!(table.is_closed() && !table.state.is_script_due());
    let desk = table.desk();
    assert_eq!(desk.orders.iter().map(|it| it.is_answered).collect::<Vec<_>>(), [true, false, false]);
    let work = desk.work.iter().map(|step| step.label.as_str()).collect::<Vec<_>>().join("\n");
    ["Ash: gold 3", "For you to settle: the weather", "won by Birch"].iter().for_each(|words| holds(&work, words));
    lacks(&table.words(0), "done");
    refused(table.tool(Tool::Extend, &[("days", "1")]), "opened again only if");
    table.ok(Tool::Publish, &[]);
    holds(&table.words(0), "done");
    table.check_replay();
}

#[test]
fn a_host_who_plays_cannot_finish_a_scripts_work() {
    let mut table = Table::of(with("function resolve() end")).start(2, false);
    refused(table.act(Act::NoGameMaster(true)), "A script sees every secret");
    let mut table = Table::unattended(shipped("marches"), 2);
    table.access = Access::Full;
    refused(
        table.act(Act::Script(Some(Script::new("function resolve() end", "").into()))),
        "A script sees every secret",
    );
    refused(table.act(Act::Script(None)), "must keep both");
}

#[test]
fn a_fault_changes_nothing_names_no_value_and_stops_the_clock_until_it_is_mended() {
    let source = |last: &str| {
        format!(
            "function resolve()\nlocal ash = game.find('house', 'Ash')\nash.gold = 4321\ngame.announce(tostring(game.roll('d100', 'luck')))\n{last}\nend{GOES_ON}"
        )
    };
    let mut table = Table::unattended(with(&source("error(`gold is {ash.gold}`)")), 2);
    let mut sound = Table::unattended(with(&source("")), 2);
    table.access = Access::Full;
    table.act(Act::Halt("A fault.".to_owned())).unwrap();
    table.end_days(30, false);
    assert!(!table.view(0).turn.unwrap().is_closed && !table.state.status().seats[0].has_turn_to_take);
    table.act(Act::Resume).unwrap();
    [&mut table, &mut sound].into_iter().for_each(Table::all_ready);
    let before = table.state.snapshot().unwrap();
    let fault = table.resolve().unwrap_err();
    assert_eq!(
        (fault.as_str(), table.state.snapshot().unwrap()),
        ("The script failed in script.luau, line 5.", before)
    );
    table.act(Act::Halt(fault)).unwrap();
    assert!(!table.state.is_script_due());
    table.act(Act::Script(Some(Script::new(&source(""), "").into()))).unwrap();
    table.resolve().unwrap();
    sound.resolve().unwrap();
    assert_eq!(table.view(0).latest.unwrap().news, sound.view(0).latest.unwrap().news, "a fault gives no second roll");
    table.check_replay();
}

#[test]
fn loops_go_in_one_order_however_a_table_was_filled() {
    let listed = |keys: &str| {
        announced(&format!(
            "local t, said = {{}}, {{}}
            for _, key in {{ {keys} }} do t[key] = true end
            for key in t do table.insert(said, tostring(key)) end
            for key in pairs(t) do table.insert(said, tostring(key)) break end
            game.announce(`{{(function() for key in t do return key end end)()}} {{next(t)}} {{table.concat(said, ' ')}}`)"
        ))
    };
    let keys = [
        "'pear'",
        "game.find('region', 'Selby')",
        "7",
        "'fig'",
        "true",
        "game.find('region', 'Ravensby')",
        "-2",
        "'plum'",
    ];
    let reversed: Vec<&str> = keys.into_iter().rev().collect();
    assert_eq!(listed(&keys.join(", ")).unwrap(), ["-2 -2 -2 7 fig pear plum true Ravensby Selby -2"]);
    assert_eq!(listed(&reversed.join(", ")), listed(&keys.join(", ")));
    assert!(announced("for _ in { [{}] = 1, [{}] = 2 } do end").is_err());
    assert_eq!(
        announced("game.announce([[for a in b do]] .. \" in \" .. 'do') -- in").unwrap(),
        ["for a in b do in do"]
    );
}

#[test]
fn a_script_has_no_address_clock_chance_or_memory_of_its_own() {
    let shown = announced(
        "game.announce(`{{}} {print} {tostring({})} {string.format('%*', {})}`)".replace("{{}}", "{ {} }").as_str(),
    );
    assert_eq!(shown.unwrap(), ["a table a function a table a table"]);
    let absent = [
        "os.time()",
        "math.random()",
        "require('x')",
        "loadstring('return 1')",
        "getfenv()",
        "gcinfo()",
        "pcall(print)",
        "collectgarbage('count')",
        "getmetatable('')",
        "setmetatable({}, {})",
        "rawset({}, 1, 1)",
        "coroutine.running()",
        "debug.traceback()",
        "buffer.create(1)",
        "math.sin(1)",
        "table.move({}, 1, 2, 1)",
        "newproxy()",
        "_G.x = 1",
        "string.x = 1",
        "math.x = 1",
        "game.x = 1",
        "stray = 1",
    ];
    for line in absent {
        assert_eq!(
            announced(&format!("local _ = 1\n{line}")),
            Err("The script failed in script.luau, line 3.".to_owned()),
            "{line}"
        );
    }
    let counter = "local runs = 0\nfunction resolve() runs += 1 game.announce(`run {runs}`) math = nil end\nfunction winners() local _ = math.floor(1) end";
    let mut table = Table::unattended(with(counter), 2);
    for _ in 0..2 {
        table.all_ready();
        table.resolve().unwrap();
        assert_eq!(table.view(0).latest.unwrap().news, ["run 1"]);
    }
}

#[test]
fn the_api_reads_and_changes_records_and_the_map() {
    let news = announced(
        "local function region(name) return game.find('region', name) end
        local function names(list) local all = {} for _, it in list do table.insert(all, it.name) end return table.concat(all, ' ') end
        local ash = game.players()[1]
        game.announce(names(game.path(region('highfell'), region('Selby'))))
        game.announce(names(game.path(region('Highfell'), region('Selby'), function(it) return it.terrain ~= 'Marsh' and it.name ~= 'Thornwick' end)))
        game.announce(tostring(game.path(region('Highfell'), region('Selby'), function() return false end)))
        local before = ash.lands
        region('Selby').owner = ash
        game.announce(`{before} {ash.lands} {names(game.all('house', { lands = 2 }))}`)
        local twin = game.add('army', 'Fell Riders', { strength = 9 })
        game.remove(twin)
        game.announce(twin .. ` {twin.strength} {game.exists(twin)} {#game.neighbours(region('Highfell'))}`)",
    );
    let expected = [
        "Greymoor Thornwick Selby",
        "Ashford Marston Kingsmead Blackwood Selby",
        "nil",
        "1 2 Ash",
        "Fell Riders 2 9 false 3",
    ];
    assert_eq!(news.unwrap(), expected);
    let as_text = "game.announce(game.players()[1]) game.announce(table.concat(game.players(), '+'))
        game.announce(string.format('%s %d', game.players()[2], #game.all('region', { owner = false })))";
    assert_eq!(announced(as_text).unwrap(), ["Ash", "Ash+Birch", "Birch 15"]);
}

#[test]
fn cards_are_drawn_in_secret_and_only_what_the_design_allows_is_revealed() {
    let source = "function setup()
        for _, villager in game.players() do game.draw('role', villager, 'a role') end
        game.reveal(game.all('role', { owner = game.players()[1] }), game.players()[2])
        game.announce(`{game.draw('role', nil, 'the last')}`)
    end
    function resolve() game.reveal(game.players()[1], 'everyone', 'for_a_player') end";
    let mut table = Table::unattended(scripted(template("hidden-roles"), &format!("{source}{GOES_ON}"), ""), 5);
    let roles = |seat: u8| table.view(seat).world.of("role").count();
    assert_eq!([roles(0), roles(1), roles(2)], [1, 2, 1]);
    assert_eq!(table.view(0).latest.unwrap().news, ["nil"]);
    assert!(table.state.rolls().is_empty());
    table.all_ready();
    refused(table.resolve(), "line 6");
}

#[test]
fn the_script_chooses_the_next_phase_and_who_is_waited_for() {
    let mut table = Table::unattended(shipped("entente"), 3);
    table.order(1, "move Army in Bisk to Bole").unwrap();
    for _ in 0..2 {
        table.all_ready();
        table.resolve().unwrap();
    }
    let turn = table.view(1).turn.unwrap();
    assert_eq!((turn.title.as_str(), turn.acting()), ("Turn 2, Builds", &[Seat(1)][..]));
    let offered = table.view(1).choices().unwrap().unwrap();
    let view = table.view(1);
    let offered: Vec<String> = offered.iter().map(|order| order.typed(&view.design, &view.world)).collect();
    assert_eq!(offered, ["raise army in Bisk", "launch fleet in Bisk"]);
    table.order(2, "resign").unwrap();
    assert_eq!(table.view(1).turn.unwrap().acting(), [Seat(1)]);
    table.check_replay();
}

#[test]
fn with_no_game_master_a_routine_can_read_secrets_and_stays_off_the_wire() {
    let mut file = shipped("marches");
    let boast = Routine { field: "renown".to_owned(), value: "gold".to_owned(), ..file.design.routines.remove(1) };
    file.design.routines.push(boast);
    let mut table = Table::unattended(file, 2);
    table.all_ready();
    table.resolve().unwrap();
    assert_ne!(table.cell("Birch", "renown").unwrap(), "0");
    lacks(&table.heard(None), "not yet published");
}
