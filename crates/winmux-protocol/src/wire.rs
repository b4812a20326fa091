//! Framing. A frame is a little-endian `u32` length and that many bytes of MessagePack.
//!
//! A client sends [`Hello`] and then any number of [`Request`]s, without waiting in between.
//! Each frame from the server is a [`Head`] followed by a value whose type the caller knows.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Code, Command, Error, Result, VERSION};

/// Raised when a change makes older peers misread this build. Whatever it takes to call
/// `ServerStatus` and `ServerUpgrade` must never change, since that is how versions come to agree.
pub const PROTOCOL: u32 = 2;
pub const MAX_REQUEST: usize = 32 << 20;
pub const MAX_REPLY: usize = 512 << 20;
/// The id of a failure that concerns the whole connection. Calls are numbered from 1.
pub const CONNECTION: CallId = 0;

pub type CallId = u64;
pub type Environment = Vec<(OsString, OsString)>;

/// The first frame, whose shape never changes. A [`Caller`] follows it in the same frame.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub version: String,
}

impl Hello {
    pub fn current() -> Self {
        Hello { protocol: PROTOCOL, version: VERSION.into() }
    }

    pub fn frame(&self, caller: &impl Serialize) -> Result<Vec<u8>> {
        frame(self, caller, MAX_REQUEST)
    }
}

/// The process on the other end of a connection.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caller {
    pub pid: u32,
    pub cwd: OsString,
    pub env: Environment,
    /// Whether it relays for another machine, and so may vanish without meaning to leave.
    #[serde(default)]
    pub is_remote: bool,
    /// The winmux that relays for a remote caller.
    #[serde(default)]
    pub relay: Option<PathBuf>,
}

impl Caller {
    pub fn this_process() -> Self {
        Caller {
            pid: std::process::id(),
            // A caller whose directory was deleted can still run whatever needs none.
            cwd: std::env::current_dir().unwrap_or_default().into(),
            env: std::env::vars_os().collect(),
            is_remote: false,
            relay: None,
        }
    }

    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.env.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_os_str())
    }

    /// `path` as the caller means it: relative to the caller's directory.
    pub fn path(&self, path: impl AsRef<std::path::Path>) -> PathBuf {
        PathBuf::from(&self.cwd).join(path)
    }

    /// The frame that opens a connection.
    pub fn greeting(&self) -> Result<Vec<u8>> {
        Hello::current().frame(self)
    }
}

/// What a client asks of the call with this frame's id.
#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "one lives briefly for each frame")]
pub enum Request {
    Start(Command),
    /// Carries on a call that an earlier server made [`Head::Resumable`], with these bytes.
    Resume(Command, ByteBuf),
    /// Bytes for a call that reads input. No bytes means the end of it.
    Input(#[serde(with = "serde_bytes")] Vec<u8>),
    Cancel,
}

impl Request {
    pub fn frame(&self, id: CallId) -> Result<Vec<u8>> {
        frame(&id, self, MAX_REQUEST)
    }
}

/// What the rest of a server's frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Head {
    /// One of a stream of values; more frames follow.
    Item(CallId),
    /// The command's result.
    Done(CallId),
    /// An [`Error`].
    Failed(CallId),
    /// Bytes that let another server carry on from here, and perhaps an item after them.
    Resumable(CallId),
    /// The last frame before an upgrade. Each open call is resumable, or was never started.
    Handover,
}

impl Head {
    pub fn frame(self, body: &impl Serialize) -> Result<Vec<u8>> {
        frame(&self, body, MAX_REPLY)
    }

    /// The frame that makes a call resumable from `progress`, which is after `item`. That is
    /// MessagePack already, so that many calls can share the work of encoding it.
    pub fn resumable(
        id: CallId,
        progress: &impl Serialize,
        item: Option<&[u8]>,
    ) -> Result<Vec<u8>> {
        let progress = ByteBuf::from(rmp_serde::to_vec_named(progress).map_err(io::Error::other)?);
        let mut frame = Head::Resumable(id).frame(&(progress, ()))?;
        if let Some(item) = item {
            // In place of the nil, which is one byte.
            frame.pop();
            frame.extend_from_slice(item);
        }
        sealed(frame, MAX_REPLY)
    }
}

/// A server's frame that is not a failure.
pub enum Reply<Item, Output> {
    Item(Item),
    Done(Output),
}

