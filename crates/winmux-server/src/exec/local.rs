//! Running a command in a shell of this machine.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::TempPath;
use winmux_os::pty::Process;
use winmux_protocol::{Code, Error, Result};

use super::Job;
use super::drawn::Drawn;
use super::recorders::{Marked, Recorder};
use super::recording::Ending;
use crate::live::{Foreground, HalfTyped, Live, Screen};
use crate::server::Server;
use crate::shell::{Dialect, Nonce};

/// How long start-up files and prompt hooks may take.
const SHELL_PATIENCE: Duration = Duration::from_secs(60);
/// How long a shell may take over what someone else typed at it.
const TYPED_PATIENCE: Duration = Duration::from_secs(5);
/// How long any other program may have the pane, in case it is about to end or become a shell.
const PROGRAM_PATIENCE: Duration = Duration::from_millis(500);
/// A shell that is quiet at its prompt for this long has dropped the line that was typed.
const DROPPED_AFTER: Duration = Duration::from_millis(250);
const TRIES: usize = 3;
/// The status of a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub async fn run(job: &Job, server: &Server) -> Result<Ending> {
    let scratch = server.with(|state| state.scratch.clone());
    // The script is kept to the end, because cmd reads it a line at a time.
    let mut script = None;
    let started = tokio::select! {
        biased;
        started = start(job, &scratch, &mut script) => started,
        () = job.withdrawn.notified() => withdraw(job, &mut script).await,
    };
    started.inspect_err(|_| job.live.lock().abandon(job.id))?;
    job.command.take();
    let ended = job.finish(|screen| ended_unmarked(screen, job)).await;
    match ended.duration {
        Some(_) => Ok(ended),
        None if ended.pane_died => Err(job.live.lock().died()),
        None => {
            let message =
                format!("the inner shell in {} ended before it ran the command", job.live.id);
            Err(Error::new(Code::NotStarted, message, "look at the pane, and try again"))
        }
    }
}

/// Makes sure that the command does not run, unless it turns out to have started.
async fn withdraw(job: &Job, script: &mut Option<TempPath>) -> Result<()> {
    // The shell may have opened the script just before.
    *script = None;
    // cmd cannot get to the end mark without it, and ends as if interrupted.
    job.live.lock().typing.interrupted = winmux_os::REDRAWS_OUTPUT.then(Instant::now);
    let was_typed = job.live.lock().has_typed(job.id);
    if !was_typed || tokio::time::timeout(DROPPED_AFTER * 4, starts(job)).await != Ok(true) {
        return Err(job.not_started());
    }
    Ok(())
}

/// Types the line that runs the command, again if the shell drops it, until the command starts.
async fn start(job: &Job, scratch: &Path, kept: &mut Option<TempPath>) -> Result<()> {
    let _turn = job.live.turns.shell.lock().await;
    let command = &*job.command.borrow().clone();
    // An earlier server may have typed it.
    if job.live.lock().has_typed(job.id) && starts(job).await {
        return Ok(());
    }
    for _ in 0..TRIES {
        job.live.lock().abandon(job.id);
        *kept = None;
        let (shell, dialect) = empty_prompt(&job.live).await?;
        let nonce = Nonce::random();
        // Each try has a script of its own, so a dropped line that turns up later runs nothing.
        let mut script =
            tempfile::Builder::new().prefix("").suffix(dialect.suffix).tempfile_in(scratch)?;
        script.write_all((dialect.script)(command, &nonce).as_bytes())?;
        let script = kept.insert(script.into_temp_path());
        let line = (dialect.source)(script, command);
        {
            let mut screen = job.live.lock();
            let recorder = if winmux_os::REDRAWS_OUTPUT {
                Recorder::Drawn(Drawn::new(&nonce, &line, command, &screen.term))
            } else {
                Recorder::Marked(Marked::new(&nonce, &line, command))
            };
            screen.begin_recording(job.id, command, shell, recorder);
            screen.enter(&line)?;
        }
        if starts(job).await {
            return Ok(());
        }
    }
    let message = format!("the shell in {} does not run what is typed at it", job.live.id);
    Err(Error::new(
        Code::NotStarted,
        message,
        "look at the pane; if it is another user's shell, use --posix",
    ))
}

/// Whether the typed command starts. Taking a line for dropped when it is only slow could run the
/// command twice, so the shell must stay idle at its prompt for a while, with no output on its way.
async fn starts(job: &Job) -> bool {
    let mut idle_since = Instant::now();
    let check = |screen: &mut Screen| {
        let Some(recording) = screen.recording(job.id).filter(|r| r.started.is_none()) else {
            return Some(true);
        };
        let (is_idle, patience) = match screen.pty.as_ref()?.awaits_input() {
            Some(awaits) => (awaits && is_at_prompt(screen, &recording.host), DROPPED_AFTER),
            None => (screen.cursor_line() == recording.prompt, TYPED_PATIENCE),
        };
        if !is_idle || !screen.is_current() || screen.last_output > idle_since {
            idle_since = Instant::now();
        }
        (idle_since.elapsed() > patience).then_some(false)
    };
    job.live.until(check).await
}

