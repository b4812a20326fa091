//! Panes: starting their programs, and what happens when those end.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use winmux_layout::{Rect, Size};
use winmux_os::pty::{Launch, Program, PtyId};
use winmux_protocol::wire::{Caller, Environment};
use winmux_protocol::{Code, Error, PaneId, Result, SessionId, WindowId};
use winmux_term::Terminal;

use super::{Change, State};
use crate::live::{Live, Tap, cells};

/// Variables that describe the caller's terminal, and would be wrong in another.
const TERMINAL_VARIABLES: [&str; 6] =
    ["TMUX", "TMUX_PANE", "COLUMNS", "LINES", "TERM_PROGRAM", "TERM_PROGRAM_VERSION"];

/// In a checkpoint, a [`PtyId`] stands for its live half.
#[derive(Serialize, Deserialize)]
pub struct Pane<L = Arc<Live>> {
    pub id: PaneId,
    pub window: WindowId,
    pub label: Option<String>,
    pub rect: Rect,
    pub live: L,
    /// As it was at the start, for a screen that was never saved.
    pub history_limit: usize,
    /// How the program was started.
    pub program: Program,
    pub cwd: PathBuf,
    /// Whether killing the pane ends every process started in it, or only hangs up.
    pub kill_tree: bool,
    pub remain: Remain,
}

impl Pane<PtyId> {
    pub fn revive(self, lives: &BTreeMap<PtyId, Arc<Live>>) -> Pane {
        let Pane { id, window, label, rect, live, history_limit, program, cwd, kill_tree, remain } =
            self;
        let live = lives[&live].clone();
        Pane { id, window, label, rect, live, history_limit, program, cwd, kill_tree, remain }
    }
}

/// What becomes of a pane when its program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remain {
    Never,
    /// It closes, but the server stays up until someone has its status and output.
    UntilReported,
    OnFailure,
    Always,
}

pub struct NewPane {
    pub program: Program,
    pub cwd: PathBuf,
    pub env: Environment,
    pub size: Size,
    pub label: Option<String>,
    pub history_limit: usize,
    pub kill_tree: bool,
    pub remain: Remain,
}

impl NewPane {
    pub fn set_var(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.retain(|(key, _)| key != name);
        self.env.push((name.into(), value.into()));
    }
}

impl State {
    /// A pane as native commands make it: the caller's shell, directory and environment.
    pub fn native_pane(&self, caller: &Caller) -> NewPane {
        let mut env = caller.env.clone();
        env.retain(|(name, _)| !TERMINAL_VARIABLES.iter().any(|other| name == other));
        let shell =
            self.settings.shell.as_ref().map_or_else(|| winmux_os::default_shell(&env), Into::into);
        let mut new = NewPane {
            program: Program::Shell { shell, login: false },
            cwd: caller.cwd.clone().into(),
            env,
            size: self.settings.size,
            label: None,
            history_limit: self.settings.history_limit,
            kill_tree: self.settings.kill_tree,
            remain: Remain::Never,
        };
        new.set_var("TERM", &self.settings.term);
        new.set_var("COLORTERM", "truecolor");
        new
    }

    /// Starts a pane that is in no window: put it in one at once, or kill it. Its id comes from
    /// [`Ids::pane`](super::Ids::pane), or is that of a pane whose program is to be replaced.
    pub fn start_pane(&mut self, id: PaneId, new: NewPane) -> Result<()> {
        self.start_tapped_pane(id, new, None)
    }

    /// The same, with a tap that hears the program from its first byte.
    pub fn start_tapped_pane(
        &mut self,
        id: PaneId,
        mut new: NewPane,
        tap: Option<Tap>,
    ) -> Result<()> {
        new.set_var("WINMUX", self.endpoint.path());
        new.set_var("WINMUX_PANE", id.to_string());
        new.set_var("PWD", new.cwd.clone());
        let size = cells(new.size);
        let launch = Launch {
            program: new.program,
            cwd: new.cwd,
            env: new.env,
            cols: size.cols,
            rows: size.rows,
        };
        let live = self.new_live(PtyId::random(id.0), new.size, new.history_limit);
        live.lock().taps.extend(tap);
        live.start(&*self.backend, &launch).map_err(|error| {
            let hint = match &launch.program {
                Program::Argv(argv) if argv.len() == 1 && argv[0].as_encoded_bytes().contains(&b' ') => {
                    "no shell splits this into words: give each by itself, as in `spawn -- cargo build`"
                }
                _ => "check the program and its directory",
            };
            Error::new(Code::SpawnFailed, error.to_string(), hint)
        })?;
        self.programs.insert(live.pty_id, live.clone());
        self.add_pane(
            live,
            NewPane { program: launch.program, cwd: launch.cwd, env: launch.env, ..new },
        );
        Ok(())
    }

