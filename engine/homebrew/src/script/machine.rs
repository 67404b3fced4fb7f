//! The Luau machine, and its limits. A thread keeps one, in which nothing that a script can reach is writable but the
//! names of its own run.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use mlua::{
    ErrorContext, FromLua, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, VmState,
    chunk::{ChunkMode, Compiler},
    debug::Debug,
};

use super::{Fault, Hook, SOURCE_FILE, Scene, Script, api, fault::Excess, records, source};
use crate::limits::{MAX_FUEL, MAX_SCRIPT_BYTES, MAX_SCRIPT_MEMORY, MAX_SCRIPT_SECONDS};

/// A library call burns one unit of fuel however long it takes, so the clock is read this often.
const STEPS_BETWEEN_LOOKS: u64 = 8;
/// What an idle machine may hold.
const MOST_KEPT_BYTES: usize = 2 << 20;

static PATIENCE: AtomicU32 = AtomicU32::new(1);

thread_local! {
    static IDLE: RefCell<Option<Machine>> = const { RefCell::new(None) };
}

/// For a process that only replays. A step that once kept within the limits of time and memory must not fail now
/// because the machine is slower. Fuel is counted alike everywhere.
pub fn be_patient() {
    PATIENCE.store(10, Ordering::Relaxed);
}

fn patience() -> u32 {
    PATIENCE.load(Ordering::Relaxed)
}

pub(super) fn compile(source: &str) -> Result<Vec<u8>, Fault> {
    if source.len() > MAX_SCRIPT_BYTES {
        return Err(Fault::at(1, format!("A script can be at most {} KB.", MAX_SCRIPT_BYTES / 1000)));
    }
    // The text as it was written comes first, so that an error speaks of nothing else.
    let compiled =
        Compiler::new().compile(source).and_then(|_| Compiler::new().compile(source::with_ordered_loops(source)));
    compiled.map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => {
            Fault::of(&mlua::Error::runtime(format!("{SOURCE_FILE}:{}", message.trim_start_matches(':'))), 1)
        }
        other => Fault::of(&other, 1),
    })
}

/// What the running script has left.
pub(super) struct Meter {
    fuel: Cell<u64>,
    steps: Cell<u64>,
    /// Time is the thread's own on the processor, so that a busy machine fails no script.
    began: Cell<ThreadTime>,
    /// That clock is slow to read, and cannot have run out before this one has.
    next_look: Cell<Instant>,
}

fn allowance() -> Duration {
    Duration::from_secs(MAX_SCRIPT_SECONDS) * patience()
}

impl Meter {
    pub fn burn(&self, fuel: u64) -> mlua::Result<()> {
        self.fuel.set(self.fuel.get().checked_sub(fuel).ok_or(Excess::Fuel)?);
        Ok(())
    }

    fn step(&self, lua: &Lua) -> mlua::Result<VmState> {
        self.burn(1)?;
        self.steps.set(self.steps.get() + 1);
        if self.steps.get().is_multiple_of(STEPS_BETWEEN_LOOKS) {
            if Instant::now() > self.next_look.get() {
                let left = allowance().checked_sub(self.began.get().elapsed()).ok_or(Excess::Time)?;
                self.next_look.set(Instant::now() + left);
            }
            // Unlike the allocator's own limit, this one can tell the line.
            if lua.used_memory() > MAX_SCRIPT_MEMORY * patience() as usize {
                return Err(Excess::Memory.into());
            }
        }
        Ok(VmState::Continue)
    }
}

/// An interrupt's traceback leaves out the function that was running.
fn with_line(lua: &Lua, error: mlua::Error) -> mlua::Error {
    let line = |frame: &Debug<'_>| {
        frame.current_line().filter(|_| frame.source().short_src.is_some_and(|it| it == SOURCE_FILE))
    };
    match (0..).map_while(|level| lua.inspect_stack(level, line)).flatten().next() {
        Some(line) => error.context(format!("{SOURCE_FILE}:{line}:")),
        None => error,
    }
}

struct Machine {
    lua: Lua,
    meter: Rc<Meter>,
    /// Makes the names of one run.
    new_names: Function,
}

impl Machine {
    fn new() -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH, LuaOptions::default())?;
        let (began, next_look) = (ThreadTime::now().into(), Instant::now().into());
        let meter = Rc::new(Meter { fuel: Cell::new(0), steps: Cell::new(0), began, next_look });
        records::install(&lua)?;
        let unknown = lua.create_function(|_, name: String| Ok(api::unknown(&name)))?;
        let parts = (api::table(&lua)?, Hook::ALL.map(Hook::name), lua.create_function(records::sorted_keys)?, unknown);
        let new_names = lua.load(include_str!("kit.luau")).set_name("=kit").call(parts)?;
        lua.set_memory_limit(2 * MAX_SCRIPT_MEMORY * patience() as usize)?;
        lua.set_app_data(Rc::clone(&meter));
        let watched = Rc::clone(&meter);
        lua.set_interrupt(move |lua| watched.step(lua).map_err(|error| with_line(lua, error)));
        Ok(Self { lua, meter, new_names })
    }

    fn start(&self, bytecode: &[u8], scene: Option<Scene>) -> mlua::Result<Run<'_>> {
        self.meter.fuel.set(MAX_FUEL);
        self.meter.began.set(ThreadTime::now());
        self.meter.next_look.set(Instant::now() + allowance());
        // They are not marked as safe, or Luau would call built-in functions that they leave out.
        let names: Table = self.new_names.call(scene.as_ref().map(|it| (it.turn, it.phase.as_str())).unzip())?;
        scene.map(|scene| self.lua.set_app_data(scene));
        self.lua.set_app_data(records::Orders::default());
        let chunk = self.lua.load(bytecode).set_name(format!("={SOURCE_FILE}")).set_mode(ChunkMode::Binary);
        chunk.set_environment(names.clone()).exec()?;
        Ok(Run { lua: &self.lua, names })
    }
}

/// A script that has been loaded, and whose hooks can be called.
pub(super) struct Run<'a> {
    pub lua: &'a Lua,
    names: Table,
}

impl Run<'_> {
    pub fn hook(&self, hook: Hook) -> mlua::Result<Option<Function>> {
        self.names.raw_get(hook.name())
    }

    /// None if it has no such hook, or that returns nothing.
    pub fn call<T: FromLua>(&self, hook: Hook, arguments: impl IntoLuaMulti) -> mlua::Result<Option<T>> {
        self.hook(hook)?.map_or(Ok(None), |function| function.call(arguments))
    }
}

impl Script {
    /// All of `work` shares one allowance. A fault with no line of its own is put down to `hook`.
    pub(super) fn run<T>(
        &self,
        hook: Hook,
        scene: impl Into<Option<Scene>>,
        work: impl FnOnce(&Run<'_>) -> mlua::Result<T>,
    ) -> Result<T, Fault> {
        let (bytecode, line) = (self.bytecode()?, self.line_of(hook).unwrap_or(1));
        let fault = |error| Fault::of(&error, line);
        let machine = IDLE.take().map_or_else(Machine::new, Ok).map_err(fault)?;
        let result = machine.start(bytecode, scene.into()).and_then(|run| work(&run)).map_err(fault)?;
        machine.lua.remove_app_data::<Scene>();
        machine.lua.remove_app_data::<records::Orders>();
        if machine.lua.used_memory() < MOST_KEPT_BYTES {
            IDLE.set(Some(machine));
        }
        Ok(result)
    }
}
