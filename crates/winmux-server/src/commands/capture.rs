//! `capture`.

use winmux_picture::{MAX_CELLS, Picture};
use winmux_protocol::{
    Capture, CaptureFormat, CaptureResult, CellColor, CellRun, Code, Error, Png, Result,
};
use winmux_term::{Color, Format, Modes, Range, Run, Terminal};

use crate::connection::Context;
use crate::live::Screen;

pub async fn run(cx: &Context, call: Capture) -> Result<CaptureResult> {
    let live = cx.with(|state| state.live_or_default(call.target.as_deref(), &cx.caller))?;
    let (mut result, picture) = {
        let mut screen = live.lock();
        let result = read(&screen, &call)?;
        screen.note_capture();
        if !matches!(call.format, CaptureFormat::Svg | CaptureFormat::Png) {
            return Ok(result);
        }
        (result, snapshot(&screen.term)?)
    };
    // Drawing takes milliseconds, which neither the pane nor other commands should wait for.
    let draw = move || {
        match call.format {
            CaptureFormat::Svg => result.svg = Some(picture.svg()),
            _ => result.png = Some(Png(picture.png()?)),
        }
        Ok(result)
    };
    tokio::task::spawn_blocking(draw).await.map_err(std::io::Error::other)?
}

fn read(screen: &Screen, call: &Capture) -> Result<CaptureResult> {
    let range = match (call.history, call.since) {
        (false, None) => Range::Screen,
        _ if !matches!(call.format, CaptureFormat::Text | CaptureFormat::Ansi) => {
            return Err(Error::usage(
                "--history and --since go with the formats text and ansi alone",
            ));
        }
        (true, None) => Range::History,
        (false, Some(mark)) => Range::Since(screen.position_of(mark)?),
        (true, Some(_)) => return Err(Error::usage("give --history or --since, not both")),
    };
    let term = &screen.term;
    let format = if call.format == CaptureFormat::Ansi { Format::Ansi } else { Format::Text };
    let row = |y| term.runs(y).into_iter().map(cell_run).collect();
    let lost = call.since.map(|mark| term.first_kept_line().saturating_sub(mark.line));
    Ok(CaptureResult {
        lines: term.capture(range, format),
        cells: (call.format == CaptureFormat::Cells)
            .then(|| (0..term.size().rows).map(row).collect()),
        svg: None,
        png: None,
        omitted_lines: lost.filter(|lost| *lost > 0),
        title: term.title().into(),
        alternate_screen: screen.has_mode(Modes::ALTERNATE_SCREEN),
        pane: screen.view(screen.foreground()),
    })
}

fn snapshot(term: &Terminal) -> Result<Picture> {
    Picture::of(term).ok_or_else(|| {
        let message = format!("a picture holds at most {MAX_CELLS} cells, and the pane has more");
        Error::new(Code::TooLarge, message, "make the pane smaller, or capture it as text")
    })
}

fn cell_run(Run { x, width, text, style }: Run) -> CellRun {
    let color = |color| match color {
        Color::Default => None,
        Color::Ansi(index) | Color::Indexed(index) => Some(CellColor::Indexed(index)),
        Color::Rgb(red, green, blue) => {
            Some(CellColor::Rgb(format!("#{red:02x}{green:02x}{blue:02x}")))
        }
    };
    let camel_case = |(name, _): (&str, _)| name.to_lowercase().replace("_u", "U");
    CellRun {
        x,
        width,
        text,
        fg: color(style.fg),
        bg: color(style.bg),
        underline_color: color(style.underline_color),
        attrs: style.attrs.iter_names().map(camel_case).collect(),
        link: style.link.map(|link| link.uri.clone()),
    }
}
