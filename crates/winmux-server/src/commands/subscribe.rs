//! `subscribe`. Output and state events cost work, so they are made only while someone wants them.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize, Serializer};
use tokio::task::spawn_local;
use winmux_protocol::{EventKind, EventType, Result, Subscribe};

use crate::connection::Context;
use crate::events::{Events, Place, encode_event};
use crate::model::{Scope, State};
use crate::server::Server;

/// How long events are still made after their last subscriber left, so that it can resume.
const RESUME_WITHIN: Duration = Duration::from_secs(60);
/// How many events of no interest may pass before a subscriber's place to resume from is moved on.
const PROGRESS_EVERY: u64 = 64;
const STATE_POLL: Duration = Duration::from_millis(50);
/// A pane with no input or output for this long is looked at only this often.
const QUIET: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Subscribers {
    output: Demand,
    states: Demand,
}

/// The wish for one costly type of event.
#[derive(Default)]
struct Demand {
    /// Each subscriber holds a copy, and so does the task that makes the events.
    token: RefCell<Weak<()>>,
    /// The latest seq when they began to be made.
    since: std::cell::Cell<u64>,
}

impl Demand {
    /// Joins the demand. If there was none, `supply` starts with a token to hold while it runs.
    fn join(&self, latest: u64, supply: impl FnOnce(Rc<()>)) -> Rc<()> {
        let existing = self.token.borrow().upgrade();
        existing.unwrap_or_else(|| {
            let token = Rc::new(());
            self.token.replace(Rc::downgrade(&token));
            self.since.set(latest);
            supply(token.clone());
            token
        })
    }
}

/// Since when output and states are being published.
#[derive(Serialize, Deserialize)]
pub struct SavedDemands(Option<u64>, Option<u64>);

impl Serialize for Subscribers {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let since = |demand: &Demand| demand.token.borrow().upgrade().map(|_| demand.since.get());
        SavedDemands(since(&self.output), since(&self.states)).serialize(to)
    }
}

impl Subscribers {
    pub fn restore(
        &self,
        server: &Server,
        events: &Events,
        SavedDemands(output, states): SavedDemands,
    ) {
        output.map(|since| self.want_output(server, events, since));
        states.map(|since| self.want_states(server, since));
    }

    fn want_output(&self, server: &Server, events: &Events, since: u64) -> Rc<()> {
        events.record_output(true);
        self.output.join(since, |token| drop(spawn_local(record_output(server.clone(), token))))
    }

    fn want_states(&self, server: &Server, since: u64) -> Rc<()> {
        self.states.join(since, |token| drop(spawn_local(watch_states(server.clone(), token))))
    }
}

/// Calls `tick` regularly, until no subscriber has held `token` for a while.
async fn while_wanted(token: &Rc<()>, every: Duration, mut tick: impl FnMut()) {
    let mut wanted = Instant::now();
    while wanted.elapsed() < RESUME_WITHIN {
        tick();
        tokio::time::sleep(every).await;
        if Rc::strong_count(token) > 1 {
            wanted = Instant::now();
        }
    }
}

async fn record_output(server: Server, token: Rc<()>) {
    while_wanted(&token, QUIET, || {}).await;
    server.with(|state| state.events.record_output(false));
}

async fn watch_states(server: Server, token: Rc<()>) {
    let mut swept = None::<Instant>;
    while_wanted(&token, STATE_POLL, || {
        let all = swept.is_none_or(|swept| swept.elapsed() > QUIET);
        swept = if all { Some(Instant::now()) } else { swept };
        server.with(|state| {
            for mut screen in state.panes.values().map(|pane| pane.live.lock()) {
                if all || screen.last_activity().elapsed() < QUIET {
                    screen.status();
                }
            }
        });
    })
    .await;
}

fn covers(state: &State, scope: Scope, place: Place) -> bool {
    match scope {
        Scope::Pane(pane) => place.pane == Some(pane),
        Scope::Window(window) => place.window == Some(window),
        Scope::Session(id) => {
            let linked =
                |window| state.sessions.get(&id).and_then(|s| s.index_of(window)).is_some();
            place.session == Some(id) || place.window.is_some_and(linked)
        }
    }
}

fn scope_of(state: &State, target: &str) -> Result<Scope> {
    let buried = || state.graves.find(target).map(|grave| Scope::Pane(grave.live.id));
    state.scope(target).or_else(|error| buried().ok_or(error))
}

pub async fn run(cx: &Context, call: Subscribe) -> Result<()> {
    let wants = |kind| call.events.is_empty() || call.events.contains(&kind);
    let (events, resumed) = (cx.with(|state| state.events.clone()), cx.resumed());
    let (since, scope) = match resumed {
        Some((seq, scope)) => (Some(seq), scope),
        None => (
            call.since,
            cx.with(|state| call.target.as_ref().map(|t| scope_of(state, t))).transpose()?,
        ),
    };
    if scope.is_none() {
        crate::desktop::watch(cx, &call.events).await?;
    }
    let latest = events.latest();
    let (_tokens, unrecorded) = cx.with(|State { subscribers, .. }| {
        let output = wants(EventType::PaneOutput)
            .then(|| subscribers.want_output(&cx.server, &events, latest));
        let states =
            wants(EventType::StateChanged).then(|| subscribers.want_states(&cx.server, latest));
        let late = |token: &Option<Rc<()>>, demand: &Demand| {
            token.is_some() && since.is_some_and(|since| since < demand.since.get())
        };
        let unrecorded = late(&output, &subscribers.output) || late(&states, &subscribers.states);
        ((output, states), unrecorded)
    });
    // A seq from the future is one of an unrelated server.
    let foreign = since.is_some_and(|since| since > latest);
    let mut seq = if foreign { 0 } else { since.unwrap_or(latest) };
    let notice = |seq, kind| (Some(encode_event(seq, kind)), (seq, scope));
    match resumed {
        Some(progress) => cx.resumable(&progress)?,
        None => cx.send_resumable([notice(seq, EventKind::Subscribed {})]).await?,
    }
    if unrecorded || foreign || seq < events.lost() {
        seq = seq.max(events.lost());
        cx.send_resumable([notice(seq, EventKind::Gap { missed: None })]).await?;
    }
    while let Some(records) = events.after(seq).await {
        let mut steps = Vec::new();
        for record in records {
            if record.seq > seq + 1 {
                let missed = Some(record.seq - seq - 1);
                steps.push(notice(record.seq - 1, EventKind::Gap { missed }));
            }
            seq = record.seq;
            let in_scope =
                || scope.is_none_or(|scope| cx.with(|state| covers(state, scope, record.place)));
            let event = (wants(record.kind) && in_scope()).then_some(record.encoded);
            if event.is_some() || seq % PROGRESS_EVERY == 0 {
                steps.push((event, (seq, scope)));
            }
        }
        cx.send_resumable(steps).await?;
    }
    Ok(())
}
