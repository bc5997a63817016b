//! The file that is opened: the canvas, its children and its story.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use kurbo::Size;
use peniko::Color;

use super::build::TimelineBuilder;
use super::read::document::{DEFAULT_CANVAS, Document};
use super::read::fields::{Field, Fields};
use super::read::scope::Scope;
use super::scheduler::Task;
use super::{Compiler, Options, Story};
use crate::assets::typeset::forget_unused_fonts;
use crate::display::MAX_SIDE;
use crate::motion::Ticks;
use crate::source::{Code, Diagnostic, Entry, Node, Report, Result, Span, parse_yaml, suggest};
use crate::sprite::layer::{BACKGROUND, CLIP, MASK};
use crate::timeline::Timeline;
use crate::value::{Paint, read};

const DEFAULT_BACKGROUND: Color = Color::from_rgb8(0x0f, 0x17, 0x2a);

impl Compiler {
    /// Compiles a story. Also says what it took `slide.count` to be, if that was read.
    pub fn run(mut self, path: &Path, options: &Options) -> (Story, Option<usize>) {
        self.sources = options.sources();
        // Errors about the file as a whole point at this empty stand-in for it.
        let nowhere = self.sources.add(path, "");
        let (document, is_whole) = self.documents.open_story(path, nowhere, &mut self.sources, &mut self.diagnostics);
        let mut timeline = self.run_document(&document, is_whole, options);
        let (count, assumed_count) = (timeline.slide_count(), self.slides.assumed_count());
        // After a wrong guess, all of this is done again anyway.
        if self.slides.has_skipped() && assumed_count.is_none_or(|assumed| assumed == count) {
            self = self.again_with_hidden(count);
            timeline.with_hidden = Some(Box::new(self.run_document(&document, is_whole, options)));
        }
        forget_unused_fonts(&options.resources);
        let report = Report { diagnostics: self.diagnostics.into_sorted(), sources: self.sources };
        (Story { timeline, report }, assumed_count)
    }

    fn run_document(&mut self, document: &Rc<Document>, is_whole: bool, options: &Options) -> Timeline {
        self.builder = TimelineBuilder::new(options.resources.clone());
        if !is_whole {
            self.recovery.taint_everything();
        }
        let scope = Scope::of_story(document.file, Timeline::ROOT);
        self.slides.open(&document.story);
        self.add_canvas(&scope, Span::new(document.file, 0..0));
        let overrides = self.override_vars(options, &scope);
        let themes = self.open_theme(document, &scope);
        self.estimate_later(document, &scope);
        let period = self.read_header(document, &themes, &scope);
        let named_themes = scope.theme.named.borrow().clone();
        for children in named_themes.iter().rev().chain([document]).filter_map(|file| file.children.as_ref()) {
            self.add_children(children, &scope);
        }
        // These may name a child.
        for entry in document.properties.iter().filter(|entry| is_stencil(entry)) {
            self.write_to_canvas(entry, &scope);
        }
        self.run_story(Task::actions(document.story.clone(), scope.clone()));
        // A var may be one that only a hidden slide knows.
        if !self.slides.has_skipped() {
            self.check_overrides(&overrides, document, &scope);
        }
        let end = self.scheduler.busy_until(&self.builder, &[Timeline::ROOT]);
        self.builder.close(end, period);
        self.warn_of_mistakes();
        let mut timeline = std::mem::take(&mut self.builder).into_timeline();
        timeline.files = self.sources.made().collect();
        timeline
    }

    fn add_canvas(&mut self, scope: &Scope, span: Span) {
        self.transact(scope, span, |this| {
            this.builder.add_canvas(span);
            this.builder.resize_canvas(DEFAULT_CANVAS);
            this.builder.jump(Timeline::ROOT, &BACKGROUND, DEFAULT_BACKGROUND.into());
            Ok(())
        });
    }

    /// Returns each name with its place in a stand-in file for the command line.
    fn override_vars(&mut self, options: &Options, scope: &Scope) -> Vec<(Arc<str>, Span)> {
        let mut overrides = Vec::new();
        for (name, value) in &options.vars {
            let source = format!("--var {name}");
            let file = self.sources.add_argument(&source, value);
            let span = Span::new(file, 0..self.sources.text(file).len());
            // Only a list or a mapping is YAML, so that `#38bdf8` and `a: b` need no quotes.
            let text = Node::computed(span, value.as_str());
            let node =
                if value.starts_with(['[', '{']) { parse_yaml(&self.sources, file).unwrap_or(text) } else { text };
            let is_number = read::number(&node, crate::value::Unit::Plain).is_ok();
            let node = if is_number { Node::plain(span, value.as_str()) } else { node };
            scope.theme.insist(&name.as_str().into(), node);
            overrides.push((name.as_str().into(), span));
        }
        overrides
    }

