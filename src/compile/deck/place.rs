//! Laying a slide out: its title, its body and its pictures in the boxes of its master.

use std::rc::Rc;

use kurbo::{Rect, Vec2};

use super::DeckContext;
use super::arrange::{alternatives, best};
use super::fit::{BlockFitter, PlacedBlock, SHRINK, is_flexible};
use super::master::{Master, Placeholder};
use super::names::BlockNames;
use super::probe::{BlockContext, BlockProbe};
use super::steps::StepChanges;
use super::succession::ShownBlock;
use crate::compile::Compiler;
use crate::compile::read::scope::Scope;
use crate::deck::{Block, BlockKind, BlockLook, DeckSlide, Flow, SlideLayout};
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result};
use crate::value::{Choice, FromValue, Paint, color_text, is_light};

/// In pixels of a slide that is 720 high.
const SMALLEST_READABLE: f64 = 12.0;
/// A slide whose body shrinks further is full.
const FULL: f64 = 0.85;
/// A title shrinks this far to stay in its box. Then it takes room from the body.
const SMALLEST_TITLE: f64 = 0.7;
/// Content that would shrink further in a layout for few words gets a plain page.
const SMALLEST_DISPLAYED: f64 = 0.62;
/// The share of a page's spare height that sets its formulas and its last picture apart from the text.
const AIR: f64 = 0.4;
/// For text on a dark and on a light background that a slide gives itself.
const INKS: [&str; 2] = ["#f8fafc", "#111827"];

/// What the `slide` action is given.
#[derive(Default)]
pub struct SlideContent {
    pub children: Vec<Entry>,
    pub fields: Vec<Entry>,
    pub changes: StepChanges,
    /// The title and the body, in reading order.
    pub blocks: Vec<ShownBlock>,
}

/// Call it in a dry run.
pub(super) fn lay_out(
    compiler: &mut Compiler,
    slide: &DeckSlide,
    deck: &DeckContext,
    scope: &Scope,
) -> Result<SlideContent> {
    let asked = slide.layout.unwrap_or(SlideLayout::Page);
    let is_for_few_words =
        matches!(asked, SlideLayout::Cover | SlideLayout::Section | SlideLayout::Quote | SlideLayout::Center);
    let mut placer = Placer::new(compiler, slide, asked, deck, scope)?;
    if placer.place_all(compiler) < SMALLEST_DISPLAYED && is_for_few_words && slide.master.is_none() {
        placer = Placer::new(compiler, slide, SlideLayout::Page, deck, scope)?;
        placer.place_all(compiler);
    }
    if placer.smallest_text < SMALLEST_READABLE * placer.unit {
        let message =
            format!("this slide fits only with text of {:.0} pixels, which is hard to read", placer.smallest_text);
        let at = compiler.sources.first_line(slide.span);
        compiler
            .report(Diagnostic::warning(Code::TextOverflow, at, message).hint("split it in two, or say less"), scope);
    }
    Ok(placer.content)
}

pub struct Placer<'a> {
    pub slide: &'a DeckSlide,
    pub layout: SlideLayout,
    pub master: Rc<Master>,
    pub around: BlockContext<'a>,
    pub canvas: Rect,
    /// The canvas's height over 720.
    pub unit: f64,
    /// The colour that the slide has where nothing covers it.
    pub ground: String,
    pub has_own_background: bool,
    /// How much wider than its master has it the picture at the side is.
    pub widened_by: f64,
    names: BlockNames<'a>,
    pub smallest_text: f64,
    pub content: SlideContent,
}

