//! Calling a script's hooks, and reading what they return.

use galaxy_engine::kit::refusal::Refusal;
use mlua::{Function, Table, Value as Luau};

use super::{
    Fault, Hook, Powers, Scene, Script,
    fault::Excess,
    machine::Run,
    records::{self, described, offered_order, order_table},
    scene::fail,
};
use crate::{
    limits::{MAX_OFFERS, short_text},
    orders::Order,
    world::RecordId,
};

const MOST_LABEL_CHARS: usize = 60;

fn label(text: &str, what: &str) -> mlua::Result<String> {
    if text.is_empty() || text.chars().count() > MOST_LABEL_CHARS {
        return fail(format!("{what} has 1 to {MOST_LABEL_CHARS} characters."));
    }
    Ok(text.to_owned())
}

fn wrong<T>(hook: Hook, wanted: &str, found: &Luau) -> mlua::Result<T> {
    fail(format!("“{}” must return {wanted}, and it returned {}.", hook.name(), described(found)))
}

impl Run<'_> {
    fn list(&self, hook: Hook, side: Option<RecordId>, wanted: &str) -> mlua::Result<Option<Table>> {
        match self.call(hook, side)? {
            None => Ok(None),
            Some(Luau::Table(list)) if list.raw_len() > MAX_OFFERS => Err(Excess::Output.into()),
            Some(Luau::Table(list)) if list.raw_len() > 0 || list.is_empty() => Ok(Some(list)),
            Some(other) => wrong(hook, wanted, &other),
        }
    }

    fn refusal(&self, check: &Function, order: &Order) -> mlua::Result<Option<Refusal>> {
        let table = order_table(self.lua, &*records::scene(self.lua)?, order)?;
        match check.call(table)? {
            (Luau::Nil, _) => Ok(None),
            (Luau::String(why), rule) => {
                let why = short_text(&why.to_str()?).or_else(fail)?;
                Ok(Some(match rule {
                    Luau::Nil => Refusal { is_certain: false, ..Refusal::unreadable(why) },
                    Luau::String(rule) => Refusal::by(label(&rule.to_str()?, "A rule’s id")?, why),
                    other => return wrong(Hook::Check, "a rule’s id after its reason", &other),
                }))
            }
            (other, _) => wrong(Hook::Check, "nothing, or why the order is refused", &other),
        }
    }

    fn winners(&self) -> mlua::Result<Option<Vec<RecordId>>> {
        const WANTED: &str = "nothing, or a list of sides";
        let Some(list) = self.list(Hook::Winners, None, WANTED)? else { return Ok(None) };
        let scene = records::scene(self.lua)?;
        let is_side = |id: &RecordId| scene.world.get(*id).is_some_and(|it| it.kind == scene.design.sides().key);
        let side = |each: mlua::Result<Luau>| {
            let each = each?;
            records::id_in(&each).filter(is_side).map_or_else(|| wrong(Hook::Winners, WANTED, &each), Ok)
        };
        list.sequence_values().map(side).collect::<mlua::Result<_>>().map(Some)
    }
}

impl Script {
    /// Runs `setup` or `resolve`, and returns the scene as that leaves it.
    pub(crate) fn act(&self, hook: Hook, scene: Scene, powers: Powers) -> Result<Scene, Fault> {
        self.run(hook, scene, |run| {
            records::scene(run.lua)?.powers = Some(powers);
            run.call::<Luau>(hook, ())?;
            records::scene(run.lua)?.check_records()?;
            run.lua.remove_app_data().map_or_else(|| fail("No game is running."), Ok)
        })
    }

    /// Judges one side's orders in turn, in a scene that has its view and its earlier orders. `first` judges each
    /// before the script does, given those that stand.
    pub(crate) fn vet(
        &self,
        scene: Scene,
        orders: &[&Order],
        first: impl Fn(&Order, &[Order]) -> Result<(), Refusal>,
    ) -> Result<Vec<Result<(), Refusal>>, Fault> {
        self.run(Hook::Check, scene, |run| {
            let (check, mut verdicts) = (run.hook(Hook::Check)?, Vec::new());
            for order in orders {
                let mut verdict = first(order, &records::scene(run.lua)?.orders);
                if let Some(check) = check.as_ref().filter(|_| verdict.is_ok() && order.verb.is_some()) {
                    verdict = run.refusal(check, order)?.map_or(Ok(()), Err);
                }
                records::scene(run.lua)?.orders.extend(verdict.is_ok().then(|| (*order).clone()));
                verdicts.push(verdict);
            }
            Ok(verdicts)
        })
    }

    /// What a side is offered, in a scene that has its view. The orders have no text yet.
    pub(crate) fn choices(&self, scene: Scene, side: RecordId) -> Result<Option<Vec<Order>>, Fault> {
        const WANTED: &str = "nothing, or a list of orders";
        self.run(Hook::Choices, scene, |run| {
            let Some(list) = run.list(Hook::Choices, Some(side), WANTED)? else { return Ok(None) };
            let scene = records::scene(run.lua)?;
            let order = |each: mlua::Result<Luau>| match each? {
                Luau::Table(offer) => offered_order(&scene, side, &offer),
                other => wrong(Hook::Choices, WANTED, &other),
            };
            list.sequence_values().map(order).collect::<mlua::Result<_>>().map(Some)
        })
    }

    /// None while the game goes on.
    pub(crate) fn winners(&self, scene: Scene) -> Result<Option<Vec<RecordId>>, Fault> {
        self.run(Hook::Winners, scene, |run| run.winners())
    }

    pub(crate) fn score(&self, scene: Scene, side: RecordId) -> Result<f64, Fault> {
        self.run(Hook::Score, scene, |run| match run.call(Hook::Score, side)?.unwrap_or_default() {
            Luau::Integer(score) => Ok(score as f64),
            Luau::Number(score) if score.is_finite() => Ok(score),
            other => wrong(Hook::Score, "a finite number", &other),
        })
    }

    pub(crate) fn team(&self, scene: Scene, side: RecordId) -> Result<String, Fault> {
        self.run(Hook::Team, scene, |run| match run.call(Hook::Team, side)?.unwrap_or_default() {
            Luau::String(team) => label(&team.to_str()?, "A team’s name"),
            other => wrong(Hook::Team, "a text", &other),
        })
    }
}
