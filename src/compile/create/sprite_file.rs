//! One use of a sprite file: its params, its header and its story.

use std::rc::Rc;

use crate::compile::Compiler;
use crate::compile::build::Inherit;
use crate::compile::check::budget::within_limit;
use crate::compile::read::document::Document;
use crate::compile::read::fields::{Field, Fields};
use crate::compile::read::payload::Payload;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::{SpriteStory, Task};
use crate::motion::Ticks;
use crate::source::{Entry, Node, Result};
use crate::sprite::Sizing;
use crate::timeline::{FileOrigin, InstanceId};
use crate::value::{Choice, Paint, read};

impl Compiler {
    /// Starts one use of a sprite file: fixes its params, and puts its own fields under the payload's.
    pub fn open_file(
        &mut self,
        id: InstanceId,
        document: &Rc<Document>,
        payload: &mut Payload,
        defaults: &mut Fields,
        inherit: Inherit,
        scope: &Scope,
    ) -> Result<()> {
        let span = self.builder[id].span;
        scope.check_use(document.file, span)?;
        let inner = scope.inside(document.file, span, id);
        let same_file = match inherit {
            Inherit::Everything(old) => self.builder[old]
                .origin
                .as_ref()
                .filter(|origin| origin.file == document.file)
                .map(|origin| origin.params.clone()),
            _ => None,
        };
        for (index, param) in document.params.iter().enumerate() {
            // The first param is the primary, which is never inherited.
            let inherited = same_file.as_ref().filter(|_| index > 0).map(|params| params[index].1.clone());
            let value = match (payload.params.get(&param.key), inherited, defaults.take(&param.key).as_ref()) {
                (None, Some(inherited), _) => inherited,
                (Some(field), ..) | (None, None, Some(field)) if field.entry.value.is_null() => {
                    return Err(field.entry.value.expected("a value"));
                }
                (Some(field), ..) | (None, None, Some(field)) => self.once(&field.entry.value, &field.scope)?,
                (None, None, None) => continue,
            };
            inner.theme.fix(&param.key, value);
        }
        self.open_theme(document, &inner);
        let opened = self.read_file_header(id, document, &mut payload.fields, &inner);
        opened.map_err(|error| error.traced(inner.trace()))
    }

    fn read_file_header(
        &mut self,
        id: InstanceId,
        document: &Rc<Document>,
        fields: &mut Fields,
        inner: &Scope,
    ) -> Result<()> {
        let mut params = Vec::new();
        for param in document.params.iter() {
            let use_of = Node::plain(param.key_span, format!("${}", param.key));
            params.push((param.key.clone(), self.once(&use_of, inner)?));
        }
        if let Some(foreground) = &document.foreground {
            inner.theme.foreground.replace(Some(Paint::read(&self.once(foreground, inner)?)?));
        }
        let sizing =
            document.sizing.as_ref().map_or(Ok(Sizing::Auto), |sizing| Sizing::read(&self.once(sizing, inner)?))?;
        self.builder.set_origin(id, FileOrigin { file: document.file, params, sizing });
        fields.extend(&document.properties, inner, false);
        if let Some(size) = &document.size {
            let [width, height] = self.sides(size, inner)?;
            fields.extend(&[Entry::implied("w", width), Entry::implied("h", height)], inner, false);
        }
        fields.0.extend(document.children.as_ref().map(|children| Field::children(children, inner)));
        let period = document.period.as_ref().map(|period| self.period(period, inner)).transpose()?;
        if !document.story.is_empty() {
            self.pending.stories.push(SpriteStory {
                owner: id,
                actions: document.story.clone(),
                scope: inner.clone(),
                period,
            });
        }
        Ok(())
    }

    /// The task that lets the first children that the new files' stories make join the running action's morphs.
    pub fn late_children_task(&self) -> Option<Task> {
        let scope = self.pending.stories.first()?.scope.clone();
        let open = self.builder.open_morphs()?;
        let span = self.builder.action_span();
        let join = move |this: &mut Self| {
            this.transact(&scope, span, |this| {
                this.builder.join_late_children(open);
                Ok(())
            });
            Vec::new()
        };
        Some(Task::Later(Box::new(join)))
    }

    pub fn period(&mut self, node: &Node, scope: &Scope) -> Result<Ticks> {
        match read::duration(&self.once(node, scope)?)? {
            Ticks::ZERO => Err(node.invalid("a loop cannot be empty").hint("give it a duration, such as `2s`")),
            period => within_limit(period, node.span),
        }
    }
}
