//! What each desktop needs in order to name, place and group windows.

use std::path::Path;

use winit::dpi::Position;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes};

/// A Wayland message, the title included, may have 4096 bytes.
const MAX_TITLE_CHARS: usize = 200;

/// Called before the first window opens.
pub fn prepare(events: &ActiveEventLoop) {
    // Otherwise the presenter's window would open as a tab of the audience's, if that is in full screen.
    #[cfg(target_os = "macos")]
    winit::platform::macos::ActiveEventLoopExtMacOS::set_allows_automatic_window_tabbing(events, false);
    let _ = events;
}

/// For a window that starts on `monitor` if one is given, and that is about to fill it if `is_full_screen`.
pub fn window_attributes(monitor: Option<&MonitorHandle>, is_full_screen: bool) -> WindowAttributes {
    let mut attributes = Window::default_attributes();
    attributes.position = monitor.map(corner_of);
    // macOS refuses full screen during another window's transition, and winit tries again only for a window made so.
    if cfg!(target_os = "macos") && is_full_screen {
        attributes.fullscreen = Some(Fullscreen::Borderless(monitor.cloned()));
    }
    // Wayland's app id and X11's class, by which desktops group windows and apply their rules.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "segue", "segue");
    attributes
}

pub fn corner_of(monitor: &MonitorHandle) -> Position {
    // macOS lays monitors out in points. winit gives a monitor's corner in that monitor's pixels, but would take it
    // back to points by the scale of the monitor that the window is on.
    if cfg!(target_os = "macos") {
        monitor.position().to_logical::<f64>(monitor.scale_factor()).into()
    } else {
        monitor.position().into()
    }
}

/// Such as `Results - talk.yaml - Segue`. X11 cannot take a NUL, and no title bar has a second line.
pub fn window_title(title: Option<&str>, file: &Path, suffix: &str) -> String {
    let is_gap = |character: char| character.is_whitespace() || character.is_control();
    let words: Vec<_> = title.unwrap_or_default().split(is_gap).filter(|word| !word.is_empty()).collect();
    let title: String = words.join(" ").chars().take(MAX_TITLE_CHARS).collect();
    let file = file.file_name().unwrap_or_default().display();
    if title.is_empty() { format!("{file} - {suffix}") } else { format!("{title} - {file} - {suffix}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_one_short_line_before_the_name_of_the_file() {
        let titled = |title| window_title(title, Path::new("a/talk.yaml"), "Segue");
        assert_eq!(titled(Some(" Q1\0\n résumé\n")), "Q1 résumé - talk.yaml - Segue");
        assert_eq!([titled(None), titled(Some(" "))], ["talk.yaml - Segue"; 2]);
        assert!(titled(Some(&"🎉".repeat(5000))).len() < 1000);
    }
}
