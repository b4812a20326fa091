//! `wait`, marks and `status`.

use serde_json::json;

use crate::exec::Shell::{self, Bash};
use crate::harness::Mux;

crate::in_each_shell!(the_echo_of_a_command_never_matches, states_follow_the_shell);

fn the_echo_of_a_command_never_matches(shell: Shell) {
    // The first command is typed before the shell is ready, so it is echoed twice.
    let (mux, pane) = shell.start();
    for how in ["send-keys", "send-keys", "submit", "exec"] {
        let enter: &[&str] = if how == "send-keys" { &["Enter"] } else { &[] };
        mux.ok(&[&[how, "-t", &pane, "sleep 0.3; echo FIN"], enter].concat());
        assert_eq!(mux.ok(&["wait", "-t", &pane, "--pattern", "FIN"]), "FIN\n", "{how}");
        mux.ok(&["wait", "-t", &pane, "--state", "idle"]);
    }
}

fn states_follow_the_shell(shell: Shell) {
    let (mux, pane) = shell.start();
    for (command, state) in [("sleep 600", "working"), ("cat", "blocked")] {
        mux.ok(&["wait", "-t", &pane, "--state", "idle"]);
        mux.ok(&["submit", "-t", &pane, command]);
        crate::harness::eventually("the program runs", || {
            let status = &mux.json(&["status", "-t", &pane])["panes"][0];
            status["state"] == state
                && status["process"]["command"]
                    .as_str()
                    .is_some_and(|name| command.starts_with(name))
        });
        mux.ok(&["send-keys", "-t", &pane, "C-c"]);
    }
}

#[test]
#[ignore = "needs bash"]
fn an_earlier_commands_output_matches_only_when_asked_for() {
    let (mux, pane) = Bash.start();
    let mark =
        mux.json(&["exec", "-t", &pane, "true", "--wait"])["mark"].as_str().unwrap().to_owned();
    mux.exec(&pane, "echo ok 1");
    mux.exec(&pane, "echo other");
    let wait = |more: &[&str]| {
        mux.run(&[&["wait", "-t", &pane, "--pattern", "ok", "--timeout", "100ms"], more].concat())
    };
    assert_eq!(wait(&[]).status, 124);
    assert_eq!(wait(&["--screen"]).stdout, "ok 1\n");
    assert_eq!(wait(&["--since", &mark]).stdout, "ok 1\n");
}

#[test]
fn a_flood_cannot_push_a_match_out_unseen() {
    let mux = Mux::new();
    mux.spawn(&["cat"]);
    mux.ok(&["set-option", "-g", "history-limit", "0"]);
    let flood = format!("while :; do seq 3000; echo {} port 8080; done", "x".repeat(200));
    let pane = mux.spawn(&["sh", "-c", &flood]);
    let met = mux.json(&["wait", "-t", &pane, "--pattern", r"^x{200} port (\d+)"]);
    assert_eq!((&met["paneId"], &met["groups"]), (&json!(pane), &json!(["8080"])));
    assert_eq!(mux.ok(&["capture", "-t", "%0"]), "");
}

#[test]
fn anchors_mean_the_ends_of_a_line_in_a_flood_too() {
    let mux = Mux::new();
    let pane = mux.spawn(&["sh", "-c", "while :; do seq 30000; done"]);
    for pattern in ["^15000$", r"\A15000\z", "(?-m)^15000$"] {
        assert_eq!(mux.ok(&["wait", "-t", &pane, "--pattern", pattern]), "15000\n");
    }
    let across = mux.json(&["wait", "-t", &pane, "--pattern", r"1\s2", "--timeout", "200ms"]);
    assert_eq!(across["error"]["code"], "timedOut");
}

#[test]
fn a_short_program_can_be_read_after_it_has_gone() {
    let mux = Mux::new();
    mux.ok(&["spawn", "--label", "job", "--", "sh", "-c", "printf done; exit 3"]);
    crate::harness::eventually("the pane has closed", || {
        mux.json(&["server", "status"])["panes"] == 0
    });
    assert_eq!(mux.ok(&["wait", "-t", "job", "--pattern", "done"]), "done\n");
    assert_eq!(mux.ok(&["wait", "-t", "job", "--exit"]), "3\n");
    assert_eq!(mux.ok(&["capture", "-t", "job"]), "done\n");
    crate::harness::eventually("the server has gone", || !mux.socket().exists());
}

