//! Marks the windows that rang, printed or fell silent while nobody was looking.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use winmux_protocol::{Event, EventKind, EventType, SessionId, WindowId};

use super::notify::{About, announce};
use super::options::Holder;
use super::target::Target;
use crate::checkpoint::decode;
use crate::model::{Change, State};
use crate::server::Server;

const POLL: Duration = Duration::from_millis(200);

/// A kind of alert: its flag in `#F`, its hook, and the option that says when that runs.
pub type Alert = (char, &'static str, &'static str);

pub const ACTIVITY: Alert = ('#', "alert-activity", "activity-action");
pub const BELL: Alert = ('!', "alert-bell", "bell-action");
pub const SILENCE: Alert = ('~', "alert-silence", "silence-action");

#[derive(Default, Serialize, Deserialize)]
pub struct Alerts {
    raised: BTreeSet<(WindowId, SessionId, char)>,
    pub polling: bool,
}

impl Alerts {
    pub fn has(&self, at: Target, (flag, ..): Alert) -> bool {
        self.raised.contains(&(at.window, at.session, flag))
    }

    pub fn flags(&self, at: Target) -> String {
        [ACTIVITY, BELL, SILENCE]
            .into_iter()
            .filter(|alert| self.has(at, *alert))
            .map(|(flag, ..)| flag)
            .collect()
    }

    pub fn forget(&mut self, closed: WindowId) {
        self.raised.retain(|(window, ..)| *window != closed);
    }
}

impl State {
    /// Clears the alerts of a session's current window, or of all its windows.
    pub(super) fn clear_alerts(&mut self, session: SessionId, all: bool) {
        let current = self.session_target(session).map(|at| at.window);
        self.tmux
            .alerts
            .raised
            .retain(|&(window, owner, _)| owner != session || !(all || current == Some(window)));
    }

    fn raise(&mut self, server: &Server, window: WindowId, alert: Alert) {
        let (flag, hook, action) = alert;
        let sessions: Vec<_> =
            self.sessions_of(window).map(|s| (s.id, s.current_window() == window)).collect();
        for (session, is_current) in sessions {
            let is_seen = is_current && self.is_attached(session);
            let is_new = !is_seen && self.tmux.alerts.raised.insert((window, session, flag));
            let action = self.option(Holder::Session(session), action);
            if (is_new || alert == BELL)
                && (action == "any" || action == if is_current { "current" } else { "other" })
            {
                announce(
                    server,
                    self,
                    hook,
                    About { window: Some(window), ..About::session(session) },
                );
            }
            self.changes.extend(is_new.then_some(Change::Viewers));
        }
    }
}

/// Follows bells and titles for as long as the server runs.
pub async fn watch(server: Server) {
    let events = server.with(|state| state.events.clone());
    let mut seq = events.latest();
    while let Some(records) = events.after(seq).await {
        for record in records {
            seq = record.seq;
            if !matches!(record.kind, EventType::Bell | EventType::TitleChanged) {
                continue;
            }
            let Ok(Event { kind, .. }) = decode(&record.encoded) else { continue };
            server.with(|state| match kind {
                // A pane may ring before it has been given a window, so the record cannot say which.
                EventKind::Bell { pane_id } => {
                    let window = state.panes.get(&pane_id).map(|pane| pane.window);
                    if let Some(window) =
                        window.filter(|id| state.option_is_on(Holder::Window(*id), "monitor-bell"))
                    {
                        state.raise(&server, window, BELL);
                    }
                }
                EventKind::TitleChanged { pane_id, .. } => {
                    announce(&server, state, "pane-title-changed", About::pane(state, pane_id));
                }
                _ => {}
            });
        }
        tokio::task::yield_now().await;
    }
}

/// Starts to look for activity and silence. Output itself tells no one, so that it stays cheap.
pub fn monitor(server: &Server, state: &mut State) {
    if std::mem::replace(&mut state.tmux.alerts.polling, true) {
        return;
    }
    let server = server.clone();
    tokio::task::spawn_local(async move {
        loop {
            let since = Instant::now();
            tokio::time::sleep(POLL).await;
            server.with(|state| {
                for id in state.windows.keys().copied().collect::<Vec<_>>() {
                    let last = state.last_output(id);
                    let quiet = Duration::from_secs(
                        state.option_number(Holder::Window(id), "monitor-silence").into(),
                    );
                    if last >= since && state.option_is_on(Holder::Window(id), "monitor-activity") {
                        state.raise(&server, id, ACTIVITY);
                    } else if !quiet.is_zero() && last.elapsed() >= quiet {
                        state.raise(&server, id, SILENCE);
                    }
                }
            });
        }
    });
}

impl State {
    pub(super) fn last_output(&self, window: WindowId) -> Instant {
        let panes = self.windows[&window].panes.iter();
        panes
            .map(|pane| self.panes[pane].live.lock().last_output)
            .max()
            .unwrap_or_else(Instant::now)
    }
}
