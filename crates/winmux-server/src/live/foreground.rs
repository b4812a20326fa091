//! Who would get the next key: asked of the operating system, so that no prompt, hook or shell
//! option can hide it.

use std::time::Duration;

use winmux_os::pty::Process;
use winmux_term::Modes;

use super::Screen;
use crate::shell::{self, Dialect};

/// Where the system cannot say that a shell waits, this much quiet after a prompt says it.
const SETTLED: Duration = Duration::from_millis(50);

pub enum Foreground {
    /// An interactive shell that is ready for a command.
    Prompt(Process, &'static Dialect),
    /// An interactive shell that is starting, running a builtin, or in the middle of a command.
    Shell(Process),
    Program(Process),
    Unknown,
}

impl Screen {
    pub fn who_reads(&self) -> Foreground {
        let Some(process) = self.foreground() else { return Foreground::Unknown };
        let Some(dialect) = Dialect::of(&process) else { return Foreground::Program(process) };
        // A child that looked like a shell may have ended since, and left its parent to wait.
        let is_there = || process.pid == self.pid || self.foreground().as_ref() == Some(&process);
        if !self.is_running_exec(&process) && self.shows_prompt(dialect) && is_there() {
            Foreground::Prompt(process, dialect)
        } else {
            Foreground::Shell(process)
        }
    }

    /// Whether the program has read all its input, and is known to be blocked until more comes.
    pub fn awaits_input(&self) -> bool {
        self.pty
            .as_ref()
            .is_some_and(|pty| !pty.has_unread_input() && pty.awaits_input() == Some(true))
    }

    /// Whether the screen shows all that the program has printed. Ask this after asking whether
    /// it waits, or it may print in between.
    pub fn is_current(&self) -> bool {
        self.pty.as_ref().is_none_or(|pty| !pty.has_undelivered_output())
    }

    /// Whether the program takes keys as they come, as a line editor or a full-screen program does.
    pub fn is_raw(&self) -> Option<bool> {
        Some(self.pty.as_ref()?.input_mode()?.line_limit.is_none())
    }

    /// Whether the foreground program, which is a shell of `dialect`, waits for a new command.
    pub fn shows_prompt(&self, dialect: &Dialect) -> bool {
        let Some(pty) = self.pty.as_ref().filter(|pty| !pty.has_unread_input()) else {
            return false;
        };
        let (line, raw) = (self.cursor_line(), self.is_raw());
        // A line editor turns this on as it starts to read, a moment before it blocks.
        let pastes = self.has_mode(Modes::BRACKETED_PASTE) && !self.typing.entered;
        let editing = raw == Some(true) && pastes && !line.is_empty();
        // A background job may have printed past the prompt that followed the last `exec`.
        let untouched = !self.typing.entered && self.typing.prompt.is_some();
        let settled = || (untouched || !line.is_empty()) && self.last_output.elapsed() > SETTLED;
        if !editing && !pty.awaits_input().unwrap_or_else(settled) {
            return false;
        }
        // The prompt on the screen may still be the one from before a line was typed.
        if self.typing.entered && !self.is_current() {
            return false;
        }
        let known = self.typing.prompt.as_ref();
        if known == Some(&line) || self.typing.began_on(self.term.position().line) {
            true
        } else if self.typing.entered {
            // What was typed may be unfinished, or may be a `read` that waits for its line.
            let ends_as_before = known.is_some_and(|known| last_char(known) == last_char(&line));
            let plausible = if raw == Some(false) {
                shell::looks_like_prompt(&line)
            } else {
                !shell::looks_like_question(&line)
            };
            !shell::is_continuation(&line) && (ends_as_before || plausible)
        } else {
            // A start-up file may ask a question before the line editor is on.
            raw != Some(false)
                || known.is_some()
                || !dialect.edits_lines
                || shell::looks_like_prompt(&line)
        }
    }
}

fn last_char(line: &str) -> Option<char> {
    line.trim_end().chars().next_back()
}
