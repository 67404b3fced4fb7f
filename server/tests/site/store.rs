//! The store's own promises, on both databases.

use galaxy_engine::{
    game::Entry,
    kit::{
        name::Name,
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
};
use galaxy_store::{
    Db, Window,
    campaigns::Campaign,
    games::{Draft, When},
    jobs::Job,
    people::Entrant,
};

use crate::harness::{Database, War, on_both_databases, whole_log};

on_both_databases!(
    what_is_stored_comes_back,
    a_step_is_appended_once_and_only_on_commit,
    a_game_opens_from_its_log_alone
);

async fn campaign(db: &mut Db) -> anyhow::Result<Campaign> {
    let mut new = Campaign::new("war".to_owned(), galaxy_ii::game().into(), jiff::civil::date(2027, 1, 7));
    new.title = "Hôgdig’s '; DROP TABLE users; -- 戦争".to_owned();
    new.calendar.zone = jiff::tz::TimeZone::get("Europe/Berlin")?;
    new.calendar.days_off = 0b110_0000;
    let created = db.create_campaign(&new).await?.unwrap();
    assert!(db.create_campaign(&new).await?.is_none());
    Ok(created)
}

fn what_is_stored_comes_back(database: Database) {
    database.with_store(async |store| {
        let mut db = store.connect().await?;
        let created = campaign(&mut db).await?;
        let (id, read) = (created.id, db.campaign("war").await?.unwrap());
        assert_eq!(
            (&read.title, read.seed, &read.calendar, &read.stage),
            (&created.title, created.seed, &created.calendar, &created.stage)
        );
        assert!(db.campaign("w\0r").await?.is_none());

        let mut users = Vec::new();
        for name in ["Émile", "Zoë"] {
            users.push(db.create_user(&Name::new(name)?, None, false).await?.unwrap().id);
        }
        assert!(db.create_user(&Name::new("e\u{301}MILE")?, None, false).await?.is_none());
        // The two databases sort nulls at opposite ends.
        for (user_id, name, seat) in [(users[0], "Waiting", None), (users[1], "Seated", Some(Seat(0)))] {
            db.save_entrant(
                id,
                &Entrant {
                    user_id: Some(user_id),
                    entry: [("name".to_owned(), name.to_owned())].into(),
                    seat,
                    ..Entrant::default()
                },
            )
            .await?;
        }
        assert_eq!(db.entrants(id).await?.iter().map(Entrant::name).collect::<Vec<_>>(), ["Seated", "Waiting"]);

        let audiences = [Audience::Everyone, Audience::Only(Seat(0)), Audience::Only(Seat(1))];
        for audience in audiences {
            db.add_notices(id, When::default(), &[(&Notice::new(audience, Topic::War, "News"), None)]).await?;
        }
        for audience in audiences {
            let read = match audience {
                Audience::Everyone => db.public_notices(id, Window::first(9)).await?,
                Audience::Only(seat) => db.private_notices(id, seat, 0, Window::first(9)).await?,
            };
            assert_eq!(read.iter().map(|each| each.notice.audience).collect::<Vec<_>>(), [audience]);
        }

        db.schedule(Job::Clock, id, Some(100)).await?;
        assert_eq!((db.jobs_due(Job::Clock, 99).await?, db.jobs_due(Job::Clock, 100).await?), (vec![], vec![id]));
        assert_eq!([db.beat(7).await?, db.beat(5).await?, db.beat(9).await?], [None, Some(7), Some(7)]);
        Ok(())
    });
}

fn a_step_is_appended_once_and_only_on_commit(database: Database) {
    database.with_store(async |store| {
        let id = campaign(&mut store.connect().await?).await?.id;
        let entry = |input: &str| Entry {
            seat: None,
            input: input.to_owned(),
            events: "[]".to_owned(),
            publications: Vec::new(),
        };
        let mut abandoned = store.begin().await?;
        abandoned.append(id, 1, When::default(), &[entry("abandoned")], 1).await?;
        abandoned.save_draft(id, Seat(0), &Draft { revision: 1, ..Draft::default() }).await?;
        drop(abandoned);
        let mut first = store.begin().await?;
        first.append(id, 1, When::default(), &[entry("first")], 1).await?;
        first.commit().await?;
        assert!(store.begin().await?.append(id, 1, When::default(), &[entry("second")], 1).await.is_err());

        let mut db = store.connect().await?;
        assert_eq!(whole_log(&mut db, id).await?.iter().map(|row| row.input.as_str()).collect::<Vec<_>>(), ["first"]);
        assert_eq!(db.draft(id, Seat(0)).await?, Draft::default());
        Ok(())
    });
}

fn a_game_opens_from_its_log_alone(database: Database) {
    let war = War::started(database);
    war.red.commit("collect 5 food from Axis\nexplore\nattack Thain with Red Fleet");
    let before = war.red.turn().says("Food 10").text();
    war.server.database.with_store(async |store| {
        let mut db = store.connect().await?;
        let id = db.campaign("war").await?.unwrap().id;
        db.save_snapshot(id, 4, galaxy_ii::game().revision, "damaged").await
    });
    assert_eq!(war.red.turn().text(), before);
}

#[test]
fn writers_that_share_a_transaction_commit_and_roll_back_alone() {
    Database::sqlite().with_store(async |store| {
        let write = |number: i64| {
            let store = store.clone();
            tokio::spawn(async move {
                let mut db = store.begin().await?;
                db.count_attempt(&format!("writer {number}"), 0, 60).await?;
                if number % 3 == 0 {
                    return anyhow::Ok(None);
                }
                db.commit().await?;
                // Another connection sees only what is on disk.
                store.connect().await?.attempts(&format!("writer {number}"), 0).await.map(Some)
            })
        };
        for (number, writer) in (0..).zip((0..30).map(write).collect::<Vec<_>>()) {
            assert_eq!(writer.await??, (number % 3 != 0).then_some(1));
        }
        let mut db = store.begin().await?;
        for number in 0..30 {
            assert_eq!(db.attempts(&format!("writer {number}"), 0).await?, i64::from(number % 3 != 0));
        }
        Ok(())
    });
}
