//! `include`.

use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{Act, Call, Effect, Form, Operand, verb};
use crate::source::{Node, Result};
use crate::timeline::Timeline;

verb! {
    pub struct Include {
        name: "include",
        doc: "Runs another file's story here, and brings in its vars, defaults and styles.",
        example: "include: ./theme.yaml",
        operand file: Node = Operand::Value(Form::FileName),
        fields {}
    }
}

impl Act for Include {
    fn effect(&self) -> Effect<'_> {
        Effect::Include { file: &self.file }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        let document = compiler.included(&self.file, &call.scope)?;
        let scope = call.scope.including(document.file, self.file.span);
        compiler.add_named_theme(&document, &scope, &mut Vec::new());
        compiler.add_theme(&document, &scope, false);
        let story = Task::actions(document.story.clone(), scope.clone());
        let children = move |compiler: &mut Compiler| {
            let is_hidden = scope.root == Timeline::ROOT && compiler.slides.is_skipping();
            if let Some(children) = document.children.as_ref().filter(|_| !is_hidden) {
                compiler.add_children(children, &scope);
            }
            Vec::new()
        };
        Ok(vec![Task::Later(Box::new(children)), story])
    }
}
