//! Sequence diagrams: a column for each participant, and the events one below another.

use std::sync::Arc;

use kurbo::{Point, Rect, Size};
use peniko::Color;

use super::layout::{
    CORNER_RADIUS, Caption, DiagramLayout, Element, ElementKind, SMALL_TEXT_SIZE, Typesetter, size_of,
};
use super::symbols::{MeasuredNode, line, rounded};
use crate::assets::mermaid::{Edge, NotePlace, Overrides, SequenceDiagram, SequenceEvent, Symbol};

pub const ACTIVATION_WIDTH: f64 = 7.0;
const COLUMN_GAP: f64 = 24.0;
const ROW_GAP: f64 = 14.0;
/// Between a label or a note and the lifelines beside it.
const MARGIN: f64 = 16.0;
/// The width and the least height of a message from a participant to itself.
const LOOP: Size = Size::new(32.0, 22.0);
const BLOCK_PADDING: f64 = 12.0;
/// Deeper activations of one participant are drawn over one another.
const MAX_STAGGER: usize = 2;
/// Mermaid's tints are meant to be seen on white. This much of one shows on any background.
const TINT_OPACITY: f32 = 0.08;

/// What an event shows besides lines.
enum EventContent {
    Caption(Option<Caption>),
    Note(MeasuredNode),
}

pub fn lay_out(sequence: &SequenceDiagram, typesetter: &Typesetter) -> DiagramLayout {
    let heads: Vec<_> =
        sequence.participants.iter().map(|it| MeasuredNode::new(it.symbol, &it.label, false, typesetter)).collect();
    let contents: Vec<_> = sequence.events.iter().map(|event| content(event, typesetter)).collect();
    let columns = columns(sequence, &heads, &contents);
    let head_height = heads.iter().map(|head| head.size.height).fold(0.0, f64::max);
    let mut rows = Rows {
        sequence,
        columns: &columns,
        y: head_height + 4.0,
        item: 0,
        active: vec![Vec::new(); heads.len()],
        blocks: Vec::new(),
        elements: Vec::new(),
    };
    for (event, content) in sequence.events.iter().zip(contents) {
        rows.add(event, content);
    }
    let (mut elements, bottom) = rows.finish();
    for ((participant, head), x) in sequence.participants.iter().zip(&heads).zip(&columns) {
        let id = &participant.id;
        elements.push(head.place(id.clone(), Point::new(*x, head_height - head.size.height / 2.0), 0));
        let lifeline =
            Element::new(format!("{id} lifeline"), ElementKind::Lifeline, line((*x, head_height), (*x, bottom)), 0);
        elements.push(Element { ends: Some([id.clone(), id.clone()]), ..lifeline });
    }
    for group in &sequence.boxes {
        let [first, last] = group.across;
        let [left, right] =
            [columns[first] - heads[first].size.width / 2.0, columns[last] + heads[last].size.width / 2.0];
        let title = typesetter.caption(&group.label, SMALL_TEXT_SIZE, 600.0, (right - left) / SMALL_TEXT_SIZE);
        let height = size_of(title.as_ref()).height;
        let frame = Rect::new(left, -height - 6.0, right, bottom).inflate(8.0, 8.0);
        elements.push(Element {
            caption: title.map(|title| title.at((frame.center().x, -7.0 - height / 2.0))),
            style: tinted(group.tint),
            ..Element::new(format!("box {}", group.label), ElementKind::Group, rounded(frame, CORNER_RADIUS), 0)
        });
    }
    DiagramLayout::new(elements)
}

fn tinted(tint: Option<Color>) -> Overrides {
    Overrides { fill: tint.map(|tint| tint.with_alpha(tint.components[3].min(TINT_OPACITY))), ..Overrides::default() }
}

fn content(event: &SequenceEvent, typesetter: &Typesetter) -> EventContent {
    let caption =
        |text: &Arc<str>, width| EventContent::Caption(typesetter.caption(text, SMALL_TEXT_SIZE, 400.0, width));
    match event {
        SequenceEvent::Message(message) => caption(&message.label, 22.0),
        SequenceEvent::Note { label, .. } => {
            EventContent::Note(MeasuredNode::new(Symbol::Note, label, false, typesetter))
        }
        SequenceEvent::Open { keyword, label, .. } if !keyword.is_empty() => {
            caption(&format!("**{keyword}** {label}").trim_end().into(), 40.0)
        }
        SequenceEvent::Divide(label) => caption(label, 40.0),
        SequenceEvent::Open { .. }
        | SequenceEvent::Activate(_)
        | SequenceEvent::Deactivate(_)
        | SequenceEvent::Close => EventContent::Caption(None),
    }
}

