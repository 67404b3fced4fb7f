//! The games that come with Galaxy.

use galaxy_engine::catalog::Catalog;

/// The first is the one that a new campaign is offered.
pub fn built_in() -> Catalog {
    Catalog::new([
        galaxy_ii::game(),
        galaxy_galactica::game(),
        galaxy_garrison::game(),
        galaxy_galactic_orders::game(),
        galaxy_homebrew::game(),
    ])
}
