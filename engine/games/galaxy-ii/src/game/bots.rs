use galaxy_engine::{
    game::{self, BotCall, BotCharacter, BotMessage, Bots},
    kit::{chance::Chance, fields::Form, lookup::Vocabulary, seat::Seat},
};

use super::{GalaxyII, form};
use crate::{
    View,
    bots::{Bot, Character, Skill},
    findings::Findings,
};

/// An empire's name, and its homeworld's.
const PEOPLES: [(&str, &str); 8] = [
    ("Ossian Reach", "Ossia"),
    ("Korrath Dominate", "Korr"),
    ("Vellum League", "Vellum"),
    ("Tessaly Compact", "Tessaly"),
    ("Umbral Court", "Umbra"),
    ("Halcyon Union", "Halcyon"),
    ("Ninefold Host", "Ennead"),
    ("Marrow Combine", "Marrow"),
];

impl Bots for GalaxyII {
    fn characters(&self) -> Vec<BotCharacter> {
        let described = |character: &Character| BotCharacter {
            key: character.to_string(),
            description: character.description().to_owned(),
            plays_to_win: Character::PLAYING.contains(character),
        };
        Character::ALL.iter().map(described).collect()
    }

    fn strengths(&self) -> Vec<&'static str> {
        Skill::ALL.iter().map(|skill| skill.label()).collect()
    }

    fn entries(&self) -> Box<dyn Iterator<Item = Form>> {
        Box::new((1..).flat_map(|round: u32| {
            let numeral = if round == 1 { String::new() } else { format!(" {round}") };
            PEOPLES.map(|(name, home)| {
                form([
                    ("name", &format!("{name}{numeral} (bot)")),
                    ("homeworld", &format!("{home}{numeral}")),
                    ("army", &format!("{home}{numeral} Guard")),
                    ("fleet", &format!("{home}{numeral} Navy")),
                ])
            })
        }))
    }

    fn orders(&self, call: BotCall<'_>, chance: &mut Chance) -> String {
        let (skill, character) = Skill::opening(call.character);
        let Some((view, character)) = call.view.downcast::<View>().zip(Character::find(character)) else {
            return String::new();
        };
        let governments = character.governments(view.rows());
        let government = governments.get((view.me.seat.index() + usize::from(call.leaning)) % governments.len().max(1));
        let bot = Bot {
            character,
            skill: skill.unwrap_or_default(),
            government: government.copied().filter(|_| !call.is_caretaker),
            is_caretaker: call.is_caretaker,
            motion: call.motion,
        };
        bot.orders(view.clone(), &Findings::among(view, call.findings), call.takes_turn, chance).join("\n")
    }

    fn messages(&self, character: &str, view: &dyn game::View, to: Seat) -> Vec<BotMessage> {
        let (skill, character) = Skill::opening(character);
        let Some((view, character)) = view.downcast::<View>().zip(Character::find(character)) else {
            return Vec::new();
        };
        Bot { skill: skill.unwrap_or_default(), ..Bot::new(character, None) }.messages(view.clone(), to)
    }
}
