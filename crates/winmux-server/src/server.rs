//! The server's life: accepting clients until nothing is left to serve, or another takes over.

use std::cell::RefCell;
use std::convert::Infallible;
use std::io;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, RwLock, RwLockWriteGuard, SetOnce, mpsc};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, sleep_until, timeout};
use winmux_os::ipc::{Endpoint, Listener};
use winmux_os::keeper::{Keeper, Legacy};

use crate::checkpoint;
use crate::connection::Client;
use crate::live::Notice;
use crate::model::State;

/// How long a new server waits for the client that started it.
const FIRST_CLIENT: Duration = Duration::from_secs(10);
/// How long programs get to end, and then clients to hear of it, when the server stops.
const FAREWELL: Duration = Duration::from_secs(2);
/// How long an upgrade waits for clients that are not reading.
const STALLED: Duration = Duration::from_millis(500);
/// Accepting fails when descriptors run out, and will fail again until some are closed.
const ACCEPT_RETRY: Duration = Duration::from_millis(20);
const RELEASE_EVERY: Duration = Duration::from_secs(2);

/// A handle to the server, for tasks on its thread.
#[derive(Clone)]
pub struct Server(Rc<Shared>);

#[derive(Default)]
pub struct WeakServer(Weak<Shared>);

impl WeakServer {
    pub fn upgrade(&self) -> Option<Server> {
        self.0.upgrade().map(Server)
    }
}

struct Shared {
    state: RefCell<State>,
    clients: RefCell<Vec<Rc<Client>>>,
    changed: Notify,
    /// Locked for writing while an upgrade waits for open calls to end.
    gate: RwLock<()>,
    successor: SetOnce<PathBuf>,
}

