//! Clips and sounds in real windows. Each sound is a tone that lasts, so no test depends on how quick the machine is.
#![cfg(target_os = "linux")]

use crate::sound_server::SoundServer;
use crate::sounds::{pitch, tone};
use crate::support::{BLUE, RED, eventually, ffmpeg};
use crate::window::{MAIN, PRESENTER};
use crate::window_desktop::Desktop;

const SILENCE: f64 = 0.0;

/// Waits until a tenth of a second from now on has a pitch.
#[track_caller]
fn hears(server: &SoundServer, hertz: f64) {
    server.recording.lock().clear();
    eventually(&format!("{hertz} Hz"), || {
        let samples: Vec<f32> = server.recording.lock().iter().flat_map(|(_, samples)| *samples).collect();
        samples.chunks_exact(4800).any(|tenth| (pitch(tenth, 0.0..0.1) - hertz).abs() < 20.0)
    });
}

fn desktop_with_tones() -> Desktop {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    tone(folder, 500, 1.0, "sound.wav");
    ffmpeg(folder, "-f lavfi -i color=blue:s=32x32:d=1 -f lavfi -i sine=1000:d=1 -af volume=4 -c:a pcm_s16le clip.mov");
    ffmpeg(folder, "-f lavfi -i sine=2000:r=8000:d=600 -af volume=4 voice.wav");
    folder.write_story(
        "- create@sound: {sound: sound.wav, loop: true}
- slide: {with: 0.1s, children: {clip: {video: clip.mov, w: 400, loop: true}}}
- slide: {with: 0.1s, voice: voice.wav, background: red}",
    );
    desktop
}

#[test]
fn the_preview_plays_each_sound_at_its_stop_unless_it_is_muted_or_paused() {
    let desktop = desktop_with_tones();
    let server = SoundServer::start(&desktop.folder);
    let program = desktop.segue("play story.yaml", &[("PULSE_SERVER", &server.address)]);
    let window = desktop.window(MAIN);
    hears(&server, 500.0);
    for (key, hertz) in [("space", 1000.0), ("m", SILENCE), ("m", 1000.0), ("space", 2000.0), ("comma", SILENCE)] {
        window.press(key);
        hears(&server, hertz);
    }
    window.press("q");
    assert!(!program.messages().contains("warning"));
}

#[test]
fn a_talk_leaves_the_voice_out() {
    let desktop = desktop_with_tones();
    let server = SoundServer::start(&desktop.folder);
    let _program = desktop.segue("present story.yaml --windowed", &[("PULSE_SERVER", &server.address)]);
    let window = desktop.window(MAIN);
    hears(&server, 500.0);
    window.press("End").shows(50, 50, RED);
    hears(&server, SILENCE);
    server.recording.lock().clear();
    eventually("a second of recording", || server.recording.lock().len() > 200);
    assert!(server.recording.lock().iter().flat_map(|(_, samples)| samples).all(|sample| sample.abs() < 0.01));
}

#[test]
fn only_a_story_with_sound_looks_for_a_device_and_it_says_once_that_there_is_none() {
    let desktop = desktop_with_tones();
    let folder = &desktop.folder;
    let (socket, alsa) = (format!("unix:{}", folder.path("none").display()), folder.bytes("alsa.conf", ""));
    let variables = [("PULSE_SERVER", &*socket), ("ALSA_CONFIG_PATH", alsa.to_str().unwrap())];
    let mut program = desktop.segue("play story.yaml", &variables);
    let mut said =
        std::io::BufRead::lines(std::io::BufReader::new(program.0.stderr.take().unwrap())).map(Result::unwrap);
    assert!(said.any(|line| line.contains("no sound device")));
    desktop.window(MAIN).press("End").shows(50, 50, RED).press("q");
    assert!(!said.any(|line| line.contains("sound")));
    drop(program);
    folder.write_story("- create@a: {rect: 400, fill: red}");
    let program = desktop.segue("play story.yaml", &variables);
    desktop.window(MAIN).shows(50, 50, RED).press("q");
    assert!(!program.messages().contains("sound"));
}

#[test]
fn the_presenter_sees_a_clip_run_on_and_no_decoder_outlives_the_talk() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    ffmpeg(
        folder,
        "-f lavfi -i color=red:s=560x560:r=5:d=1[a];color=blue:s=560x560:r=5:d=90[b];[a][b]concat -preset ultrafast a.mp4",
    );
    folder.write_story("- create@v: {video: a.mp4, w: 400}");
    let mut program = desktop.segue("present story.yaml --windowed --presenter --size 300x300", &[]);
    desktop.window(PRESENTER).tell("windowmove", "310 0").shows(17, 38, BLUE);
    desktop.window(MAIN).shows(50, 50, BLUE);
    let clip = folder.path("a.mp4").canonicalize().unwrap();
    let is_decoded = || std::process::Command::new("pgrep").arg("-f").arg(&clip).output().unwrap().status.success();
    assert!(is_decoded());
    program.0.kill().unwrap();
    eventually("ffmpeg to end", || !is_decoded());
}
