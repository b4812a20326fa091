use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::harness::{Mux, eventually};

/// A pane that has printed `output`, which must end in "end".
fn showing(mux: &Mux, output: &str) -> String {
    mux.write("shown", output);
    let pane = mux.spawn(&["sh", "-c", "cat shown; exec cat"]);
    eventually("it has printed", || mux.ok(&["capture", "-t", &pane]).contains("end"));
    pane
}

#[test]
fn cells_are_runs_with_their_styles() {
    let mux = Mux::new();
    let pane = showing(
        &mux,
        "ok \x1b[1;4:3;31;48;2;16;32;48m日本\x1b[m\n\x1b]8;;https://example.com\x07end",
    );
    let cells = mux.run(&["capture", "-t", &pane, "--format", "cells"]).json();
    let styled = json!({
        "x": 3, "width": 4, "text": "日本", "fg": 1, "bg": "#102030", "attrs": ["bold", "curlyUnderline"],
    });
    assert_eq!(cells[0], json!([{"x": 0, "width": 3, "text": "ok "}, styled]));
    assert_eq!((&cells[1][0]["link"], &cells[2]), (&json!("https://example.com"), &json!([])));
    let result = mux.json(&["capture", "-t", &pane, "--format", "cells"]);
    assert_eq!((&result["cells"], &result["lines"]), (&cells, &json!(["ok 日本", "end"])));
}

#[test]
fn pictures_go_to_private_files_standard_output_or_json() {
    let mux = Mux::new();
    let pane = showing(&mux, "<b>end");
    let path = mux.write("screen.PNG", "old");
    let result = mux.json(&["capture", "-t", &pane, "--output", "screen.PNG"]);
    assert_eq!((&result["lines"], result.get("png")), (&json!(["<b>end"]), None));
    let png = std::fs::read(&path).unwrap();
    let width = u32::from_be_bytes(png[16..20].try_into().unwrap());
    assert_eq!((&png[1..4], json!(width / 10)), (&b"PNG"[..], result["size"]["cols"].clone()));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let as_png = ["capture", "-t", &pane, "--format", "png"];
    assert!(mux.command(&as_png).output().unwrap().stdout == png);
    assert!(mux.json(&as_png)["png"].as_str().unwrap().starts_with("iVBORw0KGgo"));
    let svg = mux.ok(&["capture", "-t", &pane, "--format", "svg"]);
    assert!(svg.starts_with("<svg") && svg.contains("&lt;b&gt;end"));
    assert_eq!(mux.ok(&["capture", "-t", &pane, "--output", "screen.txt"]), "");
    assert_eq!(std::fs::read_to_string(mux.home().join("screen.txt")).unwrap(), "<b>end\n");
}

#[test]
fn a_capture_that_cannot_be_made_says_why_and_keeps_the_file() {
    let mux = Mux::new();
    let pane = showing(&mux, "end");
    let path = mux.write("screen.png", "old");
    let refused = mux.run(&["capture", "-t", &pane, "--history", "--output", "screen.png"]);
    assert!(refused.status == 2 && refused.stderr.contains("--history"), "{refused:?}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "old");
    let failed = mux.run(&["capture", "-t", &pane, "--output", "missing/screen.png"]);
    assert!(failed.status == 1 && failed.stderr.contains("missing/screen.png"), "{failed:?}");
}

#[test]
fn a_pane_that_exited_a_while_ago_reads_as_it_did() {
    let mux = Mux::new();
    let other = mux.spawn(&["cat"]);
    let pane = mux.spawn(&["sh", "-c", r"seq 30000; printf '\033[31mred'"]);
    mux.ok(&["wait", "-t", &pane, "--exit"]);
    let read = || mux.ok(&["capture", "-t", &pane, "--history", "--format", "ansi"]);
    let at_once = read();
    assert_eq!(at_once.lines().count(), 30_001);
    // By then the server has compressed its history and packed its screen.
    mux.ok(&["submit", "-t", &other, "now"]);
    mux.ok(&["wait", "-t", &other, "--idle", "500ms"]);
    assert_eq!(read(), at_once);
}
