//! The name and the layer of a new sprite, and a file's own `children`.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::Inherit;
use crate::compile::read::fields::Field;
use crate::compile::read::keys::check_name;
use crate::compile::read::scope::Scope;
use crate::source::{Code, Diagnostic, Node, Result, Span};
use crate::timeline::{InstanceId, Timeline};
use crate::value::read;

impl Compiler {
    /// The layer and the name that `card.badge` means for a new sprite.
    pub fn place_for(&mut self, subject: &Node, scope: &Scope) -> Result<(InstanceId, Arc<str>)> {
        let path = read::text(&self.once(subject, scope)?)?;
        let Some((layer, name)) = path.rsplit_once('.') else {
            return check_name(&path, subject.span).map(|()| (scope.root, path));
        };
        check_name(name, subject.span)?;
        let found = self.sprite(&Node::computed(subject.span, layer), scope)?;
        match self.builder[found].kind.is_layer() {
            true => Ok((found, name.into())),
            false if self.recovery.is_sprite_tainted(&self.builder, found) => Err(Diagnostic::consequence()),
            false => Err(subject
                .invalid(format!("`{layer}` is not a layer, so it cannot have children"))
                .hint("make it a `layer`, or leave the dot out of the name")),
        }
    }

    /// Checks that a name is free.
    pub fn claim(&mut self, layer: InstanceId, name: &Arc<str>, span: Span) -> Result<()> {
        self.recovery.concern(layer, name);
        let duplicate =
            |message: String, hint: String| Err(Diagnostic::error(Code::DuplicateName, span, message).hint(hint));
        match self.builder.names().get(layer, name) {
            _ if &**name == "self" || &**name == "camera" && layer == Timeline::ROOT => duplicate(
                format!("`{name}` always exists"),
                format!("choose another name, or change it with `set@{name}`"),
            ),
            Some(sprite) if self.recovery.is_undestroyed(sprite) => Err(Diagnostic::consequence()),
            Some(sprite) => {
                let name = self.builder.timeline().dotted_name(sprite);
                duplicate(
                    format!("the name `{name}` is in use"),
                    format!("replace that sprite with `morph@{name}`, or choose another name"),
                )
            }
            None => Ok(()),
        }
    }

    /// Creates a file's `children` in the scope's layer. They may read one another, so they are first tried together.
    pub fn add_children(&mut self, children: &Node, scope: &Scope) {
        let list = Field::children(children, scope);
        let Some(all) = self.transact(scope, children.span, |this| this.children(vec![list])) else {
            self.recovery.taint_everything();
            return;
        };
        let together = self.transact(scope, children.span, |this| {
            for (name, child) in &all {
                let made = this.create_child(name, child, scope);
                this.attempt(made, scope);
            }
            this.settle()
        });
        for (name, child) in all.iter().filter(|_| together.is_none()) {
            self.transact(scope, children.span, |this| {
                this.create_child(name, child, scope).and_then(|()| this.settle())
            });
        }
    }

    /// Makes one of a file's `children`.
    fn create_child(&mut self, name: &Arc<str>, child: &[Field], scope: &Scope) -> Result<()> {
        let span = child.last().map_or(self.builder.action_span(), |field| field.entry.key_span);
        self.count_action(span)?;
        self.claim(scope.root, name, span)?;
        let payload = self.child_payload(child, scope.root)?;
        self.build(scope.root, name, payload, Inherit::Nothing, scope).map(drop)
    }
}
