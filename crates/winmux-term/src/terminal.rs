//! The terminal as its owner sees it: bytes in, state and events out.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::emulator::Emulator;
use crate::history::History;
use crate::parser::{Parser, Sink};
use crate::{BlockId, BlockStore, Cursor, Event, Modes, Position, Size, osc};

const FRAME_END: &[u8] = b"\x1b[?2026l";

/// A synchronised frame that grows past this is shown as it comes.
const MAX_FRAME_BYTES: usize = 2 << 20;

/// Its serialised form is all of it but the blocks in its store.
#[derive(Serialize, Deserialize)]
pub struct Terminal {
    parser: Parser,
    pub(crate) emulator: Emulator,
    /// The part of a synchronised frame that has arrived. It is parsed once the frame is whole, so
    /// that no reader of the screen or of history can see half of it.
    #[serde(with = "serde_bytes")]
    held: Vec<u8>,
    frames: u64,
}

impl Terminal {
    /// `history_limit` counts logical lines.
    pub fn new(size: Size, history_limit: usize) -> Self {
        let emulator = Emulator::new(size.clamped(), History::new(history_limit));
        Self { parser: Parser::default(), emulator, held: Vec::new(), frames: 0 }
    }

    /// Keeps history in `store` instead of on the heap. It must hold [`Self::stored_blocks`].
    pub fn set_store(&mut self, store: Box<dyn BlockStore>) {
        self.emulator.history.store = store;
    }

    pub fn stored_blocks(&self) -> impl Iterator<Item = BlockId> {
        self.emulator.history.stored_blocks()
    }

    /// Starts over with a blank screen, whatever state the old one is in. History stays.
    pub fn discard_screen(&mut self) {
        let history = std::mem::take(&mut self.emulator.history);
        *self = Self::new(self.size(), 0);
        self.emulator.history = history;
    }

