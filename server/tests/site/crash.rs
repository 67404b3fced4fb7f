//! The server is killed in the middle of commits.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use crate::harness::{Database, War, on_both_databases, whole_log};

on_both_databases!(every_acknowledged_order_is_there_and_none_twice);

const LINES: usize = 8;
const KILLS_IN_FLIGHT: usize = 6;

fn orders(commit: usize) -> Vec<String> {
    (1..=LINES).map(|line| format!("standing Red Fleet formation {}", commit * LINES + line)).collect()
}

fn every_acknowledged_order_is_there_and_none_twice(database: Database) {
    let mut war = War::started(database);
    let (red, csrf) = (war.red.clone(), war.red.csrf());
    let (acknowledged, cut_off, stop) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let stored = |war: &War| {
        let log = war.server.database.with_store(async |store| {
            let mut db = store.connect().await?;
            let id = db.campaign("war").await?.unwrap().id;
            whole_log(&mut db, id).await
        });
        log.into_iter().map(|row| row.input).filter(|input| input.starts_with("standing")).collect::<Vec<_>>()
    };

    thread::scope(|scope| {
        // A player who sends the same form again whenever no answer comes.
        let player = scope.spawn(|| {
            while !stop.load(Ordering::SeqCst) {
                let commit = acknowledged.load(Ordering::SeqCst);
                let form = [
                    ("csrf", &*csrf),
                    ("revision", &commit.to_string()),
                    ("orders", &orders(commit).join("\n")),
                    ("do", "commit"),
                ];
                match red.send("/c/war/turn", Some(&form), &[]) {
                    Ok(page) => {
                        page.is(303);
                        acknowledged.fetch_add(1, Ordering::SeqCst);
                    }
                    Err(ureq::Error::Io(error)) if error.kind() == std::io::ErrorKind::ConnectionRefused => {
                        thread::sleep(Duration::from_millis(5))
                    }
                    Err(_) => drop(cut_off.fetch_add(1, Ordering::SeqCst)),
                }
            }
        });
        let mut faults = Vec::new();
        for round in 0..60 {
            let before = acknowledged.load(Ordering::SeqCst);
            while acknowledged.load(Ordering::SeqCst) == before && !player.is_finished() {
                thread::sleep(Duration::from_millis(1));
            }
            thread::sleep(Duration::from_millis(round * 7 % 23));
            let promised = acknowledged.load(Ordering::SeqCst);
            war.server.kill();
            // Before any retry: all that was promised, and only whole commits.
            let survived = stored(&war).len();
            if survived < promised * LINES || survived % LINES != 0 {
                faults.push((promised, survived));
            }
            war.server.restart();
            if cut_off.load(Ordering::SeqCst) >= KILLS_IN_FLIGHT {
                break;
            }
        }
        stop.store(true, Ordering::SeqCst);
        assert_eq!(faults, []);
    });

    assert!(cut_off.into_inner() >= KILLS_IN_FLIGHT, "too few kills landed inside a request");
    let (stored, acknowledged) = (stored(&war), acknowledged.into_inner());
    let commits = stored.len() / LINES;
    // The last form may have been stored and never answered.
    assert!((acknowledged..=acknowledged + 1).contains(&commits));
    assert_eq!(stored, (0..commits).flat_map(orders).collect::<Vec<_>>());
    war.red.showing("forces").says(&format!("Standing formation: {}.", commits * LINES));
}
