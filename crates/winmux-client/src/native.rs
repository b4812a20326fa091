//! What all native commands share: finding one, parsing only its flags, and printing.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufWriter, Read, Write};

use clap::error::{ContextKind, ContextValue};
use serde::Serialize;
use winmux_protocol::agent::Act;
use winmux_protocol::{self as protocol, Call, Code, Error, Result};

use crate::agent::{AgentCommand, LayoutCommand};
use crate::capture::CaptureCommand;
use crate::connection::Server;
use crate::globals::Globals;
use crate::terminals::ServerCommand;

const MAX_INPUT: u64 = 16 << 20;

/// A command as the command line runs it.
pub trait Native: clap::Args {
    /// Whether it can run on several hosts at once.
    const FANS_OUT: bool = false;

    /// Gives the exit status.
    fn run(self, cli: &Cli) -> Result<i32>;
}

pub fn find(name: &str) -> Option<Entry> {
    Some(match name {
        "exec" => entry::<protocol::Exec>(),
        "wait" => entry::<protocol::Wait>(),
        "capture" => entry::<CaptureCommand>(),
        "subscribe" => entry::<protocol::Subscribe>(),
        "spawn" => entry::<protocol::Spawn>(),
        "submit" => entry::<protocol::Submit>(),
        "status" => entry::<protocol::Status>(),
        "agent" => entry::<AgentCommand>(),
        "layout" => entry::<LayoutCommand>(),
        "focus" | "move" | "swap" | "resize" | "snap" | "float" | "fullscreen" | "tab" => VERB,
        "desktop" => entry::<protocol::Desktop>(),
        "kill" => entry::<protocol::Kill>(),
        "template" => entry::<crate::templates::TemplateCommand>(),
        "mcp" => entry::<crate::mcp::Mcp>(),
        "shim" => entry::<crate::shim::Shim>(),
        "server" => entry::<ServerCommand>(),
        "doctor" => entry::<crate::doctor::Doctor>(),
        "completions" => entry::<crate::manual::Completions>(),
        "manual" => entry::<crate::manual::Manual>(),
        _ => return None,
    })
}

pub struct Entry {
    pub run: fn(&Globals, &[OsString]) -> i32,
    /// The command's flags, under this name.
    pub parser: fn(&'static str) -> clap::Command,
}

fn entry<C: Native>() -> Entry {
    Entry { run: run::<C>, parser: parser::<C> }
}

/// The verbs are the subcommands of one command that has no name.
const VERB: Entry = Entry {
    run: |globals, args| run::<Act>(globals, &[&[OsString::new()], args].concat()),
    parser: |name| {
        let act = parser::<Act>(name);
        let verb = act.find_subcommand(name).cloned().unwrap_or_default();
        verb.args(act.get_arguments()).display_order(None)
    },
};

fn parser<C: Native>(name: &'static str) -> clap::Command {
    let json = clap::Arg::new("json").long("json").global(true).help("Print the result as JSON");
    C::augment_args(clap::Command::new(name)).arg(json.action(clap::ArgAction::SetTrue))
}

pub struct Cli {
    pub server: Server,
    /// The hosts after the first, for a command that fans out.
    pub others: Vec<Server>,
    pub json: bool,
}

fn run<C: Native>(globals: &Globals, args: &[OsString]) -> i32 {
    let name = format!("winmux {}", args[0].display());
    let mut parser = parser::<C>("winmux").bin_name(name.trim_end());
    let parsed = parser.try_get_matches_from_mut(args).and_then(|mut matches| {
        Ok((matches.get_flag("json"), C::from_arg_matches_mut(&mut matches)?))
    });
    let (json, command) = match parsed {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() && args.iter().any(|arg| arg == "--json") => {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            return report(&Error::usage(cause.trim_start_matches("error: ")), true);
        }
        Err(error) => with_example(error, &parser, args).exit(),
    };
    let ran = globals
        .servers(C::FANS_OUT)
        .and_then(|(server, others)| command.run(&Cli { server, others, json }));
    ran.unwrap_or_else(|error| report(&error, json))
}

/// The example shows what a usage line does not: that a command is quoted, and a target follows `-t`.
fn with_example(mut error: clap::Error, parser: &clap::Command, args: &[OsString]) -> clap::Error {
    let command = args.get(1).and_then(|word| parser.find_subcommand(word)).unwrap_or(parser);
    if let (Some(usage), Some(example)) = (error.get(ContextKind::Usage), command.get_after_help())
    {
        let usage = ContextValue::StyledStr(format!("{usage}\n{example}").into());
        error.insert(ContextKind::Usage, usage);
    }
    error
}

/// Prints a failure, and gives its exit status.
pub fn report(error: &Error, json: bool) -> i32 {
    if json {
        let _ = print_json(&serde_json::json!({ "error": error }));
    } else {
        let _ = writeln!(io::stderr(), "winmux: {}\n  {}", error.message, error.hint);
    }
    error.exit_status()
}

impl Cli {
    pub fn call<C: Call>(&self, call: C) -> Result<C::Output> {
        crate::connection::call(&self.server, call)
    }

    /// Prints a result: as JSON if that was asked for, or else as `text`.
    pub fn show<T: Serialize, D: Display>(
        &self,
        result: &T,
        text: impl FnOnce() -> D,
    ) -> Result<i32> {
        if self.json { print_json(result) } else { print(text()) }.map(|()| 0)
    }
}

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(32 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // The reader has all that it wants, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(141),
        written => Ok(written?),
    }
}

pub fn print(text: impl Display) -> Result<()> {
    to_stdout(|out| write!(out, "{text}"))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    to_stdout(|out| {
        serde_json::to_writer(&mut *out, value)?;
        out.write_all(b"\n")
    })
}

/// Each item on a line of its own.
pub fn lines(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    items.into_iter().fold(String::new(), |text, item| text + item.as_ref() + "\n")
}

pub fn read_stdin() -> Result<String> {
    read_text(io::stdin(), "standard input")
}

/// The text of `source`, in whichever Unicode encoding its BOM names.
pub fn read_text(source: impl Read, name: &str) -> Result<String> {
    winmux_common::read_text(source, MAX_INPUT).map_err(|error| {
        let code =
            if error.kind() == io::ErrorKind::FileTooLarge { Code::TooLarge } else { Code::Usage };
        Error::new(code, format!("cannot read {name}: {error}"), "send less, as UTF-8")
    })
}
