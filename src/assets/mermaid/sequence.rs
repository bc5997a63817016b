//! Sequence diagrams.

use merman_core_sequence::sequence::{
    SequenceModelError, SequenceSyntax, SequenceSyntaxDiagnostic, box_color_and_title,
};
use merman_model::OperationControl;
use merman_model::families::sequence::{
    SequenceControlKind, SequenceControlRole, SequenceDiagramModel, SequenceMessage, SequenceMessageKind,
    SequenceMessageMarker, SequenceMessagePayload, SequenceMessageStroke, SequenceNotePlacement,
};
use peniko::Color;
use rustc_hash::FxHashMap;

use super::{
    Edge, Head, LineStyle, MAX_EDGES, MAX_NODES, MermaidError, NotePlace, Overrides, Participant, ParticipantBox,
    SequenceDiagram, SequenceEvent, Symbol, blank, label, style,
};

pub fn read(code: &str, control: &OperationControl) -> Result<SequenceDiagram, MermaidError> {
    let mut code = code.to_owned();
    let [box_tints, rect_tints] = ["box ", "rect "].map(|keyword| take_colors(&mut code, keyword));
    let model = SequenceSyntax::lex(&code, control)?.into_model(None, control)?.map_err(|error| match error {
        SequenceModelError::Grammar(SequenceSyntaxDiagnostic::Lexical(error)) => {
            MermaidError::unexpected(&code, error.span.start)
        }
        SequenceModelError::Grammar(SequenceSyntaxDiagnostic::UnexpectedToken { span, .. }) => {
            MermaidError::unexpected(&code, span.start)
        }
        SequenceModelError::Grammar(SequenceSyntaxDiagnostic::UnexpectedEof { .. }) => MermaidError::unfinished(&code),
        SequenceModelError::Db(message) => MermaidError::new(0, format!("the diagram has a mistake: {message}")),
    })?;
    if model.actor_order.len() > MAX_NODES || model.messages.len() > MAX_EDGES {
        return Err(MermaidError::too_large("1,000 participants or 2,000 events"));
    }
    let columns = model.actor_order.iter().enumerate().map(|(index, id)| (&**id, index)).collect();
    let mut reader = EventReader { columns, rect_tints: rect_tints.into_iter(), numbering: None };
    let boxes =
        model.boxes.iter().zip(box_tints.into_iter().chain(std::iter::repeat(None))).filter_map(|(group, tint)| {
            let members = group.actor_keys.iter().filter_map(|id| reader.columns.get(&**id).copied());
            let label = label::plain(group.name.as_deref().unwrap_or_default());
            Some(ParticipantBox { label, across: [members.clone().min()?, members.max()?], tint })
        });
    let boxes = boxes.collect();
    let events = model.messages.iter().filter_map(|message| reader.event(message)).collect();
    Ok(SequenceDiagram { participants: participants(&model), boxes, events })
}

/// Takes the colour out of each line that starts with `keyword`. Without cssparser, the parser would refuse it.
fn take_colors(code: &mut String, keyword: &str) -> Vec<Option<Color>> {
    let (mut colors, mut written) = (Vec::new(), Vec::new());
    let mut end = 0;
    for line in code.split_inclusive('\n') {
        end += line.len();
        let Some(rest) = line.trim_start().strip_prefix(keyword).map(str::trim_start) else { continue };
        let color = match box_color_and_title(rest).0 {
            _ if keyword == "rect " && !rest.contains(':') => rest.trim_end(),
            _ if rest.starts_with("rgb") || rest.starts_with("hsl") => rest.split_inclusive(')').next().unwrap_or(rest),
            color if rest.starts_with(color) => color,
            _ => "",
        };
        colors.push(style::color(color));
        written.push(end - rest.len()..end - rest.len() + color.len());
    }
    for range in written {
        blank(code, range);
    }
    colors
}

