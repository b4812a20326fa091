//! Moments that a real shell gives too seldom to test: a panic, and the system's answers changing
//! between two questions.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use winmux_os::keeper::Keeper;
use winmux_os::pty::{InputMode, Process, Pty, PtyId, PtySink};
use winmux_term::{Format, Range, Size, Terminal};

use super::{Foreground, Live};

const SHELL: u32 = 10;

/// A terminal on which some dash always waits for a line.
#[derive(Default)]
struct Waiting {
    /// Each has the terminal for one look, before the shell has it back.
    children: Mutex<Vec<u32>>,
    has_undelivered_output: AtomicBool,
}

impl Pty for Waiting {
    fn pid(&self) -> u32 {
        SHELL
    }
    fn tty(&self) -> Option<String> {
        None
    }
    fn write(&self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
    fn has_unread_input(&self) -> bool {
        false
    }
    fn has_undelivered_output(&self) -> bool {
        self.has_undelivered_output.load(Ordering::Relaxed)
    }
    fn resize(&self, _: u16, _: u16) -> io::Result<()> {
        Ok(())
    }
    fn input_mode(&self) -> Option<InputMode> {
        Some(InputMode { line_limit: Some(4095), echo: true })
    }
    fn foreground(&self) -> Option<Process> {
        let (pid, name) = (self.children.lock().pop().unwrap_or(SHELL), String::from("dash"));
        let (executable, image) = (name.clone(), pid.into());
        Some(Process { pid, name, executable, args: Vec::new(), cwd: None, image })
    }
    fn awaits_input(&self) -> Option<bool> {
        Some(true)
    }
    fn close(&self, _: bool) {}
}

fn pane() -> (Arc<Live>, Arc<Waiting>) {
    let term = Terminal::new(Size { cols: 100, rows: 3 }, 10);
    let (shelf, notices) = (Keeper::absent().shelf(1), tokio::sync::mpsc::unbounded_channel());
    let (live, pty) = (
        Live::new(PtyId(1), term, shelf, Default::default(), notices.0),
        Arc::<Waiting>::default(),
    );
    live.lock().pty = Some(pty.clone());
    live.lock().pid = SHELL;
    (live, pty)
}

fn prompting(live: &Live) -> Option<u32> {
    match live.lock().who_reads() {
        Foreground::Prompt(shell, _) => Some(shell.pid),
        _ => None,
    }
}

#[test]
fn a_child_that_has_just_ended_is_not_at_a_prompt() {
    let (live, pty) = pane();
    live.output(b"$ ");
    *pty.children.lock() = vec![11];
    assert_eq!(prompting(&live), None);
    assert_eq!(prompting(&live), Some(SHELL));
    *pty.children.lock() = vec![11, 11];
    assert_eq!(prompting(&live), Some(11));
}

#[test]
fn the_prompt_from_before_a_line_was_typed_does_not_count() {
    let (live, pty) = pane();
    live.output(b"$ ");
    live.lock().type_in(b"read name\r").unwrap();
    pty.has_undelivered_output.store(true, Ordering::Relaxed);
    assert_eq!(prompting(&live), None);
}

#[test]
fn no_prompt_is_learnt_from_a_screen_that_is_behind() {
    for (is_behind, learnt) in [(false, Some("$ ")), (true, None)] {
        let (live, pty) = pane();
        live.output(b"$ ");
        pty.has_undelivered_output.store(is_behind, Ordering::Relaxed);
        live.lock().type_in(b"l").unwrap();
        assert_eq!(live.lock().typing.prompt.as_deref(), learnt);
    }
}

#[test]
fn a_panic_costs_one_screen_and_is_reported_as_a_gap() {
    let (live, _) = pane();
    live.lock().taps.push(Box::new(|bytes| bytes != b"secret" || panic!("secret")));
    for output in ["history\r\nscreen\r\n\r\n", "secret", "after"] {
        live.output(output.as_bytes());
    }
    let lines = live.lock().term.capture(Range::History, Format::Text);
    assert!(lines[1].starts_with("[winmux: output may be missing"), "{lines:?}");
    assert_eq!([&lines[0], &lines[2]], ["history", "after"]);
    let log: String = crate::log::entries().into_iter().map(|entry| entry.message).collect();
    assert!(log.contains("screen of %1") && !log.contains("secret"), "{log}");
}
