//! The parts of a chart: each label, each series, and each label within a series.

use std::sync::Arc;

use kurbo::{Point, Rect};

use crate::value::{Part, PartMap};

/// The data that a mark shows.
#[derive(Clone, Default)]
pub struct Datum {
    pub series: Option<Arc<str>>,
    pub label: Option<Arc<str>>,
}

/// Collects parts. Those of one name become their union.
#[derive(Default)]
pub struct ChartParts {
    labels: PartMap,
    series: PartMap,
    in_series: PartMap,
}

impl Datum {
    fn in_series(&self) -> Option<Arc<str>> {
        Some(format!("{}.{}", self.series.as_ref().filter(|name| !name.is_empty())?, self.label.as_ref()?).into())
    }

    /// The parts that its mark belongs to, from the widest.
    pub fn names(&self) -> impl Iterator<Item = Arc<str>> {
        let series = self.series.clone().filter(|series| Some(series) != self.label.as_ref());
        [series, self.label.clone(), self.in_series()].into_iter().flatten()
    }
}

fn merge(parts: &mut PartMap, name: Option<Arc<str>>, part: &Part) {
    let Some(name) = name.filter(|name| !name.is_empty()) else { return };
    let known = parts.entry(name).or_insert_with(|| part.clone());
    if !known.bounds.inflate(1e-6, 1e-6).contains_rect(part.bounds) {
        *known = known.widened(part.bounds);
    }
}

impl ChartParts {
    /// Adds a mark. The first of a part gives it its outline, unless others reach beyond that.
    pub fn add(&mut self, datum: &Datum, mut part: Part) {
        merge(&mut self.labels, datum.label.clone(), &part);
        // The line of a series stays its outline, so that a sprite can move along it.
        if datum.label.is_none() || !datum.series.as_ref().and_then(|it| self.series.get(it)).is_some_and(Part::is_open)
        {
            merge(&mut self.series, datum.series.clone(), &part);
        }
        part.within = datum.label.clone();
        merge(&mut self.in_series, datum.in_series(), &part);
    }

    /// Adds the place of a row that has no mark of its own.
    pub fn add_point(&mut self, datum: &Datum, point: Point) {
        self.add(datum, Part::boxed(Rect::from_points(point, point)));
    }

    /// A label comes before a series of the same name.
    pub fn into_map(self) -> PartMap {
        let mut all = self.labels;
        for (name, part) in self.series.into_iter().chain(self.in_series) {
            all.entry(name).or_insert(part);
        }
        all
    }
}
