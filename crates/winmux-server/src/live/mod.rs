//! The half of a pane that its program's output changes, shared between the thread that reads the
//! output and the server's own. Whatever must see every line looks from the reading thread.

mod alarm;
mod foreground;
mod output;
mod pattern;
mod saved;
mod status;
#[cfg(all(test, unix))]
mod tests;
mod tidy;
mod typing;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, mpsc};
use winmux_os::keeper::Shelf;
use winmux_os::pty::{Exit, Launch, Process, Pty, PtyBackend, PtyId, PtySink};
use winmux_protocol::{
    self as protocol, Code, CommandId, Error, EventKind, Mark, PaneId, PaneView, Result,
};
use winmux_term::{Modes, Position, Size, Terminal};

pub use alarm::Alarm;
pub use foreground::Foreground;
pub use pattern::{PatternWatch, Since, Start, regex};
pub use typing::HalfTyped;

use crate::events::{Events, Place};
use crate::exec::{Ending, Recording};

/// Nothing announces that a program has begun to wait, so that is looked for this often at least.
const SLOWEST_POLL: Duration = Duration::from_millis(32);
/// How many pieces of output wake one wait, before it leaves a flood to its timer.
const EAGER_LOOKS: u32 = 16;
/// A pane is placed within moments of its start, but a popup never is.
const MAX_EARLY_EVENTS: usize = 1024;

/// Sees each piece of output after the terminal has, for as long as it returns true.
pub type Tap = Box<dyn FnMut(&[u8]) -> bool + Send>;

pub struct Live {
    pub id: PaneId,
    pub pty_id: PtyId,
    pub turns: Turns,
    screen: Mutex<Screen>,
    /// Fires on all output.
    printed: Notify,
    /// Fires on what ends a wait: a match, a command's start or end, the exit.
    pub progressed: Notify,
}

/// What a reading thread tells the server's.
pub enum Notice {
    Exited(PtyId),
    /// The pane has put off some work: see [`Live::tidy`].
    Untidy(Arc<Live>),
    /// That may have been the last reason to run.
    DesktopChanged,
}

/// First come, first served, for those who type.
#[derive(Default)]
pub struct Turns {
    /// Held by an `exec` until its command has started.
    pub shell: tokio::sync::Mutex<()>,
    /// Held by an `exec` into a REPL or a remote shell, until it has ended.
    pub guest: tokio::sync::Mutex<()>,
    pub submit: tokio::sync::Mutex<()>,
}

pub struct Screen {
    pub id: PaneId,
    pub term: Terminal,
    /// Gone once the program has exited.
    pub pty: Option<Arc<dyn Pty>>,
    pub pid: u32,
    pub exit: Option<Exit>,
    /// Whether a caller has been told of the exit.
    exit_reported: bool,
    /// Whether a caller has captured the pane since the exit.
    end_captured: bool,
    pub born: Instant,
    pub last_output: Instant,
    pub taps: Vec<Tap>,
    pub recordings: Vec<Recording>,
    /// Of recordings whose jobs have yet to hear.
    pub endings: BTreeMap<CommandId, Ending>,
    pub typing: typing::Typing,
    pub signs: status::Signs,
    viewers: Vec<alarm::Viewer>,
    watches: Vec<Weak<pattern::PatternWatch>>,
    /// The first line that `paneOutput` has not carried, while that event is recorded.
    unpublished: Option<u64>,
    /// Whether a [`Live::tidy`] is on its way.
    tidying: bool,
    place: Place,
    /// What a quick program did before its pane had a place. It is told after `paneCreated`.
    early_events: RefCell<Vec<EventKind>>,
    events: Arc<Events>,
    saving: saved::Saving,
    this: Weak<Live>,
    notices: mpsc::UnboundedSender<Notice>,
}

pub fn cells(size: winmux_layout::Size) -> Size {
    let clamp = |length: u32| length.clamp(1, u16::MAX.into()) as u16;
    Size { cols: clamp(size.width), rows: clamp(size.height) }
}

impl Live {
    pub fn new(
        pty_id: PtyId,
        mut term: Terminal,
        shelf: Shelf,
        events: Arc<Events>,
        notices: mpsc::UnboundedSender<Notice>,
    ) -> Arc<Self> {
        let (id, saving) = (PaneId(pty_id.owner()), saved::Saving::new(shelf));
        term.set_store(saving.store());
        let screen = |this: &Weak<Live>| Screen {
            id,
            term,
            pty: None,
            pid: 0,
            exit: None,
            exit_reported: false,
            end_captured: false,
            born: Instant::now(),
            last_output: Instant::now(),
            taps: Vec::new(),
            recordings: Vec::new(),
            endings: BTreeMap::new(),
            typing: Default::default(),
            signs: Default::default(),
            viewers: Vec::new(),
            watches: Vec::new(),
            unpublished: None,
            tidying: false,
            place: Place::default(),
            early_events: RefCell::default(),
            events,
            saving,
            this: this.clone(),
            notices,
        };
        Arc::new_cyclic(|this| Live {
            id,
            pty_id,
            turns: Turns::default(),
            screen: Mutex::new(screen(this)),
            printed: Notify::new(),
            progressed: Notify::new(),
        })
    }

    pub fn start(self: &Arc<Self>, backend: &dyn PtyBackend, launch: &Launch) -> io::Result<()> {
        // Locked first, since the program's first output may be a question to answer.
        let mut screen = self.lock();
        let pty = backend.spawn(self.pty_id, launch, self.clone())?;
        screen.pid = pty.pid();
        screen.pty = Some(pty);
        Ok(())
    }

