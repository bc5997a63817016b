//! Leaves nothing behind when the user ends the program.
//!
//! The signal's own thread cleans up and exits, so the end is prompt however slow a frame or an encoder is.

use std::io;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};

/// What an interrupt has to undo.
pub(super) struct Unfinished {
    pub folders: Vec<PathBuf>,
    encoders: Vec<Weak<Mutex<Child>>>,
}

/// An interrupt waits for as long as the guard is held, and one that came first never lets go of it.
pub(super) fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { folders: Vec::new(), encoders: Vec::new() });
    UNFINISHED.lock()
}

/// Ends a process, if it still runs, and waits until it has let go of its files.
pub(super) fn stop(process: &Mutex<Child>) {
    let mut process = process.lock();
    _ = process.kill();
    _ = process.wait();
}

impl Unfinished {
    pub fn adopt(&mut self, encoder: Child) -> Arc<Mutex<Child>> {
        let encoder = Arc::new(Mutex::new(encoder));
        self.encoders.retain(|earlier| earlier.strong_count() > 0);
        self.encoders.push(Arc::downgrade(&encoder));
        encoder
    }

    fn abandon(&self) {
        self.encoders.iter().filter_map(Weak::upgrade).for_each(|encoder| stop(&encoder));
        self.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
    }
}

/// From now on, Ctrl-C or a request to terminate removes all unfinished files before it ends the program.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // `nohup` takes the terminal away, and its export must outlive a hang-up.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::spawn(move || {
        // Merely by being caught, the limit on file sizes becomes an error from `write`.
        if let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) {
            let unfinished = unfinished();
            unfinished.abandon();
            // Dying of the signal is what tells a shell to stop its loop too.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// From now on, Ctrl-C removes all unfinished files before it ends the program.
#[cfg(not(unix))]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    let end = || {
        let unfinished = unfinished();
        unfinished.abandon();
        std::process::exit(130);
    };
    ctrlc::set_handler(end).map_err(io::Error::other)
}
