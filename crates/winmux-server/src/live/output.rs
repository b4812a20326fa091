//! What happens to each piece of a program's output, on the thread that read it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use memchr::memmem;
use winmux_os::pty::Exit;
use winmux_protocol::{EventKind, PaneState};
use winmux_term::{Event, Modes, Position, ShellMark};

use super::Screen;
use crate::shell::MARK_END;

impl Screen {
    /// A fault in the emulator costs this screen, and nothing else.
    pub(super) fn print_or_discard(&mut self, bytes: &[u8]) -> bool {
        catch_unwind(AssertUnwindSafe(|| self.print(bytes))).unwrap_or_else(|_| {
            crate::log::note(format!("the screen of {} was discarded after a panic", self.id));
            self.term.discard_screen();
            self.report_gap("the screen was lost to a fault in winmux");
            true
        })
    }

    /// Says that output may be missing, wherever the output goes.
    pub(super) fn report_gap(&mut self, cause: &str) {
        self.recordings.iter_mut().for_each(|recording| recording.has_gap = true);
        self.term.end_synchronized();
        if !self.has_mode(Modes::ALTERNATE_SCREEN) {
            // A string terminator ends whatever sequence was cut short.
            let start = if self.term.cursor().x > 0 { "\x1b\\\r\n" } else { "\x1b\\" };
            self.print(
                format!("{start}[winmux: output may be missing here: {cause}]\r\n").as_bytes(),
            );
        }
        self.changed();
    }

    /// Takes in output. Returns whether some wait may now be over.
    fn print(&mut self, bytes: &[u8]) -> bool {
        self.last_output = Instant::now();
        if !self.events.records_output() {
            self.unpublished = None;
        } else if self.unpublished.is_none() {
            self.unpublished = Some(self.term.position().line);
        }
        let (mut rest, mut progressed) = (bytes, false);
        while !rest.is_empty() {
            // A piece ends with each of `exec`'s marks, so that a recording is cut exactly there.
            let mark =
                self.recordings.first().and_then(|_| memmem::find(rest, MARK_END.as_bytes()));
            let piece;
            (piece, rest) = rest.split_at(mark.map_or(rest.len(), |at| at + MARK_END.len()));
            self.term.feed(piece);
            progressed |= self.record(piece);
            progressed |= self.digest();
        }
        self.taps.retain_mut(|tap| tap(bytes));
        progressed
    }

    /// Acts on what the terminal has just taken in. Returns whether a pattern was found.
    pub(super) fn digest(&mut self) -> bool {
        for event in self.term.take_events() {
            self.react(event);
        }
        self.wake_viewers();
        self.publish_lines(false);
        self.scan_watches()
    }

    pub(super) fn end(&mut self, exit: Exit) {
        self.term.end_synchronized();
        (self.exit, self.pty) = (Some(exit), None);
        self.taps.clear();
        // The last screen stays within a wait's reach, even if a notice scrolls it.
        self.typing
            .began
            .get_or_insert(Position { line: self.term.screen_line(), offset: 0 }.into());
        self.digest();
        self.end_recordings(0, Some(exit.status()));
        self.publish_lines(true);
        self.publish_state(PaneState::Exited, None);
        self.publish(EventKind::PaneExited { pane_id: self.id, exit_code: exit.status() });
    }

    fn react(&mut self, event: Event) {
        let pane_id = self.id;
        match event {
            Event::Reply(bytes) => {
                self.typing.answered_query |= self.recordings.iter().any(|r| r.started.is_some());
                let _ = self.pty.as_ref().map(|pty| pty.write(&bytes));
            }
            Event::Title => {
                self.publish(EventKind::TitleChanged { pane_id, title: self.term.title().into() });
            }
            Event::Bell => {
                self.tell_viewers(|alarm| alarm.rang.store(true, Relaxed));
                self.publish(EventKind::Bell { pane_id });
            }
            Event::Notification { title, body } => {
                self.signs.notification =
                    Some(if body.is_empty() { &title } else { &body }.clone());
                self.publish(EventKind::Notification { pane_id, title, body });
            }
            Event::Clipboard(text) => {
                self.tell_viewers(|alarm| *alarm.copied.lock() = Some(text.clone()))
            }
            Event::Progress(progress) => self.signs.progress = Some(progress),
            // While `exec` has the shell, its own marks tell the truth, and these may be forged.
            Event::ShellMark(mark, at) if self.recordings.is_empty() => self.shell_marked(mark, at),
            _ => {}
        }
    }

    /// Follows a shell that marks its own prompts and commands (OSC 133).
    fn shell_marked(&mut self, mark: ShellMark, at: Position) {
        let pane_id = self.id;
        let was_running = self.signs.in_command == Some(true);
        self.signs.in_command = Some(mark == ShellMark::Output);
        match mark {
            ShellMark::Prompt => self.typing.command_at(at.line),
            ShellMark::Output if !self.typing.entered => self.signs.in_command = Some(false),
            ShellMark::Output => {
                self.typing.output_began(at);
                self.publish(EventKind::CommandStarted {
                    pane_id,
                    command_id: None,
                    command: None,
                });
            }
            ShellMark::Finished(exit_code) if was_running => {
                self.publish_lines(false);
                self.publish(EventKind::CommandFinished { pane_id, command_id: None, exit_code });
            }
            _ => {}
        }
    }

    /// Publishes the lines that the cursor has left, and with `last` the one it is on.
    pub fn publish_lines(&mut self, last: bool) {
        let Some(from) = self.unpublished else { return };
        // The echo of a command that `exec` typed is about to be rewritten.
        if self.recordings.iter().any(|recording| recording.started.is_none())
            && self.exit.is_none()
        {
            return;
        }
        let cursor = self.term.position().line;
        let mut lines = Vec::new();
        if from < cursor || last {
            self.term.lines(from, |number, text| {
                if number < cursor || (last && !text.is_empty()) {
                    lines.push(text.to_owned());
                }
                number < cursor
            });
        }
        self.unpublished = Some(cursor);
        if !lines.is_empty() {
            self.publish(EventKind::PaneOutput { pane_id: self.id, lines });
        }
    }
}
