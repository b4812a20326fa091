//! Taking over from an earlier server. After a crash the model, each screen and the keeper's
//! terminals are as of different moments, and the terminals are the truth.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use serde::Deserialize;
use winmux_os::keeper::{Cause, Legacy};
use winmux_os::pty::PtyId;
use winmux_protocol::{LogEntry, PaneId, SessionId, VERSION, WindowId};

use super::{MODEL_SHELF, decode};
use crate::live::Live;
use crate::log;
use crate::model::{Graves, Ids, Pane, Session, Settings, State, Window};
use crate::server::Server;

/// Holds the programs that the saved model does not know.
const STRAYS: &str = "recovered";

#[derive(Deserialize)]
pub struct Saved {
    model: Model,
    jobs: crate::exec::SavedJobs,
    events: crate::events::Saved,
    edits: Option<crate::agent::Edits>,
    log: Vec<LogEntry>,
}

/// The fields that [`State`] saves.
#[derive(Deserialize)]
struct Model {
    sessions: BTreeMap<SessionId, Session>,
    windows: BTreeMap<WindowId, Window>,
    panes: BTreeMap<PaneId, Pane<PtyId>>,
    graves: Graves<PtyId>,
    programs: BTreeMap<PtyId, PtyId>,
    #[serde(default)]
    desktops: crate::desktop::Saved,
    subscribers: crate::commands::SavedDemands,
    settings: Settings,
    config: crate::config::Configured,
    tmux: crate::tmux::Store,
    ids: Ids,
    started: SystemTime,
}

impl Saved {
    fn terminals(&self) -> impl Iterator<Item = PtyId> {
        let Model { panes, graves, programs, .. } = &self.model;
        let panes = panes.values().map(|pane| pane.live);
        panes.chain(graves.terminals()).chain(programs.keys().copied()).chain(self.jobs.terminals())
    }
}

/// Fails, having changed nothing, if what an earlier server saved cannot be read.
pub fn restore(server: &Server, state: &mut State, legacy: Legacy) -> Result<(), String> {
    let Some(cause) = &legacy.cause else { return Ok(()) };
    let unreadable =
        |error| format!("winmux {VERSION} cannot read what the last server saved: {error}");
    let (mut saved, mut lives) = (None::<Saved>, BTreeMap::new());
    for (shelf, shelved) in &legacy.shelves {
        if *shelf == MODEL_SHELF {
            saved = Some(decode(&shelved.record).map_err(unreadable)?);
        } else {
            let screen = (!shelved.record.is_empty()).then(|| decode(&shelved.record));
            lives
                .insert(PtyId(*shelf), (screen.transpose().map_err(unreadable)?, shelved.is_stale));
        }
    }
    let has_crashed = matches!(cause, Cause::Crash(_)) || lives.values().any(|(_, stale)| *stale);
    log::restore(saved.as_mut().map(|saved| std::mem::take(&mut saved.log)).unwrap_or_default());
    log::note(match cause {
        Cause::Upgrade => format!("upgraded to winmux {VERSION}"),
        Cause::FailedUpgrade(why) => format!("went back to winmux {VERSION}, because {why}"),
        Cause::Crash(how) => format!("{how}, and was restarted"),
    });
    state.cause = legacy.cause.clone();

    let panes = saved.iter().flat_map(|saved| saved.model.panes.values());
    let modelled: BTreeMap<_, _> = panes.map(|pane| (pane.live, pane)).collect();
    let known: BTreeSet<_> = saved.iter().flat_map(Saved::terminals).collect();
    for id in legacy.terminals.iter().chain(&known) {
        lives.entry(*id).or_insert((None, false));
    }
    let lives: BTreeMap<PtyId, Arc<Live>> = (lives.into_iter())
        .map(|(id, (screen, is_stale))| {
            let blank = |pane: &&Pane<PtyId>| (pane.rect.size(), pane.history_limit);
            let usual = (state.settings.size, state.settings.history_limit);
            let (size, history_limit) = modelled.get(&id).map_or(usual, blank);
            let live = state.new_live(id, size, history_limit);
            live.restore(screen, is_stale);
            (id, live)
        })
        .collect();

    let jobs = saved.map(|Saved { model, jobs, events, edits, .. }| {
        state.edits = edits.unwrap_or_default();
        state.events.restore(events, has_crashed);
        state.take_model(server, model, &lives);
        jobs
    });
    for id in &legacy.terminals {
        state.adopt(&lives[id], known.contains(id));
    }
    for window in state.windows.keys().copied().collect::<Vec<_>>() {
        state.resume_window(window);
    }
    let parts = state.saver.parts();
    state.jobs.restore(
        server,
        jobs.unwrap_or_else(crate::exec::SavedJobs::none),
        &parts,
        &lives,
        has_crashed,
    );
    state.save(false);
    Ok(())
}

impl State {
    fn take_model(&mut self, server: &Server, model: Model, lives: &BTreeMap<PtyId, Arc<Live>>) {
        let Model { sessions, windows, panes, graves, settings, config, tmux, started, .. } = model;
        (self.sessions, self.windows, self.settings) = (sessions, windows, settings);
        (self.config, self.tmux, self.started) = (config, tmux, started);
        self.panes = panes.into_iter().map(|(id, pane)| (id, pane.revive(lives))).collect();
        self.graves = graves.revive(lives);
        self.ids.restore(model.ids);
        self.subscribers.restore(server, &self.events, model.subscribers);
        let parts = self.saver.parts();
        crate::tmux::resume(server, self, &parts);
        crate::config::resume(self);
        self.desktops.resume(model.desktops);
        self.programs = model.programs.into_keys().map(|id| (id, lives[&id].clone())).collect();
    }

    fn adopt(&mut self, live: &Arc<Live>, is_known: bool) {
        if live.lock().exit.is_some() {
            self.saver.release(live.pty_id);
            if self.programs.contains_key(&live.pty_id) {
                self.program_exited(live.pty_id);
            }
            return;
        }
        self.programs.insert(live.pty_id, live.clone());
        live.adopt(&*self.backend);
        if !is_known {
            self.take_in_stray(STRAYS, live.clone());
        } else if self.panes.get(&live.id).is_none_or(|pane| pane.live.pty_id != live.pty_id) {
            // Its pane was killed, or was a popup.
            live.lock().close(false);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use winmux_tmux::{Key, KeyTables};

    use super::*;

    #[test]
    fn the_model_of_an_earlier_version_opens() {
        let Saved { model, edits, .. } = decode(include_bytes!("../../saved/model.bin")).unwrap();
        let panes: Vec<_> =
            model.panes.values().map(|pane| (pane.label.as_deref(), pane.rect.width)).collect();
        assert_eq!(panes, [(Some("log"), 71), (Some("shell"), 48)]);
        assert_eq!((model.graves.terminals().count(), model.desktops.len()), (1, 1));
        assert!(edits.is_some());

        let keys: KeyTables = decode(include_bytes!("../../saved/keys.bin")).unwrap();
        let binding = &keys.table("prefix").unwrap()[&Key::parse("x").unwrap()];
        assert_eq!(binding.script.text(";"), "kill-pane");
    }
}
