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

/// From now on, a signal such as Ctrl-C's or a hang-up removes all unfinished files before it ends the program.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> io::Result<()> {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    // An export under `nohup` must outlive a hang-up. Job runners send the others, as a warning or at a time limit.
    let heeded = [SIGHUP, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU].into_iter().filter(|signal| !is_ignored(*signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded.chain([SIGINT, SIGQUIT, SIGTERM, SIGXFSZ]))?;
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

/// Whether the program was started with this signal ignored.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: signal-hook cannot ask this. Zeros are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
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
