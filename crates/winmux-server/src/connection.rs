//! One client: its greeting, its concurrent calls, and their replies.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::{AbortHandle, spawn_local};
use winmux_protocol::wire::{self, CallId, Caller, Head, Hello, Request};
use winmux_protocol::{Code, Command, Error, Result, VERSION};

use crate::commands;
use crate::model::State;
use crate::server::Server;

const MAX_CALLS: usize = 10_000;
/// Streamed frames that may wait in each direction before their sender does.
const BACKLOG: usize = 4;

/// Frames, and the room that they take until they are written. None at all ends the connection.
type Outgoing = (Vec<u8>, Option<OwnedSemaphorePermit>);

/// What a handler has to work with. The handler is dropped if its client cancels or leaves.
pub struct Context {
    pub server: Server,
    pub caller: Rc<Caller>,
    id: CallId,
    client: Rc<Client>,
    input: Mutex<mpsc::Receiver<Vec<u8>>>,
    progress: Option<ByteBuf>,
    /// Whether the call would be lost with this server.
    is_bound: Rc<Cell<bool>>,
}

impl Context {
    /// Runs `change` on the model.
    pub fn with<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        self.server.with(change)
    }

    /// Streams one value to the client, waiting if it is slow.
    pub async fn send(&self, item: &impl Serialize) -> Result<()> {
        self.stream(Head::Item(self.id).frame(item)?).await
    }

    /// Has the client take this call to the next server, if this one goes. There the handler runs
    /// again, and finds `progress` in [`Self::resumed`].
    pub fn resumable(&self, progress: &impl Serialize) -> Result<()> {
        self.client.write(Head::resumable(self.id, progress, None)?);
        self.is_bound.set(false);
        Ok(())
    }

    /// Streams encoded items in one write. Each shares its frame with the progress after it, so
    /// that it is neither lost nor repeated.
    pub async fn send_resumable(
        &self,
        steps: impl IntoIterator<Item = (Option<Vec<u8>>, impl Serialize)>,
    ) -> Result<()> {
        let mut frames = Vec::new();
        for (item, progress) in steps {
            frames.append(&mut Head::resumable(self.id, &progress, item.as_deref())?);
        }
        self.is_bound.set(false);
        if frames.is_empty() { Ok(()) } else { self.stream(frames).await }
    }

    pub fn resumed<T: DeserializeOwned>(&self) -> Option<T> {
        crate::checkpoint::decode(self.progress.as_ref()?).ok()
    }

    /// The next bytes that the client sends to this call, or `None` at their end.
    pub async fn input(&self) -> Option<Vec<u8>> {
        self.input.lock().await.recv().await.filter(|bytes| !bytes.is_empty())
    }

    /// Whether the connection has ended, which a cancelled call can then tell.
    pub fn has_left(&self) -> bool {
        self.client.has_left.get()
    }

    /// The frame that ends this call.
    pub fn done(&self, result: Result<impl Serialize>) -> Result<Vec<u8>> {
        Head::Done(self.id).frame(&result?)
    }

    async fn stream(&self, frame: Vec<u8>) -> Result<()> {
        let room = self.client.room.clone().acquire_owned().await.ok();
        Ok(self
            .client
            .outbox
            .send((frame, room))
            .map_err(|_| std::io::Error::other("the client has gone"))?)
    }

    async fn run(&self, command: Command) -> Result<Vec<u8>> {
        self.server.admit().await;
        self.is_bound.set(self.progress.is_none());
        let ended = contain(commands::run(self, command)).await;
        self.with(State::save_before_reply);
        ended
    }
}

/// A panic costs the command, and nothing else.
async fn contain<T>(handler: impl Future<Output = Result<T>>) -> Result<T> {
    let mut handler = pin!(handler);
    let contained = std::future::poll_fn(|task| {
        catch_unwind(AssertUnwindSafe(|| handler.as_mut().poll(task))).unwrap_or_else(|_| {
            crate::log::note("a command failed with that panic".into());
            let hint = "this is a fault in winmux; please report it, with `winmux server log`";
            Poll::Ready(Err(Error::new(Code::Internal, "the command panicked", hint)))
        })
    });
    contained.await
}

struct Call {
    task: AbortHandle,
    input: mpsc::Sender<Vec<u8>>,
    is_bound: Rc<Cell<bool>>,
}

impl Drop for Call {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub struct Client {
    server: Server,
    outbox: mpsc::UnboundedSender<Outgoing>,
    room: Arc<Semaphore>,
    calls: RefCell<HashMap<CallId, Call>>,
    has_left: Cell<bool>,
}

fn mismatch(hello: &Hello) -> Error {
    let message = format!(
        "this client is winmux {} (protocol {}), and the server is winmux {VERSION} (protocol {})",
        hello.version,
        hello.protocol,
        wire::PROTOCOL
    );
    let hint = "`winmux server upgrade` makes the server this version, and keeps every pane";
    Error::new(Code::VersionMismatch, message, hint)
}

impl Client {
    /// The writer is not one of the server's local tasks, so it can finish after they have stopped.
    pub fn new(server: Server, mut writer: impl AsyncWrite + Send + Unpin + 'static) -> Rc<Self> {
        let (outbox, mut frames) = mpsc::unbounded_channel::<Outgoing>();
        tokio::spawn(async move {
            while let Some((frame, _room)) = frames.recv().await
                && !frame.is_empty()
                && writer.write_all(&frame).await.is_ok()
            {}
        });
        Rc::new(Client {
            server,
            outbox,
            room: Arc::new(Semaphore::new(BACKLOG)),
            calls: RefCell::default(),
            has_left: Cell::new(false),
        })
    }

