//! `winmux.toml`.

use crate::harness::Mux;

const FILE: &str = ".config/winmux/winmux.toml";

#[cfg(unix)]
#[test]
fn the_manuals_example_takes_effect_and_a_reload_takes_it_back() {
    let manual = include_str!("../../../../docs/config.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let mut mux = Mux::new();
    mux.env.push(("SHELL".into(), "/bin/false".into()));
    mux.write(
        FILE,
        format!("\u{feff}{}", example.replace("/bin/zsh", "/bin/sh").replace('\n', "\r\n")),
    );
    let pane = mux.spawn(&[]);
    assert_eq!(mux.exec(&pane, "echo $0").0, "/bin/sh\n");
    let shown = || {
        mux.ok(&[
            "display",
            "-p",
            "#{window_index} #{history-limit} #{prefix} #{theme} #{mode-keys}",
        ])
    };
    assert_eq!(shown(), "1 200000 C-a light vi\n");
    let keys = || mux.ok(&["list-keys"]);
    let configured = keys();
    assert!(configured.contains("M-Left") && !configured.contains("kill-pane #P"), "{configured}");

    mux.write(FILE, "theme = 'dark'\n[keys.direct]\nF1 = 'no-such-command'");
    assert!(mux.run(&["server", "reload"]).stderr.contains("winmux.toml:3: unknown command"));
    assert_eq!((shown(), keys()), ("1 200000 C-a light vi\n".into(), configured));

    mux.write(FILE, "");
    mux.ok(&["server", "reload"]);
    assert_eq!(shown(), "1 50000 C-b dark emacs\n");
    let plain = Mux::new();
    plain.spawn(&["cat"]);
    assert_eq!(keys(), plain.ok(&["list-keys"]));
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_nearest_key() {
    for (text, message, hint) in [
        ("\n[limits]\nhistory = 5", "winmux.toml:3: unknown key `history`", "`history-lines`?"),
        ("theme = 'Light'", "winmux.toml:1: unknown value `Light`", "`light`?"),
        ("[options]\nbase-indx = 1", "winmux.toml:2: unknown option `base-indx`", "`base-index`?"),
        ("\nmouse = 'often'", "winmux.toml:2: ", ""),
        ("shell = zsh", "winmux.toml:1: ", ""),
    ] {
        let mux = Mux::new();
        mux.write(FILE, text);
        let error = &mux.json(&["spawn"])["error"];
        assert!(error["message"].as_str().unwrap().contains(message), "{error}");
        assert!(error["hint"].as_str().unwrap().contains(hint), "{error}");
    }
}

#[test]
fn dash_f_names_either_kind_of_config() {
    for (name, text) in [("my.toml", "options.base-index = 7"), ("my.conf", "set -g base-index 7")]
    {
        let mux = Mux::new();
        mux.write(FILE, "not even TOML");
        mux.write(name, text);
        mux.ok(&["-f", name, "spawn"]);
        assert_eq!(mux.ok(&["display", "-p", "#I"]), "7\n");
    }
}
