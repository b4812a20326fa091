//! The recent events of a server, in one numbered sequence that any thread may add to.
//!
//! Publishing never waits for a reader: the oldest events fall out, and a reader that needed them
//! is told of its gap.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use winmux_protocol::{Event, EventKind, EventType, PaneId, SessionId, WindowId};

use crate::checkpoint::{after_crash, encode};

const MAX_BYTES: usize = 16 << 20;
const MAX_EVENTS: usize = 10_000;
/// About how much a reader is given at once.
const BATCH_BYTES: usize = 32 << 10;

/// Where an event happened. All `None` is the desktop.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    pub session: Option<SessionId>,
    pub window: Option<WindowId>,
    pub pane: Option<PaneId>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub seq: u64,
    pub place: Place,
    pub kind: EventType,
    /// The [`Event`] as it is sent, encoded once for all subscribers.
    #[serde(with = "serde_bytes")]
    pub encoded: Vec<u8>,
}

pub fn encode_event(seq: u64, kind: EventKind) -> Vec<u8> {
    let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    encode(&Event { seq, time, kind })
}

#[derive(Default)]
pub struct Events {
    ring: Mutex<Ring>,
    published: Notify,
    /// Whether panes publish their lines, which costs more than parsing them.
    records_output: AtomicBool,
}

/// Events lie end to end in one buffer. As allocations of their own they would outlive what was
/// allocated around them, and keep its pages from going back to the system.
#[derive(Default)]
struct Ring {
    entries: VecDeque<Entry>,
    bytes: VecDeque<u8>,
    /// How many bytes have fallen out.
    dropped: u64,
    latest: u64,
    /// Events up to this one were lost in a crash, however many they were.
    lost: u64,
    closed: bool,
}

struct Entry {
    seq: u64,
    place: Place,
    kind: EventType,
    /// Counted from the first byte that was ever kept.
    start: u64,
    length: usize,
}

impl Ring {
    fn push(&mut self, Record { seq, place, kind, encoded }: Record) {
        let length = encoded.len();
        while (self.entries.len() == MAX_EVENTS || self.bytes.len() + length > MAX_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes.drain(..oldest.length);
            self.dropped += oldest.length as u64;
        }
        let kept = self.bytes.len();
        // Left to itself, the buffer could double to well past the limit.
        self.bytes.reserve_exact((kept + length).next_power_of_two() - kept);
        self.bytes.extend(&encoded);
        let start = self.dropped + kept as u64;
        self.entries.push_back(Entry { seq, place, kind, start, length });
    }

    fn after(&self, seq: u64) -> impl Iterator<Item = Record> {
        let first = self.entries.partition_point(|entry| entry.seq <= seq);
        self.entries.range(first..).map(|&Entry { seq, place, kind, start, length }| {
            let start = (start - self.dropped) as usize;
            let encoded = self.bytes.range(start..start + length).copied().collect();
            Record { seq, place, kind, encoded }
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    records: Vec<Record>,
    latest: u64,
    lost: u64,
}

impl Events {
    pub fn save(&self, with_records: bool) -> Saved {
        let ring = self.ring.lock();
        let records = if with_records { ring.after(0).collect() } else { Vec::new() };
        Saved { records, latest: ring.latest, lost: ring.lost }
    }

    pub fn restore(&self, Saved { mut records, mut latest, mut lost }: Saved, has_crashed: bool) {
        if has_crashed {
            records.clear();
            latest = after_crash(latest);
            lost = latest;
        }
        let mut ring = Ring { latest, lost, ..Ring::default() };
        records.into_iter().for_each(|record| ring.push(record));
        *self.ring.lock() = ring;
    }

    pub fn lost(&self) -> u64 {
        self.ring.lock().lost
    }

    pub fn publish(&self, place: Place, event: EventKind) {
        let mut ring = self.ring.lock();
        ring.latest += 1;
        let (seq, kind) = (ring.latest, event.event_type());
        ring.push(Record { seq, place, kind, encoded: encode_event(seq, event) });
        self.published.notify_waiters();
    }

    /// The seq of the newest event.
    pub fn latest(&self) -> u64 {
        self.ring.lock().latest
    }

    /// Waits for events after `seq`, and gives a few of those that are still kept.
    /// `None` once the server has stopped and all were given.
    pub async fn after(&self, seq: u64) -> Option<Vec<Record>> {
        loop {
            let published = self.published.notified();
            {
                let (ring, mut batch, mut bytes) = (self.ring.lock(), Vec::new(), 0);
                let mut records = ring.after(seq);
                while bytes < BATCH_BYTES
                    && let Some(record) = records.next()
                {
                    bytes += record.encoded.len();
                    batch.push(record);
                }
                if !batch.is_empty() {
                    return Some(batch);
                } else if ring.closed {
                    return None;
                }
            }
            published.await;
        }
    }

    pub fn close(&self) {
        self.ring.lock().closed = true;
        self.published.notify_waiters();
    }

    pub fn records_output(&self) -> bool {
        self.records_output.load(Ordering::Relaxed)
    }

    pub fn record_output(&self, on: bool) {
        self.records_output.store(on, Ordering::Relaxed);
    }
}
