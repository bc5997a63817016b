//! A private X server, with the program's windows on it.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::{Folder, Picture, eventually};

pub const SCREEN: [usize; 2] = [1600, 900];

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike a kill, this lets the X server remove its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            _ = Command::new("kill").arg(self.0.id().to_string()).status();
        }
        _ = self.0.wait();
    }
}

impl Process {
    /// Waits for it to succeed, and returns its standard output.
    #[track_caller]
    pub fn output(mut self) -> String {
        self.wait_for_success();
        std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap()
    }

    /// Waits for it to succeed, and returns its standard error.
    #[track_caller]
    pub fn messages(mut self) -> String {
        self.wait_for_success()
    }

    #[track_caller]
    fn wait_for_success(&mut self) -> String {
        eventually("the program to end", || self.0.try_wait().unwrap().is_some());
        let said = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert!(self.0.wait().unwrap().success(), "{said}");
        said
    }
}

pub struct Desktop {
    _server: Process,
    display: String,
    pub folder: Folder,
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    pub id: String,
}

impl Desktop {
    pub fn start() -> Self {
        let (folder, [width, height]) = (Folder::default(), SCREEN);
        let options = format!("-displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 {width}x{height}x24 -fbdir");
        let mut command = Command::new("Xvfb");
        command.args(options.split(' ')).arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(command.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let desktop = Self { _server: server, display: format!(":{number}"), folder };
        desktop.xdotool(&format!("mousemove {width} {height}"));
        desktop
    }

    /// Nothing that it starts can reach the desktop that the tests are run from.
    fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for name in ["WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "SESSION_MANAGER", "VISUAL"] {
            command.env_remove(name);
        }
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1")
    }

    pub fn window_manager(&self) -> Process {
        let ready = self.folder.path("managed");
        let mut command = Command::new("openbox");
        command
            .arg("--startup")
            .arg(format!("touch '{}'", ready.display()))
            .env("XDG_CACHE_HOME", self.folder.path(""));
        let manager = Process(self.connect(&mut command).stderr(Stdio::null()).spawn().expect("openbox is installed"));
        eventually("the window manager", || ready.exists());
        manager
    }

    pub fn segue(&self, words: &str, variables: &[(&str, &str)]) -> Process {
        let mut command = self.folder.command(&words.split(' ').collect::<Vec<_>>());
        self.connect(&mut command).envs(variables.iter().copied());
        Self::spawn(&mut command)
    }

    pub fn start_program(&self, command: &mut Command) -> Process {
        Self::spawn(self.connect(command))
    }

    fn spawn(command: &mut Command) -> Process {
        Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    pub fn set_keyboard_layout(&self, layout: &str) {
        assert!(
            self.connect(&mut Command::new("setxkbmap"))
                .arg(layout)
                .status()
                .expect("setxkbmap is installed")
                .success()
        );
    }

    /// Whether the window that has this title just now has the colour in its middle.
    pub fn shows_in(&self, title: &str, color: [u8; 3]) -> bool {
        self.find(title).is_some_and(|id| Window { desktop: self, id }.has(50, 50, color))
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = self.connect(&mut Command::new("xdotool")).args(words.split(' ')).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap()
    }

    pub fn find(&self, title: &str) -> Option<String> {
        self.xdotool(&format!("search --onlyvisible --name {title}")).lines().next().map(str::to_owned)
    }

    #[track_caller]
    pub fn window(&self, title: &str) -> Window<'_> {
        eventually(title, || self.find(title).is_some());
        Window { desktop: self, id: self.find(title).unwrap() }
    }

    /// A part of the screen. The server keeps that as an XWD file, which ends in rows of BGRX.
    fn picture(&self, [left, top, width, height]: [usize; 4]) -> Picture {
        let (dump, [columns, rows]) = (std::fs::read(self.folder.path("Xvfb_screen0")).unwrap(), SCREEN);
        let (pixels, _) = dump[dump.len() - columns * rows * 4..].as_chunks::<4>();
        let row = |y: usize| (left..left + width).map(move |x| pixels[y.min(rows - 1) * columns + x.min(columns - 1)]);
        Picture { width, rgba: (top..top + height).flat_map(row).flat_map(|[b, g, r, _]| [r, g, b, 255]).collect() }
    }
}

impl Window<'_> {
    /// Runs one of xdotool's window commands on it.
    pub fn tell(&self, command: &str, arguments: &str) -> &Self {
        self.desktop.xdotool(format!("{command} {} {arguments}", self.id).trim_end());
        self
    }

    pub fn press(&self, keys: &str) -> &Self {
        self.tell("windowfocus --sync", "").desktop.xdotool(&format!("key {keys}"));
        self
    }

    /// Its left, top, width and height.
    pub fn geometry(&self) -> [usize; 4] {
        let facts = self.desktop.xdotool(&format!("getwindowgeometry --shell {}", self.id));
        let fact = |name| facts.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap_or(0);
        ["X=", "Y=", "WIDTH=", "HEIGHT="].map(fact)
    }

    /// Waits until a point, given in percent of the window, has a colour.
    #[track_caller]
    pub fn shows(&self, x: usize, y: usize, color: [u8; 3]) -> &Self {
        eventually(&format!("{color:?} at {x}%, {y}%"), || self.has(x, y, color));
        self
    }

    fn has(&self, x: usize, y: usize, color: [u8; 3]) -> bool {
        let [left, top, width, height] = self.geometry();
        self.desktop.picture([left + width * x / 100, top + height * y / 100, 1, 1]).has(0, 0, color)
    }
}