impl<'a> Placer<'a> {
    fn new(
        compiler: &mut Compiler,
        slide: &'a DeckSlide,
        layout: SlideLayout,
        deck: &DeckContext,
        scope: &'a Scope,
    ) -> Result<Self> {
        let span = slide.span;
        let own = |key: &str| slide.fields.iter().find(|field| *field.key == *key).map(|field| &field.value);
        let master = slide.master.clone().unwrap_or_else(|| Node::plain(span, layout.name()));
        let styles = [master].into_iter().chain(own("style").into_iter().flat_map(Node::one_or_many).cloned());
        let styles = Node { span, content: Content::List(styles.collect()) };
        let is_usual = slide.master.is_none() && own("style").is_none();
        let known = deck.masters.borrow().get(&layout).filter(|_| is_usual).cloned();
        let master = match known {
            Some(master) => master,
            None => Rc::new(compiler.first_error(|compiler| Master::read(compiler, &styles, scope))?),
        };
        if is_usual {
            deck.masters.borrow_mut().insert(layout, master.clone());
        }
        let mut fields = vec![Entry::implied("style", styles)];
        let mut read =
            |node: &Node, scope: &Scope| compiler.once(node, scope).and_then(|paint| Paint::read(&paint)).ok();
        let themed = master.background.as_ref().and_then(|field| read(&field.entry.value, &field.scope));
        let mut given = own("background").and_then(|paint| read(paint, scope)).filter(|paint| !paint.is_none());
        if slide.is_inverted && given.is_none() {
            given = Some(scope.foreground());
            fields
                .push(Entry::implied("background", Node::computed(span, color_text(scope.foreground().plain_color()))));
        }
        let ink = given.as_ref().map(|paint| INKS[usize::from(is_light(paint.plain_color()))]);
        let ground = given.or(themed).unwrap_or_else(|| Paint::from_value(compiler.slides.home_background().clone()));
        let canvas = compiler.builder.timeline().canvas.to_rect();
        Ok(Self {
            slide,
            layout,
            master,
            around: BlockContext { scope, is_native: deck.is_native, ink },
            canvas,
            unit: canvas.height() / 720.0,
            ground: color_text(ground.plain_color()),
            has_own_background: ink.is_some(),
            widened_by: 0.0,
            names: BlockNames::of(slide),
            smallest_text: f64::INFINITY,
            content: SlideContent { fields, ..SlideContent::default() },
        })
    }

    /// A placeholder, or a plain one where the master has none.
    pub fn placeholder(&self, name: &str) -> Placeholder {
        self.master.child(name).filter(|child| !child.area.is_zero_area()).cloned().unwrap_or_else(|| {
            let (area, unit) = (self.canvas.inset(-72.0 * self.unit), self.unit);
            let split = area.y0 + 90.0 * unit;
            let (area, size) =
                if name == "title" { (Rect { y1: split, ..area }, 48.0) } else { (Rect { y0: split, ..area }, 30.0) };
            let look = vec![Entry::implied("fontSize", Node::number(self.slide.span, size * unit))];
            Placeholder { area, x: area.x0, marks_title: false, down: 0.0, across: 0.0, font_size: size * unit, look }
        })
    }

    pub fn probe(
        &mut self,
        compiler: &mut Compiler,
        block: &Block,
        usual: &str,
        placeholder: &Placeholder,
    ) -> BlockProbe {
        BlockProbe::new(compiler, block, self.names.give(block, usual), placeholder, &self.around)
    }

