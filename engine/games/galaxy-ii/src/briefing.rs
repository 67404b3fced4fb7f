//! A view for a terminal, and for programs. Unlike the view's own JSON, these keys are a public format.

use serde_json::{Value, json};

use super::{View, scenario::Position};

impl View {
    pub(crate) fn in_words(&self) -> Vec<String> {
        let attacks = self.incoming.iter().map(|attack| {
            format!(
                "  Attack: {} of {} ({}) at {}",
                attack.force.name,
                self.name_of(attack.force.owner),
                attack.experience,
                attack.planet.name
            )
        });
        let offers = self.offers.iter().map(|offer| {
            let way = if offer.is_mine { "to" } else { "from" };
            format!(
                "  Offer {} {way} {}: you give {}, and get {}",
                offer.number,
                self.name_of(offer.partner),
                offer.i_give,
                offer.i_get
            )
        });
        let sightings = self.sightings.iter().map(|seen| {
            format!("  Sighted: {} of {} above {}", seen.fleet.name, self.name_of(seen.fleet.owner), seen.planet.name)
        });
        let rivals = self.rivals().map(|rival| {
            let planets = self.me.known.iter().filter(|known| known.owner == rival.seat && known.force.is_none());
            format!(
                "  Rival {}, known at: {}",
                rival.name,
                planets.map(|planet| planet.name.as_str()).collect::<Vec<_>>().join(", ")
            )
        });
        Position::in_view(self)
            .to_string()
            .lines()
            .map(str::to_owned)
            .chain(rivals)
            .chain(sightings)
            .chain(offers)
            .chain(attacks)
            .collect()
    }

    pub(crate) fn for_programs(&self) -> Value {
        let attacks = self.incoming.iter().map(|attack| {
            json!({"empire": self.name_of(attack.force.owner), "force": attack.force.name, "kind": attack.kind, "experience": attack.experience, "planet": attack.planet.name})
        });
        let offers = self.offers.iter().map(|offer| {
            json!({"number": offer.number, "empire": self.name_of(offer.partner), "is_mine": offer.is_mine, "give": offer.i_give, "get": offer.i_get, "days_left": offer.days_left})
        });
        let sightings = self.sightings.iter().map(|seen| {
            json!({"empire": self.name_of(seen.fleet.owner), "fleet": seen.fleet.name, "experience": seen.experience, "planet": seen.planet.name})
        });
        let known = self.me.known.iter().map(|known| {
            json!({"empire": self.name_of(known.owner), "name": known.name, "kind": known.force.map_or("planet".to_owned(), |kind| kind.to_string())})
        });
        json!({
            "position": Position::in_view(self),
            "attacks": Value::from_iter(attacks),
            "offers": Value::from_iter(offers),
            "sightings": Value::from_iter(sightings),
            "known": Value::from_iter(known),
        })
    }
}
