//! Pictures do not depend on how the work is shared among threads.

use crate::support::{Folder, story};

/// Sprites that morph, draw on, follow one another, fade and cast shadows, from `first` up to `first + count`.
fn crowd(layer: &str, first: usize, count: usize) -> String {
    let number = format!("(i + {first})");
    let name = format!("{layer}s$(i + {first})");
    format!(
        "- for@i:
    in: {count}
    do:
      - create@{name}:
          circle: 14
          x: $({number} % 20 * 20 + 10 + 4 * sin(time + {number}))
          y: $(floor({number} / 20) * 20 + 10)
          fill: red
          stroke: white
          opacity: $(0.5 + {number} % 3 / 4)
      - morph@{name}: {{star: 26, points: $(3 + {number} % 5), fill: blue, with: $lin}}
"
    )
}

#[test]
fn a_crowd_that_is_painted_in_parallel_looks_like_one_that_is_painted_in_turn() {
    // A layer shares its children among threads only if it has a few hundred.
    let in_parallel = story(&crowd("", 0, 400));
    let small_layer =
        |index: usize| format!("- create@l{index}: {{layer: 400}}\n{}", crowd(&format!("l{index}."), index * 40, 40));
    let in_turn = story(&(0..10).map(small_layer).collect::<String>());
    for seconds in [0.0, 0.4, 1.0] {
        let picture = in_parallel.frame(seconds);
        assert!(picture.ink() > 20_000.0);
        assert_eq!(picture.differing(&in_turn.frame(seconds), 0), 0, "at {seconds}");
    }
}

#[test]
fn any_number_of_threads_exports_the_same_bytes() {
    let folder = Folder::default();
    let rest = "- create@t: {text: Threads, fontSize: 90, blur: 3, shadow: 6px 6px 12px gold}\n\
                - set: {t.rotation: 40, with: $lin}";
    folder.write_story(&(crowd("", 0, 400) + rest));
    let exported = |threads: &str| {
        let mut command = folder.command(&["export", "story.yaml", "-o", "-", "--fps", "4", "--renderer", "cpu"]);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    let alone = exported("1");
    assert_eq!(alone.len(), 5 * 400 * 400 * 4);
    assert!(exported("2") == alone && exported("7") == alone);
}
