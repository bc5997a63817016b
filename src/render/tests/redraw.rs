//! A frame's bytes never depend on the frames before it.

use kurbo::{Circle, Vec2};
use peniko::{Compose, Gradient, Mix};
use proptest::prelude::*;

use super::*;
use crate::display::{Clip, Shadow};

const WIDTH: u32 = 150;
const HEIGHT: u32 = 400;

fn places() -> impl Strategy<Value = Affine> {
    (-20.0..f64::from(WIDTH), -20.0..f64::from(HEIGHT), 0.0..6.3, 0.3..2.0)
        .prop_map(|(x, y, angle, scale)| Affine::translate((x, y)) * Affine::rotate(angle) * Affine::scale(scale))
}

fn leaves() -> impl Strategy<Value = Item> {
    (0..5, places(), any::<[u8; 4]>()).prop_map(|(kind, at, [r, g, b, a])| {
        let (color, disc) = (Color::from_rgba8(r, g, b, a.saturating_mul(2)), Circle::new((0.0, 0.0), 30.0));
        let gradient = Gradient::new_radial((0.0, 0.0), 30.0).with_stops([color, BLUE]);
        match kind {
            0 => painted(disc, at, Brush::Solid(color)),
            1 => painted(disc, at, Brush::Gradient(Arc::new(gradient), Affine::IDENTITY)),
            2 => stroke(disc, kurbo::Stroke::new(5.0).with_dashes(r.into(), [20.0, 10.0]), at),
            3 => letters(0, 0.0, at, Brush::Solid(color)),
            _ => image(40, 30, |x, y| x > y, at),
        }
    })
}

/// Groups are drawn from the same few leaves, so that one frame's group often half matches another's.
fn wrap(items: Vec<Item>, kind: u8, other: &Item) -> Vec<Item> {
    let plain = Effects::default();
    let path = Arc::new(Circle::new(other.bounds.center(), 90.0).to_path(0.1));
    let effects = match kind {
        0 => Effects { opacity: 0.6, ..plain },
        1 => Effects { blend: Mix::Difference.into(), ..plain },
        2 => Effects { blend: Compose::SrcIn.into(), ..plain },
        3 => Effects { blur: 5.0, ..plain },
        4 => Effects { shadow: Some(Shadow { offset: Vec2::new(3.0, 70.0), blur: 1.0, color: GREEN }), ..plain },
        5 => Effects { mask: Some(vec![other.clone()]), ..plain },
        6 => Effects { clip: Some(Clip { path, transform: Affine::IDENTITY, rule: peniko::Fill::NonZero }), ..plain },
        7 => return vec![Command::Mix(vec![(0.3, items), (0.7, vec![other.clone()])]).into()],
        _ => return items,
    };
    vec![group(items, effects)]
}

#[test]
fn an_unchanged_item_is_redrawn_when_it_leaves_its_group() {
    let disc = |y| fill(Circle::new((50.0, y), 20.0), RED);
    let faded = |items: &[Item]| group(items, Effects { opacity: 0.5, ..Effects::default() });
    let before = vec![faded(&[disc(30.0), disc(40.0), disc(300.0)])];
    let after = vec![faded(&[disc(30.0)]), disc(300.0), faded(&[disc(50.0)])];
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    for (items, red) in [(before, 128), (after, 255)] {
        let list = DisplayList { height: HEIGHT, ..small(items) };
        Picture::new(&mut renderer, &list).assert_shows(50, 300, [red, 0, 0, 255]);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_partial_redraw_equals_a_full_one(
        mut items in prop::collection::vec(leaves(), 8),
        edits in prop::collection::vec((0..8_usize, 0..8_usize, 0..6, leaves()), 8),
        kinds in (0..10_u8, 0..10_u8),
        opaque in any::<bool>(),
    ) {
        let background = Color::from_rgba8(40, 50, 60, if opaque { 255 } else { 100 });
        let mut renderer = Renderer::new(Backend::Cpu).unwrap();
        let (mut inner, mut outer, mut hidden) = (2, 5, 0);
        for (a, b, edit, leaf) in edits {
            match edit {
                0 => items.swap(a, b),
                1 => inner = a.min(outer),
                2 => outer = a.max(inner),
                3 => hidden = a.min(inner),
                _ => items[a] = leaf,
            }
            let first = wrap(items[hidden.min(inner)..inner].to_vec(), kinds.0, &items[7]);
            let second = wrap([&first, &items[inner..outer]].concat(), kinds.1, &items[6]);
            let items = [&items[7..], &second, &items[outer..7]].concat();
            let list = DisplayList { width: WIDTH, height: HEIGHT, background, items };
            prop_assert_eq!(Picture::new(&mut renderer, &list).differing(&on_cpu(&list), 0), 0);
        }
    }
}
