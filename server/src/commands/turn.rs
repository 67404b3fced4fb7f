//! `galaxy turn`

use std::{
    io::{IsTerminal, Write, stderr, stdin},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, bail};
use galaxy_model::text::segment;
use galaxy_site::json_input::Input;
use galaxy_web::{
    api::{
        playing::{Checked, Committed, Line, Orders, View},
        reading::Me,
    },
    http::problem::{Problem, Refused},
};
use serde::Serialize;

use super::{client::Client, print, serve::base_url};

const HELP: &str = "Type orders, one to a line. Each is checked, and none is sent until you commit.\nAlso: commit, \
                    undo, draft, view, help, quit.\n";

#[derive(clap::Args)]
pub struct Options {
    /// The site's address
    #[arg(long, env = "GALAXY_SITE", value_name = "URL", value_parser = base_url, default_value = "http://127.0.0.1:8080")]
    site: String,
    /// A token from the site's /account/tokens
    #[arg(long, env = "GALAXY_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    token: String,
    /// The campaign's address, as in /c/SLUG; needed if you play in several
    #[arg(long, env = "GALAXY_CAMPAIGN", value_name = "SLUG")]
    campaign: Option<String>,
    /// Check FILE, and commit nothing
    #[arg(long, requires = "file")]
    check: bool,
    /// Allow an order that takes you out of the game
    #[arg(long)]
    confirm: bool,
    /// Print JSON, not text
    #[arg(long)]
    json: bool,
    /// Orders to commit; - is standard input. Without it, shows your empire and, in a terminal, asks for orders
    file: Option<PathBuf>,
}

struct Turn {
    client: Client,
    path: String,
    confirm: bool,
    json: bool,
}

fn cited(message: &str, rule: Option<&str>) -> String {
    rule.map_or_else(|| message.to_owned(), |rule| format!("{message} ({rule})"))
}

fn verdict(line: &Line) -> String {
    format!(
        "{:>3} {:<8}{}\n            {}",
        line.line,
        line.verdict,
        line.order,
        cited(&line.message, line.rule.as_deref())
    )
}

fn refusal(refused: &Refused) -> String {
    format!("Line {} was refused: {}", refused.line, cited(&refused.message, refused.rule.as_deref()))
}

impl Turn {
    /// A rival chooses names, so nothing that could steer a terminal is printed.
    fn say(&self, answer: &impl Serialize, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let text =
            if self.json { serde_json::to_string(answer)? } else { lines.into_iter().collect::<Vec<_>>().join("\n") };
        print(&(text.replace(|letter: char| letter.is_control() && letter != '\n', " ") + "\n"))
    }

    fn show(&self) -> Result<()> {
        let view: View = self.client.get(&format!("{}/view", self.path))?;
        let has_phases = view.state.get("design").is_some();
        let is_table = has_phases || view.state.get("waiting").is_some();
        let due = match (has_phases, is_table) {
            (true, _) => "Your orders are due",
            (_, true) => "Your move is due",
            _ => "Answer the attack",
        };
        let notes = [
            view.answer_by.as_ref().map(|time| format!("{due} by {time}.")),
            view.day_ends_at.as_ref().filter(|_| !is_table).map(|time| {
                format!(
                    "{} The day ends at {time}.",
                    if view.has_turn_to_take { "Your turn is open." } else { "You have no turn to take." }
                )
            }),
            (!view.draft.is_empty()).then(|| {
                format!("This draft waits on the site, and runs then unless you end your turn:\n{}", view.draft)
            }),
        ];
        let news = view.news.iter().map(|notice| format!("News: {}", notice.text));
        self.say(&view, view.summary.iter().cloned().chain(news).chain(notes.into_iter().flatten()))
    }

    fn check(&self, orders: String) -> Result<Checked> {
        self.client.post(&format!("{}/orders/check", self.path), &Orders { orders, ..Orders::default() })
    }

