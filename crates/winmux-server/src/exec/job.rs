//! One command from its queueing to its result.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};
use winmux_protocol::{
    Code, CommandId, CommandStatus, Error, ExecResult, Output, PaneView, Result,
};
use winmux_term::{Modes, Text};

use super::recording::Ending;
use super::{Host, guest, local};
use crate::checkpoint::Slot;
use crate::live::{Live, Screen};
use crate::server::Server;

/// A program may block on the terminal for a moment to read an answer from it.
const WAITING_FOR: Duration = Duration::from_millis(30);

/// In a checkpoint, a `PtyId` stands for its pane.
#[derive(Serialize, Deserialize)]
pub struct Job<L = Arc<Live>> {
    pub id: CommandId,
    pub live: L,
    pub(super) host: Host,
    pub(super) closes_pane: bool,
    /// Dropped once it has been typed.
    pub(super) command: RefCell<String>,
    pub(super) typed: Cell<guest::Typed>,
    pub(super) collected: Cell<bool>,
    /// Where the phase is saved, once it is the last.
    pub(super) slot: Slot,
    #[serde(skip)]
    pub(super) phase: watch::Sender<Phase>,
    /// Asks that the command never start, if it has not yet.
    #[serde(skip)]
    pub(super) withdrawn: Notify,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Queued,
    Running,
    Ended(Ending, Box<PaneView>),
    Failed(Error),
}

/// What a caller wants of a job.
#[derive(Default)]
pub struct Collect {
    pub output: bool,
    pub max_lines: Option<usize>,
    pub until_input: bool,
    pub timeout: Option<Duration>,
}

/// Runs `work`, or gives `None` after `timeout`.
async fn within<T>(timeout: Option<Duration>, work: impl Future<Output = T>) -> Option<T> {
    match timeout {
        Some(timeout) => tokio::time::timeout(timeout, work).await.ok(),
        None => Some(work.await),
    }
}

impl Job {
    pub(super) fn is_behind_another(&self) -> bool {
        match self.host {
            Host::Shell => {
                self.live.turns.shell.try_lock().is_err() || local::is_behind(&self.live.lock())
            }
            _ => self.live.turns.guest.try_lock().is_err(),
        }
    }

    pub(super) async fn drive(self: Rc<Self>, server: Server) {
        let ended = match &self.host {
            Host::Shell => local::run(&self, &server).await,
            Host::Remote => guest::run_remote(&self).await,
            Host::Repl(prompt) => guest::run_in_repl(&self, prompt).await,
        };
        self.command.take();
        let phase = ended.map_or_else(Phase::Failed, |ending| {
            let screen = self.live.lock();
            let view =
                PaneView { mark: screen.mark(ending.position), ..screen.view(screen.foreground()) };
            Phase::Ended(ending, Box::new(view))
        });
        self.phase.send_replace(phase);
        server.with(|state| {
            state.jobs.keep(&self);
            state.saver.is_due = true;
            if self.closes_pane {
                state.kill_pane(self.live.id);
            }
        });
        local::restore_half_typed(&self.live).await;
    }

    /// Waits for the end of a command that has started, asking `has_ended` meanwhile for an end
    /// that no mark announces.
    pub(super) async fn finish(
        &self,
        mut has_ended: impl FnMut(&mut Screen) -> Option<Option<i32>>,
    ) -> Ending {
        self.phase.send_replace(Phase::Running);
        let ended = |screen: &mut Screen| {
            if screen.recording(self.id).is_some()
                && let Some(exit_code) = has_ended(screen)
            {
                screen.end_recording(self.id, exit_code);
                // Such an end is known by its prompt, which is not the command's output.
                let mut ending = screen.endings.remove(&self.id)?;
                let text = ending.text.end_mut();
                text.truncate(text.rfind('\n').map_or(0, |last| last + 1));
                return Some(ending);
            }
            screen.endings.remove(&self.id)
        };
        self.live.until(ended).await
    }

    pub(super) fn not_started(&self) -> Error {
        let message =
            format!("the command did not start in time in {}, and will not run", self.live.id);
        Error::new(Code::NotStarted, message, "`winmux status` tells what the pane is doing")
    }

