//! Numbers that change from frame to frame, as the few keys between which a player can interpolate them.
//!
//! Most motions go straight from one state to another at an eased pace. Those are stored as the two states and a
//! *clock*, which says how far along each frame is. All that moves with one animation has the same clock.

/// A clock counts from 0 at the first state to this at the second.
const CLOCK_END: f64 = 20_000.0;
/// A clock may be off by this much.
const CLOCK_TOLERANCE: f64 = 2.0;
/// A number may be off by one of its units.
const TOLERANCE: f64 = 1.0;
/// Over more units than this, the error of a clock would show.
const MAX_CLOCKED_TRAVEL: f64 = 30_000.0;

/// Keys are rows of whole numbers, one after another: a time, and then the numbers at that time. Each is given as its
/// difference from the row before.
pub struct Fitted {
    pub keys: Vec<i64>,
    /// The keys of one number: the time at which to read `keys` in each frame. Without a clock, that is the frame.
    pub clock: Option<Vec<i64>>,
}

/// Takes the numbers of one or more frames, in units that are too small to see.
pub fn fit(frames: &[Vec<f64>]) -> Fitted {
    straight(frames).unwrap_or_else(|| Fitted { keys: keys(frames, TOLERANCE), clock: None })
}

fn straight(frames: &[Vec<f64>]) -> Option<Fitted> {
    let from = frames.first().filter(|_| frames.len() > 4)?;
    let offset = |frame: &[f64]| -> Vec<f64> { frame.iter().zip(from).map(|(to, from)| to - from).collect() };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let offsets: Vec<_> = frames.iter().map(|frame| offset(frame)).collect();
    let (farthest, way) = offsets.iter().enumerate().max_by(|a, b| dot(a.1, a.1).total_cmp(&dot(b.1, b.1)))?;
    if !(TOLERANCE..MAX_CLOCKED_TRAVEL).contains(&way.iter().fold(0.0, |most, it| it.abs().max(most))) {
        return None;
    }
    let time = |offset: &Vec<f64>| {
        let along = dot(offset, way) / dot(way, way);
        let is_on_the_way = offset.iter().zip(way).all(|(offset, way)| (offset - along * way).abs() <= TOLERANCE);
        // Nudged, so that rounding errors do not tip a half one way for one element and the other way for the next.
        is_on_the_way.then(|| vec![(along * CLOCK_END + 1e-6).round()])
    };
    let times: Vec<_> = offsets.iter().map(time).collect::<Option<_>>()?;
    let ends = [(0, &from[..]), (CLOCK_END as usize, &frames[farthest][..])];
    Some(Fitted { keys: as_differences(&ends), clock: Some(keys(&times, CLOCK_TOLERANCE)) })
}

/// Goes as far from each key as a straight line stays within `tolerance` of every frame on the way.
fn keys(frames: &[Vec<f64>], tolerance: f64) -> Vec<i64> {
    let any_slope = (f64::NEG_INFINITY, f64::INFINITY);
    let mut chosen = vec![(0, &frames[0][..])];
    let mut slopes = vec![any_slope; frames[0].len()];
    for (time, frame) in frames.iter().enumerate().skip(1) {
        let (start, key) = chosen[chosen.len() - 1];
        let is_reachable = |((number, key), (least, most)): ((&f64, &f64), &(f64, f64))| {
            (*least..=*most).contains(&((number - key) / (time - start) as f64))
        };
        if time > start + 1 && !frame.iter().zip(key).zip(&slopes).all(is_reachable) {
            chosen.push((time - 1, &frames[time - 1]));
            slopes.fill(any_slope);
        }
        let (start, key) = chosen[chosen.len() - 1];
        let elapsed = (time - start) as f64;
        for ((number, key), (least, most)) in frame.iter().zip(key).zip(&mut slopes) {
            *least = least.max((number - tolerance - key) / elapsed);
            *most = most.min((number + tolerance - key) / elapsed);
        }
    }
    if let [_, .., last] = frames {
        chosen.push((frames.len() - 1, last));
    }
    as_differences(&chosen)
}

fn as_differences(keys: &[(usize, &[f64])]) -> Vec<i64> {
    let row = |(time, numbers): &(usize, &[f64])| -> Vec<i64> {
        [*time as i64].into_iter().chain(numbers.iter().map(|number| number.round() as i64)).collect()
    };
    let rows: Vec<_> = keys.iter().map(row).collect();
    let later =
        rows.array_windows().flat_map(|[before, row]| row.iter().zip(before).map(|(a, b)| a.saturating_sub(*b)));
    rows[0].iter().copied().chain(later).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_glide_together_share_a_clock() {
        let glide = |to: [f64; 2]| {
            let eased = (0..=60).map(|frame| (f64::from(frame) / 60.0).powi(3));
            fit(&eased.map(|t| vec![5.0 + to[0] * t, to[1] * t]).collect::<Vec<_>>())
        };
        assert_eq!(glide([900.0, -40.0]).keys, [0, 5, 0, 20_000, 900, -40]);
        assert!(glide([900.0, -40.0]).clock.is_some_and(|clock| Some(clock) == glide([-70.0, 3000.0]).clock));
    }

    #[test]
    fn a_corner_gets_a_key() {
        let frames: Vec<_> = (0..20).map(|frame| f64::from(frame) * 100.0).map(|it| vec![it, it.min(500.0)]).collect();
        assert_eq!(fit(&frames).keys, [0, 0, 0, 5, 500, 500, 14, 1400, 0]);
    }
}
