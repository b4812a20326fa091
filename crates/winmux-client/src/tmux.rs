//! tmux's commands on the command line. The server parses them.

use std::ffi::OsString;
use std::io::{self, Read, Write};

use winmux_os::console::{self, Console};
use winmux_protocol::tmux::{Tmux, TmuxItem, TmuxResult, Tty};
use winmux_protocol::{Code, NATIVE_COMMANDS, Result, VERSION};
use winmux_tmux::Spec;

use crate::attach::Attached;
use crate::connection::{Connection, Reply, Sender, Server, Start};
use crate::globals::Globals;
use crate::native::{print, report, to_stdout};

/// What `-CC` puts around control mode, so that a terminal can tell it from text.
const CONTROL_STRING: [&str; 2] = ["\x1bP1000p", "\x1b\\"];

pub fn run(globals: &Globals, argv: &[OsString]) -> Result<i32> {
    if globals.version {
        let (name, version) =
            if globals.as_tmux { ("tmux", winmux_tmux::VERSION) } else { ("winmux", VERSION) };
        return print(format_args!("{name} {version}\n")).map(|()| 0);
    }
    let text = |word: &OsString| word.to_string_lossy().into_owned();
    let mut argv: Vec<_> = argv.iter().map(text).collect();
    let specs = commands(&argv);
    let is_list = matches!(specs[..], [Ok(spec)] if spec.name.starts_with("list-"));
    let json = argv
        .iter()
        .position(|word| is_list && word == "--json")
        .map(|at| argv.remove(at))
        .is_some();
    let starts = !globals.no_start
        && (argv.is_empty() || specs.iter().flatten().any(|spec| spec.starts_server()));
    let size = (starts && globals.control == 0).then(console::size).flatten();
    let (server, _) = globals.servers(false)?;
    let call = Tmux {
        argv,
        as_tmux: globals.as_tmux,
        control: globals.control > 0,
        json,
        terminal: size.map(|(cols, rows)| Tty {
            name: console::name(),
            identity: server.remote.is_none().then(console::identity).flatten(),
            cols,
            rows,
        }),
    };
    let opened = open(&server, call, starts);
    let complaint = match opened.and_then(|connection| converse(connection, globals.control > 1)) {
        Ok(result) if json && result.status != 0 => {
            let error = winmux_protocol::Error::new(
                Code::NotFound,
                result.stderr.trim_end(),
                "see `winmux list-commands`",
            );
            return Ok(report(&error, true));
        }
        Ok(result) => {
            complain(globals, &result.stderr);
            return Ok(result.status);
        }
        Err(error) if json || error.code == Code::Unreachable => return Ok(report(&error, json)),
        Err(error) if error.code != Code::NoServer => error.message,
        Err(_) if let Some(Err(unknown)) = specs.first().filter(|_| !globals.as_tmux) => {
            unknown.clone()
        }
        Err(error) if error.message.starts_with("no server") => error.message,
        Err(_) => "server exited unexpectedly".into(),
    };
    complain(globals, &(complaint + "\n"));
    Ok(1)
}

/// tmux's own words, and for a mistyped command the nearest one, which may be a native one.
fn complain(globals: &Globals, complaint: &str) {
    let _ = io::stderr().write_all(complaint.as_bytes());
    if let Some(typo) = complaint.strip_prefix("unknown command: ").filter(|_| !globals.as_tmux) {
        let native = NATIVE_COMMANDS.iter().map(|(name, _)| *name);
        let names = native.chain(winmux_tmux::COMMANDS.iter().map(|spec| spec.name));
        let nearest = winmux_common::suggest(typo.trim_end(), names);
        let _ = writeln!(io::stderr(), "  {nearest} `winmux --help` lists the commands");
    }
}

/// The commands of a chain, as far as they can be told without the server's aliases.
fn commands(argv: &[String]) -> Vec<winmux_tmux::Result<&'static Spec>> {
    let chain = argv.split_inclusive(|word| word.ends_with(';') && !word.ends_with("\\;"));
    chain.map(|words| Spec::find(words[0].trim_end_matches(';'))).collect()
}

/// As in tmux, a server that is started here takes the caller's whole environment as its global one.
pub fn open(server: &Server, call: Tmux, starts: bool) -> Result<Connection> {
    Connection::open(
        server,
        call.into(),
        if starts { Start::WithEnvironment } else { Start::Never },
    )
}

/// Prints the call's output and feeds it input. `wrapped` is `-CC`, which also turns echo off.
fn converse(mut connection: Connection, wrapped: bool) -> Result<TmuxResult> {
    let [opening, closing] = if wrapped { CONTROL_STRING } else { [""; 2] };
    let console = wrapped.then(Console::open).and_then(io::Result::ok);
    let mut pending = Vec::from(opening);
    let mut show = |bytes: Vec<u8>| {
        let mut bytes =
            if pending.is_empty() { bytes } else { [std::mem::take(&mut pending), bytes].concat() };
        if console.is_some() {
            bytes = bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        }
        to_stdout(|out| out.write_all(&bytes))
    };
    // What is printed while the terminal is attached waits until it is not.
    let (mut attached, mut held) = (None, Vec::new());
    let mut talk = || loop {
        match connection.next::<TmuxItem, TmuxResult>()? {
            Reply::Item(TmuxItem::Attach { borrowed }) => match &attached {
                Some(attached) => Attached::greet(attached),
                None => attached = Some(Attached::new(connection.sender()?, borrowed)?),
            },
            Reply::Item(TmuxItem::Draw(frame)) => {
                attached.iter().try_for_each(|attached| attached.draw(&frame))?;
            }
            Reply::Item(TmuxItem::Stdout(bytes)) if attached.is_some() => held.extend(bytes),
            Reply::Item(TmuxItem::Stdout(bytes)) => show(bytes)?,
            Reply::Item(TmuxItem::WantInput) => {
                let sender = connection.sender()?;
                std::thread::spawn(move || forward_input(&sender));
            }
            Reply::Done(mut result) => {
                attached = None;
                held.extend(result.stdout.drain(..).chain(closing.bytes()));
                return show(std::mem::take(&mut held)).map(|()| result);
            }
        }
    };
    let result = talk();
    console.inspect(Console::restore);
    result
}

fn forward_input(sender: &Sender) {
    let mut bytes = vec![0; 1 << 16];
    loop {
        let count = io::stdin().read(&mut bytes).unwrap_or(0);
        if sender.send(bytes[..count].into()).is_err() || count == 0 {
            return;
        }
    }
}
