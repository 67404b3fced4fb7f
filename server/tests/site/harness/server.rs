//! The real binary, on a test clock.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};

use tempfile::TempDir;

use super::{Browser, Database};

/// `GALAXY_BIN` names another, such as a release on which a new test should fail.
fn program() -> String {
    std::env::var("GALAXY_BIN").unwrap_or_else(|_| env!("CARGO_BIN_EXE_galaxy").to_owned())
}

pub struct Server {
    process: Option<Child>,
    pub origin: String,
    /// What it printed as it last started.
    pub console: String,
    flags: Vec<String>,
    folder: TempDir,
    pub database: Database,
}

impl Server {
    pub fn start(database: Database, time: &str, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|flag| (*flag).to_owned()).collect();
        let mut server = Self {
            process: None,
            origin: "http://127.0.0.1:0".to_owned(),
            console: String::new(),
            flags,
            folder: TempDir::new().unwrap(),
            database,
        };
        server.set_clock(time);
        server.restart();
        server
    }

    /// A second server on the same database.
    pub fn beside(&self) -> Self {
        let time = fs::read_to_string(self.folder.path().join("clock")).unwrap();
        Self::start(self.database.shared(), &time, &self.flags.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn restart_with(&mut self, flags: &[&str]) {
        self.flags = flags.iter().map(|flag| (*flag).to_owned()).collect();
        self.restart();
    }

    /// SIGTERM.
    pub fn ask_to_stop(&self) {
        let command = format!("kill {}", self.process.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.take().unwrap().wait().unwrap()
    }

    /// Starts it again, on the same port.
    pub fn restart(&mut self) {
        self.kill();
        let log = fs::File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut process = Command::new(program())
            .args([
                "serve",
                "--database",
                &self.database.url,
                "--listen",
                self.origin.trim_start_matches("http://"),
                "--clock-file",
                "clock",
            ])
            .args(&self.flags)
            .current_dir(&self.folder)
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        self.process = Some(process);
        self.console.clear();
        for line in lines.map_while(Result::ok) {
            if let Some(origin) = line.strip_prefix("Galaxy is serving at ") {
                self.origin = origin.to_owned();
                return;
            }
            self.console += &(line + "\n");
        }
        panic!("the server did not start: {}", self.log());
    }

    /// SIGKILL: it gets no chance to tidy up.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub fn set_clock(&self, time: &str) {
        fs::write(self.folder.path().join("clock"), time).unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn guest(&self) -> Browser {
        Browser::new(&self.origin)
    }

    /// The path of the first link that the console printed after these words.
    pub fn link_after(&self, words: &str) -> String {
        let (_, rest) = self.console.split_once(words).expect(words);
        rest.split_once(&self.origin).unwrap().1.lines().next().unwrap().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

/// Waits for the scheduler, which looks once a second.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..600 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(100));
    }
    panic!("it never happened that {what}");
}

/// How a command ended, and all that it printed.
pub struct Output {
    code: Option<i32>,
    pub text: String,
}

impl Output {
    #[track_caller]
    pub fn exits(&self, code: i32, words: &str) -> &Self {
        assert!(
            self.code == Some(code) && self.text.contains(words),
            "{:?}, not {code} and “{words}”:\n{}",
            self.code,
            self.text
        );
        self
    }
}

pub fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(program());
    let mut process = command
        .args(arguments)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _unread = process.stdin.take().unwrap().write_all(input.as_bytes());
    let output = process.wait_with_output().unwrap();
    Output { code: output.status.code(), text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap() }
}