    /// Waits until the command starts or fails. If the time runs out or the caller leaves first,
    /// it never starts.
    pub(super) async fn start_within(&self, timeout: Option<Duration>) {
        struct Withdraw<'a>(&'a Job);
        impl Drop for Withdraw<'_> {
            fn drop(&mut self) {
                self.0.withdrawn.notify_one();
            }
        }
        let withdraw = Withdraw(self);
        within(timeout, self.reach(|phase| !matches!(phase, Phase::Queued))).await;
        drop(withdraw);
        self.reach(|phase| !matches!(phase, Phase::Queued)).await;
    }

    async fn reach(&self, wanted: impl FnMut(&Phase) -> bool) {
        let _ = self.phase.subscribe().wait_for(wanted).await;
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Failed(_))
    }

    pub(super) fn is_over(phase: &Phase) -> bool {
        matches!(phase, Phase::Ended(..) | Phase::Failed(_))
    }

    /// Waits as `collect` says, and gives the result as it then is.
    pub async fn collect(&self, server: &Server, collect: Collect) -> Result<ExecResult> {
        let mut since = None;
        let asks = self.live.until(|screen| {
            let running = screen.recording(self.id).is_some_and(|r| r.started.is_some());
            let began =
                since.filter(|since| *since > screen.last_output).unwrap_or_else(Instant::now);
            since = (running && screen.awaits_input() && screen.is_current()).then_some(began);
            since.filter(|since| since.elapsed() > WAITING_FOR)
        });
        let wait = async {
            tokio::select! {
                biased;
                () = self.reach(Job::is_over) => false,
                _ = asks, if collect.until_input => true,
            }
        };
        let asks = within(collect.timeout, wait).await == Some(true);
        if self.live.lock().recording(self.id).is_none() {
            // It may have ended a moment ago, with its task yet to hear.
            self.reach(|phase| !matches!(phase, Phase::Running)).await;
        }
        if Job::is_over(&self.phase.borrow()) {
            self.collected.set(true);
            server.with(|state| {
                if !state.panes.contains_key(&self.live.id) {
                    state.jobs.remove(self.id);
                }
            });
        }
        let mut result = self.result(&collect)?;
        if asks && result.status == CommandStatus::Running {
            result.status = CommandStatus::WaitingForInput;
        }
        Ok(result)
    }

    /// The result as it is now.
    pub(super) fn result(&self, collect: &Collect) -> Result<ExecResult> {
        let output = |text: &Text| match collect.output {
            true => Output::new(&text.head, text.omitted_lines, &text.tail, collect.max_lines),
            false => Output::default(),
        };
        let (status, exit_code, duration, gap, output, pane) = match &*self.phase.borrow() {
            Phase::Failed(error) => return Err(error.clone()),
            Phase::Ended(end, view) => {
                let status =
                    if end.pane_died { CommandStatus::PaneDied } else { CommandStatus::Exited };
                (
                    status,
                    end.exit_code,
                    end.duration,
                    end.has_gap,
                    output(&end.text),
                    (**view).clone(),
                )
            }
            Phase::Queued | Phase::Running => {
                let screen = self.live.lock();
                let recording = screen.recording(self.id);
                let duration = recording.and_then(|r| r.started).map(|started| started.elapsed());
                let text = recording
                    .filter(|_| collect.output)
                    .map(|r| so_far(&screen, r.text(&screen.term)));
                let output = output(&text.unwrap_or_default());
                let gap = recording.is_some_and(|r| r.has_gap);
                (
                    CommandStatus::Running,
                    None,
                    duration,
                    gap,
                    output,
                    screen.view(screen.foreground()),
                )
            }
        };
        let duration_ms = duration.unwrap_or_default().as_millis() as u64;
        Ok(ExecResult { command_id: self.id, status, exit_code, duration_ms, gap, output, pane })
    }

    pub(super) fn bytes(&self) -> usize {
        match &*self.phase.borrow() {
            Phase::Ended(end, _) => end.text.head.len() + end.text.tail.len(),
            _ => 0,
        }
    }
}

/// Adds what a full-screen program shows to the output of a command that still runs.
fn so_far(screen: &Screen, mut text: Text) -> Text {
    if screen.has_mode(Modes::ALTERNATE_SCREEN) {
        let end = text.end_mut();
        screen.term.visible_lines(|line| {
            end.extend([line.trim_end(), "\n"]);
            true
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_of_an_earlier_version_opens() {
        let phase = crate::checkpoint::decode(include_bytes!("../../saved/result.bin")).unwrap();
        let Phase::Ended(ending, _) = phase else { panic!("it had ended") };
        assert_eq!((&*ending.text.head, ending.exit_code), ("result\n", Some(7)));
    }
}