fn is_at_prompt(screen: &Screen, shell: &Process) -> bool {
    let foreground = screen.foreground().filter(|process| process.pid == shell.pid);
    foreground.as_ref().and_then(Dialect::of).is_some_and(|dialect| screen.shows_prompt(dialect))
}

/// The end of a command whose end mark will never come, with its exit code if that is known.
pub fn ended_unmarked(screen: &Screen, job: &Job) -> Option<Option<i32>> {
    let recording = screen.recording(job.id)?;
    if screen.last_output.elapsed() < DROPPED_AFTER || !screen.is_current() {
        return None;
    }
    let host = &recording.host;
    if winmux_os::process(host.pid).is_none_or(|now| now.image != host.image) {
        // The command replaced the shell, or left it for the shell that had started it.
        return matches!(screen.who_reads(), Foreground::Prompt(..)).then_some(None);
    }
    if recording.has_gap && screen.awaits_input() && is_at_prompt(screen, host) {
        return Some(None);
    }
    let interrupted = screen.typing.interrupted.is_some_and(|at| at < screen.last_output);
    let is_back = || !recording.prompt.is_empty() && screen.cursor_line() == recording.prompt;
    ((interrupted || recording.has_gap) && is_back()).then_some(interrupted.then_some(INTERRUPTED))
}

/// Whether a new command would have to wait for one that is running.
pub fn is_behind(screen: &Screen) -> bool {
    !screen.recordings.is_empty() && !matches!(screen.who_reads(), Foreground::Prompt(..))
}

/// Waits for a shell's prompt, and sets aside whatever is half typed at it.
async fn empty_prompt(live: &Live) -> Result<(Process, &'static Dialect)> {
    loop {
        let (shell, dialect) = prompt(live).await?;
        let cleared = Instant::now();
        {
            let mut screen = live.lock();
            let Some(half_typed) = screen.take_half_typed() else { return Ok((shell, dialect)) };
            let (keys, clear) = match half_typed {
                HalfTyped::Text(text) => (text, dialect.clear_line),
                HalfTyped::Keys(keys) => (keys, &b"\x03"[..]),
            };
            screen.typing.set_aside.extend(keys);
            screen.write(clear)?;
        }
        let redrawn = live.until(|screen| (screen.last_output > cleared).then_some(()));
        let _ = tokio::time::timeout(DROPPED_AFTER, redrawn).await;
    }
}

async fn prompt(live: &Live) -> Result<(Process, &'static Dialect)> {
    let mut since = Instant::now();
    let mut asking_since = None;
    live.until(|screen| {
        if screen.exit.is_some() {
            return Some(Err(screen.died()));
        }
        let foreground = screen.who_reads();
        if let Foreground::Prompt(shell, dialect) = foreground {
            return Some(Ok((shell, dialect)));
        } else if !screen.recordings.is_empty() {
            since = Instant::now();
            return None;
        }
        asking_since = screen.awaits_input().then(|| asking_since.unwrap_or_else(Instant::now));
        let asks = asking_since.is_some_and(|since| since.elapsed() > PROGRAM_PATIENCE);
        (asks || since.elapsed() > patience(screen, &foreground))
            .then(|| Err(busy(screen, foreground)))
    })
    .await
}

fn patience(screen: &Screen, foreground: &Foreground) -> Duration {
    let has_shell = || winmux_os::process(screen.pid).as_ref().and_then(Dialect::of).is_some();
    match foreground {
        Foreground::Program(_) if screen.typing.entered => PROGRAM_PATIENCE,
        _ if screen.typing.entered => TYPED_PATIENCE,
        Foreground::Program(_) if screen.typing.prompt.is_none() && !has_shell() => {
            // A new pane's first program may be a wrapper that is about to start the shell.
            PROGRAM_PATIENCE * if screen.born.elapsed() < TYPED_PATIENCE { 4 } else { 1 }
        }
        _ => SHELL_PATIENCE,
    }
}

pub fn busy(screen: &Screen, foreground: Foreground) -> Error {
    let what = match foreground {
        Foreground::Program(process) => format!("is running {}", process.name),
        Foreground::Shell(shell) | Foreground::Prompt(shell, _) => {
            format!("has {} in the middle of another command", shell.name)
        }
        Foreground::Unknown => "is running something that winmux cannot see".into(),
    };
    let hint = "nothing was sent; wait for it to end, use `submit`, or give --prompt or --posix";
    Error::new(Code::PaneBusy, format!("pane {} {what}", screen.id), hint)
}

/// Types again what was set aside, once no command is queued and the prompt is back.
pub async fn restore_half_typed(live: &Live) {
    if live.lock().typing.set_aside.is_empty() {
        return;
    }
    let _turn = live.turns.shell.lock().await;
    if prompt(live).await.is_ok() {
        let _ = live.lock().type_in(&[]);
    }
}
