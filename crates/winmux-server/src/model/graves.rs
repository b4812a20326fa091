//! Panes whose programs ended by themselves. They stay readable for a while, since a short
//! program is often gone before its caller's `wait` or `capture` arrives.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use winmux_os::pty::PtyId;
use winmux_protocol::PaneId;

use crate::live::Live;

const KEPT_FOR: Duration = Duration::from_secs(5 * 60);
const MAX_GRAVES: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Graves<L = Arc<Live>>(VecDeque<Grave<L>>);

#[derive(Serialize, Deserialize)]
pub struct Grave<L = Arc<Live>> {
    pub live: L,
    pub label: Option<String>,
    /// Whether the server stays up until it is collected.
    awaited: bool,
    #[serde(skip, default = "expiry")]
    expires: Instant,
}

fn expiry() -> Instant {
    Instant::now() + KEPT_FOR
}

impl Graves<PtyId> {
    pub fn terminals(&self) -> impl Iterator<Item = PtyId> {
        self.0.iter().map(|grave| grave.live)
    }

    pub fn revive(self, lives: &BTreeMap<PtyId, Arc<Live>>) -> Graves {
        let revive = |Grave { live, label, awaited, expires }| Grave {
            live: lives[&live].clone(),
            label,
            awaited,
            expires,
        };
        Graves(self.0.into_iter().map(revive).collect())
    }
}

impl Graves {
    pub fn new() -> Self {
        Graves(VecDeque::new())
    }

    pub fn add(&mut self, live: Arc<Live>, label: Option<String>, awaited: bool) {
        if self.0.len() == MAX_GRAVES {
            self.0.pop_front();
        }
        self.0.push_back(Grave { live, label, awaited, expires: expiry() });
    }

    pub fn lives(&self) -> impl Iterator<Item = &Arc<Live>> {
        self.0.iter().map(|grave| &grave.live)
    }

    /// The newest grave with this id or label.
    pub fn find(&self, target: &str) -> Option<&Grave> {
        let id = target.parse::<PaneId>().ok();
        let named =
            |grave: &&Grave| Some(grave.live.id) == id || grave.label.as_deref() == Some(target);
        self.0.iter().rev().find(named)
    }

    pub fn remove(&mut self, pane: PaneId) {
        self.0.retain(|grave| grave.live.id != pane);
    }

    pub fn any_awaited(&self) -> bool {
        self.0.iter().any(|grave| grave.awaited && !grave.live.lock().is_collected())
    }

    /// Forgets the old ones, and says when the next will be old.
    pub fn expire(&mut self) -> Option<Instant> {
        while self.0.pop_front_if(|grave| grave.expires <= Instant::now()).is_some() {}
        self.0.front().map(|grave| grave.expires)
    }
}
