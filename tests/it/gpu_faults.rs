//! Devices that are lost or hang, shaders that cannot run, and what a frame asks of the GPU.
#![cfg(target_os = "linux")]

use std::process::Output;

use segue::render::Backend;

use crate::shims::FaultLayer;
use crate::support::{BLUE, Folder, RED, WHITE, eventually, story};
use crate::window::MAIN;
use crate::window_desktop::Desktop;

const FADE: &str = "
    size: 32x32
    story:
      - create@a: {rect: 20, fill: red}
      - pause
      - set: {a.fill: blue, with: 1s}";
const WITH_SHADER: &str = "
    size: 64x64
    story:
      - create@a: {rect: 64, fill: red}
      - create@s: {shader: a.wgsl, w: 16, h: 16, x: 16}
      - pause
      - set: {a.fill: blue}";
const PLAIN: &str = "fn paint(uv: vec2f) -> vec4f { return vec4f(1.0); }";
const ENDLESS: &str =
    "fn paint(uv: vec2f) -> vec4f { var x = uv.x; while x >= 0.0 { x = abs(sin(x)); } return vec4f(x); }";

fn run(folder: &Folder, words: &str, variables: &[(&str, &str)]) -> (Output, String) {
    let mut command = folder.command(&words.split(' ').collect::<Vec<_>>());
    let output = command.env_remove("XDG_RUNTIME_DIR").envs(variables.iter().copied()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!said.contains("panicked"), "{said}");
    (output, said)
}

#[test]
fn an_export_goes_on_with_a_new_device_and_gives_the_same_bytes() {
    let folder = Folder::default();
    folder.write_story(FADE);
    let export = "export story.yaml -o - --renderer gpu --fps 5 --hold 0s";
    let layer = FaultLayer::harmless(&folder);
    let (expected, said) = run(&folder, export, &layer.variables());
    // One wait for each of six frames, and one before closing.
    assert_eq!((said.as_str(), layer.count("device"), layer.count("wait")), ("", 1, 7));
    for at in ["submit 4", "wait 2", "poll 5"] {
        let layer = FaultLayer::new(&folder, "lost", at, 1);
        let (output, said) = run(&folder, export, &layer.variables());
        assert!(output.stdout == expected.stdout && said.contains("the device was lost"), "{at}: {said}");
        assert_eq!(layer.count("device"), 2);
    }
}

#[test]
fn a_part_of_an_export_with_moving_shadows_has_the_bytes_of_the_whole() {
    let folder = Folder::default();
    folder.write_story(
        "
        size: 64x48
        background: white
        story:
          - create@a: {rect: 20x15, radius: 3, shadow: 2 4 9 black, x: 15}
          - create@b: {star: 20, shadow: 2 4 9 black, x: 45}
          - set: {a.x: 45, a.w: 30, with: 1s}",
    );
    let export = |frames| {
        run(&folder, &format!("export story.yaml -o - --renderer gpu --fps 10 --frames {frames}"), &[]).0.stdout
    };
    assert!(export("0..")[64 * 48 * 4 * 5..] == export("5.."));
}

#[test]
fn devices_that_keep_failing_are_an_error_and_leave_no_picture() {
    let folder = Folder::default();
    folder.write_story(FADE);
    let layer = FaultLayer::new(&folder, "lost", "submit 1", 99);
    let (output, said) = run(&folder, "frame story.yaml -o a.png --renderer gpu", &layer.variables());
    assert!(output.status.code() == Some(1) && said.contains("--renderer cpu"), "{said}");
    assert!(layer.count("device") == 3 && !folder.path("a.png").exists());
}

#[test]
fn a_talk_outlives_its_devices() {
    // A new device, the CPU after three, and a new window in place of one that a hung device holds.
    for (fault, at, devices, opened) in [
        ("lost", "present 2", 1, 2),
        ("lost", "acquire 2", 1, 2),
        ("lost", "poll 1", 99, 3),
        ("hung", "acquire 2", 1, 2),
    ] {
        let desktop = Desktop::start();
        desktop.folder.write_story(FADE);
        let layer = FaultLayer::new(&desktop.folder, fault, at, devices);
        let program = desktop.segue("present story.yaml --windowed --renderer gpu", &layer.variables());
        eventually("the first stop", || desktop.shows_in(MAIN, RED));
        desktop.window(MAIN).press("Right");
        eventually(&format!("{opened} devices after {fault} at {at}"), || layer.count("device") == opened);
        eventually("the end of the step", || desktop.shows_in(MAIN, BLUE));
        desktop.window(MAIN).press("q");
        let said = program.messages();
        assert!(
            said.contains("drawing on llvmpipe") || said.contains("drawing on the CPU, because the GPU failed"),
            "{said}"
        );
        assert!(said.contains("warning: the GPU failed") && !said.contains("panicked"), "{said}");
    }
}

#[test]
fn a_shader_that_runs_says_nothing_and_one_that_never_ends_is_named() {
    let folder = Folder::default();
    folder.write_story(WITH_SHADER);
    for renderer in ["cpu", "gpu"] {
        let frame = format!("frame story.yaml -o a.png --renderer {renderer}");
        folder.file("a.wgsl", PLAIN);
        let (output, said) = run(&folder, &frame, &[]);
        assert!(output.status.success() && said.is_empty(), "{said}");
        folder.file("a.wgsl", ENDLESS);
        let (output, said) = run(&folder, &frame, &[]);
        assert!(output.status.code() == Some(1) && said.contains("`a.wgsl` loops more than"), "{said}");
    }
}