    /// Takes a program's output. History is trimmed first and not afterwards, so a reader that
    /// looks after each feed sees every line, whatever the limit.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.emulator.history.trim();
        if self.held_frame().is_none() {
            return self.parse(bytes);
        }
        let searched = self.held.len().saturating_sub(FRAME_END.len());
        self.held.extend_from_slice(bytes);
        if memmem::find(&self.held[searched..], FRAME_END).is_some() {
            let held = std::mem::take(&mut self.held);
            self.parse(&held);
        } else if self.held.len() > MAX_FRAME_BYTES {
            self.end_synchronized();
        }
    }

    /// Parses up to the start of a frame that does not end within `bytes`, and holds the rest.
    fn parse(&mut self, bytes: &[u8]) {
        let mut last_end = None;
        let mut rest = bytes;
        while let Some(frame) = self.parser.advance(&mut self.emulator, rest) {
            let last_end = *last_end.get_or_insert_with(|| memmem::rfind(bytes, FRAME_END));
            if last_end < Some(bytes.len() - frame.len()) && self.held_frame().is_some() {
                self.frames += 1;
                return self.held.extend_from_slice(frame);
            }
            rest = frame;
        }
    }

    /// A number for the synchronised frame that is being held back, which differs from frame to frame.
    pub fn held_frame(&self) -> Option<u64> {
        self.modes().contains(Modes::SYNCHRONIZED).then_some(self.frames)
    }

    /// Stops waiting for the end of a frame, and takes in what was held back, as a feed does.
    pub fn end_synchronized(&mut self) {
        let held = std::mem::take(&mut self.held);
        let mut rest = Some(&held[..]);
        while let Some(bytes) = rest {
            rest = self.parser.advance(&mut self.emulator, bytes);
        }
        self.emulator.modes -= Modes::SYNCHRONIZED;
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.emulator.events.take()
    }

    /// Reflows the primary screen. If there is room, lines come back from history.
    pub fn resize(&mut self, size: Size) {
        self.emulator.resize(size.clamped());
    }

    pub fn size(&self) -> Size {
        Size { cols: self.emulator.cols as u16, rows: self.emulator.rows() as u16 }
    }

    pub fn cursor(&self) -> Cursor {
        let emulator = &self.emulator;
        Cursor {
            x: emulator.column() as u16,
            y: emulator.screen.y as u16,
            pending_wrap: emulator.screen.x == emulator.cols
                && emulator.modes.contains(Modes::AUTO_WRAP),
            visible: emulator.modes.contains(Modes::CURSOR_VISIBLE),
            shape: emulator.cursor_shape,
        }
    }

    /// The column and row of the primary screen's cursor, while the alternate screen is showing.
    pub fn hidden_cursor(&self) -> Option<(u16, u16)> {
        self.emulator.hidden.as_ref().map(|screen| (screen.x as u16, screen.y as u16))
    }

    pub fn title(&self) -> &str {
        &self.emulator.title
    }

    pub fn set_title(&mut self, title: &str) {
        self.emulator.title = osc::text(&[title.as_bytes()]);
    }

    /// The directory that the program last reported with OSC 7.
    pub fn cwd(&self) -> Option<&str> {
        self.emulator.cwd.as_deref()
    }

    pub fn modes(&self) -> Modes {
        self.emulator.modes
    }

    /// The first and the last row that scroll.
    pub fn scroll_region(&self) -> (u16, u16) {
        (self.emulator.region.start as u16, self.emulator.region.end as u16 - 1)
    }

    pub fn tab_stops(&self) -> impl Iterator<Item = u16> {
        (0..self.size().cols).filter(|&x| self.emulator.tab_stops[usize::from(x)])
    }

    /// Where the primary screen's cursor is.
    pub fn position(&self) -> Position {
        self.emulator.position()
    }

    /// The oldest line that [`lines`](Self::lines) can visit.
    pub fn first_line(&self) -> u64 {
        self.emulator.history.first()
    }

    /// The oldest line that is within the history limit and not cleared, and so can be captured.
    pub fn first_kept_line(&self) -> u64 {
        self.emulator.history.first_due()
    }

    /// The first line that is at least partly on the primary screen. Output cannot change the lines
    /// before it. Only a resize lowers it.
    pub fn screen_line(&self) -> u64 {
        self.emulator.history.end()
    }

    pub fn history_limit(&self) -> usize {
        self.emulator.history.limit
    }

    pub fn clear_history(&mut self) {
        self.emulator.history.clear();
        self.emulator.history.trim();
    }

    /// The rows that history takes at the current width.
    pub fn history_size(&self) -> usize {
        self.emulator.history.seek_rows(usize::MAX, self.emulator.cols).1
    }

    pub fn history_bytes(&self) -> usize {
        self.emulator.history.stored_bytes()
    }

    /// Whether history has full blocks that [`compact`](Self::compact) would compress.
    pub fn can_compact(&self) -> bool {
        self.emulator.history.compactable().is_some()
    }

    /// Compresses one block of history, which takes a fraction of a millisecond, and says whether
    /// there was one. Feeding never compresses, so call this when there is time.
    pub fn compact(&mut self) -> bool {
        let history = &mut self.emulator.history;
        history.compactable().map(|block| history.compact(block)).is_some()
    }

    /// Resets modes, styles and the screen, as the sequence `ESC c` does.
    pub fn reset(&mut self) {
        self.end_synchronized();
        self.parser = Parser::default();
        self.emulator.reset();
    }

    /// Looks for the last `typed` in the rows that end at the cursor's, wrapped or not. If it is
    /// there, erases from it down and writes `shown` and a newline, with controls made visible.
    pub fn replace_echo(&mut self, typed: &str, shown: &str) -> bool {
        let emulator = &mut self.emulator;
        let Some(&start) = find_echo(emulator, typed).first() else { return false };
        let (pen, charsets) =
            (std::mem::take(&mut emulator.pen), std::mem::take(&mut emulator.charsets));
        (emulator.screen.x, emulator.screen.y) = start;
        emulator.erase_below();
        for line in shown.split('\n') {
            for (index, text) in line.strip_suffix('\r').unwrap_or(line).split('\t').enumerate() {
                if index > 0 {
                    emulator.tab();
                }
                emulator.print(text.chars().map(visible));
            }
            emulator.esc(&[], b'E');
        }
        (emulator.pen, emulator.charsets) = (pen, charsets);
        true
    }

    /// Like [`replace_echo`](Self::replace_echo), but moves nothing: `typed` is blanked, and as much
    /// of `shown` as fits takes its cells. For a console that keeps its own copy of the screen.
    pub fn overwrite(&mut self, typed: &str, shown: &str) {
        let emulator = &mut self.emulator;
        let mut cells = find_echo(emulator, typed);
        cells.dedup();
        let Some(&start) = cells.first() else { return };
        for &(x, y) in cells.iter().rev() {
            emulator.screen.rows[y].erase(x..x + 1, &Default::default());
        }
        let cursor = (emulator.screen.x, emulator.screen.y);
        (emulator.screen.x, emulator.screen.y) = start;
        // Wrapping would join two lines, and renumber those below.
        let mut room = cells.iter().filter(|cell| cell.1 == start.1).count();
        emulator.print(shown.chars().map(visible).take_while(|c| {
            room = room.saturating_sub(if c.is_ascii() { 1 } else { 2 });
            room > 0
        }));
        (emulator.screen.x, emulator.screen.y) = cursor;
    }
}

/// The cell of each byte of `typed`, or nothing.
fn find_echo(emulator: &Emulator, typed: &str) -> Vec<(usize, usize)> {
    /// Rows that a shell may put between the echo and the command's output.
    const SLACK: usize = 4;
    if emulator.hidden.is_some() {
        return Vec::new();
    }
    let screen = &emulator.screen;
    let (mut text, mut places) = (String::new(), Vec::new());
    for y in screen.y.saturating_sub(typed.len() / emulator.cols + SLACK)..=screen.y {
        screen.rows[y].cells(|cell| {
            text.push_str(cell.text);
            places.resize(text.len(), (cell.x.into(), y));
        });
    }
    text.rfind(typed).map_or(Vec::new(), |at| places[at..at + typed.len()].to_vec())
}

/// The picture of a control character, or the character itself.
fn visible(c: char) -> char {
    match c {
        '\0'..' ' => char::from_u32(u32::from('␀') + u32::from(c)).unwrap_or(c),
        '\x7f' => '␡',
        '\u{80}'..='\u{9f}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