impl Server {
    /// Runs `change` on the model. It must not call `with` again.
    pub fn with<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.0.state.borrow_mut();
        let result = change(&mut state);
        let changes = std::mem::take(&mut state.changes);
        if !changes.is_empty() || state.stopping {
            state.saver.model_changed();
            crate::tmux::notice(self, &mut state, changes);
            crate::attach::refresh(&mut state);
            self.0.changed.notify_waiters();
        }
        if state.saver.is_due && !std::mem::replace(&mut state.saver.is_planned, true) {
            spawn_local(checkpoint::save_soon(self.clone()));
        }
        result
    }

    /// Waits until `check` gives a value, asking again whenever the model or the clients change.
    pub async fn until<T>(&self, mut check: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = self.0.changed.notified();
            let found = check(&mut self.0.state.borrow_mut());
            match found {
                Some(found) => return found,
                None => changed.await,
            }
        }
    }

    /// Waits while new calls are held back.
    pub async fn admit(&self) {
        drop(self.0.gate.read().await);
    }

    pub async fn hold_calls(&self) -> RwLockWriteGuard<'_, ()> {
        self.0.gate.write().await
    }

    pub fn count_bound_calls(&self) -> usize {
        self.0.clients.borrow().iter().map(|client| client.bound_calls().len()).sum()
    }

    /// Leaves everything to a server that `binary` runs.
    pub fn succeed(&self, binary: PathBuf) {
        let _ = self.0.successor.set(binary);
    }

    fn has_clients(&self) -> bool {
        !self.0.clients.borrow().is_empty()
    }

    async fn accept(&self, listener: &mut Listener) {
        let Ok(stream) = listener.accept().await else { return sleep(ACCEPT_RETRY).await };
        let (server, (reader, writer)) = (self.clone(), tokio::io::split(stream));
        let client = Client::new(self.clone(), writer);
        self.0.clients.borrow_mut().push(client.clone());
        spawn_local(async move {
            client.serve(reader).await;
            server.0.clients.borrow_mut().retain(|other| !Rc::ptr_eq(other, &client));
            server.0.changed.notify_waiters();
        });
    }

    async fn hear(self, mut notices: mpsc::UnboundedReceiver<Notice>) {
        while let Some(notice) = notices.recv().await {
            let server = self.clone();
            // A task each, so that a panic in one leaves the others to be heard.
            spawn_local(async move {
                match notice {
                    Notice::Exited(terminal) => server.with(|state| state.program_exited(terminal)),
                    Notice::Untidy(live) => {
                        if live.tidy().await {
                            server.with(|state| state.saver.release(live.pty_id));
                        }
                    }
                    Notice::DesktopChanged => {
                        server.with(|state| state.saver.is_due = true);
                        server.0.changed.notify_waiters();
                    }
                }
            });
        }
    }

    /// The allocator would keep for good what closed panes and finished calls have freed.
    async fn release_memory(self) {
        loop {
            let changed = self.0.changed.notified();
            sleep(RELEASE_EVERY).await;
            winmux_os::release_memory();
            changed.await;
        }
    }

    /// Resolves when the server is told to stop, or has no more reason to run.
    async fn finished(&self) {
        let is_finished =
            |state: &State| state.stopping || (!self.has_clients() && !state.is_needed());
        loop {
            let expiry = self.with(|state| state.graves.expire());
            let reason = self.until(|state| {
                (is_finished(state) || state.graves.expire() != expiry).then_some(())
            });
            tokio::select! {
                () = reason => {}
                () = sleep_until(expiry.unwrap_or_else(Instant::now).into()), if expiry.is_some() => {}
            }
            if self.with(|state| is_finished(state)) {
                return;
            }
        }
    }

    /// Gives the binary that is to take over, if one is.
    async fn serve(&self, mut listener: Listener) -> Option<PathBuf> {
        if !self.with(|state| state.is_needed()) {
            let _ = timeout(FIRST_CLIENT, self.accept(&mut listener)).await;
        }
        tokio::select! {
            biased;
            binary = self.0.successor.wait() => return Some(binary.clone()),
            () = self.finished() => {}
            () = winmux_os::terminated() => {}
            () = async { loop { self.accept(&mut listener).await } } => {}
        }
        drop(listener);
        self.with(|state| state.saver.keeper.stop());
        self.with(State::stop);
        let _ =
            timeout(FAREWELL, self.until(|state| state.programs.is_empty().then_some(()))).await;
        self.with(|state| state.events.close());
        let _ = timeout(FAREWELL, self.until(|_| (!self.has_clients()).then_some(()))).await;
        None
    }

    fn start(
        endpoint: Endpoint,
        keeper: Keeper,
        legacy: Legacy,
    ) -> Result<(Self, Listener), String> {
        let (notices, inbox) = mpsc::unbounded_channel();
        let listener = Listener::bind(&endpoint).map_err(|error| error.to_string())?;
        let state = RefCell::new(State::new(endpoint, legacy.scratch.clone(), keeper, notices));
        let (clients, changed, gate, successor) = Default::default();
        let server = Server(Rc::new(Shared { state, clients, changed, gate, successor }));
        server.with(|state| {
            state.server = WeakServer(Rc::downgrade(&server.0));
            checkpoint::restore(&server, state, legacy)
        })?;
        spawn_local(server.clone().hear(inbox));
        spawn_local(server.clone().release_memory());
        Ok((server, listener))
    }

    async fn hand_over(&self, binary: PathBuf) {
        checkpoint::hand_over(&mut self.0.state.borrow_mut(), binary);
        let clients = self.0.clients.take();
        clients.iter().for_each(|client| client.hand_over());
        let flushed = async {
            for client in &clients {
                client.flushed().await;
            }
        };
        let _ = timeout(STALLED, flushed).await;
    }
}

/// Serves `endpoint` for the keeper that started this process, and then ends the process.
pub fn run(endpoint: Endpoint) -> io::Result<Infallible> {
    crate::log::note_panics();
    let (keeper, legacy) = Keeper::join()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let tasks = LocalSet::new();
    let succeeded = tasks.block_on(&runtime, async {
        let started = Server::start(endpoint, keeper.clone(), legacy);
        keeper.report_start(started.as_ref().map(drop).map_err(String::clone));
        let (server, listener) = started.ok()?;
        Some((server.serve(listener).await?, server))
    });
    if let Some((binary, server)) = &succeeded {
        runtime.block_on(server.hand_over(binary.clone()));
    }
    // Dropping the tasks would undo what they were doing.
    std::process::exit(0)
}