    fn check_overrides(&mut self, overrides: &[(Arc<str>, Span)], own: &Rc<Document>, scope: &Scope) {
        let documents = || self.documents.all().chain([own]);
        let mut declared: Vec<Arc<str>> = documents()
            .flat_map(|document| document.params.iter().chain(&*document.vars).chain(&*document.data))
            .map(|entry| entry.key.clone())
            .collect();
        declared.extend(crate::value::builtin_animation_names().map(Arc::from));
        declared.sort();
        declared.dedup();
        for (name, span) in overrides.iter().filter(|(name, _)| !declared.contains(name) && !scope.theme.was_read(name))
        {
            let error = Diagnostic::error(Code::UnknownVar, *span, format!("the story has no param or var `{name}`"));
            if !self.recovery.is_everything_tainted() {
                self.report(error.hint(suggest(name, &declared, "it has")), scope);
            }
        }
    }

    /// Reads each part by itself, so that a mistake in one leaves the others. Returns the period of a loop.
    fn read_header(&mut self, document: &Document, themes: &[Rc<Document>], scope: &Scope) -> Option<Ticks> {
        let mut read_part = |node: Option<&Node>, read: &mut dyn FnMut(&mut Self, &Node) -> Result<()>| {
            node.and_then(|node| {
                self.transact(scope, node.span, |this| this.once(node, scope).and_then(|node| read(this, &node)))
            });
        };
        read_part(document.title.as_ref(), &mut |this, title| {
            read::text(title).map(|title| this.builder.set_title(title))
        });
        read_part(document.language.as_ref(), &mut |this, language| {
            language_tag(language).map(|tag| this.builder.set_language(tag))
        });
        read_part(document.size.as_ref(), &mut |this, size| {
            this.builder.resize_canvas(canvas_size(size)?);
            if !scope.theme.named.borrow().is_empty() {
                this.add_canvas_var(size.span, scope);
            }
            Ok(())
        });
        // A theme that the story starts by including gives it its colours too.
        let foreground = themes.iter().find_map(|theme| theme.foreground.as_ref());
        read_part(foreground, &mut |_, color| {
            Paint::read(color).map(|paint| _ = scope.theme.foreground.replace(Some(paint)))
        });
        let mut period = None;
        read_part(document.period.as_ref(), &mut |this, node| {
            this.period(node, scope).map(|ticks| period = Some(ticks))
        });
        let background = themes.iter().flat_map(|theme| &theme.properties).find(|entry| *entry.key == *BACKGROUND.name);
        for entry in document
            .properties
            .iter()
            .filter(|entry| *entry.key != *BACKGROUND.name && !is_stencil(entry))
            .chain(background)
        {
            self.write_to_canvas(entry, scope);
        }
        self.slides.set_home_background(self.builder.model(Timeline::ROOT, &BACKGROUND));
        period
    }

    fn write_to_canvas(&mut self, entry: &Entry, scope: &Scope) {
        self.transact(scope, entry.key_span, |this| {
            this.write_fields(Timeline::ROOT, Fields(vec![Field::own(entry.clone(), scope)]), Vec::new());
            this.settle()
        });
    }
}

fn is_stencil(entry: &Entry) -> bool {
    [CLIP.name, MASK.name].contains(&&*entry.key)
}

fn canvas_size(node: &Node) -> Result<Size> {
    let size = read::size(node)?;
    if size.max_side() > MAX_SIDE.into() {
        return Err(Diagnostic::error(
            Code::Limit,
            node.span,
            "a side of the canvas cannot be longer than 16,384 pixels",
        )
        .hint("make it smaller"));
    }
    if size.min_side() < 1.0 {
        Err(node.invalid("the canvas is empty").hint("give it a size such as `1280x720`"))
    } else {
        Ok(size)
    }
}

fn language_tag(node: &Node) -> Result<String> {
    let tag = read::text(node)?.replace('_', "-");
    let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let starts_with_code = (2..=3).contains(&tag.bytes().take_while(u8::is_ascii_alphabetic).count());
    if starts_with_code && tag.split('-').all(is_subtag) {
        Ok(tag)
    } else {
        Err(node.expected("a language's code, such as `en`, `de` or `pt-BR`"))
    }
}