    pub fn fitter<'c>(&self, compiler: &'c Compiler, room: Rect, text: &Placeholder) -> BlockFitter<'c> {
        BlockFitter {
            builder: &compiler.builder,
            room,
            font_size: text.font_size,
            across: text.across,
            unit: self.unit,
            scrolls: false,
        }
    }

    /// Says how far the body had to shrink.
    fn place_all(&mut self, compiler: &mut Compiler) -> f64 {
        let (slide, mut title, mut body) = (self.slide, self.placeholder("title"), self.placeholder("body"));
        if let Some(right) = self.master.child("right") {
            body.area = body.area.union(right.area);
        }
        self.place_backdrop(compiler, [&mut title.area, &mut body.area]);
        let heading = slide.title.as_ref().map(|block| {
            let plain = Block { look: BlockLook { size: None, ..block.look.clone() }, ..block.clone() };
            self.probe(compiler, &plain, "title", &title)
        });
        let probes = Flow::map(&slide.body, &mut |block| self.probe(compiler, block, block.usual_name(), &body));
        let flow = Flow::map(&probes, &mut |probe| probe);
        let is_one_group = matches!(self.layout, SlideLayout::Center | SlideLayout::Quote);
        let is_page = !matches!(self.layout, SlideLayout::Cover | SlideLayout::Section) && !is_one_group;
        let mut room = if heading.is_none() || is_one_group { body.area.union(title.area) } else { body.area };
        // A title's box has air at its top, which a body's has not.
        room.y0 = room.y0.max(body.area.y0.min(self.canvas.height() - room.y1));
        let gap = if is_one_group { 0.8 } else { 0.4 } * body.font_size;
        let mut placed = heading.as_ref().map(|heading| match is_one_group {
            true => {
                let area = room.with_size((room.width(), room.height() * if flow.is_empty() { 1.0 } else { 0.4 }));
                self.fit_title(compiler, heading, &Placeholder { area, down: 0.0, ..title.clone() })
            }
            false => self.fit_title(compiler, heading, &title),
        });
        let is_above =
            |own: &&mut PlacedBlock| own.area.x0 < room.x1 && room.x0 < own.area.x1 && own.area.y0 < room.center().y;
        let mut above = placed.as_mut().filter(is_above);
        if let Some(own) = &above {
            room.y0 = room.y0.max(own.area.y1 + if flow.is_empty() { 0.0 } else { gap }).min(room.y1);
        }
        let fitter = self.fitter(compiler, room, &body);
        let may_grow = slide.is_sparse && if heading.is_some() { is_page } else { self.layout == SlideLayout::Center };
        let mut fitted = may_grow.then(|| fitter.enlarged(&flow)).flatten().unwrap_or_else(|| fitter.fit(&flow));
        // A full slide takes the air around its title.
        if is_page && fitted.scale < FULL {
            if let Some(own) = &mut above {
                let rise = if title.down == 1.0 { (own.area.y0 - title.area.y0 - gap).max(0.0) } else { 0.0 };
                own.area = own.area - Vec2::new(0.0, rise);
                room.y0 = room.y0.min(own.area.y1 + 1.4 * gap);
            }
            fitted = self.fitter(compiler, room, &body).fit(&flow);
        }
        let fitter = self.fitter(compiler, room, &body);
        let may_rearrange = is_page && room.width() > 0.6 * self.canvas.width();
        let others = if may_rearrange { alternatives(&fitter, &flow, &fitted) } else { Vec::new() };
        let fitted = best(&fitter, &flow, fitted, &others);
        let has_text = fitted.blocks.iter().any(|it| !is_flexible(it.probe) && !is_formula(it.probe));
        let down = if is_one_group || is_page && (!has_text || heading.is_none()) { 0.5 } else { body.down };
        let spare = (room.height() - fitted.height).max(0.0);
        let shift = Vec2::new(0.0, spare * down);
        if let Some(title) = placed {
            self.add_block(&PlacedBlock { area: title.area + if is_one_group { shift } else { Vec2::ZERO }, ..title });
            let marks = self.master.children.iter().filter(|(_, child)| child.marks_title);
            self.content.blocks[0].decorations.extend(marks.map(|(name, _)| name.clone()));
        }
        let air = if down == 0.0 && flow.len() == fitted.blocks.len() { AIR * spare } else { 0.0 };
        for (block, drop) in fitted.blocks.iter().zip(drops(&fitted.blocks, air)) {
            self.add_block(&PlacedBlock { area: block.area + shift + Vec2::new(0.0, drop), ..*block });
        }
        self.fill_master();
        fitted.scale
    }

    fn fit_title<'p>(&self, compiler: &Compiler, probe: &'p BlockProbe, title: &Placeholder) -> PlacedBlock<'p> {
        let (area, mut font_size) = (title.area, probe.font_size);
        let height = loop {
            let height = probe.measure(&compiler.builder, Some(area.width()), font_size).height;
            let may_grow = font_size * SHRINK < SMALLEST_TITLE * probe.font_size && height < 0.3 * self.canvas.height();
            if height <= area.height() + 1.0 || may_grow || font_size < 1.0 {
                break height;
            }
            font_size *= SHRINK;
        };
        let across = probe.block.look.align.map_or(title.across, super::master::across);
        // A title that is too high grows downwards, unless it stands on its box's bottom edge.
        let spare = area.height() - height;
        let down = if spare < 0.0 && title.down < 1.0 { 0.0 } else { spare * title.down };
        let top = (area.y0 + down).max(area.y0.min(24.0 * self.unit));
        PlacedBlock {
            probe,
            area: Rect::new(area.x0, top, area.x1, top + height),
            font_size,
            has_width: true,
            is_cut: false,
            across,
        }
    }
}

fn is_formula(probe: &BlockProbe) -> bool {
    matches!(probe.block.kind, BlockKind::Math(_))
}

/// How far each block moves down, if `air` is shared among the gaps around the formulas and above a picture that ends
/// the slide.
fn drops(blocks: &[PlacedBlock], air: f64) -> Vec<f64> {
    let is_stacked = blocks.windows(2).all(|pair| pair[0].area.y1 <= pair[1].area.y0);
    let has_air_above = |index: usize| {
        let (own, above) = (blocks[index].probe, blocks[..index].last());
        let ends_in_picture = index + 1 == blocks.len() && is_flexible(own);
        is_stacked && (is_formula(own) || above.is_some_and(|above| ends_in_picture || is_formula(above.probe)))
    };
    let share = air / (0..blocks.len()).filter(|index| has_air_above(*index)).count().max(1) as f64;
    let add = |drop: &mut f64, index| {
        *drop += if has_air_above(index) { share } else { 0.0 };
        Some(*drop)
    };
    (0..blocks.len()).scan(0.0, add).collect()
}