    /// Returns the number of the first line that was not carried out, if there is one.
    fn commit(&self, orders: String) -> Result<Option<usize>> {
        match self.client.post::<Committed>(
            &format!("{}/orders", self.path),
            &Orders { orders, revision: None, confirm: Some(self.confirm) },
        ) {
            Ok(done) => {
                let stopped =
                    done.refusal.as_ref().map(|refused| format!("{} The lines before it stand.", refusal(refused)));
                let draft = (!done.draft.trim().is_empty()).then(|| {
                    format!(
                        "This draft is still on your turn page, and will run at the end of a day whose turn you have \
                         not ended:\n{}",
                        done.draft
                    )
                });
                self.say(&done, done.notices.iter().map(|notice| notice.text.clone()).chain(stopped).chain(draft))?;
                Ok(done.refusal.map(|refused| refused.line))
            }
            Err(error) => match error.downcast_ref() {
                Some(problem @ Problem { refusal: Some(refused), .. }) => {
                    self.say(problem, [refusal(refused), "Nothing was committed.".to_owned()]).map(|()| Some(1))
                }
                _ => Err(error),
            },
        }
    }

    fn obey(&self, typed: &str, draft: &mut Vec<String>) -> Result<()> {
        match typed.to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" => print(HELP),
            "view" => self.show(),
            "undo" => print(
                &draft
                    .pop()
                    .map_or_else(|| "There is nothing to undo.\n".to_owned(), |order| format!("Removed: {order}\n")),
            ),
            "draft" => {
                let checked = self.check(draft.join("\n"))?;
                self.say(&checked, checked.lines.iter().map(verdict))
            }
            "commit" => {
                let done = self.commit(draft.join("\n"))?.map_or(draft.len(), |line| line - 1);
                draft.drain(..done.min(draft.len()));
                Ok(())
            }
            _ => {
                let checked = self
                    .check(format!("{}{typed}", draft.iter().map(|order| format!("{order}\n")).collect::<String>()))?;
                let Some(line) = checked.lines.last().filter(|line| line.line > draft.len()) else { return Ok(()) };
                draft.extend((line.verdict != "refused").then(|| typed.to_owned()));
                self.say(line, [format!("  {}: {}", line.verdict, cited(&line.message, line.rule.as_deref()))])
            }
        }
    }

    fn converse(&self) -> Result<()> {
        print(HELP)?;
        let mut draft = Vec::new();
        loop {
            eprint!("{}> ", draft.len() + 1);
            stderr().flush()?;
            let mut typed = String::new();
            if stdin().read_line(&mut typed)? == 0 || ["quit", "exit"].contains(&typed.trim()) {
                return if draft.is_empty() {
                    Ok(())
                } else {
                    print(&format!("Not committed:\n{}\n", draft.join("\n")))
                };
            }
            if let Err(error) = self.obey(typed.trim(), &mut draft) {
                eprintln!("{error:#}");
            }
        }
    }
}

pub fn run(Options { site, token, campaign, check, confirm, json, file }: Options) -> Result<ExitCode> {
    let orders = file.map(|file| Input::read(&file).map(Input::into_text)).transpose()?;
    anyhow::ensure!(orders.as_ref().is_none_or(|orders| !orders.trim().is_empty()), "the file holds no orders");
    let client = Client::new(site, &token);
    let slug = match campaign {
        Some(slug) => slug,
        None => match client.get::<Me>("/me")?.playing.as_slice() {
            [only] => only.clone(),
            [] => bail!("this token reaches no empire in a running game"),
            several => bail!("choose a campaign with --campaign: {}", several.join(", ")),
        },
    };
    let turn = Turn { client, path: format!("/campaigns/{}", segment(&slug)), confirm, json };
    let is_accepted = match orders {
        Some(orders) if check => {
            let checked = turn.check(orders)?;
            turn.say(&checked, checked.lines.iter().map(verdict)).map(|()| checked.is_legal)?
        }
        Some(orders) => turn.commit(orders)?.is_none(),
        None => {
            turn.show().and_then(|()| if stdin().is_terminal() { turn.converse() } else { Ok(()) }).map(|()| true)?
        }
    };
    Ok(if is_accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