#[test]
fn the_preview_leaves_an_endless_shader_out_until_it_is_corrected() {
    for renderer in ["cpu", "gpu"] {
        let desktop = Desktop::start();
        desktop.folder.write_story(WITH_SHADER);
        desktop.folder.file("a.wgsl", ENDLESS);
        let program = desktop.segue(&format!("present story.yaml --windowed --renderer {renderer}"), &[]);
        let window = desktop.window(MAIN);
        window.shows(25, 50, RED).press("Right").shows(25, 50, BLUE);
        desktop.folder.file("a.wgsl", PLAIN);
        window.shows(25, 50, WHITE).press("q");
        assert_eq!(program.messages().matches("`a.wgsl` is left out").count(), 1);
    }
}

#[test]
fn a_shader_that_resets_or_hangs_the_gpu_or_has_none_costs_only_its_sprite() {
    for (fault, devices, message) in [("lost", 2, "reset twice"), ("hung", 1, "takes seconds"), ("", 0, "needs a GPU")]
    {
        let desktop = Desktop::start();
        desktop.folder.write_story(WITH_SHADER);
        desktop.folder.file("a.wgsl", PLAIN);
        let layer = FaultLayer::new(&desktop.folder, fault, "submit 1", 99);
        let no_driver = vec![("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")];
        let variables = if fault.is_empty() { no_driver } else { layer.variables() };
        let program = desktop.segue("present story.yaml --windowed --renderer cpu", &variables);
        desktop.window(MAIN).shows(25, 50, RED).press("Right").shows(25, 50, BLUE).press("q");
        let said = program.messages();
        assert!(said.contains(message) && said.contains("because `--renderer cpu`"), "{said}");
        assert_eq!(layer.count("device"), devices, "{said}");
    }
}

#[test]
fn two_windows_share_a_device_and_a_frame_of_forty_shadows_takes_five_submissions() {
    let desktop = Desktop::start();
    let stars: String = (0..40)
        .map(|index| format!("  s{index}: {{star: 9, x: {}, y: 9, shadow: 1 1 2 black}}\n", 10 + index))
        .collect();
    // A star that changes shape needs a new shadow in every frame.
    let changes: String = (0..40).map(|index| format!("s{index}.w: 30, ")).collect();
    desktop.folder.write_story(&format!(
        "size: 64x64\nchildren:\n  a: {{rect: 20, fill: red}}\n{stars}story:\n- pause\n- set: {{{changes}a.fill: blue, with: 2s}}"
    ));
    let layer = FaultLayer::harmless(&desktop.folder);
    let program = desktop.segue("present story.yaml --windowed --renderer gpu", &layer.variables());
    let window = desktop.window(MAIN);
    window.shows(50, 50, RED);
    let before = ["submit", "wait", "present"].map(|call| layer.count(call));
    window.press("Right").shows(50, 50, BLUE);
    let [submits, waits, frames] = ["submit", "wait", "present"].map(|call| layer.count(call));
    let [submits, waits, frames] = [submits - before[0], waits - before[1], frames - before[2]];
    // One of the submits is wgpu's own, for presenting. So is the wait, for the frame that last used the same texture.
    assert!(
        submits <= 5 * (frames + 1) && waits <= frames + 1,
        "{submits} submits and {waits} waits in {frames} frames"
    );
    window.press("p");
    desktop.window(crate::window::PRESENTER);
    window.press("q");
    program.output();
    assert_eq!(layer.count("device"), 1);
}

#[test]
fn pipelines_are_kept_between_runs_and_a_damaged_cache_is_replaced() {
    let folder = Folder::default();
    folder.write_story(FADE);
    let cache = folder.path("cache");
    let draw = || {
        let (output, said) =
            run(&folder, "frame story.yaml -o a.png --renderer gpu", &[("XDG_CACHE_HOME", cache.to_str().unwrap())]);
        assert!(output.status.success() && said.is_empty(), "{said}");
    };
    draw();
    let file = std::fs::read_dir(cache.join("segue")).unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&file).unwrap();
    std::fs::write(&file, &whole[..whole.len() - 9]).unwrap();
    draw();
    assert!(std::fs::read(&file).unwrap().len() > whole.len() - 9);
}

#[test]
fn a_window_draws_again_in_parts_when_a_frame_turns_out_to_have_overflowed() {
    let desktop = Desktop::start();
    // Few elements, but more crossings of tiles than vello has room for.
    let zigzag = "L1500 1 L0 0 ".repeat(15_000);
    desktop.folder.write_story(&format!(
        "size: 1500x32\nchildren:\n  a: {{rect: 1500x32, fill: red}}\nstory:\n- pause\n\
         - create@z: {{path: M0 0 {zigzag}, y: 4}}\n- set: {{a.fill: blue}}"
    ));
    let _program = desktop.segue("present story.yaml --windowed --renderer gpu", &[]);
    let window = desktop.window(MAIN);
    window.shows(50, 75, RED).press("Right").shows(10, 75, BLUE).shows(90, 75, BLUE);
}

#[test]
fn a_fading_crowd_that_is_encoded_in_batches_is_drawn_as_on_the_cpu() {
    let sprite = |index: usize| {
        let (x, y) = (index % 40 * 2, index / 40 * 2);
        format!("  s{index}: {{rect: 4, x: {x}, y: {y}, fill: red, stroke: blue, strokeWidth: 2, opacity: 0.5}}\n")
    };
    let story = story(&format!("size: 80x80\nchildren:\n{}", (0..1500).map(sprite).collect::<String>()));
    let [cpu, gpu] = [Backend::Cpu, Backend::Gpu].map(|backend| story.picture(&story.at(0.0), backend).rgba);
    assert!(
        cpu.iter().zip(&gpu).all(|(cpu, gpu)| cpu.abs_diff(*gpu) <= 4) && cpu.chunks(4).any(|pixel| pixel[2] > 150)
    );
}
