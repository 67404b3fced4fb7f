use galaxy_engine::kit::{chance::Chance, lookup::Vocabulary};
use galaxy_ii::{
    battle::{Formation, Muster, Prospect, Side},
    data::{Experience, ForceKind, Government, Options, Rows},
};

fn force(kind: ForceKind, units: u32, chance: &mut Chance) -> Muster {
    let columns = 2 + chance.index(4);
    Muster {
        units,
        columns,
        upgrades: (0..chance.index(columns + 2))
            .filter_map(|_| chance.pick(Rows::default().technologies(kind.upgrade_class())))
            .collect(),
        experience: Experience::ALL[chance.index(4)],
        government: Government::default(),
        defences: 0,
        population: 0,
    }
}

/// The adviser has no fitted parameters, and these forces were drawn after it was written. `--nocapture` prints the
/// rates.
#[test]
fn its_mix_wins_more_often_than_an_even_split() {
    let battles: u32 = std::env::var("GALAXY_TEST_GAMES").map_or(40, |games| games.parse().unwrap());
    let (options, mut chance) = (Options::default(), Chance::new(424_242));
    // Against an even split, a random one, and the adviser itself: the even split's wins, and the adviser's.
    let mut wins = [[0.0; 2]; 3];
    for _ in 0..battles {
        let (kind, side, units) =
            (ForceKind::ALL[chance.index(2)], Side::BOTH[chance.index(2)], 15 + chance.below(150));
        let (own, enemy) =
            (force(kind, units, &mut chance), force(kind, units * (80 + chance.below(41)) / 100, &mut chance));
        let prospect = Prospect { kind, side, own: &own, enemy: &enemy, options: &options };
        let advice = prospect.advise(&mut chance);
        assert!((advice.iter().map(|each| each.share).sum::<f64>() - 1.0).abs() < 1e-9 && advice.len() <= 4);
        for columns in advice.iter().map(|each| each.formation.columns()) {
            assert_eq!(
                Formation::new(kind, columns.to_vec()).map(|formation| (formation.units(), columns.len())),
                Ok((own.units, own.columns))
            );
            let placed = |upgrade| columns.iter().filter(|column| column.upgrade == Some(upgrade)).count();
            assert!(
                Rows::default()
                    .technologies(kind.upgrade_class())
                    .all(|each| placed(each) <= own.upgrades.iter().filter(|held| **held == each).count())
            );
        }
        let advised = Prospect { side: side.other(), own: &enemy, enemy: &own, ..prospect }.advise(&mut chance);
        let enemies = [
            vec![(enemy.even(), 1.0)],
            (0..20).map(|_| (enemy.at_random(&mut chance), 0.05)).collect(),
            advised.into_iter().map(|each| (each.formation, each.share)).collect(),
        ];
        for (wins, enemies) in wins.iter_mut().zip(enemies) {
            let odds = |own: &Formation| {
                enemies.iter().map(|(enemy, share)| share * prospect.result(own, enemy)[0]).sum::<f64>()
                    / f64::from(battles)
            };
            wins[0] += odds(&own.even());
            wins[1] += advice.iter().map(|each| each.share * odds(&each.formation)).sum::<f64>();
        }
    }
    println!("{battles} battles: {wins:.3?}");
    let margins = wins.map(|[even, advised]| advised - even);
    assert!(margins.iter().all(|margin| *margin > 0.0) && margins.iter().sum::<f64>() / 3.0 > 0.1, "{wins:?}");
}