/// The x of each lifeline: as close as the participants, and the labels and notes between them, allow.
fn columns(sequence: &SequenceDiagram, heads: &[MeasuredNode], contents: &[EventContent]) -> Vec<f64> {
    let mut needs: Vec<([usize; 2], f64)> = Vec::new();
    for (event, content) in sequence.events.iter().zip(contents) {
        let width = 2.0 * MARGIN
            + match content {
                EventContent::Caption(caption) => size_of(caption.as_ref()).width,
                EventContent::Note(note) => note.size.width,
            };
        match *event {
            SequenceEvent::Message(Edge { ends: [from, to], .. }) if from == to => {
                needs.push(([from, from + 1], width + LOOP.width))
            }
            SequenceEvent::Message(Edge { ends: [from, to], .. }) => needs.push(([from.min(to), from.max(to)], width)),
            SequenceEvent::Note { place: NotePlace::RightOf(at), .. } => needs.push(([at, at + 1], width)),
            SequenceEvent::Note { place: NotePlace::LeftOf(at), .. } => needs.push(([at.saturating_sub(1), at], width)),
            SequenceEvent::Note { place: NotePlace::Over([first, last]), .. } if first == last => {
                needs.extend([[first.saturating_sub(1), first], [first, first + 1]].map(|span| (span, width / 2.0)));
            }
            SequenceEvent::Note { place: NotePlace::Over(span), .. } => needs.push((span, width - 5.0 * MARGIN)),
            _ => {}
        }
    }
    let mut gaps: Vec<f64> =
        heads.array_windows().map(|[a, b]| (a.size.width + b.size.width) / 2.0 + COLUMN_GAP).collect();
    needs.sort_by_key(|([first, last], _)| last - first);
    for ([first, last], width) in needs {
        let Some(between) = gaps.get_mut(first..last) else { continue };
        let more = (width - between.iter().sum::<f64>()).max(0.0) / between.len() as f64;
        for gap in between {
            *gap += more;
        }
    }
    let later = gaps.iter().scan(0.0, |x, gap| {
        *x += gap;
        Some(*x)
    });
    std::iter::once(0.0).chain(later).collect()
}

struct Rows<'a> {
    sequence: &'a SequenceDiagram,
    columns: &'a [f64],
    /// The foot of the latest row.
    y: f64,
    /// The item of `reveal` that the latest message or note is.
    item: usize,
    /// For each participant, the top and the item of each activation that has not ended.
    active: Vec<Vec<(f64, usize)>>,
    blocks: Vec<OpenBlock>,
    elements: Vec<Element>,
}

struct OpenBlock {
    tint: Option<Color>,
    /// The index of its first element.
    first: usize,
    /// The top, the caption and the item of each of its sections.
    sections: Vec<(f64, Option<Caption>, usize)>,
}

