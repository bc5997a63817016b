//! Playing a story in a window.
//!
//! A [`Mode`] is all that the player does, without a window: it takes input, and paints display lists. The winit loop
//! only connects one to its windows, and to the thread that watches and compiles.

mod app;
mod awake;
mod bookmark;
mod desktop;
mod editor;
mod frame_clock;
mod ink;
mod input;
mod keyboard;
mod mode;
mod monitors;
mod playback;
mod prepare;
mod preview;
mod reload;
mod revision;
mod sound_device;
mod sound_output;
mod stamps;
mod stats;
mod talk;
mod touch;
mod transport;
mod ui;
mod watch;
mod window;

use std::io::Write;

pub use app::{PlayerSettings, run};
pub use input::InputEvent;
pub use keyboard::Key;
pub use mode::{Mode, WindowFrame, WindowRequest, WindowRole, WindowView};
pub use monitors::MonitorOptions;
pub use playback::{Playback, StartAt};
pub use preview::Preview;
pub use reload::{Reload, Reloader};
pub use revision::Revision;
pub use talk::Talk;
pub use touch::{Finger, TouchUse};
pub use transport::{PlayState, Transport};

#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    #[error("there is no display to open a window on; `segue frame` and `segue export` need none")]
    NoDisplay,
    #[error("cannot open a window ({0}); `segue frame` and `segue export` need none")]
    Window(String),
    #[error("there is no monitor `{wanted}`; give the number or the name of one of these:{known}")]
    NoSuchMonitor { wanted: String, known: String },
    #[error(transparent)]
    Render(#[from] crate::render::RenderError),
}

/// Says something in the terminal.
fn tell(message: impl std::fmt::Display) {
    // With standard error closed there is nobody left to tell.
    _ = writeln!(std::io::stderr(), "{message}");
}
