//! A program's output. The byte 0xff, which no UTF-8 has, starts three that say what the server does.
#![no_main]

use winmux_term::{Format, Position, Range, RowCapture, Size, Terminal, Transcript};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut term = Terminal::new(Size { cols: 20, rows: 5 }, 30);
    let (mut transcript, mut mark) = (Transcript::new(512), Position::default());
    for (index, part) in bytes.split(|byte| *byte == 0xff).enumerate() {
        let output = match part {
            [action, a, b, output @ ..] if index > 0 => {
                match action % 9 {
                    0..3 => term.resize(Size { cols: (a % 100).into(), rows: (b % 30).into() }),
                    3 => read(&term, mark),
                    4 => mark = term.position(),
                    5 if a % 2 == 0 => term.reset(),
                    5 => term.discard_screen(),
                    6 => _ = term.compact(),
                    7 => _ = term.replace_echo(&char::from(*a).to_string(), "shown 日本"),
                    _ => term.clear_history(),
                }
                output
            }
            output => output,
        };
        term.feed(output);
        term.take_events();
        transcript.feed(output);
    }
    term.end_synchronized();
    read(&term, mark);
    transcript.into_text();
});

fn read(term: &Terminal, mark: Position) {
    let (size, cursor) = (term.size(), term.cursor());
    assert!(cursor.x < size.cols && cursor.y < size.rows);
    for range in [Range::Screen, Range::History, Range::Since(mark)] {
        let text = term.capture(range, Format::Text).concat();
        assert!(!text.contains(['\x1b', '\r', '\x07']), "{text:?}");
        term.capture(range, Format::Ansi);
    }
    term.capture_rows(RowCapture::default());
    term.snapshot().rows(size.cols.into());
    for y in 0..size.rows {
        term.cells(y, |cell| assert!(cell.x + cell.width <= size.cols.max(2)));
    }
}
