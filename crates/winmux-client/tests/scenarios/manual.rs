//! The reference, the completions, the man page and `doctor`.

use crate::harness::{Mux, Ran};

#[test]
fn the_command_reference_is_current() {
    let is_current =
        Mux::new().ok(&["manual", "--markdown"]) == include_str!("../../../../docs/commands.md");
    assert!(is_current, "run `cargo run -q -- manual --markdown > docs/commands.md`");
}

#[test]
#[ignore = "needs bash, zsh, fish and pwsh"]
fn each_shell_completes_commands_and_flags() {
    let mux = Mux::new();
    for (shell, file) in
        [("bash", "c.bash"), ("zsh", "_winmux"), ("fish", "c.fish"), ("powershell", "c.ps1")]
    {
        mux.write(file, mux.ok(&["completions", shell]));
    }
    mux.write(".local/share/fish/generated_completions/none", "");
    for (argv, load) in [
        (&["bash", "--norc"][..], ". ./c.bash"),
        (&["zsh", "-f"], "fpath+=($PWD); autoload compinit; compinit -u -D"),
        (&["fish", "--no-config"], "source c.fish; function winmux; end"),
        (&["pwsh", "-NoLogo", "-NoProfile"], ". ./c.ps1"),
    ] {
        let pane = mux.spawn(argv);
        assert_eq!(mux.exec(&pane, load), ("".into(), 0));
        for (typed, completed) in
            [("winmux exec --until", "--until-input"), ("winmux split-w", "split-window")]
        {
            mux.ok(&["wait", "-t", &pane, "--state", "idle"]);
            mux.ok(&["send-keys", "-t", &pane, typed, "Tab"]);
            let shows = || mux.ok(&["capture", "-t", &pane]).contains(completed);
            crate::harness::eventually(&format!("{argv:?} completes {typed}"), shows);
            mux.ok(&["send-keys", "-t", &pane, "C-c"]);
        }
    }
}

#[test]
fn a_slip_is_answered_with_the_right_form() {
    let mux = Mux::new();
    for (slip, advice) in [
        (&["exce", "ls"][..], "did you mean `exec`?"),
        (&["exec", "echo", "hi"], "Example: winmux exec -t %0 'cargo test'"),
        (&["kill", "server"], "Example: winmux kill -t server"),
        (&["layout", "save"], "Example: winmux layout save review"),
        (&["spawn", "no such program"], "give each by itself"),
    ] {
        let ran = mux.run(slip);
        assert!(ran.status != 0 && ran.stderr.contains(advice), "{slip:?}: {}", ran.stderr);
    }
}

#[test]
#[ignore = "needs groff"]
fn the_man_page_is_well_formed() {
    let mux = Mux::new();
    let mut groff = mux.program("groff");
    groff.args(["-man", "-ww", "-Tascii", "-P-cbou"]);
    let ran = Ran::of(groff, mux.ok(&["manual"]).as_bytes());
    assert_eq!(ran.stderr, "");
    assert!(ran.stdout.contains("winmux layout set [OPTIONS] <EXPRESSION>"), "{}", ran.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn doctor_tells_what_fails_and_leaves_nothing_behind() {
    let mut mux = Mux::new();
    mux.env.push(("WAYLAND_DISPLAY".into(), "other".into()));
    let ran = mux.run(&["doctor"]);
    for line in ["ok      exec", "ok      input", "missing desktop", "this Wayland desktop"] {
        assert!(ran.status == 0 && ran.stdout.contains(line), "{line}: {}", ran.stdout);
    }
    crate::harness::eventually("the server has gone", || !mux.socket().exists());
    mux.write(".config/winmux/winmux.toml", "thme = 1");
    let ran = mux.run(&["doctor", "--json"]);
    assert_eq!((ran.status, &ran.json()["checks"][0]["status"]), (1, &"failed".into()));
}
