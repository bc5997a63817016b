//! Whether a clip plays without dropping frames, in how much memory, and how far its sound is from its picture.
//!
//! These run in real time, and the last takes five minutes. Name some to run only those: `frames`, `memory`, `sync`.

#[path = "../tests/it/sound_server.rs"]
mod sound_server;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support.rs"]
mod support;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/window_desktop.rs"]
mod window_desktop;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use segue::player::{Playback, Revision, StartAt, WindowRole, WindowView};
use segue::render::{Backend, Graphics, Renderer};
use segue::scene::Viewport;
use support::{Folder, ffmpeg};

const REFRESH: Duration = Duration::from_micros(16_667);

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| {
        std::env::args().any(|word| word == "--bench") && (names.is_empty() || names.iter().any(|own| own == name))
    };
    if is_wanted("frames") {
        frames_shown();
    }
    if is_wanted("memory") {
        peak_memory();
    }
    #[cfg(target_os = "linux")]
    if is_wanted("sync") {
        sound_and_picture_apart();
    }
}

/// Plays 1080p30 H.264 at 60 Hz into 1080p frames on the CPU. A corner of the clip changes with each of its frames.
fn frames_shown() {
    let folder = Folder::default();
    let corner = "color=s=32x32:r=30:d=12,geq=lum=32+mod(N\\,16)*12:cb=128:cr=128:a=255";
    ffmpeg(&folder, &format!("-f lavfi -i testsrc2=s=1920x1080:r=30:d=12[a];{corner}[b];[a][b]overlay -b:v 8M a.mp4"));
    let story = folder.story("size: 1920x1080\nchildren: {v: {video: a.mp4}}");
    let mut playback = Playback::new(Revision::new(story.0), StartAt::Beginning, false);
    let mut renderer = Renderer::with(Graphics::for_windows(Backend::Cpu, |message| panic!("{message}"))).unwrap();
    let viewport = Viewport { width: 1920, height: 1080 };
    let view = WindowView { role: WindowRole::Alone, viewport, scale: 1.0, latency: REFRESH };
    let began = Instant::now();
    let mut corners = Vec::new();
    while began.elapsed() < Duration::from_secs(11) {
        let now = Instant::now();
        let corner = renderer.render(&playback.paint(view, now).list).unwrap()[4 * (1920 * 8 + 8)];
        corners.extend((now > began + Duration::from_secs(1)).then_some(corner));
        std::thread::sleep(REFRESH.saturating_sub(now.elapsed()));
    }
    let shown = corners.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 6).count();
    println!("1080p30 for ten seconds: {shown} of 300 frames shown");
}

/// That of the largest process, while every frame of a 360p clip is exported.
fn peak_memory() {
    let folder = Folder::default();
    ffmpeg(&folder, "-f lavfi -i testsrc2=s=640x360:r=30:d=10 -preset veryfast 10.mp4");
    ffmpeg(&folder, "-stream_loop 59 -i 10.mp4 -c copy 600.mp4");
    for seconds in [10, 600] {
        folder.write_story(&format!("size: 640x360\nstory: [{{create@v: {{video: {seconds}.mp4}}}}]"));
        let mut command = Command::new("time");
        command.args(["-f", "%M", env!("CARGO_BIN_EXE_segue"), "export", "story.yaml", "-o", "-", "--fps", "30"]);
        let output =
            command.current_dir(folder.path("")).stdout(Stdio::null()).output().expect("GNU time is installed");
        let kilobytes: f64 =
            String::from_utf8_lossy(&output.stderr).trim().parse().expect("only the figure is printed");
        println!("a clip of {seconds} s: at most {:.0} MB", kilobytes / 1024.0);
    }
}

/// A real window plays a clip that flashes and beeps once a second, into a device that is recorded.
#[cfg(target_os = "linux")]
fn sound_and_picture_apart() {
    use std::os::unix::fs::FileExt;
    use window_desktop::{Desktop, SCREEN};

    const MINUTES: u64 = 5;
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    let flashes = "color=s=16x16:r=50:d=320,geq=lum=16+219*lt(mod(N\\,50)\\,10):cb=128:cr=128";
    let beeps = "aevalsrc=0.5*sin(2*PI*1000*t)*lt(mod(t\\,1)\\,0.2):d=320";
    ffmpeg(folder, &format!("-f lavfi -i {flashes} -f lavfi -i {beeps} a.mp4"));
    folder.write_story("size: 200x200\nchildren: {v: {video: a.mp4, w: 200}}");
    let server = sound_server::SoundServer::start(folder);
    let _program = desktop.segue("present story.yaml --windowed", &[("PULSE_SERVER", &server.address)]);
    let [left, top, ..] = desktop.window("story.yaml").geometry();
    let screen = std::fs::File::open(folder.path("Xvfb_screen0")).unwrap();
    let middle = screen.metadata().unwrap().len() - 4 * (SCREEN[0] * (SCREEN[1] - top - 100) - left - 100) as u64;
    let began = Instant::now();
    for minute in [0, MINUTES] {
        std::thread::sleep(Duration::from_secs(60 * minute + 2).saturating_sub(began.elapsed()));
        server.recording.lock().clear();
        let mut seen = Vec::new();
        while began.elapsed() < Duration::from_secs(60 * minute + 12) {
            let mut level = [0];
            screen.read_exact_at(&mut level, middle).unwrap();
            seen.push((Instant::now(), level[0] > 128));
            std::thread::sleep(Duration::from_millis(1));
        }
        let is_loud = |samples: &[f32]| samples.iter().any(|sample| sample.abs() > 0.1);
        let heard: Vec<_> = server.recording.lock().iter().map(|(when, samples)| (*when, is_loud(samples))).collect();
        let onsets = |states: &[(Instant, bool)]| -> Vec<f64> {
            let rising = states.windows(2).filter(|pair| !pair[0].1 && pair[1].1);
            rising.map(|pair| (pair[1].0 - began).as_secs_f64() * 1000.0).collect()
        };
        let beeps = onsets(&heard);
        let lateness = |flash: f64| beeps.iter().map(|beep| beep - flash).min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let mut apart: Vec<f64> = onsets(&seen).into_iter().filter_map(lateness).collect();
        apart.sort_by(f64::total_cmp);
        let [least, median, most] = [0, apart.len() / 2, apart.len() - 1].map(|at| apart[at]);
        println!("after {minute} minutes, sound follows picture by {median:.0} ms (from {least:.0} to {most:.0})");
    }
}
