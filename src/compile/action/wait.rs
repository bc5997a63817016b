//! `wait` and `pause`.

use std::sync::Arc;

use super::narration::{HOLD, VOICE};
use crate::compile::Compiler;
use crate::compile::check::budget::within_limit;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, field, verb};
use crate::source::{Code, Diagnostic, Node, Result, Span, text_trap};
use crate::timeline::{InstanceId, Timeline};
use crate::value::read;

verb! {
    pub struct Wait {
        name: "wait",
        doc: "Moves the cursor on: by a duration, or until the finite animations of a sprite, a list of them, or `all` have ended. A clip or a sound that it names plays to its end.",
        example: "wait: 1s",
        operand until: Node = Operand::Value(Form::SpriteNamesOrAll),
        fields {}
    }
}

verb! {
    pub struct Pause {
        name: "pause",
        doc: "Waits for all finite animations, and then holds for the presenter. Its text is the speaker's notes.",
        example: "pause: Ask for questions",
        operand text: Node = Operand::Value(Form::Any),
        fields {
            notes: field("notes", Form::Any, "The speaker's notes, where it has other fields too."),
            voice: VOICE,
            hold: HOLD,
        }
    }
}

impl Act for Wait {
    fn effect(&self) -> Effect<'_> {
        Effect::None
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let (body, scope) = (&self.until, &call.scope);
        if body.is_null() || body.as_map().is_some() {
            return Err(body.expected("a duration such as `1s`, a sprite, a list of sprites, or `all`"));
        }
        let value = if body.as_list().is_some() { body.clone() } else { compiler.sprite_name(body, scope)? };
        let name = value.text().unwrap_or_default();
        let is_sprite = name.starts_with(|c: char| !c.is_ascii_digit())
            || body.text().is_some_and(|text| text.starts_with('$') && text[1..] == name);
        let looks_timed =
            read::is_duration(&value) || name.starts_with(|c: char| c.is_ascii_digit() || ".-+".contains(c));
        let sprites = match compiler.find(&name, scope) {
            Some(sprite) if is_sprite || !read::is_duration(&value) => vec![sprite],
            None if name == "all" => vec![scope.root],
            _ if looks_timed => {
                let until = within_limit(compiler.builder.now().ticks + read::duration(&value)?, body.span)?;
                return Ok(vec![Task::Sleep(until)]);
            }
            _ => compiler.sprites(&value, scope)?,
        };
        await_sprites(compiler, sprites, body.span)
    }
}

/// Waits for the animations of some sprites, and for the files that they themselves play.
fn await_sprites(compiler: &mut Compiler, sprites: Vec<InstanceId>, span: Span) -> Result<Vec<Task>> {
    let played = sprites.iter().filter_map(|sprite| compiler.builder.await_run(*sprite)).max();
    let played = played.map(|until| within_limit(until, span)).transpose()?;
    Ok([Task::Await(sprites)].into_iter().chain(played.map(Task::Sleep)).collect())
}

impl Act for Pause {
    fn effect(&self) -> Effect<'_> {
        Effect::None
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        compiler.check_may_stop(call.span())?;
        let notes = match call.field(&self.notes) {
            Some(field) if !self.text.is_null() => {
                return Err(field.entry.key_node().invalid("this pause has its notes already").hint("remove one"));
            }
            Some(field) => Some(compiler.notes(&field.entry.value, &field.scope)?),
            None => (!self.text.is_null()).then(|| compiler.notes(&self.text, &call.scope)).transpose()?,
        };
        if let Some(voice) = self.voice.as_ref().filter(|_| compiler.builder.has_voice()) {
            let error = voice.entry.key_node().invalid("this is the slide's first stop, which has the slide's voice");
            return Err(error.hint("remove one of the two, or add a `pause` before this one"));
        }
        let (voice, hold) = compiler.narration(call.field(&self.voice), call.field(&self.hold));
        compiler.builder.narrate_stop(voice, hold);
        Ok(stop(notes).into())
    }
}

/// Waits for everything, and stops.
pub(super) fn stop(notes: Option<Arc<str>>) -> [Task; 2] {
    [Task::Await(vec![Timeline::ROOT]), Task::Stop(notes)]
}

impl Compiler {
    pub fn check_may_stop(&self, span: Span) -> Result<()> {
        if self.scheduler.may_stop() {
            return Ok(());
        }
        Err(Diagnostic::error(
            Code::BadValue,
            span,
            "neither a sprite file's story nor anything that runs side by side can make a stop",
        )
        .hint("use `wait` here, and pause in the story itself"))
    }

    pub(super) fn notes(&mut self, node: &Node, scope: &Scope) -> Result<Arc<str>> {
        let notes = self.once(node, scope)?;
        if let Some(warning) = text_trap(&notes, false, &self.sources) {
            self.report(warning, scope);
        }
        read::text(&notes)
    }
}
