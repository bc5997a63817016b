//! A Markdown deck as a story. Each of its slides is an action that lays itself out, and then is a `slide`.
//!
//! Layout measures real sprites: it builds the master's children and the blocks in a dry run, so that whatever a theme
//! or a type does to a size counts.

mod arrange;
mod backdrop;
mod fit;
mod master;
mod names;
mod nodes;
mod place;
mod probe;
mod sprites;
mod steps;
mod succession;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::action::slide::SlideAction;
use super::read::builtin_themes::{builtin_theme_names, is_builtin_theme};
use super::read::document::Document;
use super::read::fields::Fields;
use super::read::keys::mapping;
use super::read::scope::Scope;
use super::scheduler::Task;
use super::syntax::{Act, Action, Arg, Call, Declared, Effect, Statement, statements};
use crate::deck::{self, DeckSlide, SlideLayout};
use crate::source::{Code, Content, Diagnostic, Diagnostics, Entry, FileId, Node, Result, Sources, Span, suggest};
use master::Master;
use place::SlideContent;
use succession::{ShownBlock, replaced_names};

/// Reads all that it can, and says whether that is all. `trace` is where the deck is included.
pub fn read_deck(file: FileId, trace: &[Span], sources: &mut Sources, reported: &mut Diagnostics) -> (Document, bool) {
    let deck = deck::read(sources, file);
    let mut diagnostics = deck.diagnostics;
    let mut header: Vec<Entry> = deck.header.as_map().unwrap_or_default().to_vec();
    let mut theme = Node::plain(deck.header.span, if deck.is_light { "light" } else { "dark" });
    match deck.other_theme {
        Some(named) if named.text().is_some_and(|name| is_builtin_theme(&name)) => theme = named,
        Some(named) if named.text().is_none_or(|name| name != "default") => {
            let first_line = sources.first_line(named.span);
            let warning = Diagnostic::warning(Code::LeftOut, first_line, "another tool's theme is left out");
            diagnostics.push(warning.hint(suggest("", builtin_theme_names(), "name one of Segue's:")));
        }
        _ => {}
    }
    if !header.iter().any(|entry| &*entry.key == "theme") {
        header.push(Entry::implied("theme", theme));
    }
    let mut faults = Vec::new();
    let mut document = Document::read(&Node { content: Content::Map(header.into()), ..deck.header }, &mut faults);
    // Front matter is shared with other tools, so a key that means nothing here keeps no talk from being shown.
    let lenient = |fault: Diagnostic| if fault.code == Code::UnknownField { fault.into_warning() } else { fault };
    diagnostics.extend(faults.into_iter().map(lenient));
    let shared = Rc::new(DeckContext { is_native: deck.is_native, ..DeckContext::default() });
    let slides = deck.slides.into_iter().enumerate().map(|(index, slide)| {
        let (span, act) =
            (slide.span, ShowDeckSlide { slide: Rc::new(slide), is_first: index == 0, deck: shared.clone() });
        Statement::Read(Rc::new(Action { verb: SlideAction::VERB, written: Node::null(span), key_span: span, act }))
    });
    document.story = document.story.iter().cloned().chain(slides).collect();
    let is_whole = !diagnostics.iter().any(Diagnostic::is_error);
    for diagnostic in diagnostics {
        reported.push(diagnostic.traced(trace.iter().copied()), sources);
    }
    (document, is_whole)
}

/// What the slides of one deck share.
#[derive(Default)]
struct DeckContext {
    is_native: bool,
    /// The masters that have been measured.
    masters: RefCell<FxHashMap<SlideLayout, Rc<Master>>>,
    /// The blocks of the last slide that was shown.
    shown: RefCell<Vec<ShownBlock>>,
}

struct ShowDeckSlide {
    slide: Rc<DeckSlide>,
    is_first: bool,
    deck: Rc<DeckContext>,
}

impl Act for ShowDeckSlide {
    fn effect(&self) -> Effect<'_> {
        Effect::Slide { children: None }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        compiler.check_may_stop(call.span())?;
        // A deck that runs again may do so in another theme.
        if self.is_first {
            self.deck.masters.take();
            self.deck.shown.take();
        }
        let (slide, deck, scope) = (self.slide.clone(), self.deck.clone(), call.scope.clone());
        // A dry run cannot stand within this action's transaction.
        let later = move |compiler: &mut Compiler| {
            let content = compiler.dry_run(slide.span, |compiler| place::lay_out(compiler, &slide, &deck, &scope));
            let tasks = content.and_then(|content| show(compiler, &slide, content, &deck, &scope));
            tasks.unwrap_or_else(|error| {
                compiler.report(error, &scope);
                Vec::new()
            })
        };
        Ok(vec![Task::Later(Box::new(later))])
    }
}

fn show(
    compiler: &mut Compiler,
    slide: &DeckSlide,
    content: SlideContent,
    deck: &DeckContext,
    scope: &Scope,
) -> Result<Vec<Task>> {
    let SlideContent { mut children, mut fields, changes, blocks } = content;
    let mut stories = Vec::new();
    for (step, script) in slide.scripts.iter().filter(|(_, script)| !script.is_null()) {
        let [more, story] = match script.as_list() {
            Some(_) => [None, Some(script)],
            None => script.fields("a `segue` fence", ["children", "story"])?,
        };
        children.extend(more.map(mapping).transpose()?.unwrap_or_default().iter().cloned());
        stories.extend(story.map(statements).transpose()?.map(|story| (*step, story)));
    }
    fields.push(Entry::implied("children", nodes::mapping(slide.span, children)));
    fields.extend(slide.joined_notes().map(|notes| Entry::implied("notes", Node::computed(slide.span, notes))));
    let mut given = Fields::default();
    given.extend(fields.iter().chain(&slide.fields), scope, false);
    let mut act = SlideAction { name: slide.name.clone(), ..SlideAction::default() }.or(&mut given);
    act.unknown = given.0.into_iter().map(Arg::from).collect();
    let call = Statement::new(slide.span, act).read(scope, &mut |node, scope| Ok((node.clone(), scope.clone())))?;
    let mut tasks = call.action.act.run(compiler, &call)?;
    if !compiler.slides.is_skipping() {
        compiler.slides.set_replaced(replaced_names(&deck.shown.take(), &blocks));
        deck.shown.replace(blocks);
    }
    tasks.push(Task::actions(steps::statements(slide.span, changes, stories), scope.clone()));
    Ok(tasks)
}
