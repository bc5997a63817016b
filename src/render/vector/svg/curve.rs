//! One attribute of one element, over the frames of a recording.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::{Value as Json, json};

use super::element::Attribute;
use super::notation::Decimals;
use super::{motion, spelled};
use crate::geometry::command;

/// A longer motion is stored in parts, which bounds the memory that it takes until then.
const MAX_MOTION_NUMBERS: usize = 1 << 22;
const MAX_MOTION_FRAMES: usize = 600;

/// The recording's table of values, as JSON. Equal values get one number.
#[derive(Default)]
pub struct Values {
    pub all: IndexSet<String, FxBuildHasher>,
    pub bytes: usize,
}

impl Values {
    pub fn number(&mut self, value: &Json) -> usize {
        let (number, is_new) = self.all.insert_full(value.to_string());
        self.bytes += if is_new { self.all[number].len() } else { 0 };
        number
    }
}

/// The numbers of values, each with the frame from which it holds.
#[derive(Default)]
pub struct Segments {
    all: Vec<[usize; 2]>,
    has_motion: bool,
}

impl Segments {
    pub fn push(&mut self, frame: usize, value: usize) {
        if self.all.last().is_none_or(|last| last[1] != value) {
            self.all.push([frame, value]);
        }
    }

    /// Even after an equal one, since a motion starts again with its segment.
    fn push_motion(&mut self, frame: usize, value: usize) {
        self.all.push([frame, value]);
        self.has_motion = true;
    }

    /// A value that never changes is given by itself.
    pub fn json(&self) -> Json {
        match self.all[..] {
            [[_, only]] if !self.has_motion => json!(only),
            _ => json!(self.all.as_flattened()),
        }
    }
}

#[derive(Default)]
pub struct AttributeCurve {
    segments: Segments,
    /// The frame of the first of `pending`.
    since: usize,
    /// What is not yet in a segment: one value that stands still, or a different one for each frame.
    pending: Vec<Attribute>,
    is_still: bool,
}

impl AttributeCurve {
    /// Takes the attribute in each frame from the element's first.
    pub fn push(&mut self, frame: usize, attribute: Attribute, values: &mut Values) {
        match self.pending.last_mut() {
            Some(last) if is_same(last, &attribute) => {
                // It is written once, so as precisely as any frame needs it.
                if let (Some(own), Some(needed)) = (decimals(last), decimals(&mut attribute.clone())) {
                    *own = (*own).max(*needed);
                }
                if self.pending.len() > 1 {
                    let arrived = self.pending.pop();
                    self.flush(values);
                    self.pending.extend(arrived);
                    self.since = frame - 1;
                }
                self.is_still = true;
                return;
            }
            Some(last) if !self.is_still && can_interpolate(last, &attribute) => {
                let size = if let Attribute::Path(path, _) = last { 6 * path.elements().len() } else { 6 };
                if self.pending.len() < MAX_MOTION_FRAMES.min(MAX_MOTION_NUMBERS / size.max(1)) {
                    return self.pending.push(attribute);
                }
            }
            _ => {}
        }
        self.flush(values);
        self.pending.push(attribute);
        self.since = frame;
    }

    /// For an attribute that has no numbers, and is in the table already.
    pub fn push_value(&mut self, frame: usize, value: usize) {
        self.segments.push(frame, value);
    }

    pub fn finish(mut self, values: &mut Values) -> Json {
        self.flush(values);
        self.segments.json()
    }

    fn flush(&mut self, values: &mut Values) {
        self.is_still = false;
        match &mut std::mem::take(&mut self.pending)[..] {
            [] => {}
            [only] => self.segments.push(self.since, values.number(&json!(spelled(only)))),
            frames => {
                let motion = moving(frames, values);
                self.segments.push_motion(self.since, values.number(&motion));
            }
        }
    }
}

fn decimals(attribute: &mut Attribute) -> Option<&mut Decimals> {
    match attribute {
        Attribute::Numbers(_, decimals) | Attribute::Transform(_, decimals) | Attribute::Path(_, decimals) => {
            Some(decimals)
        }
        _ => None,
    }
}

fn is_same(a: &Attribute, b: &Attribute) -> bool {
    match (a, b) {
        (Attribute::Numbers(a, _), Attribute::Numbers(b, _)) => a == b,
        (Attribute::Transform(a, _), Attribute::Transform(b, _)) => a == b,
        (Attribute::Path(a, _), Attribute::Path(b, _)) => std::sync::Arc::ptr_eq(a, b) || a == b,
        _ => a == b,
    }
}

fn can_interpolate(a: &Attribute, b: &Attribute) -> bool {
    match (a, b) {
        (Attribute::Numbers(a, _), Attribute::Numbers(b, _)) => a.len() == b.len(),
        (Attribute::Transform(..), Attribute::Transform(..)) | (Attribute::Color(_), Attribute::Color(_)) => true,
        (Attribute::Path(a, _), Attribute::Path(b, _)) => {
            a.iter().map(|element| command(element).0).eq(b.iter().map(|element| command(element).0))
        }
        _ => false,
    }
}

/// A motion has a pattern with a `~` for each number, the units to 1 of its numbers in turn, keys, and perhaps a clock.
fn moving(frames: &mut [Attribute], values: &mut Values) -> Json {
    // What moves can do with a decimal less than what stands still.
    let finest = frames.iter_mut().filter_map(decimals).map(|it| *it).max().unwrap_or(Decimals::WHOLE);
    let unit = Decimals((finest.0 - 1).max(0)).steps();
    let holes = |count: usize| vec!["~"; count].join(" ");
    let (pattern, units) = match &frames[0] {
        Attribute::Transform(..) => (format!("matrix({})", holes(6)), vec![unit, unit, unit, unit, 10.0, 10.0]),
        Attribute::Color(_) => ("rgb(~,~,~)".to_owned(), vec![1.0]),
        Attribute::Path(path, _) => {
            let commands =
                path.iter().map(command).map(|(letter, points)| format!("{letter}{}", holes(2 * points.count())));
            (commands.collect(), vec![unit])
        }
        other => (holes(numbers(other).len()), vec![unit]),
    };
    let in_units = |frame: &Attribute| -> Vec<f64> {
        numbers(frame).into_iter().zip(units.iter().cycle()).map(|(number, unit)| number * unit).collect()
    };
    let fitted = motion::fit(&frames.iter().map(in_units).collect::<Vec<_>>());
    let form = values.number(&json!({"pattern": pattern, "units": units}));
    match fitted.clock {
        Some(clock) => json!({"f": form, "c": values.number(&json!(clock)), "k": fitted.keys}),
        None => json!({"f": form, "k": fitted.keys}),
    }
}

fn numbers(attribute: &Attribute) -> Vec<f64> {
    match attribute {
        Attribute::Numbers(numbers, _) => numbers.clone(),
        Attribute::Color(color) => color.components[..3].iter().map(|part| f64::from(*part) * 255.0).collect(),
        Attribute::Transform(transform, _) => transform.as_coeffs().to_vec(),
        Attribute::Path(path, _) => {
            path.iter().flat_map(|element| command(element).1).flat_map(|it| [it.x, it.y]).collect()
        }
        Attribute::Word(_) | Attribute::Glyphs(_) | Attribute::Picture(_) => Vec::new(),
    }
}
