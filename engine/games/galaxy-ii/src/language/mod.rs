//! The order language: a typed line and a view in, an `Order` out.

mod economy;
mod military;
mod names;
mod trade;
mod writing;

use galaxy_engine::kit::{lookup::nearest, phrase::Phrase, refusal::Refusal};

use super::{
    order::{Order, Reply},
    view::View,
};

type Parsed = Result<Order, Refusal>;

struct Verb {
    /// The first is the usual one.
    spellings: &'static [&'static str],
    example: &'static str,
    parse: fn(&Reader<'_>, Phrase<'_>) -> Parsed,
}

const fn verb(
    spellings: &'static [&'static str],
    example: &'static str,
    parse: fn(&Reader<'_>, Phrase<'_>) -> Parsed,
) -> Verb {
    Verb { spellings, example, parse }
}

const VERBS: &[Verb] = &[
    verb(&["collect"], "collect 3 food, 2 minerals from PLANET", economy::collect),
    verb(&["build"], "build observatory on PLANET", economy::build),
    verb(&["demolish"], "demolish observatory on PLANET", economy::demolish),
    verb(&["explore"], "explore from PLANET as NEW NAME", economy::explore),
    verb(&["rename"], "rename PLANET to NEW NAME", economy::rename),
    verb(&["colonize"], "colonize PLANET", economy::colonize),
    verb(&["migrate"], "migrate 2 from PLANET to PLANET", economy::migrate),
    verb(&["grow"], "grow PLANET", economy::grow),
    verb(&["research"], "research fighters", economy::research),
    verb(&["recon"], "recon planet PLANET", economy::recon),
    verb(&["government", "change government"], "government utopia", |reader, rest| {
        Ok(Order::Government(reader.view.rows().read(reader.some(rest.without(&["to", ":"]))?.text())?))
    }),
    verb(&["reinforce"], "reinforce FORCE with 5", military::reinforce),
    verb(&["upgrade"], "upgrade FORCE with C2", military::upgrade),
    verb(&["move"], "move FORCE to PLANET", military::relocate),
    verb(&["attack"], "attack PLANET with FORCE formation 9 frigate / 6", military::attack),
    verb(&["defend"], "defend with FORCE formation 10 frigate", military::defend),
    verb(&["withdraw"], "withdraw to PLANET", military::withdraw),
    verb(&["blockade"], "blockade with FLEET", military::blockade),
    verb(&["lift blockade", "lift"], "lift blockade with FLEET", military::lift),
    verb(&["standing"], "standing FORCE formation 10 frigate", military::standing),
    verb(&["disband"], "disband FORCE", military::disband),
    verb(&["offer"], "offer EMPIRE 3 food for 2 energy", trade::offer),
    verb(&["accept"], "accept 12", |reader, rest| trade::reply(reader, rest, Reply::Accept)),
    verb(&["decline"], "decline 12", |reader, rest| trade::reply(reader, rest, Reply::Decline)),
    verb(&["cancel"], "cancel 12", |reader, rest| trade::reply(reader, rest, Reply::Cancel)),
    verb(&["recall"], "recall gold from EMPIRE", |reader, rest| trade::call_off(reader, rest, true)),
    verb(&["return"], "return gold to EMPIRE", |reader, rest| trade::call_off(reader, rest, false)),
    verb(&["vote"], "vote draw", trade::vote),
    verb(&["file report"], "file report", |reader, rest| reader.bare(rest, Order::FileReport)),
    verb(&["resign"], "resign", |reader, rest| reader.bare(rest, Order::Resign)),
    verb(&["catch up", "catchup"], "catch up", |reader, rest| reader.bare(rest, Order::CatchUp)),
    verb(&["skip missed turns"], "skip missed turns", |reader, rest| reader.bare(rest, Order::SkipMissedTurns)),
    verb(&["end"], "end", |reader, rest| reader.bare(rest.without(&["turn"]), Order::End)),
];

/// How each order begins.
pub(super) fn verbs() -> impl Iterator<Item = &'static str> {
    VERBS.iter().filter_map(|verb| verb.spellings.first().copied())
}

pub(super) fn parse(view: &View, line: Phrase<'_>) -> Parsed {
    for verb in VERBS {
        if let Some(rest) = verb.spellings.iter().find_map(|spelling| line.after(spelling)) {
            return (verb.parse)(&Reader { view, example: verb.example }, rest);
        }
    }
    let typed = line.split_at(1).0.text();
    let first_words = VERBS.iter().filter_map(|verb| verb.example.split(' ').next());
    let near = nearest(typed, first_words).and_then(|word| VERBS.iter().find(|verb| verb.example.starts_with(word)));
    Err(Refusal::unreadable(match near {
        Some(verb) => format!("“{typed}” does not start an order. Did you mean “{}”?", verb.example),
        None => {
            format!("“{typed}” does not start an order. Try collect, build, explore, colonize, grow, reinforce or end.")
        }
    }))
}

/// Reads the words after one verb, among the names that its player knows.
struct Reader<'a> {
    view: &'a View,
    example: &'static str,
}

impl Reader<'_> {
    fn misread(&self, fault: &str) -> Refusal {
        Refusal::unreadable(format!("{fault} Write it like this: {}", self.example))
    }

    fn some<'p>(&self, phrase: Phrase<'p>) -> Result<Phrase<'p>, Refusal> {
        if phrase.is_empty() { Err(self.misread("Part of the order is missing.")) } else { Ok(phrase) }
    }

    fn clause<'p>(&self, clause: Option<Phrase<'p>>, keyword: &str) -> Result<Phrase<'p>, Refusal> {
        self.some(clause.ok_or_else(|| self.misread(&format!("The word “{keyword}” is missing.")))?)
    }

    fn nothing(&self, rest: Phrase<'_>) -> Result<(), Refusal> {
        match rest.text().trim_end_matches(['.', ',']) {
            "" => Ok(()),
            extra => Err(self.misread(&format!("“{extra}” does not belong here."))),
        }
    }

    fn bare(&self, rest: Phrase<'_>, order: Order) -> Parsed {
        self.nothing(rest).map(|()| order)
    }
}