    pub async fn serve(self: &Rc<Self>, reader: impl AsyncRead + Unpin) {
        let ended = self.read(BufReader::new(reader)).await;
        self.has_left.set(true);
        self.calls.take();
        if let Err(error) = ended {
            self.fail(wire::CONNECTION, &error);
        }
        self.write(Vec::new());
        self.flushed().await;
    }

    /// Resolves once the connection's last frame is written, or cannot be.
    pub async fn flushed(&self) {
        self.outbox.closed().await;
    }

    /// The calls that would be lost with this server.
    pub fn bound_calls(&self) -> Vec<CallId> {
        let calls = self.calls.borrow();
        calls.iter().filter(|(_, call)| call.is_bound.get()).map(|(id, _)| *id).collect()
    }

    /// Sends the client on to the next server.
    pub fn hand_over(&self) {
        let ended = Error::new(
            Code::Lost,
            "a forced upgrade of the server ended this call",
            "make it again",
        );
        self.bound_calls().into_iter().for_each(|id| self.fail(id, &ended));
        Head::Handover
            .frame(&())
            .into_iter()
            .chain([Vec::new()])
            .for_each(|frame| self.write(frame));
    }

    fn write(&self, frame: Vec<u8>) {
        let _ = self.outbox.send((frame, None));
    }

    fn fail(&self, id: CallId, error: &Error) {
        Head::Failed(id).frame(error).into_iter().for_each(|frame| self.write(frame));
    }

    async fn read(self: &Rc<Self>, mut reader: impl AsyncRead + Unpin) -> Result<()> {
        let Some(frame) = wire::read(&mut reader, wire::MAX_REQUEST).await? else { return Ok(()) };
        let greeting = &mut &frame[..];
        let hello: Hello = wire::take(greeting)?;
        let caller = Rc::new(wire::take(greeting).map_err(|_| mismatch(&hello))?);
        while let Some(frame) = wire::read(&mut reader, wire::MAX_REQUEST).await? {
            let frame = &mut &frame[..];
            let id = wire::take(frame)?;
            match wire::take(frame) {
                Ok(Request::Start(
                    command @ (Command::ServerUpgrade(_) | Command::ServerStatus(_)),
                )) => self.start(id, command, None, &caller)?,
                _ if hello.protocol != wire::PROTOCOL => return Err(mismatch(&hello)),
                Ok(Request::Start(command)) => self.start(id, command, None, &caller)?,
                Ok(Request::Resume(command, progress)) => {
                    self.start(id, command, Some(progress), &caller)?
                }
                Ok(Request::Input(bytes)) => {
                    let input = self.calls.borrow().get(&id).map(|call| call.input.clone());
                    if let Some(input) = input {
                        let _ = input.send(bytes).await;
                    }
                }
                Ok(Request::Cancel) => drop(self.calls.borrow_mut().remove(&id)),
                Err(error) if hello.version == VERSION => self.fail(id, &error),
                Err(_) => self.fail(id, &mismatch(&hello)),
            }
        }
        Ok(())
    }

    fn start(
        self: &Rc<Self>,
        id: CallId,
        command: Command,
        progress: Option<ByteBuf>,
        caller: &Rc<Caller>,
    ) -> Result<()> {
        if self.calls.borrow().len() >= MAX_CALLS {
            let message = format!("more than {MAX_CALLS} calls are open on one connection");
            return Err(Error::new(Code::TooLarge, message, "let some end before making more"));
        }
        let ((input, inbox), is_bound) = (mpsc::channel(BACKLOG), Rc::new(Cell::new(false)));
        let (server, caller, client) = (self.server.clone(), caller.clone(), self.clone());
        let cx = Context {
            server,
            caller,
            id,
            client,
            input: Mutex::new(inbox),
            progress,
            is_bound: is_bound.clone(),
        };
        let task = spawn_local(async move {
            match cx.run(command).await {
                Ok(frame) => cx.client.write(frame),
                Err(error) => cx.client.fail(id, &error),
            }
            cx.client.calls.borrow_mut().remove(&id);
        });
        self.calls.borrow_mut().insert(id, Call { task: task.abort_handle(), input, is_bound });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_one_command_and_frees_the_model() {
        let model = RefCell::new(Vec::<u8>::new());
        let failed = contain(async { Ok(model.borrow_mut().remove(0)) }).await;
        assert_eq!(failed.unwrap_err().code, Code::Internal);
        assert_eq!(contain(async { Ok(model.borrow_mut().len()) }).await.unwrap(), 0);
    }
}
