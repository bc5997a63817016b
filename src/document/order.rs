//! The order in which people read boxes on a page.

use kurbo::Rect;

/// Boxes that are still unsorted after this many cuts are read line by line.
const MAX_CUTS: usize = 24;
/// Gaps this nearly as wide as the widest are cut with it, as those between the rows of a grid are.
const LIKE_GAP: f64 = 0.8;

/// Cuts the page at its widest empty bands, across or down, and then each part likewise. So a column is read to its end
/// before the next, and a row of cards from its start.
pub fn sort<T>(boxes: &mut [(Rect, T)], is_right_to_left: bool) {
    sort_within(boxes, is_right_to_left, MAX_CUTS);
}

fn sort_within<T>(boxes: &mut [(Rect, T)], is_right_to_left: bool, cuts_left: usize) {
    let down = |rect: &Rect| (rect.y0, rect.y1);
    let across = move |rect: &Rect| if is_right_to_left { (-rect.x1, -rect.x0) } else { (rect.x0, rect.x1) };
    let widest = |gaps: &[f64]| gaps.iter().copied().fold(0.0, f64::max);
    let column_gap = widest(&gaps(boxes, across));
    let mut found = gaps(boxes, down);
    if column_gap > widest(&found) {
        found = gaps(boxes, across);
    }
    let least = LIKE_GAP * widest(&found);
    if least <= 0.0 || cuts_left == 0 {
        return;
    }
    let mut start = 0;
    for end in (1..=boxes.len()).filter(|end| found.get(*end).is_none_or(|gap| *gap >= least)) {
        sort_within(&mut boxes[start..end], is_right_to_left, cuts_left - 1);
        start = end;
    }
}

/// Sorts the boxes along an axis, and gives the empty room before each.
fn gaps<T>(boxes: &mut [(Rect, T)], extent: impl Fn(&Rect) -> (f64, f64)) -> Vec<f64> {
    boxes.sort_by(|a, b| extent(&a.0).0.total_cmp(&extent(&b.0).0));
    let mut reached = boxes.first().map_or(0.0, |first| extent(&first.0).0);
    let gap = |(rect, _): &(Rect, T)| {
        let (start, end) = extent(rect);
        let gap = start - reached;
        reached = reached.max(end);
        gap
    };
    boxes.iter().map(gap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_read_to_its_end() {
        let at = |x: f64, y: f64, width: f64, name| (Rect::from_origin_size((x, y), (width, 40.0)), name);
        let read = |is_right_to_left| {
            let mut boxes = [
                at(300.0, 150.0, 200.0, 'e'),
                at(0.0, 150.0, 200.0, 'c'),
                at(0.0, 0.0, 500.0, 'a'),
                at(300.0, 100.0, 200.0, 'd'),
                at(0.0, 100.0, 200.0, 'b'),
            ];
            sort(&mut boxes, is_right_to_left);
            String::from_iter(boxes.map(|(_, name)| name))
        };
        assert_eq!([read(false), read(true)], ["abcde", "adebc"]);
    }
}
