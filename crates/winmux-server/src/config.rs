//! Applies `winmux.toml`. Each setting is a tmux command, so the two kinds of config cannot differ
//! in what they mean.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use winmux_common::config::{self, Config};
use winmux_common::{Source, suggest};
use winmux_protocol::tmux::Tmux;
use winmux_protocol::{CONFIG_VARIABLE, Code, Command, ConfigLoaded, Error, Result};
use winmux_tmux::options::{Definition, Kind, OPTIONS};
use winmux_tmux::{Key, KeyTables};

use crate::connection::Context;
use crate::model::State;
use crate::tmux::run::Run;

#[derive(Default, Serialize, Deserialize)]
pub struct Configured {
    /// Whether the server has read its config.
    is_loaded: bool,
    settings: Vec<Setting>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Setting {
    span: Range<usize>,
    apply: Vec<String>,
    /// Brings back the default.
    reset: Vec<String>,
}

/// The file that `-f` named when the server was started.
fn named_file() -> Option<PathBuf> {
    std::env::var_os(CONFIG_VARIABLE).map(PathBuf::from)
}

/// That file, if it is a tmux config.
pub fn tmux_file() -> Option<String> {
    let file =
        named_file().filter(|file| file.extension().is_none_or(|ending| ending != "toml"))?;
    Some(file.display().to_string())
}

/// Reads the config before a server's first command, which fails if there is a mistake in it.
pub async fn load_once(cx: &Context, first: &Command) -> Result<()> {
    if cx.with(|state| state.config.is_loaded) {
        return Ok(());
    }
    match (first, tmux_file()) {
        (Command::Tmux(call), None) if call.as_tmux && named_file().is_none() => {}
        (Command::Tmux(_), Some(_)) => {}
        (_, Some(_)) => {
            let start = Tmux { argv: vec!["start-server".into()], ..Tmux::default() };
            let faults = crate::tmux::run(cx, start).await?.stderr;
            if !faults.is_empty() {
                return Err(Error::new(Code::BadFile, faults.trim_end(), "mend that file"));
            }
        }
        (_, None) => drop(reload(cx).await?),
    }
    cx.with(|state| state.config.is_loaded = true);
    Ok(())
}

fn open() -> Result<(PathBuf, Source)> {
    let named = named_file().filter(|_| tmux_file().is_none());
    let path = named.clone().map_or_else(config::default_path, Ok)?;
    let source = match Source::open(&path)? {
        None if named.is_some() => {
            return Err(Error::new(
                Code::BadFile,
                format!("there is no {}", path.display()),
                "check the path",
            ));
        }
        source => source.unwrap_or_else(|| Source::new(&path, "")),
    };
    Ok((path, source))
}

/// Options and keys come with a checkpoint, but the desktop's settings only from the file.
pub fn resume(state: &mut State) {
    let read = || {
        let (_, source) = open()?;
        let Config { desktop, .. } = source.parse()?;
        Result::<_>::Ok((crate::desktop::hotkeys::read(&desktop.hotkeys, &source)?, desktop))
    };
    match read() {
        Ok((hotkeys, desktop)) => state.desktops.configure(desktop, hotkeys),
        Err(error) => crate::log::note(format!("the desktop has its default settings: {error}")),
    }
}

/// Puts the file's settings in place of those that it had. After a mistake, those stay.
pub async fn reload(cx: &Context) -> Result<ConfigLoaded> {
    let (path, source) = open()?;
    let config: Config = source.parse()?;
    let hotkeys = crate::desktop::hotkeys::read(&config.desktop.hotkeys, &source)?;
    let new = settings(&config, &source)?;
    let old = cx.with(|state| state.config.settings.clone());
    if let Err((span, error)) = switch(cx, &old, &new).await {
        let _ = switch(cx, &new, &old).await;
        return Err(source.mistake(span, error, "mend that line"));
    }
    let loaded = ConfigLoaded { path: path.display().to_string(), settings: new.len() };
    cx.with(|state| {
        state.config.settings = new;
        state.desktops.configure(config.desktop, hotkeys);
    });
    Ok(loaded)
}

async fn switch(
    cx: &Context,
    from: &[Setting],
    to: &[Setting],
) -> Result<(), (Range<usize>, String)> {
    let mut run = Run::new(cx.server.clone(), cx.caller.clone());
    for setting in from {
        let _ = run.words(&setting.reset).await;
    }
    for setting in to {
        run.words(&setting.apply).await.map_err(|error| (setting.span.clone(), error))?;
    }
    Ok(())
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| winmux_tmux::literal(word)).collect()
}

fn settings(config: &Config, source: &Source) -> Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for (span, name, value) in config.options(source)? {
        if !name.starts_with('@') && Definition::find(&name).is_none() {
            let hint = suggest(&name, OPTIONS.iter().map(|option| option.name));
            return Err(source.mistake(span, format!("unknown option `{name}`"), hint));
        }
        if let Some(Definition { kind: Kind::Choice(valid), .. }) = Definition::find(&name)
            && !valid.contains(&&*value)
        {
            let hint = suggest(&value, valid.iter().copied());
            return Err(source.mistake(span, format!("unknown value `{value}`"), hint));
        }
        let (apply, reset) =
            (["set-option", "-g", "--", &name, &value], ["set-option", "-gu", "--", &name]);
        settings.push(Setting { span, apply: words(&apply), reset: words(&reset) });
    }
    let defaults = std::cell::LazyCell::new(KeyTables::default);
    for (table, bindings) in [("prefix", &config.keys.after_prefix), ("root", &config.keys.direct)]
    {
        for (key, commands) in bindings {
            let bind = |commands: &str| match commands {
                "" => words(&["unbind-key", "-T", table, "--", key.get_ref()]),
                _ => words(&["bind-key", "-T", table, "--", key.get_ref(), commands]),
            };
            let default =
                Key::parse(key.get_ref()).and_then(|key| defaults.table(table)?.get(&key));
            let mut reset =
                bind(&default.map(|binding| binding.script.text(" ; ")).unwrap_or_default());
            if let Some(binding) = default {
                let note = binding.note.iter().map(|note| format!("-N{note}"));
                reset.splice(1..1, note.chain(binding.repeats.then(|| "-r".into())));
            }
            settings.push(Setting { span: key.span(), apply: bind(commands), reset });
        }
    }
    Ok(settings)
}
