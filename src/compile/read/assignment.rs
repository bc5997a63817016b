//! The values that `set`, `enter` and `exit` give, which are all read before any is written.

use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::build::write::With;
use crate::source::{Content, Entry, Node, Result, Span};
use crate::sprite::common::OPACITY;
use crate::timeline::{Aim, InstanceId};
use crate::value::expr::Expr;
use crate::value::{Prop, Target, Type, Value};

/// A property's next target, read but not yet written.
pub struct Assignment {
    pub sprite: InstanceId,
    pub prop: &'static Prop,
    pub target: Target,
    pub span: Span,
}

impl Assignment {
    /// Adds it to those of its action. Two that give members of one value become one.
    pub fn join(mut self, assignments: &mut Vec<Self>) {
        if let Target::Const(given) = &mut self.target
            && given.has_members()
            && let Some(index) = assignments.iter().rposition(|it| (it.sprite, it.prop) == (self.sprite, self.prop))
            && let Target::Const(earlier) = assignments.remove(index).target
        {
            *given = earlier.overlaid(given);
        }
        assignments.push(self);
    }
}

impl Compiler {
    /// Reads a value for a `set`: once, from model values, and perhaps relative to them.
    pub fn assignment(
        &mut self,
        sprite: InstanceId,
        prop: &'static Prop,
        node: &Node,
        scope: &Scope,
    ) -> Result<Assignment> {
        self.transaction.meant.push((sprite, prop));
        let target = match &prop.ty {
            Type::Linked(read) => match read(node, &mut self.reader(scope, sprite))? {
                Target::Live(live) if !live.outlasts_set() => {
                    Target::Const(self.with_view(|view| live.value(&view.model())).unwrap_or_default())
                }
                target => target,
            },
            ty => {
                let value = self.once(node, scope)?;
                match relative(&value).filter(|_| matches!(ty, Type::Number(_) | Type::Count { .. } | Type::Pair(_))) {
                    Some((sign, amount)) => {
                        let by = ty.read_difference(&amount)?.vector().unwrap_or_default();
                        Target::Const(ty.read(&ty.node(&self.model(sprite, prop).shifted(by * sign), node.span))?)
                    }
                    None => ty.bind(Expr::Const(value), node.span, &mut self.reader(scope, sprite))?,
                }
            }
        };
        Ok(Assignment { sprite, prop, target, span: node.span })
    }

    /// A target with the members that it does not give kept as the model has them.
    pub fn completed(&self, sprite: InstanceId, prop: &'static Prop, target: Target) -> Target {
        match target {
            Target::Const(given) if given.has_members() => Target::Const(self.model(sprite, prop).overlaid(&given)),
            whole => whole,
        }
    }

    /// Writes an assignment. Members that it does not give go on as they were.
    pub fn write_assigned(&mut self, Assignment { sprite, prop, target, span }: Assignment, with: With) {
        let aim = match (&target, self.timeline[sprite].track(prop)) {
            (Target::Const(given), Some(track)) if given.has_members() => {
                track.members_aim(given.clone(), self.completed(sprite, prop, target), self.now.ticks)
            }
            _ => Aim::Own(target),
        };
        self.transaction.written.push((sprite, prop, span));
        self.aim(sprite, prop, aim, with);
    }

    /// Reads `enter` or `exit`, whose default is to fade. Each entry that is wrong is reported.
    pub fn extremes(&mut self, sprite: InstanceId, field: Option<(&Node, &Scope)>) -> Result<Vec<Assignment>> {
        let Some((node, scope)) = field else {
            let faded = Assignment {
                sprite,
                prop: &OPACITY,
                target: Target::Const(Value::Number(0.0)),
                span: self.transaction.span,
            };
            return Ok(Vec::from_iter(self.timeline[sprite].kind.is_visual().then_some(faded)));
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
