//! What importing a Lottie animation costs, and that it grows in step with the file.

use std::path::Path;

use divan::Bencher;
use segue::lottie::import;
use segue::source::Sources;
use serde_json::{Value as Json, json};

fn main() {
    divan::main();
}

/// Ten eased keyframes.
fn keyed(value: impl Fn(f64) -> Json) -> Json {
    let key = |k: i32| json!({"t": 12 * k, "s": value(k.into()), "o": {"x": 0.4, "y": 0}, "i": {"x": 0.2, "y": 1}});
    json!({"a": 1, "k": (0..10).map(key).collect::<Vec<_>>()})
}

/// A layer that moves, with a path of 20 points that changes and is trimmed.
fn layer(index: usize, style: &Json) -> Json {
    let path = |k: f64| {
        let points: Vec<_> = (0..20).map(f64::from).map(|n| [10.0 * n, 50.0 * (n + k).sin()]).collect();
        json!([{"c": false, "v": points, "i": vec![[-3, 0]; 20], "o": vec![[3, 0]; 20]}])
    };
    let shapes = json!([{"ty": "sh", "ks": keyed(path)}, {"ty": "tm", "e": keyed(|k| json!(11.0 * k))}, style]);
    json!({"ty": 4, "ks": {"p": keyed(|k| json!([20.0 * k, index]))}, "shapes": shapes})
}

fn run(bencher: Bencher, layers: usize, style: &str) {
    let style = json!({"ty": style, "c": {"k": [1, 0, 0]}});
    let layers: Vec<_> = (0..layers).map(|index| layer(index, &style)).collect();
    let text = json!({"fr": 30, "op": 120, "w": 500, "h": 500, "layers": layers}).to_string();
    bencher.counter(divan::counter::BytesCount::of_str(&text)).bench(|| {
        let mut sources = Sources::default();
        let file = sources.add(Path::new("in.json"), &text);
        import(&mut sources, file, Path::new("out.yaml")).expect("the animation is valid").story
    });
}

/// Every keyframe becomes one tween.
#[divan::bench(args = [10, 100, 1000], sample_count = 10)]
fn strokes(bencher: Bencher, layers: usize) {
    run(bencher, layers, "st");
}

/// A trimmed fill has to be followed in short steps.
#[divan::bench(args = [1, 10], sample_count = 10)]
fn trimmed_fills(bencher: Bencher, layers: usize) {
    run(bencher, layers, "fl");
}
