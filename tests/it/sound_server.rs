//! A private PulseAudio server, whose one device plays in real time into a recording.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use crate::support::{Folder, eventually};
use crate::window_desktop::Process;

/// When 5 ms of mono at 48 kHz arrived, and its samples.
type Recorded = (Instant, [f32; 240]);

pub struct SoundServer {
    _recorder: Process,
    _server: Process,
    /// The value for `PULSE_SERVER`.
    pub address: String,
    pub recording: Arc<Mutex<Vec<Recorded>>>,
}

impl SoundServer {
    pub fn start(folder: &Folder) -> Self {
        let socket = folder.path("pulse.socket");
        let address = format!("unix:{}", socket.display());
        let command = |program: &str, words: &str| {
            let mut command = Command::new(program);
            for name in ["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"] {
                command.env(name, folder.path(""));
            }
            command.env("PULSE_SERVER", &address).args(words.split(' ')).stderr(Stdio::null());
            command
        };
        let server = command("pulseaudio", "-n --daemonize=no --use-pid-file=no --exit-idle-time=-1 --disable-shm")
            .args(["-L", "module-null-sink sink_name=sink rate=48000"])
            .args(["-L", &format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display())])
            .spawn();
        let server = Process(server.expect("PulseAudio is installed"));
        eventually("the sound server", || socket.exists());
        let words = "-d sink.monitor --raw --format=float32le --rate=48000 --channels=1 --latency-msec=5";
        let mut recorder = command("parec", words).stdout(Stdio::piped()).spawn().expect("parec is installed");
        let mut output = recorder.stdout.take().unwrap();
        let recording = Arc::<Mutex<Vec<_>>>::default();
        let written = recording.clone();
        std::thread::spawn(move || {
            let mut samples = [0_f32; 240];
            while output.read_exact(bytemuck::cast_slice_mut(&mut samples)).is_ok() {
                written.lock().push((Instant::now(), samples));
            }
        });
        Self { _recorder: Process(recorder), _server: server, address, recording }
    }
}
