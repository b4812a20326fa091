//! A private X server with a real window manager, and what that server says of its windows.

use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use x11rb::connection::Connection;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux,
    GetPropertyReply, ImageFormat, MapState, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::wrapper::ConnectionExt as _;

use super::super::screen::{Act, Frame, Kind, Screen, Stacking, Win};
use crate::harness::{Mux, Ran, eventually};

const PROTOCOL: &str = "MIT-MAGIC-COOKIE-1";

pub struct X11 {
    pub mux: Mux,
    pub x: RustConnection,
    pub root: Window,
    /// The display server, the window manager, then the applications.
    pub programs: Mutex<Vec<Running>>,
}

pub struct Running(pub Child);

pub fn signal(pid: u32, name: &str) {
    Command::new("kill").args([name, &pid.to_string()]).status().unwrap();
}

impl Drop for Running {
    fn drop(&mut self) {
        // Not SIGKILL, so that Xvfb removes its socket.
        signal(self.0.id(), "-TERM");
        // What it started may be in its group, as the bus of dbus-run-session is.
        let _ = Command::new("kill").args(["-TERM", "--", &format!("-{}", self.0.id())]).output();
        signal(self.0.id(), "-CONT");
        let _ = self.0.wait();
    }
}

impl X11 {
    pub fn openbox() -> Self {
        Self::xvfb().managed_by("openbox")
    }

    pub fn xfwm4() -> Self {
        Self::xvfb().managed_by("dbus-run-session xfwm4 --vblank=off")
    }

    /// The display demands a cookie, which only the callers' environment leads to.
    pub fn xvfb() -> Self {
        let mut mux = Mux::new();
        let cookie = format!("{:016x}", fastrand::u64(..));
        let entry = format!("\0\0\0\0\0\x12{PROTOCOL}\0\x10{cookie}");
        let authority = mux.write("cookies", [b"\xff\xff", entry.as_bytes()].concat());
        // Of two servers that race to make this folder, the loser goes without a socket.
        let _ = Command::new("mkdir").args(["-p", "-m", "1777", "/tmp/.X11-unix"]).output();
        // Not the first free number: a server that is ending would remove the new one's socket.
        let (number, xvfb) = (0..10)
            .find_map(|_| {
                let mut xvfb = mux.program("Xvfb");
                xvfb.arg(format!(":{}", fastrand::u16(1000..50000)));
                xvfb.args(
                    "-displayfd 1 -nolisten tcp -noreset -screen 0 1600x1000x24 -auth cookies"
                        .split(' '),
                );
                let mut xvfb =
                    Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
                Some((BufReader::new(xvfb.0.stdout.take()?).lines().next()?.ok()?, xvfb))
            })
            .unwrap();
        mux.env.push(("XAUTHORITY".into(), authority.display().to_string()));
        Self::connect(mux, &number, &cookie, xvfb)
    }

    pub fn connect(mut mux: Mux, number: &str, cookie: &str, server: Running) -> Self {
        mux.env.insert(0, ("DISPLAY".into(), format!(":{number}")));
        let socket = UnixStream::connect(format!("/tmp/.X11-unix/X{number}")).unwrap();
        let (stream, _) = DefaultStream::from_unix_stream(socket).unwrap();
        let (protocol, cookie) = (PROTOCOL.into(), cookie.into());
        let x = RustConnection::connect_to_stream_with_auth_info(stream, 0, protocol, cookie);
        let x = x.unwrap();
        Self { root: x.setup().roots[0].root, mux, x, programs: vec![server].into() }
    }

    pub fn managed_by(self, manager: &str) -> Self {
        self.start(manager);
        self.await_manager()
    }

    /// A window manager announces itself before it listens.
    pub fn await_manager(self) -> Self {
        let window = self.unmapped("probe");
        eventually("the window manager runs", || {
            if self.words(self.root, "_NET_SUPPORTED").is_empty() {
                return false;
            }
            self.x.map_window(window).unwrap();
            self.clients().contains(&window)
        });
        self.destroy(window);
        self
    }

    pub fn start(&self, line: &str) {
        let mut shell = self.mux.program("sh");
        shell.args(["-c", &format!("exec {line} </dev/null >/dev/null 2>&1")]);
        self.programs.lock().unwrap().push(Running(shell.process_group(0).spawn().unwrap()));
    }