impl Rows<'_> {
    fn add(&mut self, event: &SequenceEvent, content: EventContent) {
        match (event, content) {
            (SequenceEvent::Message(message), EventContent::Caption(caption)) => self.add_message(message, caption),
            (SequenceEvent::Note { place, label }, EventContent::Note(note)) => self.add_note(*place, label, note),
            (SequenceEvent::Activate(participant), _) => self.active[*participant].push((self.y - 4.0, self.item)),
            (SequenceEvent::Deactivate(participant), _) => self.deactivate(*participant),
            (SequenceEvent::Open { tint, .. }, EventContent::Caption(caption)) => {
                self.blocks.push(OpenBlock { tint: *tint, first: self.elements.len(), sections: Vec::new() });
                self.add_section(caption);
            }
            (SequenceEvent::Divide(_), EventContent::Caption(caption)) => self.add_section(caption),
            (SequenceEvent::Close, _) => self.close_block(),
            _ => {}
        }
    }

    /// The middle of a participant's innermost activation, and how far its sides are from there.
    fn bar(&self, participant: usize) -> (f64, f64) {
        let depth = self.active[participant].len();
        let shift = depth.saturating_sub(1).min(MAX_STAGGER) as f64 * ACTIVATION_WIDTH / 2.0;
        (self.columns[participant] + shift, if depth > 0 { ACTIVATION_WIDTH / 2.0 } else { 0.0 })
    }

    fn add_message(&mut self, message: &Edge, caption: Option<Caption>) {
        self.item += 1;
        let text = size_of(caption.as_ref());
        let [(from, from_side), (to, _)] = message.ends.map(|end| self.bar(end));
        // A head stops short of the activation that its message may begin.
        let to_side = ACTIVATION_WIDTH / 2.0;
        let top = self.y + ROW_GAP;
        let (route, center) = if message.ends[0] == message.ends[1] {
            self.y = top + LOOP.height.max(text.height);
            let right = from + LOOP.width;
            let corners = [(from + from_side, top), (right, top), (right, self.y), (to + to_side, self.y)];
            let center = (right + 8.0 + text.width / 2.0, top.midpoint(self.y));
            (corners.map(Point::from).to_vec(), center)
        } else {
            self.y = top + text.height + 4.0;
            let way = (to - from).signum();
            (
                [from + way * from_side, to - way * to_side].map(|x| Point::new(x, self.y)).to_vec(),
                (from.midpoint(to), top + text.height / 2.0),
            )
        };
        let ends = message.ends.map(|end| self.sequence.participants[end].id.clone());
        self.elements.push(Element::edge(message, ends, &route, caption.map(|caption| caption.at(center)), self.item));
    }

    fn add_note(&mut self, place: NotePlace, label: &str, mut note: MeasuredNode) {
        self.item += 1;
        let x = match place {
            NotePlace::LeftOf(at) => self.columns[at] - MARGIN - note.size.width / 2.0,
            NotePlace::RightOf(at) => self.columns[at] + MARGIN + note.size.width / 2.0,
            NotePlace::Over([first, last]) => {
                note.size.width = note.size.width.max(self.columns[last] - self.columns[first] + 3.0 * MARGIN);
                self.columns[first].midpoint(self.columns[last])
            }
        };
        let center = Point::new(x, self.y + ROW_GAP + note.size.height / 2.0);
        self.elements.push(Element { is_part: false, ..note.place(format!("note {label}").into(), center, self.item) });
        self.y += ROW_GAP + note.size.height;
    }

    fn deactivate(&mut self, participant: usize) {
        let (x, _) = self.bar(participant);
        let Some((top, item)) = self.active[participant].pop() else { return };
        self.y = self.y.max(top + ROW_GAP);
        let id = &self.sequence.participants[participant].id;
        let bar =
            Element::new(format!("{id} activation"), ElementKind::Activation, line((x, top), (x, self.y + 4.0)), item);
        self.elements.push(Element { ends: Some([id.clone(), id.clone()]), ..bar });
    }

    fn add_section(&mut self, caption: Option<Caption>) {
        let Some(block) = self.blocks.last_mut() else { return };
        let top = self.y + ROW_GAP + 2.0;
        self.y = top + size_of(caption.as_ref()).height;
        block.sections.push((top, caption, self.item + 1));
    }

    fn close_block(&mut self) {
        let Some(OpenBlock { tint, first, sections }) = self.blocks.pop() else { return };
        let inside = self.elements[first..].iter().map(Element::bounds).reduce(|a, b| a.union(b));
        let inside = inside.unwrap_or(Rect::ZERO).inflate(BLOCK_PADDING, 0.0);
        let widest = sections.iter().map(|(_, caption, _)| size_of(caption.as_ref()).width).fold(0.0, f64::max);
        // A caption starts clear of the lifeline that may run just inside the block.
        let indent = 2.0 * BLOCK_PADDING;
        let (left, right) = (inside.x0, inside.x1.max(inside.x0 + indent + widest + BLOCK_PADDING));
        self.y += ROW_GAP;
        for (index, (top, caption, item)) in sections.into_iter().enumerate() {
            let path = if index == 0 {
                rounded(Rect::new(left, top, right, self.y), 6.0)
            } else {
                line((left, top), (right, top))
            };
            let name = format!("block {}", caption.as_ref().map_or("", |caption| &caption.text));
            let caption = caption.map(|caption| {
                let center = Point::new(left + indent, top + 5.0) + caption.size().to_vec2() / 2.0;
                caption.at(center)
            });
            let style = Overrides { is_dashed: index > 0, ..tinted(tint) };
            self.elements.push(Element {
                caption,
                style,
                ..Element::new(name, ElementKind::Block, path, item.min(self.item))
            });
        }
    }

    /// The elements, and where the lifelines end.
    fn finish(mut self) -> (Vec<Element>, f64) {
        for participant in 0..self.active.len() {
            while !self.active[participant].is_empty() {
                self.deactivate(participant);
            }
        }
        (self.elements, self.y + 1.5 * ROW_GAP)
    }
}
