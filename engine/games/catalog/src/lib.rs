//! The games that come with Galaxy.

use galaxy_engine::catalog::Catalog;

/// The first is the one that a new campaign is offered.
pub fn built_in() -> Catalog {
    galaxy_engine::tabletop::effects::use_scripts(galaxy_homebrew::script::card_effect);
    Catalog::new([
        galaxy_ii::game(),
        galaxy_galactica::game(),
        galaxy_garrison::game(),
        galaxy_galactic_orders::game(),
        galaxy_homebrew::game(),
    ])
}