    /// Stops a program that [`X11::start`] started.
    pub fn freeze(&self, pid: u32) {
        assert!(self.programs.lock().unwrap().iter().any(|it| it.0.id() == pid));
        signal(pid, "-STOP");
    }

    /// Runs a tool such as `wmctrl`, as a user's hand on the desktop.
    #[track_caller]
    pub fn tool(&self, line: &str) {
        let mut words = line.split(' ');
        let mut tool = self.mux.program(words.next().unwrap());
        tool.args(words);
        assert_eq!(Ran::of(tool, b"").status, 0, "{line}");
    }

    /// A window of the test's own, which handles no event.
    pub fn unmapped(&self, title: &str) -> Window {
        let (window, class) = (self.x.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        // Xwayland shows a window only once something is drawn in it.
        let black = CreateWindowAux::new().background_pixel(0);
        self.x.create_window(0, window, self.root, 0, 0, 300, 200, 0, class, 0, &black).unwrap();
        self.retitle(window, title);
        self.set_atom(window, "WM_PROTOCOLS", "WM_DELETE_WINDOW");
        window
    }

    pub fn retitle(&self, window: Window, title: &str) {
        let (name, text) = (self.atom("_NET_WM_NAME"), self.atom("UTF8_STRING"));
        self.x.change_property8(PropMode::REPLACE, window, name, text, title.as_bytes()).unwrap();
        self.x.sync().unwrap();
    }

    pub fn show(&self, window: Window) {
        self.x.map_window(window).unwrap();
        eventually("the window is managed", || self.clients().contains(&window));
    }

    pub fn destroy(&self, window: Window) {
        self.x.destroy_window(window).unwrap();
        eventually("the window is gone", || !self.clients().contains(&window));
    }

    pub fn atom(&self, name: &str) -> Atom {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub fn set_atom(&self, window: Window, name: &str, value: &str) {
        let (name, value) = (self.atom(name), [self.atom(value)]);
        self.x.change_property32(PropMode::REPLACE, window, name, AtomEnum::ATOM, &value).unwrap();
    }

    pub fn property(&self, window: Window, name: &str) -> GetPropertyReply {
        let asked = self.x.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 9999);
        asked.unwrap().reply().unwrap_or_default()
    }

    pub fn words(&self, window: Window, name: &str) -> Vec<u32> {
        self.property(window, name).value32().into_iter().flatten().collect()
    }

    fn clients(&self) -> Vec<Window> {
        self.words(self.root, "_NET_CLIENT_LIST")
    }

    fn has_state(&self, window: Win, state: &str) -> bool {
        let state = self.atom(&format!("_NET_WM_STATE_{state}"));
        self.words(window.xid(), "_NET_WM_STATE").contains(&state)
    }

    /// The window manager's own window around this one.
    fn outermost(&self, window: Window) -> Window {
        let parent = self.x.query_tree(window).unwrap().reply().unwrap().parent;
        if parent == self.root { window } else { self.outermost(parent) }
    }
}

impl Win {
    pub fn xid(self) -> Window {
        self.native as Window
    }
}

impl Screen for X11 {
    fn mux(&self) -> &Mux {
        &self.mux
    }

    fn application(&self, title: &str) -> String {
        format!("xterm -T '{title}' -e cat")
    }

    fn create(&self, title: &str, kind: Kind) {
        let zenity = format!("env GTK_CSD=1 NO_AT_BRIDGE=1 zenity --text-info --title='{title}'");
        let role = match kind {
            Kind::App => return self.start(&self.application(title)),
            Kind::Gtk => return self.start(&zenity),
            Kind::Bare | Kind::Wide => "NORMAL",
            Kind::Dialog => "DIALOG",
            Kind::Splash => "SPLASH",
            Kind::Tooltip => "TOOLTIP",
        };
        let window = self.unmapped(title);
        self.set_atom(window, "_NET_WM_WINDOW_TYPE", &format!("_NET_WM_WINDOW_TYPE_{role}"));
        if kind == Kind::Wide {
            let hints = WmSizeHints { min_size: Some((900, 100)), ..WmSizeHints::new() };
            hints.set_normal_hints(&self.x, window).unwrap();
        }
        if kind != Kind::Tooltip {
            return self.show(window);
        }
        let unmanaged = ChangeWindowAttributesAux::new().override_redirect(1);
        self.x.change_window_attributes(window, &unmanaged).unwrap();
        self.x.map_window(window).unwrap().check().unwrap();
    }

