//! A pane's screen in the keeper's vault. Compressed history lives only there.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;
use winmux_os::keeper::Shelf;
use winmux_os::pty::{Exit, PtyBackend, PtySink};
use winmux_protocol::CommandId;
use winmux_term::{BlockId, BlockStore, Modes, Size, Terminal};

use super::status::Signs;
use super::typing::Typing;
use super::{Live, Screen};
use crate::checkpoint::{decode, encode};
use crate::events::Place;
use crate::exec::{Ending, Recording};

pub struct Saving {
    shelf: Shelf,
    /// Whether the screen has changed since it was saved.
    pub is_due: bool,
    /// Not for a pane that was killed.
    pub is_wanted: bool,
    /// Whether the shelf says that it may lack some output.
    is_stale: bool,
    /// Input that an earlier server could not deliver.
    input: Vec<u8>,
    /// The terminal, between [`Screen::pack`] and the next lock.
    packed: Option<Box<[u8]>>,
}

impl Saving {
    pub fn new(shelf: Shelf) -> Self {
        Saving {
            shelf,
            is_due: false,
            is_wanted: true,
            is_stale: false,
            input: Vec::new(),
            packed: None,
        }
    }

    pub fn store(&self) -> Box<dyn BlockStore> {
        Box::new(Blocks(self.shelf.clone()))
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        self.shelf.clear();
    }
}

struct Blocks(Shelf);

impl BlockStore for Blocks {
    fn put(&mut self, id: BlockId, block: Vec<u8>) {
        self.0.add_block(id, block);
    }

    fn get(&self, id: BlockId) -> Option<Vec<u8>> {
        self.0.block(id)
    }

    /// The saved screen needs it until the next one replaces that.
    fn remove(&mut self, _: BlockId) {}
}

/// Borrows to be written, and owns when it is read.
#[derive(Serialize, Deserialize)]
pub struct Saved<'a, T = Terminal, Y = Typing, S = Signs, E = BTreeMap<CommandId, Ending>> {
    term: T,
    typing: Y,
    signs: S,
    endings: E,
    recordings: Vec<Cow<'a, Recording>>,
    pid: u32,
    exit: Option<Exit>,
    exit_reported: bool,
    #[serde(default)]
    end_captured: bool,
    unpublished: Option<u64>,
    place: Place,
    input: ByteBuf,
}

impl Serialize for Live {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.pty_id.serialize(to)
    }
}

impl Live {
    /// With `whole`, output has been paused for an upgrade, and nothing may be left out.
    pub fn save(&self, whole: bool) {
        let screen = &mut *self.lock();
        screen.saving.is_due = false;
        if !whole && !screen.saving.is_wanted {
            return;
        }
        while screen.term.compact() {}
        let input = screen.pty.as_ref().filter(|_| whole).map(|pty| pty.queued_input());
        let Screen { term, typing, signs, endings, recordings, .. } = &*screen;
        let recordings = recordings.iter().map(|recording| recording.to_save(whole)).collect();
        let Screen { pid, exit, exit_reported, end_captured, unpublished, place, .. } = *screen;
        let input = input.unwrap_or_default().into();
        let record = encode(&Saved {
            term,
            typing,
            signs,
            endings,
            recordings,
            pid,
            exit,
            exit_reported,
            end_captured,
            unpublished,
            place,
            input,
        });
        // While more is likely to come, that saves marking it stale again.
        let is_stale = !whole && exit.is_none() && !(screen.is_quiet() && screen.is_current());
        screen.saving.shelf.commit(record, is_stale, screen.term.stored_blocks().collect());
        (screen.saving.is_stale, screen.saving.is_due) = (is_stale, is_stale);
    }

    pub fn restore(&self, saved: Option<Saved>, is_stale: bool) {
        let screen = &mut *self.lock();
        screen.saving.is_stale = is_stale;
        let Some(saved) = saved else { return };
        (screen.term, screen.typing, screen.signs) = (saved.term, saved.typing, saved.signs);
        (screen.pid, screen.exit) = (saved.pid, saved.exit);
        (screen.exit_reported, screen.end_captured) = (saved.exit_reported, saved.end_captured);
        (screen.endings, screen.unpublished, screen.place) =
            (saved.endings, saved.unpublished, saved.place);
        screen.recordings = saved.recordings.into_iter().map(Cow::into_owned).collect();
        screen.saving.input = saved.input.into_vec();
        screen.term.set_store(screen.saving.store());
    }

    /// Reads on from where an earlier server stopped.
    pub fn adopt(self: &Arc<Self>, backend: &dyn PtyBackend) {
        let mut screen = self.lock();
        let Ok(pty) = backend.adopt(self.pty_id, self.clone()) else {
            drop(screen);
            return self.exited(Exit::Code(1));
        };
        (screen.pid, screen.pty) = (pty.pid(), Some(pty.clone()));
        if screen.saving.is_stale {
            screen.report_gap("the server crashed");
        }
        if screen.saving.is_stale && screen.has_mode(Modes::ALTERNATE_SCREEN) {
            // A change of size is the one way to ask a program to draw itself again.
            let size = screen.term.size();
            let _ = pty
                .resize(size.cols + 1, size.rows)
                .and_then(|()| pty.resize(size.cols, size.rows));
        }
        let input = std::mem::take(&mut screen.saving.input);
        if !input.is_empty() {
            drop(screen);
            // Saved without it first, so that a crash cannot have it typed twice.
            self.save(false);
            let _ = pty.write(&input);
        }
    }
}

impl Screen {
    /// Output is about to be read, and would be lost in a crash.
    pub(super) fn mark_stale(&mut self) {
        if !std::mem::replace(&mut self.saving.is_stale, true) {
            self.saving.shelf.mark_stale();
            self.changed();
        }
    }

    /// For a pane that has exited, and is seldom read again. Its rows are allocations scattered over
    /// the heap, which hold back some eight times their size from the system.
    pub(super) fn pack(&mut self) {
        let term = std::mem::replace(&mut self.term, Terminal::new(Size { cols: 0, rows: 0 }, 0));
        self.saving.packed = Some(encode(&term).into());
    }

    pub(super) fn unpack(&mut self) {
        if let Some(packed) = self.saving.packed.take() {
            self.term = decode(&packed).expect("this server wrote it");
            self.term.set_store(self.saving.store());
        }
    }

    pub fn resume_at(&mut self, place: Place, size: winmux_layout::Size) {
        self.place = place;
        self.early_events.take().into_iter().for_each(|kind| self.publish(kind));
        self.resize(size);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_screen_of_an_earlier_version_opens() {
        let Saved { mut term, recordings, .. }: Saved =
            decode(include_bytes!("../../saved/screen.bin")).unwrap();
        let history = include_bytes!("../../saved/history.bin").to_vec();
        term.set_store(Box::new(BTreeMap::from([(1, history)])));
        let mut printed = 0;
        term.lines(0, |_, line| {
            printed += usize::from(line == "a line of output");
            true
        });
        assert_eq!(printed, 4500);
        assert_eq!(recordings[0].text(&term).head, "begun\n");
    }
}
