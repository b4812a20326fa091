//! What lets the next server carry on, after a crash or an upgrade.
//!
//! The model is one shelf in the keeper's vault, and each pane's screen is another (see
//! [`Live::save`](crate::live::Live::save)). Both are the server's own types, serialised with field
//! names: give a new field `#[serde(default)]`, and an upgrade will read what the old server wrote.
//! Tests open the records in this crate's `saved` folder, which a server wrote. Never replace them.

pub mod instant;
mod restore;
mod upgrade;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use winmux_os::keeper::{Keeper, Shelf};
use winmux_os::pty::PtyId;
use winmux_protocol::Span;

pub use restore::restore;
pub use upgrade::{hand_over, upgrade};

use crate::exec::{Job, SavedJobs};
use crate::model::State;
use crate::server::Server;

const MODEL_SHELF: u64 = 0;
/// How long a change that no caller waits for may go unsaved.
const DELAY: Duration = Duration::from_millis(200);
/// Saving takes time for each pane, so with more than these no caller waits for it.
const FEW_PANES: usize = 64;
/// A layout may nest as deep as it has panes.
const MAX_DEPTH: usize = 10_000;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data can be written")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MAX_DEPTH);
    T::deserialize(&mut reader)
}

/// Where a count goes on after a crash: past any number that was given out but not saved.
pub fn after_crash(saved: u64) -> u64 {
    const STRIDE: u64 = 1_000_000_000;
    (saved / STRIDE + 1) * STRIDE
}

/// When a call times out, in terms that another server understands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Deadline {
    asked: SystemTime,
    timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Span) -> Self {
        Deadline { asked: SystemTime::now(), timeout: timeout.0 }
    }

    pub fn left(self) -> Duration {
        self.timeout.saturating_sub(self.asked.elapsed().unwrap_or_default())
    }
}

/// Where a large part of the model is saved apart, so that it is not written again with each
/// change to the rest. Reset it when the part changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Slot(Cell<Option<u64>>);

pub struct Parts {
    shelf: Shelf,
    /// Those that the record being written refers to.
    kept: BTreeSet<u64>,
}

impl Parts {
    pub fn keep(&mut self, slot: &Slot, part: &impl Serialize) {
        let block = slot.0.get().unwrap_or_else(|| {
            let block = fastrand::u64(..);
            self.shelf.add_block(block, encode(part));
            block
        });
        slot.0.set(Some(block));
        self.kept.insert(block);
    }

    pub fn fetch<T: DeserializeOwned>(&self, slot: &Slot) -> Option<T> {
        decode(&self.shelf.block(slot.0.get()?)?).ok()
    }
}

pub struct Saver {
    pub keeper: Keeper,
    /// Whether the model has changed since it was saved.
    pub is_due: bool,
    /// Whether that is more than commands coming and going.
    is_urgent: bool,
    /// Whether a [`save_soon`] is on its way.
    pub is_planned: bool,
    /// The terminals that the keeper may forget, once the model that has seen them end is saved.
    ended: Vec<PtyId>,
}

impl Saver {
    pub fn new(keeper: Keeper) -> Self {
        Saver { keeper, is_due: false, is_urgent: false, is_planned: false, ended: Vec::new() }
    }

    pub fn model_changed(&mut self) {
        (self.is_due, self.is_urgent) = (true, true);
    }

    /// For a terminal whose screen has been saved with its end.
    pub fn release(&mut self, terminal: PtyId) {
        self.ended.push(terminal);
        self.is_due = true;
    }

    fn parts(&self) -> Parts {
        Parts { shelf: self.keeper.shelf(MODEL_SHELF), kept: BTreeSet::new() }
    }
}

/// Is read back as [`restore::Saved`].
#[derive(Serialize)]
struct Saving<'a> {
    model: &'a State,
    jobs: SavedJobs<Rc<Job>>,
    events: crate::events::Saved,
    edits: Option<&'a crate::agent::Edits>,
    log: Vec<winmux_protocol::LogEntry>,
}

impl State {
    /// With `whole`, also saves what a crash may as well lose: old results, events and edits.
    fn save(&mut self, whole: bool) {
        let mut parts = self.saver.parts();
        self.tmux.save_parts(&mut parts);
        let (jobs, events) = (self.jobs.save(&mut parts, whole), self.events.save(whole));
        let edits = whole.then_some(&self.edits);
        let record =
            encode(&Saving { model: self, jobs, events, edits, log: crate::log::entries() });
        parts.shelf.commit(record, false, parts.kept);
        self.saver.is_due = false;
        for terminal in std::mem::take(&mut self.saver.ended) {
            self.backend.release(terminal);
        }
    }

    /// So that what a caller is told is done stays done.
    pub fn save_before_reply(&mut self) {
        if self.desktops.take_change() {
            self.saver.model_changed();
        }
        if std::mem::take(&mut self.saver.is_urgent)
            && self.saver.is_due
            && self.panes.len() <= FEW_PANES
        {
            self.save(false);
        }
    }
}

pub async fn save_soon(server: Server) {
    tokio::time::sleep(DELAY).await;
    server.with(|state| {
        state.saver.is_planned = false;
        state.saver.is_due.then(|| state.save(false))
    });
}
