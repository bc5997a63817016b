//! Keeping the screen saver away during a talk.

pub use platform::keep_awake;

#[cfg(any(windows, target_os = "macos"))]
mod platform {
    /// The screen stays on until the result is dropped.
    pub fn keep_awake() -> impl Sized {
        let awake = keepawake::Builder::default().display(true).app_name("Segue").reason("Presenting").create();
        awake.inspect_err(|error| crate::player::tell(format!("warning: the screen may go to sleep: {error}")))
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    use std::error::Error;
    use std::os::fd::AsRawFd;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

    /// The screen stays on until the result is dropped and the program ends.
    pub fn keep_awake() -> impl Sized {
        if std::env::var_os("WAYLAND_DISPLAY").is_none() {
            std::thread::spawn(|| _ = keep_x_server_awake());
        }
        let [program, options @ ..] = inhibitor(&std::env::var("XDG_CURRENT_DESKTOP").ok()?) else { return None };
        let warn = |error: &_| crate::player::tell(format!("warning: the screen may go to sleep: {program}: {error}"));
        // Each of these holds off idling while `cat` runs, which is until this pipe closes, however Segue ends. KDE's
        // gives its command an input of its own that never closes, so `cat` opens the pipe by name where it has one.
        let (reader, writer) = std::io::pipe().inspect_err(warn).ok()?;
        let name = cfg!(target_os = "linux").then(|| format!("/proc/{}/fd/{}", std::process::id(), writer.as_raw_fd()));
        let mut command = Command::new(program);
        command.args(options).arg("cat").args(name).stdin(reader).stdout(Stdio::null());
        Some((command.spawn().inspect_err(warn).ok()?, writer))
    }

    /// The desktop's own command for staying awake.
    fn inhibitor(desktop: &str) -> &'static [&'static str] {
        let is = |name: &str| desktop.split(':').any(|part| part.eq_ignore_ascii_case(name));
        match () {
            () if is("GNOME") => &["gnome-session-inhibit", "--app-id", "segue", "--inhibit", "idle"],
            () if is("KDE") => &["kde-inhibit", "--screenSaver", "--power"],
            () if is("MATE") => &["mate-session-inhibit", "--app-id", "segue", "--inhibit", "idle"],
            () => &["systemd-inhibit", "--what=idle", "--who=Segue", "--why=Presenting"],
        }
    }

    /// Resets the server's idle time, which its own saver, its power saving and most lockers go by.
    fn keep_x_server_awake() -> Result<(), Box<dyn Error>> {
        let (server, _) = x11rb::connect(None)?;
        loop {
            server.force_screen_saver(ScreenSaver::RESET)?;
            let timeout = Some(server.get_screen_saver()?.reply()?.timeout).filter(|seconds| *seconds > 0);
            std::thread::sleep(Duration::from_secs(timeout.unwrap_or(u16::MAX).min(60).into()) / 3);
        }
    }
}