#[test]
fn a_pane_that_dies_ends_the_wait() {
    let mux = Mux::new();
    let pane = mux.spawn(&["sh", "-c", "sleep 0.2; exit 4"]);
    let error =
        &mux.json(&["wait", "-t", &pane, "--pattern", "never", "--timeout", "10m"])["error"];
    assert_eq!(error["message"], format!("pane {pane} died with status 4"));
}

#[test]
fn the_first_pane_wins_unless_all_are_asked_for() {
    let mux = Mux::new();
    let (slow, quick) = (
        mux.spawn(&["sh", "-c", "read x; echo up; cat"]),
        mux.spawn(&["sh", "-c", "echo up; cat"]),
    );
    let wait = ["wait", "-t", &slow, "-t", &quick, "--pattern", "^up"];
    assert_eq!(mux.json(&wait)["paneId"], quick);
    assert_eq!(mux.run(&[&wait[..], &["--all", "--timeout", "50ms"]].concat()).status, 124);
    mux.ok(&["submit", "-t", &slow, "go"]);
    assert_eq!(mux.ok(&[&wait[..], &["--all"]].concat()), format!("{slow} up\n{quick} up\n"));
    mux.ok(&["wait", "-t", &slow, "--idle", "50ms"]);
}

#[test]
fn capture_since_gives_only_what_is_new() {
    let mux = Mux::new();
    let pane = mux.spawn(&["sh", "-c", "stty -echo; echo old; read x; seq 100; cat"]);
    let mark =
        mux.json(&["wait", "-t", &pane, "--pattern", "old"])["mark"].as_str().unwrap().to_owned();
    mux.ok(&["submit", "-t", &pane, "go"]);
    mux.ok(&["wait", "-t", &pane, "--pattern", "^100$"]);
    let new: String = (1..=100).map(|n| format!("{n}\n")).collect();
    assert_eq!(mux.ok(&["capture", "-t", &pane, "--since", &mark]), new);
    let other = mux.spawn(&["cat"]);
    assert_eq!(mux.run(&["capture", "-t", &other, "--since", &mark]).status, 2);
}

#[test]
fn half_a_synchronised_frame_is_shown_only_after_a_timeout() {
    let mux = Mux::new();
    let frames = r"printf 'before\n\033[?2026hhalf'; sleep 0.1; printf ' whole\033[?2026l\n\033[?2026hendless'; cat";
    let pane = mux.spawn(&["sh", "-c", frames]);
    crate::harness::eventually("the endless frame shows", || {
        let screen = mux.ok(&["capture", "-t", &pane]);
        assert!(!screen.contains("half") || screen.contains("half whole"), "{screen}");
        screen.contains("endless")
    });
}

#[test]
fn a_program_that_reads_keys_is_unknown_until_it_says_more() {
    let mux = Mux::new();
    let script = r"stty raw -echo; echo Allow?; head -c1; printf '\033]9;4;3\007'; head -c1; printf '\033]9;4;0\007\033]9;Look\007'; cat";
    let pane = mux.spawn(&["sh", "-c", script]);
    let status = || mux.json(&["status", "-t", &pane])["panes"][0].clone();
    for state in ["unknown", "working", "blocked"] {
        mux.ok(&["wait", "-t", &pane, "--state", state]);
        mux.ok(&["send-keys", "-t", &pane, "y"]);
    }
    assert_eq!(status()["message"], "Look");
    mux.ok(&["status", "-t", &pane, "--set", "idle", "All done"]);
    assert_eq!((&status()["state"], &status()["message"]), (&json!("idle"), &json!("All done")));
    mux.ok(&["submit", "-t", &pane, "more"]);
    assert_ne!(status()["state"], "idle");
}

#[test]
fn an_answer_drawn_above_the_cursor_is_new_and_the_rest_is_not() {
    let mux = Mux::new();
    let script = r"stty -echo; printf 'ok old\n> input\nfooter\n'; read x; printf '\033[2A\033[Jok new\n'; cat";
    let pane = mux.spawn(&["sh", "-c", script]);
    mux.ok(&["wait", "-t", &pane, "--pattern", "footer"]);
    mux.ok(&["submit", "-t", &pane, "go"]);
    assert_eq!(mux.ok(&["wait", "-t", &pane, "--pattern", "ok"]), "ok new\n");
}
