//! The values that `set`, `enter` and `exit` give, which are all read before any is written.

use std::sync::Arc;

use super::keys::is_field;
use super::lookup::Member;
use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::build::{Assignment, With, no_space, space_change};
use crate::compile::check::warnings::mixed_units;
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result};
use crate::sprite::Pairing;
use crate::sprite::common::{FOREGROUND, OPACITY, POSITION, SPACE};
use crate::sprite::parts::{PARTS, PartStyles};
use crate::timeline::{InstanceId, Timeline};
use crate::value::expr::{Expr, expand};
use crate::value::{FromValue, Prop, Target, Type, Unit, Value, read};

impl Compiler {
    /// Reads all the entries before any is written. Their keys are relative to `subject`. Each error is reported.
    pub fn assignments<'a>(
        &mut self,
        subject: Option<InstanceId>,
        entries: impl IntoIterator<Item = &'a Entry>,
        scope: &Scope,
    ) -> Vec<Assignment> {
        let framing = |entry: &Entry| {
            let name = if subject == Some(Timeline::CAMERA) {
                Some(&*entry.key)
            } else {
                entry.key.strip_prefix("camera.").filter(|_| subject.is_none())
            };
            name.and_then(|name| ["fit", "padding"].iter().position(|known| *known == name))
        };
        let (mut assignments, mut frame) = (Vec::new(), [None; 2]);
        for entry in entries {
            match framing(entry) {
                Some(index) => frame[index] = Some(&entry.value),
                None => {
                    let assignment = self.assignment_by_key(subject, entry, scope);
                    if let Some(assignment) = self.attempt(assignment, scope) {
                        assignment.join(&mut assignments);
                    }
                }
            }
        }
        if frame.iter().any(Option::is_some) {
            let fitted = self.fit(frame, &assignments, scope);
            assignments.extend(self.attempt(fitted, scope).into_iter().flatten());
        }
        assignments
    }

    fn assignment_by_key(&mut self, subject: Option<InstanceId>, entry: &Entry, scope: &Scope) -> Result<Assignment> {
        let key = if entry.key.contains('$') {
            read::text(&self.sprite_path(&entry.key_node(), scope)?)?
        } else {
            entry.key.clone()
        };
        let path: Vec<&str> = subject.map(|_| "self").into_iter().chain(key.split('.')).collect();
        if let [name] = path[..]
            && self.find(name, scope).is_none()
            && is_field(name)
        {
            let hint = format!("write `NAME.{name}`, or name the sprite after the action, as in `set@NAME`");
            return Err(
                Diagnostic::error(Code::UnknownSprite, entry.key_span, format!("whose `{name}` is this?")).hint(hint)
            );
        }
        let names = subject.map_or_else(|| scope.clone(), |subject| scope.rooted_at(subject));
        let part = self.styled_part(&path, &names);
        let (sprite, member, members) = match &part {
            // `eq.lhs.color: gold` is `eq.parts.lhs.color: gold`.
            Some((sprite, part)) => (*sprite, Member::Prop(&PARTS), &[&**part, path[path.len() - 1]][..]),
            None => self.property(&path, entry.key_span, &names)?,
        };
        let Member::Prop(prop) = member else {
            let hint = "a param is constant: change it with `morph`";
            return Err(Diagnostic::error(
                Code::UnknownField,
                entry.key_span,
                format!("`{key}` is a param, which `set` cannot change"),
            )
            .hint(hint));
        };
        if sprite == Timeline::CAMERA {
            scope.check_may_move_camera(entry.key_span)?;
        }
        // `a.uniforms.speed: 2` is `a.uniforms: {speed: 2}`.
        let nest = |value: Node, key: &&str| Node {
            span: value.span,
            content: Content::Map([Entry { key: (*key).into(), key_span: entry.key_span, value }].into()),
        };
        let value = match members {
            [part, word] if *prop == *PARTS => self.part_value(sprite, part, word, &entry.value, scope)?,
            _ => entry.value.clone(),
        };
        let assignment = self.assignment(sprite, prop, &members.iter().rev().fold(value, nest), scope)?;
        match &assignment.target {
            _ if *prop == *SPACE && self.builder[sprite].parent != Some(Timeline::ROOT) => {
                Err(no_space(entry.key_span))
            }
            Target::Const(space) if *prop == *SPACE && *space != self.builder.model(sprite, prop) => {
                Err(space_change(assignment.span))
            }
            _ => Ok(assignment),
        }
    }

    /// The value for one style of a part, with a `+=` or `-=` counted from the model.
    fn part_value(&mut self, sprite: InstanceId, part: &str, word: &str, node: &Node, scope: &Scope) -> Result<Node> {
        let styles = Option::<Arc<PartStyles>>::from_value(self.builder.model(sprite, &PARTS)).unwrap_or_default();
        let Some(model) = styles.number(part, word) else { return Ok(node.clone()) };
        let value = self.once(node, scope)?;
        Ok(match relative(&value) {
            Some((sign, amount)) => Node::number(node.span, model + sign * read::number(&amount, Unit::Fraction)?),
            None => Node { span: node.span, ..value },
        })
    }

    /// A key such as `dot$(i).x` or `$name.x`, with its first part replaced.
    fn sprite_path(&mut self, key: &Node, scope: &Scope) -> Result<Node> {
        let text = read::text(key)?;
        let Some((first, rest)) =
            text.split_once('.').filter(|(first, _)| first.starts_with('$') && !first.contains('('))
        else {
            return self.once(key, scope);
        };
        let first = self.sprite_name(&Node::plain(key.span, first), scope)?;
        Ok(Node::computed(key.span, format!("{}.{rest}", read::text(&first)?)))
    }

    /// Writes assignments, unless reading one of them has failed.
    pub fn assign(&mut self, assignments: Vec<Assignment>, with: With) -> Result<()> {
        self.checkpoint()?;
        self.builder.assign(assignments, with, Pairing::Auto)
    }

    /// Reads a value for a `set`: once, from model values, and perhaps relative to them.
    pub fn assignment(
        &mut self,
        sprite: InstanceId,
        prop: &'static Prop,
        node: &Node,
        scope: &Scope,
    ) -> Result<Assignment> {
        self.recovery.intend(sprite, prop);
        if self.builder[sprite].kind.needs_foreground(prop) && !self.builder[sprite].is_given(&FOREGROUND) {
            self.builder.jump(sprite, &FOREGROUND, Value::Paint(scope.foreground()));
        }
        let target = match &prop.ty {
            Type::Linked(read) => match read(node, &mut self.reader(scope, sprite))? {
                Target::Live(live) if !live.outlasts_set() => {
                    Target::Const(self.builder.with_view(|view| live.value(&view.model())).unwrap_or_default())
                }
                target => target,
            },
            ty => {
                let expr = expand(node, &mut self.reader(scope, scope.root))?;
                if POSITION.contains(&prop) {
                    let mut inputs = Vec::new();
                    expr.inputs(&mut inputs);
                    if let Some(warning) = mixed_units(&self.builder, sprite, &inputs, node.span) {
                        self.report(warning, scope);
                    }
                }
                let value = self.evaluate_once(expr, node.span)?;
                match relative(&value).filter(|_| matches!(ty, Type::Number(_) | Type::Count { .. } | Type::Pair(_))) {
                    Some((sign, amount)) => {
                        let by = ty.read_difference(&amount)?.vector().unwrap_or_default();
                        Target::Const(
                            ty.read(&ty.node(&self.builder.model(sprite, prop).shifted(by * sign), node.span))?,
                        )
                    }
                    None => ty.bind(Expr::Const(value), node.span, &mut self.reader(scope, sprite))?,
                }
            }
        };
        Ok(Assignment { sprite, prop, target, span: node.span })
    }

    /// Reads `enter` or `exit`, whose default is to fade. Each entry that is wrong is reported.
    pub fn offstage_values(&mut self, sprite: InstanceId, field: Option<(&Node, &Scope)>) -> Result<Vec<Assignment>> {
        let Some((node, scope)) = field else {
            let faded = Assignment {
                sprite,
                prop: &OPACITY,
                target: Target::Const(Value::Number(0.0)),
                span: self.builder.action_span(),
            };
            return Ok(Vec::from_iter(self.builder[sprite].kind.is_visual().then_some(faded)));
        };
        let (node, scope) = self.follow(node, scope)?;
        let entries: &[Entry] = node
            .as_map()
            .ok_or_else(|| node.expected("properties and their values, such as `{opacity: 0, y: +=20}`"))?;
        Ok(self.assignments(Some(sprite), entries, &scope))
    }
}

/// The sign and the amount of `+=40` or `-=40`.
fn relative(node: &Node) -> Option<(f64, Node)> {
    let Content::Text(text, _) = &node.content else { return None };
    let (sign, amount) = text.trim_start().split_once('=')?;
    let sign = [("+", 1.0), ("-", -1.0)].into_iter().find(|known| known.0 == sign)?.1;
    Some((sign, Node::computed(node.span, amount)))
}
