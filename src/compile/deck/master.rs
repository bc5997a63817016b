//! What a theme's master gives a deck's slide: the boxes and the looks of its placeholders.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::probe::build_child;
use crate::compile::Compiler;
use crate::compile::read::fields::{Field, Fields};
use crate::compile::read::scope::Scope;
use crate::source::{Entry, Node, Result};
use crate::sprite::common::{ANCHOR, X};
use crate::timeline::Timeline;
use crate::value::{Choice, FromValue};

/// The fields by which a placeholder's text looks as it does.
const LOOK: [&str; 9] =
    ["font", "fontSize", "weight", "italic", "color", "align", "balance", "lineHeight", "letterSpacing"];

#[derive(Clone)]
pub struct Placeholder {
    pub area: Rect,
    pub x: f64,
    /// Whether it is a small decoration in line with the title.
    pub marks_title: bool,
    /// Where content stands in it, from 0 at the top to 1 at the bottom.
    pub down: f64,
    /// The same from left to right.
    pub across: f64,
    pub font_size: f64,
    pub look: Vec<Entry>,
}

pub struct Master {
    /// All of its children, back to front.
    pub children: Vec<(Arc<str>, Placeholder)>,
    pub background: Option<Field>,
}

impl Master {
    /// Builds the children that the styles give. That is for a dry run.
    pub fn read(compiler: &mut Compiler, styles: &Node, scope: &Scope) -> Result<Self> {
        let mut fields = Fields(vec![Field::own(Entry::implied("style", styles.clone()), scope)]);
        compiler.add_styles(&mut fields)?;
        let mut built = Vec::new();
        for (name, child) in compiler.children(fields.take_all("children"))? {
            let payload = compiler.child_payload(&child, Timeline::ROOT)?;
            let look = LOOK.iter().filter_map(|key| payload.fields.get(key)).map(|field| field.entry.clone()).collect();
            let sprite = build_child(compiler, &name, payload, scope)?;
            built.push((name, sprite, look));
        }
        compiler.settle()?;
        let children = built.into_iter().map(|(name, sprite, look)| {
            let placeholder = compiler.builder.with_model(sprite, |sprite| {
                let own = |name: &str| sprite.instance.kind.prop(name).map(|prop| sprite.own(prop));
                let align = own("align").map(crate::assets::typeset::Align::from_value);
                // Measuring a text would shape it.
                let has_box = sprite.instance.kind.is_visual() && !["number", "footer"].contains(&&*name);
                Placeholder {
                    x: f64::from_value(sprite.own(&X)),
                    marks_title: false,
                    area: if has_box { sprite.box_bounds(Affine::IDENTITY) } else { Rect::ZERO },
                    down: sprite.get(&ANCHOR).y.clamp(0.0, 1.0),
                    across: across(align.map_or("", Choice::name)),
                    font_size: own("fontSize").map_or(0.0, f64::from_value),
                    look,
                }
            });
            (name, placeholder)
        });
        let mut master = Self { children: children.collect(), background: fields.take("background") };
        let title = master.child("title").map_or(Rect::ZERO, |title| title.area);
        for (_, child) in &mut master.children {
            child.marks_title = title.y0 <= child.area.y0 && child.area.y1 <= title.y1;
        }
        Ok(master)
    }

    pub fn child(&self, name: &str) -> Option<&Placeholder> {
        self.children.iter().find(|(own, _)| **own == *name).map(|(_, child)| child)
    }
}

/// Where a word for `align` puts content, from 0 at the left to 1 at the right.
pub fn across(align: &str) -> f64 {
    match align {
        "center" => 0.5,
        "right" => 1.0,
        _ => 0.0,
    }
}
