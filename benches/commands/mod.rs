//! Timing whole commands, in milliseconds.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn segue(folder: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_segue"));
    let output = command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

/// The quicker of two runs.
pub fn run(folder: &Path, arguments: &str) -> f64 {
    timed(|| segue(folder, arguments)).min(timed(|| segue(folder, arguments)))
}

/// Whether a row has one of the words on the command line, if there are any.
pub fn is_chosen(name: &str) -> bool {
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with('-')).peekable();
    words.peek().is_none() || words.any(|word| name.contains(&word))
}