/// A call as its client keeps it, so that it can outlive a server.
pub struct OpenCall {
    command: Command,
    progress: Option<ByteBuf>,
    is_started: bool,
}

impl OpenCall {
    /// The call, and the request that starts it.
    pub fn new(command: Command) -> (Self, Request) {
        (
            OpenCall { command: command.clone(), progress: None, is_started: true },
            Request::Start(command),
        )
    }

    /// What to send to the next server, now that the call has failed with `error`. That error
    /// stands unless the server has gone, and the call was resumable or never started.
    pub fn retry(&mut self, error: &Error) -> Result<Request> {
        let was_started = std::mem::replace(&mut self.is_started, true);
        match self.progress.clone() {
            _ if *error != Error::server_gone() => Err(error.clone()),
            Some(progress) => Ok(Request::Resume(self.command.clone(), progress)),
            None if was_started => Err(error.clone()),
            None => Ok(Request::Start(self.command.clone())),
        }
    }

    /// Notes that the request never left.
    pub fn unsent(&mut self) {
        self.is_started = false;
    }

    /// Takes in a frame from the server, and gives what it holds for the caller.
    pub fn read<Item: DeserializeOwned, Output: DeserializeOwned>(
        &mut self,
        mut frame: &[u8],
    ) -> Result<Option<Reply<Item, Output>>> {
        Ok(match take(&mut frame)? {
            Head::Item(_) => Some(Reply::Item(take(&mut frame)?)),
            Head::Done(_) => Some(Reply::Done(take(&mut frame)?)),
            Head::Failed(_) => return Err(take(&mut frame)?),
            Head::Resumable(_) => {
                let (progress, item): (_, Option<Item>) = take(&mut frame)?;
                self.progress = Some(progress);
                item.map(Reply::Item)
            }
            Head::Handover => {
                self.unsent();
                return Err(Error::server_gone());
            }
        })
    }
}

fn frame(head: &impl Serialize, body: &impl Serialize, limit: usize) -> Result<Vec<u8>> {
    let mut frame = vec![0; 4];
    rmp_serde::encode::write_named(&mut frame, head)
        .and_then(|()| rmp_serde::encode::write_named(&mut frame, body))
        .map_err(io::Error::other)?;
    sealed(frame, limit)
}

/// Fills in the length.
fn sealed(mut frame: Vec<u8>, limit: usize) -> Result<Vec<u8>> {
    let length = within(frame.len() - 4, limit)? as u32;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

fn within(length: usize, limit: usize) -> Result<usize> {
    if length > limit {
        let message = format!("a message of {length} bytes is over the limit of {limit}");
        return Err(Error::new(Code::TooLarge, message, "send or ask for less at a time"));
    }
    Ok(length)
}

/// The length of the frame that starts with `prefix`.
pub fn length(prefix: [u8; 4], limit: usize) -> Result<usize> {
    within(u32::from_le_bytes(prefix) as usize, limit)
}

/// Reads one frame, or `None` if the stream ends before it.
pub async fn read(
    stream: &mut (impl tokio::io::AsyncRead + Unpin),
    limit: usize,
) -> Result<Option<Vec<u8>>> {
    use tokio::io::AsyncReadExt;
    let mut prefix = [0; 4];
    match stream.read_exact(&mut prefix).await {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    };
    let mut frame = vec![0; length(prefix, limit)?];
    stream.read_exact(&mut frame).await?;
    Ok(Some(frame))
}

/// The same with no runtime, and `None` however the stream ends.
pub fn read_blocking(stream: &mut impl io::Read, limit: usize) -> Result<Option<Vec<u8>>> {
    let mut prefix = [0; 4];
    let Ok(()) = stream.read_exact(&mut prefix) else { return Ok(None) };
    let mut frame = vec![0; length(prefix, limit)?];
    Ok(stream.read_exact(&mut frame).ok().map(|()| frame))
}

/// Takes the next value off the front of a frame.
pub fn take<T: DeserializeOwned>(frame: &mut &[u8]) -> Result<T> {
    rmp_serde::from_read(frame).map_err(|error| {
        let message = format!("winmux {VERSION} cannot read a message: {error}");
        Error::new(Code::VersionMismatch, message, "use one version for client and server")
    })
}