    pub fn new_live(&self, id: PtyId, size: Size, history_limit: usize) -> Arc<Live> {
        let (events, shelf) = (self.events.clone(), self.saver.keeper.shelf(id.0));
        Live::new(
            id,
            Terminal::new(cells(size), history_limit),
            shelf,
            events,
            self.notices.clone(),
        )
    }

    fn add_pane(&mut self, live: Arc<Live>, new: NewPane) {
        let (id, old) = (live.id, self.panes.get(&live.id));
        old.inspect(|old| old.live.lock().close(old.kill_tree));
        let pane = Pane {
            id,
            window: old.map_or(WindowId(u32::MAX), |old| old.window),
            rect: old.map(|old| old.rect).unwrap_or_default(),
            label: new.label,
            live,
            history_limit: new.history_limit,
            program: new.program,
            cwd: new.cwd,
            kill_tree: new.kill_tree,
            remain: new.remain,
        };
        let window = pane.window;
        self.panes.insert(id, pane);
        self.locate_panes(window);
    }

    /// Gives a window to a program that an earlier server started, but never saved.
    pub fn take_in_stray(&mut self, session: &str, live: Arc<Live>) {
        let (pane, new) = (live.id, self.native_pane(&Caller::default()));
        self.ids.step_over(pane);
        self.add_pane(live, new);
        if self.windows.contains_key(&self.panes[&pane].window) {
            // It was a respawn.
            return;
        }
        let found = self.session_named(session).map(|session| session.id);
        let session =
            found.unwrap_or_else(|| self.create_session(Some(session.into()), PathBuf::new()));
        let window = self.create_window(pane, None, self.settings.size);
        self.link_window(session, window, None);
    }

    /// Starts a pane in a window of its own, in the session called `name`, made if it is missing.
    pub fn spawn_in(
        &mut self,
        name: Option<&str>,
        mut new: NewPane,
    ) -> Result<(SessionId, PaneId)> {
        let existing = name.and_then(|name| self.session_named(name));
        let session = existing.map(|session| session.id);
        new.size =
            existing.map_or(new.size, |session| self.windows[&session.current_window()].size);
        let (pane, size, label, cwd) =
            (self.ids.pane(), new.size, new.label.clone(), new.cwd.clone());
        self.start_pane(pane, new)?;
        let session = session.unwrap_or_else(|| self.create_session(name.map(str::to_owned), cwd));
        let window = self.create_window(pane, label, size);
        self.link_window(session, window, None);
        Ok((session, pane))
    }

    pub fn check_label(&self, label: &str, rivals: impl IntoIterator<Item = PaneId>) -> Result<()> {
        let is_id = label.starts_with(['%', '@', '$']) && label[1..].parse::<u32>().is_ok();
        if label.is_empty() || label.len() > 256 || is_id || label.contains(char::is_control) {
            return Err(Error::usage(
                "a label is 1 to 256 bytes, with no control character, and is not an id",
            ));
        }
        match rivals
            .into_iter()
            .map(|id| &self.panes[&id])
            .find(|pane| pane.label.as_deref() == Some(label))
        {
            Some(pane) => {
                let message = format!("pane {} already has the label {label:?}", pane.id);
                Err(Error::new(Code::Ambiguous, message, "choose another, or kill that pane"))
            }
            None => Ok(()),
        }
    }

    pub fn kill_pane(&mut self, id: PaneId) {
        self.detach_pane(id);
        if let Some(pane) = self.panes.remove(&id) {
            pane.live.lock().close(pane.kill_tree);
            self.jobs.forget_pane(id);
            self.changes.push(Change::PaneClosed(id));
        }
    }

    pub fn program_exited(&mut self, terminal: PtyId) {
        let id = PaneId(terminal.owner());
        self.programs.remove(&terminal);
        self.changes.push(Change::PaneExited(id, self.panes.get(&id).map(|pane| pane.window)));
        let Some(pane) = self.panes.get(&id) else { return };
        // If the pane runs on, the program that ended is one that was replaced.
        let Some(exit) = pane.live.lock().exit else { return };
        match pane.remain {
            Remain::Always => {}
            Remain::OnFailure if exit.status() != 0 => {}
            remain => {
                let awaited = remain == Remain::UntilReported;
                self.graves.add(pane.live.clone(), pane.label.clone(), awaited);
                self.kill_pane(id);
            }
        }
    }
}
