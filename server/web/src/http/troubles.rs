//! Failed deliveries, as several pages list them.

use galaxy_app::notices::Trouble;
use galaxy_store::deliveries::Failure;

/// The latest failure under each label, and how many share it.
pub fn troubles(failures: Vec<Failure>, label: impl Fn(&Failure) -> String) -> Vec<Trouble> {
    let mut troubles: Vec<Trouble> = Vec::new();
    for failure in failures {
        let what = label(&failure);
        match troubles.iter_mut().find(|trouble| trouble.what == what) {
            Some(trouble) => trouble.count += 1,
            None => troubles.push(Trouble {
                what,
                count: 1,
                at: failure.at,
                fault: failure.fault,
                next_try: failure.next_try,
            }),
        }
    }
    troubles
}
