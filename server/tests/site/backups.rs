use std::{fs, path::Path};

use tempfile::TempDir;

use crate::harness::{Database, Server, THURSDAY, War, eventually, run};

pub fn rows(database: &Database) -> Vec<String> {
    database.with_unmigrated_store(async |store| {
        let (mut db, mut rows) = (store.connect().await?, Vec::new());
        for table in db.tables().await? {
            db.each_row(&table, |cells| {
                rows.push(format!("{} {}", table.name, serde_json::to_string(&cells)?));
                Ok(())
            })
            .await?;
        }
        rows.sort();
        Ok(rows)
    })
}

#[test]
fn a_site_moves_to_postgres_and_back_whole() {
    let folder = TempDir::new().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name).display().to_string());
    let mut server = Server::start(Database::sqlite(), THURSDAY, &["--demo"]);
    let player = server.guest();
    player.post(&server.link_after("Tharinian Republic (reporter"), &[]);
    let mut picture = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    player
        .upload(
            "/c/galaxy-ii/newsroom/new",
            &[("do", "picture"), ("alt", "Dark"), ("kind", "story")],
            picture.get_ref(),
        )
        .is(200);
    run(&["backup", "--database", &server.database.url, &first], "").exits(0, "16 accounts, 5 campaigns");
    server.kill();
    let before = rows(&server.database);
    assert!(before.iter().any(|row| row.starts_with("images ")));

    let (postgres, sqlite) = (Database::postgres(), Database::sqlite());
    run(&["restore", "--moving", "--database", &postgres.url, &first], "").exits(0, "Restored 16 accounts");
    run(&["backup", "--database", &postgres.url, &second], "").exits(0, "Backed up");
    run(&["restore", "--moving", "--database", &sqlite.url, &second], "").exits(0, "Restored");
    assert_eq!(rows(&postgres), before);
    assert_eq!(rows(&sqlite), before);

    let moved = Server::start(postgres, THURSDAY, &[]);
    let returning = moved.guest();
    returning.cookie.lock().unwrap().clone_from(&player.cookie.lock().unwrap());
    returning.get("/c/galaxy-ii/search?q=hogdig").says("Pay up, Fred tells Praetorians");
    returning.edit("/c/galaxy-ii/newsroom/new", "publish", &[("title", "We have moved")]).says("Published");
    moved.register("newcomer");
    run(&["restore", "--replace", "--database", &moved.database.url, &first], "").exits(2, "a server is running");
}

#[test]
fn restore_verifies_first_and_never_overwrites_unasked() {
    let mut war = War::started(Database::sqlite());
    let (folder, url) = (TempDir::new().unwrap(), war.server.database.url.clone());
    let path = |name: &str| folder.path().join(name).display().to_string();
    run(&["backup", "--database", &url, &path("good")], "").exits(0, "Backed up");
    run(&["backup", "--database", &url, &path("good")], "").exits(2, "exists already");
    run(&["backup", "--data", &path("typo"), &path("other")], "").exits(2, "holds no site");
    run(&["restore", "--replace", "--database", &url, &path("good")], "").exits(2, "a server is running");
    war.red.commit("grow Axis");
    war.server.kill();
    let before = rows(&war.server.database);

    let good = fs::read(path("good")).unwrap();
    let plain = std::io::read_to_string(flate2::read::GzDecoder::new(&good[..])).unwrap();
    let faulty = [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (good[..good.len() - 4].to_vec(), "damaged"),
        (plain.replace("Axis", "Axes").into_bytes(), "checksum does not match"),
        (plain.replacen("\"schema\":", "\"schema\":9", 1).into_bytes(), "newer version"),
        (b"hello".to_vec(), "not a Galaxy backup"),
        (Vec::new(), "is empty"),
    ];
    for (bytes, cause) in faulty {
        fs::write(path("bad"), bytes).unwrap();
        run(&["restore", "--replace", "--database", &url, &path("bad")], "").exits(2, cause);
        run(&["restore", "--data", &path("new"), &path("bad")], "").exits(2, cause);
    }
    run(&["restore", "--database", &url, &path("good")], "").exits(2, "holds a site already");
    assert!(rows(&war.server.database) == before && !Path::new(&path("new")).exists());

    fs::write(path("unpacked"), plain.replace('\n', "\r\n")).unwrap();
    let replaced = run(&["restore", "--replace", "--database", &url, &path("unpacked")], "");
    let kept = replaced.exits(0, "is kept as ").text.split("is kept as ").nth(1).unwrap().split(".\n").next().unwrap();
    assert_ne!(rows(&war.server.database), before);
    run(&["restore", "--moving", "--replace", "--backups", &path("aside"), "--database", &url, kept], "")
        .exits(0, "Restored");
    assert_eq!(rows(&war.server.database), before);
}

#[test]
fn scheduled_backups_keep_the_latest_few() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mine.backup"), "").unwrap();
    let server = Server::start(
        Database::sqlite(),
        THURSDAY,
        &["--backups", folder.path().to_str().unwrap(), "--backups-kept", "2"],
    );
    let names = || {
        fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    for day in ["08", "09", "10"] {
        server.set_clock(&format!("2027-01-{day}T12:00:00Z"));
        eventually("a backup is made", || names().contains(&format!("galaxy-202701{day}T120000Z.backup")));
    }
    eventually("the oldest goes", || {
        names().iter().eq(["galaxy-20270109T120000Z.backup", "galaxy-20270110T120000Z.backup", "mine.backup"])
    });
    server.owner().get("/owner").says("holds 2 automatic backups");
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let database = Database::sqlite();
    database.with_store(async |store| {
        let galaxy_store::Pools::Sqlite(pool, _) = &store.pools else { unreachable!() };
        let sql = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES \
                   (9999, 'later', 1, x'00', 0)";
        Ok(sqlx::query(sql).execute(pool).await.map(drop)?)
    });
    let file = database.url.trim_start_matches("sqlite:");
    let before = fs::read(file).unwrap();
    run(&["serve", "--listen", "127.0.0.1:0", "--database", &database.url], "")
        .exits(1, "from a newer version of Galaxy");
    assert_eq!(fs::read(file).unwrap(), before);
}