    fn native(&self, title: &str) -> Option<u64> {
        let names = ["_NET_WM_NAME", "WM_NAME"];
        let titled = |&it: &Window| {
            names.iter().any(|name| self.property(it, name).value == title.as_bytes())
        };
        self.clients().into_iter().find(titled).map(u64::from)
    }

    /// Measured on the window manager's outer window, which is not how winmux finds it.
    fn frame(&self, window: Win) -> Frame {
        let it = self.x.get_geometry(self.outermost(window.xid())).unwrap().reply().unwrap();
        // Where there is a compositor, GTK draws its shadow inside its own window.
        let shadow = self.words(window.xid(), "_GTK_FRAME_EXTENTS");
        let [left, right, top, bottom] =
            [0, 1, 2, 3].map(|side| shadow.get(side).map_or(0, |&it| it as i32));
        let (width, height) = (i32::from(it.width), i32::from(it.height));
        [i32::from(it.x) + left, i32::from(it.y) + top, width - left - right, height - top - bottom]
    }

    /// From the stack, since the pointer would also meet the window manager's own notices.
    fn is_in_front(&self, window: Win) -> bool {
        let [x, y, width, height] = self.frame(window);
        let covers = |&other: &Win| {
            let [left, top, across, down] = self.frame(other);
            let attributes = self.x.get_window_attributes(other.xid()).unwrap().reply().unwrap();
            attributes.map_state == MapState::VIEWABLE
                && (left..left + across).contains(&(x + width / 2))
                && (top..top + down).contains(&(y + height / 2))
        };
        let stack = self.x.query_tree(self.root).unwrap().reply().unwrap().children;
        let height = |it: &Win| stack.iter().position(|&frame| frame == self.outermost(it.xid()));
        let all = self.clients().into_iter().map(|xid| Win { id: 0, native: xid.into() });
        all.filter(covers).max_by_key(height).is_some_and(|it| it.native == window.native)
    }

    fn has_focus(&self, window: Win) -> bool {
        self.words(self.root, "_NET_ACTIVE_WINDOW").first() == Some(&window.xid())
    }

    fn user(&self, window: Win, act: Act) {
        let xid = window.xid();
        self.tool(&match act {
            Act::Raise => format!("wmctrl -ia {xid}"),
            Act::Close => format!("wmctrl -ic {xid}"),
            Act::Destroy => return self.destroy(xid),
            Act::Freeze => return self.freeze(self.words(xid, "_NET_WM_PID")[0]),
            Act::Minimize => format!("xdotool windowminimize {xid}"),
            Act::Maximize(on) => {
                let how = if on { "add" } else { "remove" };
                format!("wmctrl -ir {xid} -b {how},maximized_vert,maximized_horz")
            }
            Act::MoveTo(x) => format!("wmctrl -ir {xid} -e 0,{x},-1,-1,-1"),
            Act::SetWidth(width) => format!("wmctrl -ir {xid} -e 0,-1,-1,{width},-1"),
        });
    }

    fn click(&self, x: i32, y: i32) {
        self.tool(&format!("xdotool mousemove {x} {y} click 1"));
    }

    fn press(&self, key: &str) {
        self.tool(&format!("xdotool key super+alt+{key}"));
    }
}

impl Stacking for X11 {
    fn is_maximized(&self, window: Win) -> bool {
        self.has_state(window, "MAXIMIZED_HORZ") && self.has_state(window, "MAXIMIZED_VERT")
    }

    /// Openbox unmaps the frame only when its animation is over.
    fn is_minimized(&self, window: Win) -> bool {
        let frame = self.x.get_window_attributes(self.outermost(window.xid())).unwrap();
        self.has_state(window, "HIDDEN") && frame.reply().unwrap().map_state == MapState::UNMAPPED
    }

    fn pixel(&self, x: i32, y: i32) -> [u8; 3] {
        let image =
            self.x.get_image(ImageFormat::Z_PIXMAP, self.root, x as i16, y as i16, 1, 1, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        [bytes[2], bytes[1], bytes[0]]
    }
}