fn participants(model: &SequenceDiagramModel) -> Vec<Participant> {
    let participant = |id: &String| {
        let actor = model.actors.get(id);
        let symbol = match actor.map(|actor| &*actor.actor_type) {
            Some("actor") => Symbol::Person,
            Some("database") => Symbol::Cylinder,
            Some("queue") => Symbol::Stadium,
            _ => Symbol::Box,
        };
        Participant { id: (**id).into(), label: label::plain(actor.map_or(id, |actor| &actor.description)), symbol }
    };
    model.actor_order.iter().map(participant).collect()
}

struct EventReader<'a> {
    columns: FxHashMap<&'a str, usize>,
    rect_tints: std::vec::IntoIter<Option<Color>>,
    /// Under `autonumber`, the next number and the step.
    numbering: Option<[f64; 2]>,
}

impl EventReader<'_> {
    fn event(&mut self, message: &SequenceMessage) -> Option<SequenceEvent> {
        let [from, to] = [&message.from, &message.to].map(|id| self.columns.get(id.as_deref()?).copied());
        let label = label::plain(message.message_text());
        Some(match message.semantic_kind() {
            SequenceMessageKind::Signal => SequenceEvent::Message(self.message(message, [from?, to?])?),
            SequenceMessageKind::Note => {
                let place = match message.note_placement()? {
                    SequenceNotePlacement::LeftOf => NotePlace::LeftOf(from?),
                    SequenceNotePlacement::RightOf => NotePlace::RightOf(from?),
                    SequenceNotePlacement::Over => NotePlace::Over([from?.min(to.or(from)?), from?.max(to.or(from)?)]),
                };
                SequenceEvent::Note { label, place }
            }
            SequenceMessageKind::ActivationStart => SequenceEvent::Activate(from?),
            SequenceMessageKind::ActivationEnd => SequenceEvent::Deactivate(from?),
            SequenceMessageKind::Control => match message.control_semantics().map(|it| (it.role, it.kind))? {
                (SequenceControlRole::Start, SequenceControlKind::Rect) => {
                    SequenceEvent::Open { keyword: "", label: "".into(), tint: self.rect_tints.next().flatten() }
                }
                (SequenceControlRole::Start, kind) => {
                    SequenceEvent::Open { keyword: kind.keyword(), label, tint: None }
                }
                (SequenceControlRole::Separator, _) => SequenceEvent::Divide(label),
                (SequenceControlRole::End, _) => SequenceEvent::Close,
            },
            _ => {
                if let SequenceMessagePayload::Autonumber(numbers) = &message.message {
                    let [next, step] = self.numbering.unwrap_or([1.0; 2]);
                    self.numbering =
                        numbers.visible.then(|| [numbers.start.unwrap_or(next), numbers.step.unwrap_or(step)]);
                }
                return None;
            }
        })
    }

    fn message(&mut self, message: &SequenceMessage, ends: [usize; 2]) -> Option<Edge> {
        let signal = message.signal_semantics()?;
        let head = |marker| match marker {
            SequenceMessageMarker::None => Head::None,
            SequenceMessageMarker::Cross => Head::Cross,
            SequenceMessageMarker::Filled
            | SequenceMessageMarker::FilledHalfTop
            | SequenceMessageMarker::FilledHalfBottom => Head::Arrow,
            SequenceMessageMarker::Point
            | SequenceMessageMarker::OpenHalfTop
            | SequenceMessageMarker::OpenHalfBottom => Head::Open,
        };
        let mut text = message.message_text().to_owned();
        if let Some([next, step]) = &mut self.numbering {
            text = format!("<b>{next}</b> {text}");
            *next += *step;
        }
        Some(Edge {
            ends,
            label: label::plain(&text),
            heads: [signal.source_marker, signal.target_marker].map(head),
            weight: if signal.stroke == SequenceMessageStroke::Dotted { LineStyle::Dotted } else { LineStyle::Normal },
            length: 1,
            style: Overrides::default(),
            statement: 0,
        })
    }
}
