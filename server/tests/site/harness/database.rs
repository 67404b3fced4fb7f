//! A fresh database for each test: a SQLite file, or a PostgreSQL server of its own on a free loopback port.

use std::{
    env, fs,
    net::TcpListener,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use galaxy_model::ids::CampaignId;
use galaxy_store::{Db, Store, games::LogRow};
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Database {
    pub url: String,
    folder: TempDir,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { url: format!("sqlite:{}", folder.path().join("galaxy.db").display()), folder }
    }

    pub fn postgres() -> Self {
        let folder = TempDir::new().unwrap();
        if fs::metadata(&folder).unwrap().uid() == 0 {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut database = Self { url: String::new(), folder };
        let made = database
            .tool("initdb")
            .args(["-D", "pg", "-U", "galaxy", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync"])
            .output()
            .unwrap();
        assert!(made.status.success(), "initdb: {}", String::from_utf8_lossy(&made.stderr));
        // Another test can take a free port before the server binds it.
        for _ in 0..5 {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let options = format!("-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=");
            if database
                .tool("pg_ctl")
                .args(["start", "-w", "-D", "pg", "-l", "log", "-o", &options])
                .output()
                .unwrap()
                .status
                .success()
            {
                database.url = format!("postgres://galaxy@127.0.0.1:{port}/postgres");
                return database;
            }
        }
        panic!("PostgreSQL did not start: {:?}", fs::read_to_string(database.folder.path().join("log")));
    }

    /// For another server. The original must outlive it.
    pub fn shared(&self) -> Self {
        Self { url: self.url.clone(), folder: TempDir::new().unwrap() }
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(postgres_programs().join(name));
        let owner = fs::metadata(&self.folder).unwrap();
        command.current_dir(&self.folder).uid(owner.uid()).gid(owner.gid());
        command
    }

    /// Runs store calls against it.
    pub fn with_store<T>(&self, work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>) -> T {
        self.with_unmigrated_store(async |store| {
            store.migrate().await?;
            work(store).await
        })
    }

    /// Changes rows behind the server's back.
    #[track_caller]
    pub fn execute(&self, sql: &str) {
        assert!(self.execute_any(sql) > 0, "no row changed");
    }

    pub fn execute_any(&self, sql: &str) -> u64 {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql.to_owned()));
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            match self.url.starts_with("sqlite") {
                true => {
                    sql.execute(&mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap().rows_affected()
                }
                false => {
                    sql.execute(&mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap().rows_affected()
                }
            }
        })
    }

    pub fn with_unmigrated_store<T>(&self, work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>) -> T {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let store = Store::unmigrated(Some(&self.url), Path::new(""), galaxy_catalog::built_in()).await.unwrap();
            let result = work(&store).await.unwrap();
            store.close().await;
            result
        })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.url.starts_with("postgres") {
            let _stopped = self.tool("pg_ctl").args(["stop", "-D", "pg", "-m", "immediate"]).output();
        }
    }
}

pub async fn whole_log(db: &mut Db, campaign: CampaignId) -> anyhow::Result<Vec<LogRow>> {
    let (length, mut log) = (db.log_length(campaign).await?, Vec::new());
    while (log.len() as i64) < length {
        log.extend(db.log_page(campaign, log.len() as i64, length).await?);
    }
    Ok(log)
}

/// Debian keeps the server's programs off the PATH.
fn postgres_programs() -> PathBuf {
    let debian =
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|version| version.path().join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = debian.chain(env::split_paths(&path));
    folders
        .find(|folder| folder.join("initdb").exists())
        .expect("PostgreSQL's initdb was not found: scripts/test installs it")
}

/// Makes two tests of each function that takes a `Database`.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn sqlite() {
                super::$test($crate::harness::Database::sqlite());
            }

            #[test]
            fn postgres() {
                super::$test($crate::harness::Database::postgres());
            }
        }
    )+};
}
pub(crate) use on_both_databases;
