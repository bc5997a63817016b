//! `include`.

use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::scheduler::Task;
use crate::source::Result;

pub static INCLUDE: Verb = Verb {
    name: "include",
    doc: "Runs another file's story here, and brings in its vars, defaults and styles.",
    example: "include: ./theme.yaml",
    subject: Subject::Never,
    fields: &[],
    run,
};

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let document = compiler.included(&action.body, &action.scope)?;
    let scope = action.scope.including(&document, action.body.span);
    compiler.add_theme(&document, &scope, false);
    let story = Task::actions(document.story.clone(), scope.clone());
    let children = move |compiler: &mut Compiler| {
        document.children.iter().for_each(|children| compiler.add_children(children, &scope));
        Vec::new()
    };
    Ok(vec![Task::Later(Box::new(children)), story])
}
