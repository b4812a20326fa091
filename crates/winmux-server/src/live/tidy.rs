//! Work that a pane puts off: compressing history, saving its screen, and giving up on a frame that
//! never ends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::MutexGuard;
use winmux_term::Terminal;

use super::{Live, Notice, Screen};

const TICK: Duration = Duration::from_millis(100);
/// How long a synchronised frame may stay unfinished before it is shown as it is.
const FRAME_TIMEOUT: Duration = Duration::from_secs(1);
/// How often a pane that is never quiet is saved, and so about how much a crash costs it. Most of a
/// flood is trimmed sooner, and never compressed.
const BUSY_SAVING: Duration = Duration::from_millis(700);

impl Screen {
    /// Changes the terminal, other than by its program's output.
    pub fn change(&mut self, change: impl FnOnce(&mut Terminal)) {
        change(&mut self.term);
        self.changed();
    }

    /// Has the screen saved soon.
    pub(super) fn changed(&mut self) {
        self.saving.is_due = true;
        if !self.tidying
            && let Some(live) = self.this.upgrade()
        {
            self.tidying = self.notices.send(Notice::Untidy(live)).is_ok();
        }
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.last_output.elapsed() > TICK / 2
    }
}

impl Live {
    /// Runs until nothing is left to do, and says whether the program has exited.
    pub async fn tidy(self: &Arc<Self>) -> bool {
        let (mut frame, mut frame_began, mut saved) = (None, Instant::now(), Instant::now());
        loop {
            tokio::time::sleep(TICK).await;
            let is_due = |screen: &Screen| {
                screen.saving.is_due && (screen.is_quiet() || saved.elapsed() > BUSY_SAVING)
            };
            if is_due(&self.lock()) {
                self.compact().await;
                self.save(false);
                saved = Instant::now();
            }
            let mut screen = self.lock();
            if screen.term.held_frame() != frame {
                (frame, frame_began) = (screen.term.held_frame(), Instant::now());
            } else if frame.is_some() && frame_began.elapsed() > FRAME_TIMEOUT {
                screen.term.end_synchronized();
                screen.digest();
                screen.changed();
            }
            screen.tidying = screen.saving.is_due || screen.term.held_frame().is_some();
            if !screen.tidying {
                if screen.exit.is_some() && screen.saving.is_wanted {
                    screen.pack();
                }
                return screen.exit.is_some();
            }
        }
    }

    /// On another thread and a block at a time, so that neither commands nor output wait long.
    async fn compact(self: &Arc<Self>) {
        let has_work = |screen: &Screen| screen.saving.is_wanted && screen.term.can_compact();
        if !has_work(&self.lock()) {
            return;
        }
        let (live, until) = (self.clone(), Instant::now() + TICK);
        let work = move || {
            let mut screen = live.lock();
            while screen.term.compact() && Instant::now() < until {
                MutexGuard::bump(&mut screen);
            }
            let is_quiet = screen.is_quiet();
            drop(screen);
            is_quiet.then(winmux_os::release_memory)
        };
        let _ = tokio::task::spawn_blocking(work).await;
    }
}