    /// The program's output waits while this is held.
    pub fn lock(&self) -> MutexGuard<'_, Screen> {
        let mut screen = self.screen.lock();
        screen.unpack();
        screen
    }

    /// Waits until `check` gives a value.
    pub async fn until<T>(&self, mut check: impl FnMut(&mut Screen) -> Option<T>) -> T {
        let (mut pause, mut looks) = (Duration::from_millis(1), 0);
        loop {
            let (printed, progressed) = (self.printed.notified(), self.progressed.notified());
            if let Some(found) = check(&mut self.lock()) {
                return found;
            }
            tokio::select! {
                () = progressed => {}
                () = printed, if looks < EAGER_LOOKS => looks += 1,
                () = tokio::time::sleep(pause) => pause = (pause * 2).min(SLOWEST_POLL),
            }
        }
    }
}

impl PtySink for Live {
    fn expect_output(&self) {
        self.lock().mark_stale();
    }

    fn output(&self, bytes: &[u8]) {
        let mut screen = self.lock();
        let progressed = screen.print_or_discard(bytes);
        screen.changed();
        drop(screen);
        if progressed {
            self.progressed.notify_waiters();
        }
        self.printed.notify_waiters();
    }

    fn exited(&self, exit: Exit) {
        let mut screen = self.lock();
        screen.end(exit);
        let _ = screen.notices.send(Notice::Exited(self.pty_id));
        screen.changed();
        drop(screen);
        self.progressed.notify_waiters();
    }
}

impl Screen {
    /// The terminal of a program that still runs.
    pub fn running(&mut self) -> Result<Arc<dyn Pty>> {
        self.pty.clone().ok_or_else(|| self.died())
    }

    /// The error for whoever needed the program that has exited.
    pub fn died(&mut self) -> Error {
        let status = self.report_exit().unwrap_or_default();
        let message = format!("pane {} died with status {status}", self.id);
        Error::new(Code::PaneDied, message, "`winmux spawn` starts another")
    }

    /// The exit status, for a caller who will pass it on.
    pub fn report_exit(&mut self) -> Option<i32> {
        if self.exit.is_some() && !std::mem::replace(&mut self.exit_reported, true) {
            self.changed();
        }
        self.exit.map(Exit::status)
    }

    pub fn note_capture(&mut self) {
        if self.exit.is_some() && !std::mem::replace(&mut self.end_captured, true) {
            self.changed();
        }
    }

    /// Whether callers have had the exit status, and the output if there was any.
    pub fn is_collected(&self) -> bool {
        self.exit_reported && (self.end_captured || self.term.position() == Position::default())
    }

    pub fn foreground(&self) -> Option<Process> {
        self.pty.as_ref()?.foreground()
    }

    pub fn last_activity(&self) -> Instant {
        self.last_output.max(self.typing.last_input.unwrap_or(self.born))
    }

    pub fn has_mode(&self, mode: Modes) -> bool {
        self.term.modes().contains(mode)
    }

    pub fn resize(&mut self, size: winmux_layout::Size) {
        let size = cells(size);
        if size != self.term.size() {
            self.term.resize(size);
            self.changed();
            // A terminal that cannot be resized keeps working at its old size.
            let _ = self.pty.as_ref().map(|pty| pty.resize(size.cols, size.rows));
        }
    }

    pub fn close(&mut self, kill_tree: bool) {
        self.saving.is_wanted &= self.pty.is_none();
        self.pty.iter().for_each(|pty| pty.close(kill_tree));
    }

    pub fn publish(&self, kind: EventKind) {
        let mut early = self.early_events.borrow_mut();
        if self.place.session.is_some() {
            self.events.publish(self.place, kind);
        } else if early.len() < MAX_EARLY_EVENTS {
            early.push(kind);
        }
    }

    /// Notes where the pane is. The first place in a session announces it.
    pub fn locate(&mut self, place: Place, label: &Option<String>) {
        let is_new = std::mem::replace(&mut self.place, place).session.is_none();
        if is_new && place.session.is_some() {
            self.publish(EventKind::PaneCreated { pane_id: self.id, label: label.clone() });
            self.early_events.take().into_iter().for_each(|kind| self.publish(kind));
        }
    }

    pub fn mark(&self, position: Position) -> Mark {
        Mark { pane: self.id, line: position.line, offset: position.offset }
    }

    pub fn position_of(&self, mark: Mark) -> Result<Position> {
        if mark.pane != self.id {
            return Err(Error::usage(format!(
                "{mark} is a mark of {}, not of {}",
                mark.pane, self.id
            )));
        }
        Ok(Position { line: mark.line, offset: mark.offset })
    }

    /// The text of the cursor's line, up to the cursor.
    pub fn cursor_line(&self) -> String {
        let Position { line, offset } = self.term.position();
        let mut before = String::new();
        self.term.lines(line, |_, text| {
            before = text[..text.floor_char_boundary(offset as usize)].to_owned();
            let blanks = (offset as usize).saturating_sub(text.len());
            before.extend(std::iter::repeat_n(' ', blanks));
            false
        });
        before
    }

    pub fn view(&self, process: Option<Process>) -> PaneView {
        let (cursor, size) = (self.term.cursor(), self.term.size());
        PaneView {
            pane_id: self.id,
            mark: self.mark(self.term.position()),
            cursor: protocol::Cursor { x: cursor.x, y: cursor.y },
            size: protocol::Size { cols: size.cols, rows: size.rows },
            process: process.map(describe),
        }
    }
}

pub fn describe(process: Process) -> protocol::ProcessInfo {
    let cwd = process.cwd.map(|cwd| cwd.to_string_lossy().into_owned());
    protocol::ProcessInfo { pid: process.pid, command: process.name, cwd }
}
