//! How a campaign's paper looks: its name, colours, pictures and menu. All of it is public.

use std::{collections::BTreeMap, fmt};

use galaxy_engine::game::Game;
use serde::{Deserialize, Serialize};

use crate::{
    ids::EntrantId,
    routes::{InCampaign, Route, to},
};

/// What WCAG asks of text.
const LEAST_CONTRAST: f64 = 4.5;
/// No look in `style/base/looks.css` puts text on anything darker by day, or lighter by night.
const GROUNDS: [Colour; 2] = [Colour([0xee, 0xe4, 0xc8]), Colour([0x2a, 0x26, 0x22])];

/// The sections that a host can move from the menu to the footer, by their keys.
pub const OPTIONAL_SECTIONS: [(&str, Route<InCampaign>, &str); 4] = [
    ("reports", to::REPORTS, "Reports"),
    ("players", to::PLAYERS, "The roster"),
    ("questions", to::QUESTIONS, "Q&A"),
    ("archive", to::ARCHIVE, "Archive"),
];

crate::keyed! { Look {
    Stars = "stars",
    Broadsheet = "broadsheet",
    Chronicle = "chronicle",
    Dossier = "dossier",
    Poster = "poster",
} }

impl Look {
    pub fn label(self) -> &'static str {
        match self {
            Self::Stars => "Star field",
            Self::Broadsheet => "Broadsheet",
            Self::Chronicle => "Chronicle",
            Self::Dossier => "Dossier",
            Self::Poster => "Poster",
        }
    }

    /// Its ground, ink and accent in a picture, which has no theme to follow.
    pub fn colours(self) -> [Colour; 3] {
        let values: [u32; 3] = match self {
            Self::Stars => [0x0a0e1c, 0xe9ecf5, 0xf4b942],
            Self::Broadsheet => [0xfbfaf7, 0x121212, 0xb3140f],
            Self::Chronicle => [0xf6ebcf, 0x2b1d0e, 0x8a1c12],
            Self::Dossier => [0xefece0, 0x1b1f1a, 0xa31515],
            Self::Poster => [0xf7f8fa, 0x14181f, 0x1f4fc4],
        };
        values.map(Colour::of)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour([u8; 3]);

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Colour {
    pub fn of(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// Six hex digits, with or without `#`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#');
        let is_hex = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Self::of)
    }

    fn luminance(self) -> f64 {
        let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
        let [red, green, blue] = self.0.map(|part| linear(f64::from(part) / 255.0));
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    pub fn contrast(self, other: Self) -> f64 {
        let [one, other] = [self, other].map(|colour| colour.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    /// Darkened or lightened, no further than text on `ground` needs.
    pub fn readable_on(self, ground: Self) -> Self {
        let end = if ground.luminance() > 0.5 { 0 } else { 255 };
        let mixed = |share: u32| Self(self.0.map(|part| ((u32::from(part) * (100 - share) + end * share) / 100) as u8));
        (0..100).map(mixed).find(|colour| colour.contrast(ground) >= LEAST_CONTRAST).unwrap_or(mixed(100))
    }

    /// The file in `/assets` that makes this the accent.
    pub fn sheet_name(self) -> String {
        format!("accent-{}.css", &self.to_string()[1..])
    }

    /// That file, if this is the name of one. Pages allow no inline style.
    pub fn sheet(name: &str) -> Option<String> {
        let colour = Self::parse(name.strip_prefix("accent-")?.strip_suffix(".css")?)?;
        let [day, night] = GROUNDS.map(|ground| colour.readable_on(ground));
        Some(format!(":root {{ --accent: light-dark({day}, {night}); }}\n"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paper {
    /// None leaves it to the game.
    pub name: Option<String>,
    /// A look's key. Likewise.
    pub look: Option<String>,
    pub accent: Option<Colour>,
    /// These three hold the keys of pictures.
    pub logo: Option<String>,
    pub banner: Option<String>,
    pub emblems: BTreeMap<EntrantId, String>,
    /// Keys from `OPTIONAL_SECTIONS`.
    pub left_out: Vec<String>,
    /// The menu's own links: label and address.
    pub links: Vec<(String, String)>,
}

impl Paper {
    /// It can be empty.
    pub fn name(&self, game: &Game) -> &str {
        self.name.as_deref().unwrap_or(if game.has_own_rules() { "" } else { "Galactic News Network" })
    }

    pub fn look(&self, game: &Game) -> Look {
        let usual = if game.has_own_rules() { Look::Broadsheet } else { Look::Stars };
        self.look.as_deref().and_then(Look::from_key).unwrap_or(usual)
    }

    pub fn leaves_out(&self, section: Route<InCampaign>) -> bool {
        let is_it = |route: &Route<InCampaign>| route.link().to_string() == section.link().to_string();
        OPTIONAL_SECTIONS.iter().any(|(key, route, _)| is_it(route) && self.left_out.iter().any(|each| each == key))
    }

    /// For another campaign, which cannot show this one's pictures.
    pub fn without_pictures(&self) -> Self {
        Self { logo: None, banner: None, emblems: BTreeMap::new(), ..self.clone() }
    }
}
