//! Running `ffmpeg` and `ffprobe` on one file.
//!
//! Each writes to a pipe that only Segue holds, so it ends at its next write once Segue has gone, however that went.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

pub const HOW_TO_INSTALL: &str =
    "install it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`";

/// Formats that hold all of their own data. Playlists and scripts, which name other files, are not among them.
const FORMATS: &str = "mov,matroska,avi,mpegts,mpeg,flv,asf,gif,ogg,wav,w64,mp3,flac,aac,aiff,caf";
/// How many of a program's lines are quoted when it fails. The first name the cause.
const QUOTED_LINES: usize = 8;

/// A file to decode.
#[derive(Clone)]
pub(super) struct InputFile {
    /// How a message speaks of it.
    pub subject: String,
    url: OsString,
}

/// A running program. Dropping it ends it.
pub(super) struct RunningProgram {
    process: Child,
    pub output: ChildStdout,
    complaints: Option<JoinHandle<String>>,
}

impl InputFile {
    pub fn new(path: &Path, subject: &str) -> Self {
        // With the protocol spelt out, no name is taken for an option or for another protocol.
        let mut url = OsString::from("file:");
        url.push(path);
        Self { subject: subject.to_owned(), url }
    }

    /// The options for the input and for the output are each separated by spaces. None of them is the user's text.
    pub fn run(&self, program: &str, before: &str, after: &str) -> io::Result<RunningProgram> {
        let mut process = Command::new(program)
            .args(["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", FORMATS])
            .args(before.split_whitespace())
            .arg("-i")
            .arg(&self.url)
            .args(after.split_whitespace())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (output, errors) = process.stdout.take().zip(process.stderr.take()).ok_or(ErrorKind::BrokenPipe)?;
        widen(&output);
        let complaints = Some(std::thread::spawn(|| first_lines(errors)));
        Ok(RunningProgram { process, output, complaints })
    }

    /// Starts ffmpeg. Timestamps stay as the file has them, so a filter can cut at one exactly.
    pub fn decode(&self, seek: Option<f64>, before: &str, after: &str) -> Result<RunningProgram, String> {
        let seek =
            seek.map(|seconds| format!("-seek_timestamp 1 -noaccurate_seek -ss {seconds:.6}")).unwrap_or_default();
        self.run("ffmpeg", &format!("-nostdin -copyts {seek} {before}"), &format!("{after} pipe:1")).map_err(|error| {
            match error.kind() {
                ErrorKind::NotFound => {
                    format!("{} needs `ffmpeg`, which is not on the PATH; {HOW_TO_INSTALL}", self.subject)
                }
                _ => format!("{} needs `ffmpeg`, which could not be started: {error}", self.subject),
            }
        })
    }

    pub fn damaged(&self, complaints: &str) -> String {
        format!("{} cannot be decoded: {}", self.subject, cause(complaints))
    }
}

impl RunningProgram {
    /// Waits for the end, once the output has been read. Says whether it succeeded, and what it complained of.
    pub fn finish(&mut self) -> (bool, String) {
        let complaints = self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        (self.process.wait().is_ok_and(|status| status.success()), complaints)
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Through a pipe of the usual 64 KiB, one large frame takes a hundred turns of each process.
#[cfg(target_os = "linux")]
fn widen(pipe: &ChildStdout) {
    use std::os::fd::AsRawFd;
    // SAFETY: the standard library cannot ask this. The descriptor is open, and a refusal changes nothing.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

#[cfg(not(target_os = "linux"))]
fn widen(_: &ChildStdout) {}

/// The first complaint, without the `[h264 @ 0x…]` that says which part of ffmpeg made it.
pub(super) fn cause(complaints: &str) -> &str {
    let line = complaints.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("ffmpeg gave no reason");
    line.strip_prefix('[').and_then(|line| line.split_once("] ")).map_or(line, |(_, cause)| cause)
}

/// Each on a new, indented line. It reads to the end, so that ffmpeg never waits for a reader.
pub fn first_lines(errors: impl Read) -> String {
    let mut lines = BufReader::new(errors).split(b'\n').map_while(Result::ok);
    let quote = |line: Vec<u8>| format!("\n  {}", String::from_utf8_lossy(&line).trim_end());
    let first = lines.by_ref().take(QUOTED_LINES).map(quote).collect();
    lines.for_each(drop);
    first
}
