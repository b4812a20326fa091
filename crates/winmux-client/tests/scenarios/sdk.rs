//! `winmux-sdk`, against the real server.

use std::time::Duration;

use winmux_sdk::{Client, Code, EventKind, Exec, Pane, Spawn};

use crate::harness::{Mux, SHELL, WINMUX, pick};

const PATIENCE: Duration = Duration::from_secs(60);

fn client(mux: &Mux) -> Client {
    Client::at(mux.socket()).unwrap().with_binary(WINMUX)
}

async fn shell(mux: &Mux, client: &Client) -> Pane {
    let home = mux.home().display().to_string();
    let spawn = Spawn {
        env: vec![format!("HOME={home}")],
        cwd: Some(home),
        argv: vec![SHELL.into()],
        ..Spawn::default()
    };
    client.session("work").spawn(spawn).await.unwrap()
}

#[tokio::test]
#[cfg(unix)]
async fn calls_on_one_connection_run_at_once() {
    let mux = Mux::new();
    let client = client(&mux);
    let (reader, writer) = (shell(&mux, &client).await, shell(&mux, &client).await);
    reader.exec("mkfifo pipe").await.unwrap();
    // Neither can end before the other has begun.
    let (read, written) =
        tokio::join!(reader.exec("cat pipe"), writer.exec("echo across > pipe; false"));
    assert_eq!((&*read.unwrap().output.text, written.unwrap().exit_code), ("across\n", Some(1)));
}

#[tokio::test]
async fn a_pane_is_driven_and_followed() {
    let mux = Mux::new();
    let client = client(&mux);
    let pane = shell(&mux, &client).await;
    let mut events = client.session("work").events().await.unwrap();
    let started = pane
        .exec_with(Exec {
            command: pick("read n; echo got $n", "set /p n=\necho got %n%").into(),
            ..Exec::default()
        })
        .await
        .unwrap();
    pane.submit("7").await.unwrap();
    let met = pane.wait_for(r"got (\d)", PATIENCE).await.unwrap();
    assert_eq!(met.groups, Some(vec![Some("7".into())]));
    assert_eq!(pane.collect(started.command_id, PATIENCE).await.unwrap().output.text, "7\ngot 7\n");
    assert!(pane.capture().await.unwrap().lines.contains(&"got 7".into()));
    pane.submit("exit 5").await.unwrap();
    pane.wait_for_state(winmux_sdk::PaneState::Exited, PATIENCE).await.unwrap();
    assert_eq!(pane.wait_for_exit(PATIENCE).await, Ok(5));
    while !matches!(
        events.next().await.unwrap().unwrap().kind,
        EventKind::PaneExited { exit_code: 5, .. }
    ) {}
}

#[tokio::test]
async fn a_layout_is_queried_and_applied() {
    let mux = Mux::new();
    let client = client(&mux);
    shell(&mux, &client).await;
    shell(&mux, &client).await;
    let world = client.query().await.unwrap();
    let swap = serde_json::json!({"worldId": world.world_id, "edit": {"operations": [{"type": "swap", "a": 0, "b": 1}]}});
    assert_eq!(client.set_layout("col(%0, %1)").await.unwrap().removed_workspaces, ["work:1"]);
    assert_eq!(client.apply(swap).await.unwrap_err().code, Code::StaleWorld);
}

#[tokio::test]
async fn a_client_outlives_its_server() {
    let mux = Mux::new();
    let client = client(&mux);
    assert_eq!(client.pane("%0").capture().await.unwrap_err().code, Code::NoServer);
    let pane = shell(&mux, &client).await;
    mux.ok(&["kill-server"]);
    while pane.capture().await.unwrap_err().code != Code::NoServer {}
    assert_eq!(shell(&mux, &client).await.exec("echo back").await.unwrap().output.text, "back\n");
}
