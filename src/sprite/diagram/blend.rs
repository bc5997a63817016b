//! One diagram turning into another: what is not in the new one fades, the rest glides, and what is new comes in last.

use std::sync::Arc;

use kurbo::BezPath;
use rustc_hash::FxHashMap;

use super::layout::{Caption, Element};
use super::styled::{StyledElement, phase};
use crate::geometry::{fit_rect, polyline, vertices, zip_points};
use crate::motion::ColorSpace;
use crate::value::{lerp, lerp_color, lerp_rect};

const LEAVING: [f64; 2] = [0.0, 0.25];
const SHAPES_ENTERING: [f64; 2] = [0.62, 0.95];
const LINES_ENTERING: [f64; 2] = [0.75, 1.0];
/// Where the glide ends if something enters after it.
const GLIDE_END: f64 = 0.9;

pub fn between(old: Vec<StyledElement>, new: Vec<StyledElement>, t: f64) -> Vec<StyledElement> {
    let mut partners: FxHashMap<&str, usize> = FxHashMap::default();
    for (index, styled) in old.iter().enumerate() {
        partners.entry(&styled.element.name).or_insert(index);
    }
    let partner = |styled: &StyledElement| {
        let index = *partners.get(&*styled.element.name)?;
        (old[index].element.kind.is_line() == styled.element.kind.is_line()).then_some(index)
    };
    let pairs: Vec<Option<usize>> = new.iter().map(partner).collect();
    let mut stays = vec![false; old.len()];
    for index in pairs.iter().flatten() {
        stays[*index] = true;
    }
    let glide = if pairs.contains(&None) { phase(t, [0.0, GLIDE_END]) } else { t };
    // With nothing to glide, the two fade through.
    let entering = if stays.contains(&true) { t } else { lerp(SHAPES_ENTERING[0], 1.0, phase(t, [LEAVING[1], 1.0])) };

    let mut elements = Vec::new();
    for (mut styled, pair) in new.into_iter().zip(pairs) {
        match pair {
            Some(index) => add_glide(&old[index], styled, glide, &mut elements),
            None => {
                let [start, end] = if styled.element.kind.is_line() { LINES_ENTERING } else { SHAPES_ENTERING };
                styled.enter((entering - start) / (end - start));
                elements.push(styled);
            }
        }
    }
    let left = 1.0 - phase(t, LEAVING);
    let leaving = old.into_iter().zip(stays).filter(|(_, stays)| !stays && left > 0.0);
    elements.extend(leaving.map(|(styled, _)| StyledElement { opacity: styled.opacity * left, ..styled }));
    elements.sort_by_key(|styled| styled.element.kind.depth());
    elements
}

fn add_glide(old: &StyledElement, new: StyledElement, t: f64, elements: &mut Vec<StyledElement>) {
    let weight = t.clamp(0.0, 1.0);
    let color = |from, to| lerp_color(from, to, weight, ColorSpace::Oklab);
    let (caption, caption_opacity) = caption_between(old, &new, t);
    let mut styled = StyledElement {
        element: Element { caption, ..new.element.clone() },
        scale: lerp(old.scale, new.scale, weight),
        fill: color(old.fill, new.fill),
        stroke: color(old.stroke, new.stroke),
        width: lerp(old.width, new.width, weight),
        ink: color(old.ink, new.ink),
        opacity: lerp(old.opacity, new.opacity, weight),
        caption_opacity,
        drawn: lerp(old.drawn, new.drawn, weight),
    };
    let (from, to) = (&old.element, &new.element);
    let path = if to.kind.is_line() {
        Some(route_between(&from.path, &to.path, t))
    } else {
        path_between(&from.path, &to.path, t)
    };
    let details = match (&from.details, &to.details) {
        (None, None) => Some(None),
        (Some(from), Some(to)) => path_between(from, to, t).map(Some),
        _ => None,
    };
    if let (Some(path), Some(details)) = (&path, details)
        && (from.kind, from.style.is_dashed) == (to.kind, to.style.is_dashed)
    {
        (styled.element.path, styled.element.details) = (path.clone(), details);
        return elements.push(styled);
    }
    // Unlike shapes cross-fade in one moving box.
    let [from_box, to_box] = [from, to].map(|element| element.path.control_box());
    let frame = lerp_rect(from_box, to_box, t).abs();
    for (element, share) in [(to, weight), (from, 1.0 - weight)] {
        let fit = fit_rect(element.path.control_box(), frame);
        let fitted = |path: &Arc<BezPath>| Arc::new(fit * &**path);
        let path = path.clone().filter(|_| to.kind.is_line()).unwrap_or_else(|| fitted(&element.path));
        let element = Element { path, details: element.details.as_ref().map(fitted), caption: None, ..element.clone() };
        elements.push(StyledElement { element, opacity: styled.opacity * share, ..styled.clone() });
    }
    elements.push(StyledElement { element: Element { is_part: false, ..styled.element }, drawn: 0.0, ..styled });
}

/// The same words glide. Other words fade out before the new ones fade in.
fn caption_between(old: &StyledElement, new: &StyledElement, t: f64) -> (Option<Caption>, f64) {
    let [from, to] = [old, new].map(|styled| styled.element.caption.as_ref());
    let center = |styled: &StyledElement| {
        styled.element.caption.as_ref().map_or(styled.element.path.control_box().center(), |it| it.center)
    };
    let moved = |caption: &Caption, own: &StyledElement| {
        let scale = caption.scale * lerp(old.scale, new.scale, t.clamp(0.0, 1.0)) / own.scale;
        let center = if from.is_some() == to.is_some() {
            center(old).lerp(center(new), t)
        } else {
            let [from, to, own] = [old, new, own].map(|styled| styled.element.path.control_box().center());
            caption.center + (from.lerp(to, t) - own)
        };
        Caption { scale, center, ..caption.clone() }
    };
    match (from, to) {
        (Some(from), Some(to)) if from.text == to.text && from.page.size == to.page.size => {
            let scale = lerp(from.scale, to.scale, t.clamp(0.0, 1.0));
            (
                Some(Caption { scale, ..moved(to, new) }),
                lerp(old.caption_opacity, new.caption_opacity, t.clamp(0.0, 1.0)),
            )
        }
        _ if t < 0.5 => (from.map(|from| moved(from, old)), old.caption_opacity * (1.0 - phase(t, [0.0, 0.45]))),
        _ => (to.map(|to| moved(to, new)), new.caption_opacity * phase(t, [0.55, 1.0])),
    }
}

/// The route with fewer corners gains them in the middle of its longest leg, where a straight line grows a jog.
fn route_between(from: &BezPath, to: &BezPath, t: f64) -> Arc<BezPath> {
    let mut routes = [from, to].map(vertices);
    let count = routes[0].len().max(routes[1].len());
    for route in &mut routes {
        let length = |leg: &usize| route[*leg - 1].distance(route[*leg]);
        if let Some(leg) = (1..route.len()).max_by(|a, b| length(a).total_cmp(&length(b))) {
            let more = vec![route[leg - 1].midpoint(route[leg]); count - route.len()];
            route.splice(leg..leg, more);
        }
    }
    let [from, to] = routes;
    Arc::new(polyline(from.into_iter().zip(to).map(|(from, to)| from.lerp(to, t))))
}

/// `None` unless the two are made of the same kinds of segment, as two sizes of one symbol are.
fn path_between(from: &BezPath, to: &BezPath, t: f64) -> Option<Arc<BezPath>> {
    zip_points(from, to, |from, to| from.lerp(to, t)).map(Arc::new)
}
