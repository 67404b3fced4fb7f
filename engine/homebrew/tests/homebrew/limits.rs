//! Scripts that do what they should not.

use galaxy_homebrew::workshop::trial;

use crate::{
    scripts::announced,
    table::{scripted, template},
};

#[test]
fn a_script_that_passes_a_limit_is_stopped_with_the_limit_and_its_line() {
    let cases = [
        ("while true do end", "too many steps"),
        ("local _ = string.find(string.rep('a', 90000), string.rep('a*', 60) .. 'b')", "It "),
        ("local t = {} while true do table.insert(t, string.rep('x', 10000) .. #t) end", "too much memory"),
        ("local t = table.create(200000, 'x') while true do table.concat(t) end", "too long"),
        (
            "local t = table.create(50000, string.rep('x', 3000000)) t[2] ..= 'y' for at = 2, #t, 2 do t[at] = t[2] end table.sort(t)",
            "too long",
        ),
        ("for _ = 1, 6000 do game.announce('x') end", "too much"),
        ("for _ = 1, 400 do game.announce(string.rep('x', 2000)) end", "too much"),
    ];
    for (line, limit) in cases {
        let fault = announced(line).unwrap_err();
        assert!(
            fault.starts_with("The script failed in script.luau, line 2. ") && fault.contains(limit),
            "{line}: {fault}"
        );
    }
    // One request that is too large has no line, so its hook's stands.
    assert_eq!(
        announced("string.rep('x', 1e9)").unwrap_err(),
        "The script failed in script.luau, line 1. It used too much memory."
    );
    assert_eq!(announced("game.announce('well')").unwrap(), ["well"]);
}

#[test]
fn in_the_workshop_a_fault_says_what_was_wrong() {
    let cases = [
        ("local x = = 1", 2, "Expected identifier"),
        ("game.anounce('x')", 2, "Did you mean “announce”?"),
        ("end\nfunction reslove()", 3, "Did you mean “resolve”?"),
        ("print(armys)", 2, "“armys” is not defined"),
        ("game.all('armie')", 2, "Did you mean “army”?"),
        ("print(game.all('army')[1].strenght)", 2, "Did you mean “strength”?"),
        ("game.all('army')[1].strength = 'three'", 2, "takes a whole number"),
        ("game.all('army')[1].strength = 1 / 2", 2, "It was given 0.5"),
        ("game.all('army')[1].strength = 0 / 0", 2, "takes a whole number"),
        ("game.all('army')[1].region = game.players()[1]", 2, "of the kind “region”"),
        ("game.all('region')[1].terrain = 'Lava'", 2, "one of “Plains”"),
        ("game.players()[1].lands = 3", 2, "worked out by its formula"),
        ("game.remove(game.players()[1])", 2, "cannot add, rename or remove Houses"),
        ("game.all('army')[1].name = 'iron band'", 1, "two records of one kind"),
        ("game.reveal(game.all('army'), nil)", 2, "this is nil"),
        ("game.tell(game.all('army'), 'x')", 2, "is not one of the Houses"),
        ("game.roll('2d', 'x')", 2, "cannot be rolled"),
        ("game.announce(string.rep('x', 2001))", 2, "at most 2000"),
        ("local _ = string.rep('a', 4e6):find(string.rep('a', 2e6) .. 'b', 1, true)", 2, "A search takes at most"),
        ("local function f() return 1 + f() end f()", 2, "stack overflow"),
        ("game.roll('d6')", 2, "A label is needed"),
        ("game:roll('d6', 'x')", 2, "with a full stop"),
        ("for _, side in game.players do end", 2, "with its brackets"),
        ("end\nlocal function winners()", 3, "without “local”"),
        ("math.random(6)", 2, "Use “game.roll”"),
        ("game.answer(game.players()[1])", 2, "must be a table, and it is a record"),
        ("for _, it in game.orders() do game.carry_out(it) game.carry_out(it) end", 2, "carried out already"),
        ("error({})", 2, "not a text"),
        ("end\nfunction winners() return 'Ash'", 3, "must return nothing, or a list of sides, and it returned a text"),
        ("end\nfunction winners() return table.create(99999, 1)", 3, "too much"),
        ("end\nfunction check() return false", 3, "“check” must return nothing"),
        ("end\nfunction score() return 1 / 0", 3, "a finite number"),
        ("end\nfunction choices() return { { verb = 'march' } }", 3, "needs its “army”"),
        (
            "for _, it in game.all('region') do it.owner = nil end for _, it in game.all('army') do game.remove(it) end for _, it in game.all('house') do it.gold = 0 it.grain = 0 end end\nfunction winners()",
            3,
            "stuck",
        ),
    ];
    for (body, line, words) in cases {
        let file = scripted(template("map-campaign"), &format!("function resolve()\n{body}\nend"), "");
        let problems = trial(&file, 1, None).problems;
        assert!(
            problems.first().is_some_and(|it| it.line == line && it.message.contains(words)),
            "{body}: {problems:?}"
        );
    }
    let deep = format!("local x = {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    assert_eq!(trial(&scripted(template("league"), &deep, ""), 0, None).problems.len(), 1);
}
