//! Time axes, logarithmic axes and the titles of axes.

use crate::support::*;

/// The middles of the red marks, from left to right.
fn marks(picture: &Picture) -> Vec<[f64; 2]> {
    let top = |x: usize| (0..400).find(|y| picture.pixel(x, *y)[0] > 180 && picture.pixel(x, *y)[1] < 40);
    let columns: Vec<_> = (0..400).filter_map(|x| Some((x, top(x)?))).collect();
    let mark = |run: &[(usize, usize)]| {
        [(run[0].0 + run[run.len() - 1].0) as f64 / 2.0, run.iter().map(|column| column.1).min().unwrap() as f64]
    };
    columns.chunk_by(|a, b| a.0 + 1 == b.0).map(mark).collect()
}

fn chart(fields: &str, labels: [&str; 3], values: [f64; 3]) -> Story {
    let rows: Vec<_> = labels.iter().zip(values).map(|(label, value)| format!("['{label}', {value}]")).collect();
    story(&format!(
        "- create@c: {{chart: [[when, n], {}], {fields}, colors: red, values: false, w: 380, h: 380}}",
        rows.join(", ")
    ))
}

/// How far the second mark is from the first to the third, across or up.
fn share(story: &Story, axis: usize) -> f64 {
    let [first, second, third] = marks(&story.frame(0.0)).try_into().unwrap();
    (second[axis] - first[axis]) / (third[axis] - first[axis])
}

#[test]
fn dates_stand_at_their_times_however_they_are_written() {
    for labels in [
        ["2024-01-01", "2024-01-11", "2024-02-10"],
        ["2024-02-10", "2024-01-11", "2024-01-01"],
        ["1/1/2024", "1/21/2024", "3/21/2024"],
        ["01/01/24", "21/01/24", "21/03/24"],
        ["01.01.2024", "11.01.2024", "10.02.2024"],
        ["Jan 1, 2024", "Jan 11, 2024", "Feb 10, 2024"],
        ["1-Jan-24", "11-Jan-24", "10-Feb-24"],
        ["March 2020", "March 2021", "March 2024"],
        ["2024-01-01", "2024-01-01T06:00:00Z", "2024-01-02 02:00+02:00"],
        ["9:00 AM", "10:00 AM", "1:00 PM"],
    ] {
        for kind in ["kind: scatter", "kind: bar"] {
            let share = share(&chart(kind, labels, [1.0, 2.0, 3.0]), 0);
            assert!((share - 0.25).abs() < 0.01, "{labels:?}, {kind}: {share}");
        }
    }
}

#[test]
fn dates_that_could_be_read_in_two_ways_get_a_warning() {
    let story = chart("kind: bar", ["01/02/2024", "02/02/2024", "09/02/2024"], [1.0, 2.0, 3.0]);
    assert!(story.report().contains("could have the day or the month first"), "{}", story.report());
    assert_near(share(&story, 0), 0.5, 0.01);
    assert_eq!(chart("kind: bar", ["01/01/2024", "01/02/2024", "01/03/2024"], [1.0; 3]).report(), "");
}

#[test]
fn a_logarithmic_axis_spaces_factors_evenly() {
    for kind in ["kind: scatter", "kind: bar"] {
        assert_near(share(&chart(&format!("{kind}, log: true"), ["1", "2", "3"], [0.5, 5.0, 5000.0]), 1), 0.25, 0.01);
    }
    let story = chart("kind: bar, log: true", ["a", "b", "c"], [10.0, 0.0, 100.0]);
    assert!(story.report().contains("no place on a logarithmic axis"));
    assert_eq!(marks(&story.frame(0.0)).len(), 2);
}

#[test]
fn titles_take_their_room_from_the_marks() {
    let top = |fields| marks(&chart(fields, ["a", "b", "c"], [1.0, 2.0, 3.0]).frame(0.0))[2][1];
    assert!(top("titles: [Day, '$x^2$']") > top("kind: bar") + 15.0);
    assert_eq!(top("titles: ['', '']"), top("kind: bar"));
}
