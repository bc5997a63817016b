//! `sound`, `voice` and `hold`, the mix of an export, and captions.

use std::ops::Range;

use segue::export::Frames;
use segue::motion::Ticks;

use crate::clips::counter;
use crate::support::{Folder, assert_near, ffmpeg};

pub const RATE: f64 = 48_000.0;

/// Makes a mono tone whose peaks are at 0.5.
pub fn tone(folder: &Folder, hertz: u32, seconds: f64, name: &str) {
    ffmpeg(folder, &format!("-f lavfi -i sine={hertz}:d={seconds} -af volume=4 {name}"));
}

/// The left channel of a file.
fn samples(folder: &Folder, name: &str) -> Vec<f32> {
    let bytes = ffmpeg(folder, &format!("-i {name} -af pan=mono|c0=c0 -ar 48000 -f f32le -"));
    bytes.as_chunks().0.iter().map(|sample| f32::from_le_bytes(*sample)).collect()
}

#[track_caller]
fn export(folder: &Folder, words: &str) {
    let words: Vec<_> =
        ["export", "story.yaml", "--fps", "10", "--size", "16x16"].into_iter().chain(words.split(' ')).collect();
    let output = folder.run(&words);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[track_caller]
fn mix(folder: &Folder, story: &str) -> Vec<f32> {
    folder.story(story);
    export(folder, "-o out.wav");
    samples(folder, "out.wav")
}

/// The seconds in which there is sound, where gaps of under 10 ms do not count.
pub fn heard(samples: &[f32]) -> Vec<Range<f64>> {
    let loud: Vec<usize> = (0..samples.len()).filter(|at| samples[*at].abs() > 0.1).collect();
    let stretches = loud.chunk_by(|a, b| b - a < 480);
    stretches.map(|stretch| stretch[0] as f64 / RATE..stretch[stretch.len() - 1] as f64 / RATE).collect()
}

#[track_caller]
fn assert_heard(samples: &[f32], wanted: &[(f64, f64)], within: f64) {
    let found = heard(samples);
    let is_near = |(found, (start, end)): (&Range<f64>, &(f64, f64))| {
        (found.start - start).abs() <= within && (found.end - end).abs() <= within
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?} is not {wanted:?}");
}

/// Over 20 ms around a time.
fn peak(samples: &[f32], seconds: f64) -> f64 {
    samples[(seconds * RATE) as usize - 480..][..960].iter().fold(0.0, |peak, sample| f64::from(sample.abs()).max(peak))
}

pub fn pitch(samples: &[f32], seconds: Range<f64>) -> f64 {
    let part = &samples[(seconds.start * RATE) as usize..(seconds.end * RATE) as usize];
    part.windows(2).filter(|pair| pair[0] < 0.05 && pair[1] >= 0.05).count() as f64 / (seconds.end - seconds.start)
}

#[test]
fn a_sound_starts_on_its_sample_in_every_format() {
    let folder = Folder::default();
    tone(&folder, 440, 0.5, "ping.wav");
    let wav = mix(&folder, "- wait: 1.003s\n- create@s: {sound: ping.wav}\n- wait: 0.997s");
    assert_heard(&wav, &[(1.003, 1.503)], 0.0005);
    assert_near(peak(&wav, 1.2), 0.5, 0.01);
    assert_eq!(wav.len(), 21 * 4800);
    for name in ["out.mp4", "out.webm", "out.mov"] {
        export(&folder, &format!("-o {name}"));
        assert_heard(&samples(&folder, name), &[(1.003, 1.503)], 0.01);
    }
    export(&folder, "-o part.wav --frames 12..");
    assert!(samples(&folder, "part.wav") == wav[12 * 4800..]);
}

#[test]
fn a_story_without_sound_has_no_audio_track() {
    let folder = Folder::default();
    counter(&folder, "a.mp4");
    tone(&folder, 440, 0.1, "a.wav");
    folder.story("- create@v: {video: a.mp4, to: 0.2s}\n- create@s: {sound: a.wav, volume: 0}");
    export(&folder, "-o out.mp4");
    assert!(!String::from_utf8(ffmpeg(&folder, "-i out.mp4 -f framecrc -")).unwrap().contains("audio"));
}

#[test]
fn from_to_speed_and_loop_pick_the_samples() {
    let folder = Folder::default();
    // This is too long to be decoded whole.
    for name in ["a.mp3", "a.m4a", "a.ogg"] {
        ffmpeg(
            &folder,
            &format!("-f lavfi -i sine=440:d=0.2:r=16000 -af volume=4,adelay=95000,apad=whole_dur=96 {name}"),
        );
        folder.story(&format!("- create@s: {{sound: {name}}}\n- wait: s"));
        export(&folder, "-o out.wav --frames 945..");
        assert_heard(&samples(&folder, "out.wav"), &[(0.5, 0.7)], 0.01);
    }
    ffmpeg(&folder, "-f lavfi -i sine=440:d=0.4 -af volume=4,adelay=1000,apad=whole_dur=2 a.wav");
    let looped = mix(&folder, "- create@s: {sound: a.wav, from: 0.8s, to: 1.3s, loop: true}\n- wait: 1s");
    assert_heard(&looped, &[(0.2, 0.5), (0.7, 1.0)], 0.001);
    let fast = mix(&folder, "- create@s: {sound: a.wav, speed: 2}\n- wait: s");
    assert_heard(&fast, &[(0.5, 0.7)], 0.03);
    assert_near(pitch(&fast, 0.55..0.65), 440.0, 20.0);
}

#[test]
fn volume_animates_sounds_add_up_and_leaving_fades() {
    let folder = Folder::default();
    tone(&folder, 400, 5.0, "a.wav");
    let samples = mix(
        &folder,
        "- create@a: {layer: , children: {s: {sound: a.wav, volume: 0}}}
- set: {a.s.volume: 1, with: $lin}
- wait: 1s
- create@b: {sound: a.wav, volume: 50%}
- wait: 1s
- destroy: b
- destroy@a: {with: $lin}
- wait: 2s",
    );
    for (seconds, level) in [(0.5, 0.25), (1.5, 0.75), (2.5, 0.25), (3.1, 0.0)] {
        assert_near(peak(&samples, seconds), level, 0.012);
    }
}

#[test]
fn a_clip_is_heard_in_step_with_its_frames_across_slides() {
    let folder = Folder::default();
    counter(&folder, "silent.mp4");
    tone(&folder, 440, 1.0, "a.wav");
    ffmpeg(&folder, "-i silent.mp4 -itsoffset 0.5 -i a.wav -c copy -output_ts_offset 2 a.mkv");
    let slide = |width| format!("- slide: {{with: 0.2s, children: {{v: {{video: a.mkv, w: {width}, loop: true}}}}}}\n");
    assert_heard(&mix(&folder, &(slide(100) + &slide(200) + "- wait: 1s")), &[(0.5, 1.5)], 0.002);
}

#[test]
fn a_slide_fades_a_sound_out_unless_it_is_kept() {
    let folder = Folder::default();
    tone(&folder, 400, 5.0, "a.wav");
    for (keep, level) in [(false, 0.25), (true, 0.5)] {
        let story = format!("- create@s: {{sound: a.wav, keep: {keep}}}\n- slide: {{with: $lin}}");
        assert_near(peak(&mix(&folder, &story), 1.5), level, 0.012);
    }
}

#[test]
fn an_awaited_sound_is_silent_at_a_stop() {
    let folder = Folder::default();
    tone(&folder, 440, 1.0, "a.wav");
    let samples = mix(&folder, "- create@s: {sound: a.wav}\n- wait: 0.3s\n- pause\n- wait: s");
    assert_heard(&samples, &[(0.0, 0.3), (1.3, 2.0)], 0.011);
}

const NARRATED: &str = "
- slide:
    with: 0.5s
    voice: two.wav
    notes: |
      First *words*, which go
      on. Is a <b> & {x} --> y?
    children: {a: {rect: 9}}
- pause
- set: {a.x: 0, with: 0.5s}
- pause: {voice: short.wav, notes: Short., hold: 1.5s}
- slide: {with: 0.5s, voice: two.wav, children: {a: {circle: 9}}}
- pause: Last words.";

fn narrated() -> Folder {
    let folder = Folder::default();
    tone(&folder, 440, 2.0, "two.wav");
    tone(&folder, 440, 0.2, "short.wav");
    folder.story(NARRATED);
    folder
}

#[test]
fn each_stop_is_held_for_its_voice_or_its_own_hold() {
    let folder = narrated();
    let samples = mix(&folder, NARRATED);
    assert_heard(&samples, &[(0.0, 2.2), (4.0, 6.0)], 0.002);
    assert_eq!(samples.len(), 61 * 4800);
    let count = |story: &str| Frames::new(&folder.story(story).0.timeline, 10.0, Ticks::from_seconds(1.0)).count();
    let steps = "- slide: {with: 0s, hold: 2s, children: {a: {rect: 9, steps: [{x: 0}]}}}";
    assert_eq!(count(steps), 41);
    assert_eq!(count(&format!("{steps}\n- pause: {{hold: 0s}}")), 21);
    assert_eq!(count("- create@music: {sound: two.wav}\n- pause\n- wait: 0.1s"), 12);
}

#[test]
fn mistakes_in_narration_are_placed() {
    let folder = narrated();
    for (story, code) in [
        ("- slide: {voice: gone.wav}", "missing-file"),
        ("- pause: {hold: soon}", "bad-value"),
        ("- pause: {vioce: two.wav}", "unknown-field"),
        ("- slide: {voice: two.wav}\n- pause: {voice: two.wav}", "bad-value"),
    ] {
        assert_eq!(folder.attempt(story).codes(), [code], "{story}");
    }
}

#[cfg(unix)]
#[test]
fn voices_are_probed_together_once_each_and_only_under_the_root() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::default();
    tone(&folder, 440, 0.2, "outside.wav");
    let sound = std::fs::read(folder.path("outside.wav")).unwrap();
    for name in ["one", "voice/take (2)", "unused"] {
        folder.bytes(&format!("talk/{name}.wav"), &sound);
    }
    folder
        .file("talk/story.yaml", "- pause: {voice: one.wav} # ../outside.wav\n- pause:\n    voice: voice/take (2).wav");
    // It goes on only once a second one has started.
    let script = format!(
        "#!/bin/sh\nPATH='{}'\necho \"$*\" >> probed\nfor _ in $(seq 600); do\n\
        [ $(wc -l < probed) -gt 1 ] && exec ffprobe \"$@\"\nsleep 0.05\ndone\nexit 1\n",
        std::env::var("PATH").unwrap()
    );
    std::fs::set_permissions(folder.bytes("bin/ffprobe", script), PermissionsExt::from_mode(0o755)).unwrap();
    let checked = folder.command(&["check", "talk/story.yaml"]).env("PATH", folder.path("bin")).output().unwrap();
    assert!(checked.status.success(), "{checked:?}");
    assert_eq!(std::fs::read_to_string(folder.path("probed")).unwrap().lines().count(), 2);
}

#[test]
fn captions_share_out_each_voice_by_sentence() {
    let folder = narrated();
    export(&folder, "-o out.vtt");
    export(&folder, "-o out.srt --frames 21..");
    let text = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    let vtt = "WEBVTT

1\n00:00:00.000 --> 00:00:01.074\nFirst words, which go on.

2\n00:00:01.074 --> 00:00:02.000\nIs a &lt;b&gt; &amp; {x} --&gt; y?

3\n00:00:02.000 --> 00:00:02.200\nShort.

4\n00:00:04.000 --> 00:00:06.000\nLast words.\n\n";
    assert_eq!(text("out.vtt"), vtt);
    assert_eq!(
        text("out.srt"),
        "1\n00:00:00,000 --> 00:00:00,100\nShort.\n\n2\n00:00:01,900 --> 00:00:03,900\nLast words.\n\n"
    );
    folder.story("- pause: No voice");
    assert!(
        String::from_utf8_lossy(&folder.run(&["export", "story.yaml", "-o", "a.srt"]).stderr)
            .contains("nothing to caption")
    );
}
