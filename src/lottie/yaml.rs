//! Writing the story: the sprites as they are at the start, and then what happens to them in time order.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fit::{FittedChange, seconds};
use super::job::{Job, too_large};
use super::sprite::{Sprite, SpriteFrame};
use super::value::quoted;
use crate::source::{MAX_FILE_BYTES, Result};
use crate::value::expr::is_name;

/// Words that mean something else where a sprite is named.
const RESERVED: [&str; 7] = ["all", "camera", "false", "none", "null", "self", "true"];
/// A layer takes two of the levels that YAML may nest, so children further in than this are written as a var.
const DEEPEST: usize = 24;

pub fn write(job: &Job, sprites: &[Sprite]) -> Result<String> {
    job.spend(0, job.root)?;
    let mut writer = StoryWriter::default();
    let children = writer.children(sprites, "", 1);
    let mut text =
        String::from("# Imported from Lottie. A `layer: 1` is one pixel in size, so its `anchor` counts pixels.\n");
    if let Some(title) = job.root.text("nm").filter(|title| !title.is_empty()) {
        _ = writeln!(text, "title: {}", quoted(title));
    }
    _ = writeln!(text, "size: {}x{}\nbackground: none\nclip: true", job.size.width, job.size.height);
    for (key, section) in [("vars", &writer.vars.concat()), ("children", &children)] {
        if !section.is_empty() {
            _ = write!(text, "\n{key}:\n{section}");
        }
    }
    text += "\nstory:\n";
    writer.story(job.tick(job.frames), &mut text);
    if writer.written.max(text.len()) > MAX_FILE_BYTES { Err(too_large(job.root)) } else { Ok(text) }
}

#[derive(Default)]
struct StoryWriter<'a> {
    /// Each with its sprite's dotted name and its property.
    changes: Vec<(Rc<str>, &'static str, &'a FittedChange)>,
    vars: Vec<String>,
    /// The bytes of the sprites so far.
    written: usize,
}

impl<'a> StoryWriter<'a> {
    /// `prefix` is the dotted name of their layer, with a dot after it.
    fn children(&mut self, sprites: &'a [Sprite], prefix: &str, level: usize) -> String {
        let mut text = String::new();
        for (sprite, name) in sprites.iter().zip(names(sprites)) {
            if self.written <= MAX_FILE_BYTES {
                self.sprite(sprite, &name, prefix, level, &mut text);
            }
        }
        text
    }

    fn sprite(&mut self, sprite: &'a Sprite, name: &str, prefix: &str, level: usize, text: &mut String) {
        let (path, indent, before): (Rc<str>, _, _) =
            (format!("{prefix}{name}").into(), "    ".repeat(level - 1), text.len());
        _ = writeln!(text, "{indent}  {name}:");
        let mut field =
            |key: &str, value: &str| _ = writeln!(text, "{indent}    {}", format!("{key}: {value}").trim_end());
        let first_change = self.changes.len();
        for (key, track) in &sprite.fields {
            field(key, &track.first);
            self.changes.extend(track.changes.iter().map(|change| (path.clone(), *key, change)));
        }
        // A jump comes before the tween that starts from it, and tweens that run alike become one action.
        self.changes[first_change..].sort_by_key(|(.., change)| (change.tick, &change.with));
        if let SpriteFrame::Box(_) = sprite.frame {
            [("x", "0"), ("y", "0"), ("anchor", "top-left")].into_iter().for_each(|(key, value)| field(key, value));
        }
        if let Some(role) = sprite.stencil {
            field(role, &names(&sprite.children).pop().unwrap_or_default());
        }
        self.written += text.len() - before;
        if sprite.children.is_empty() {
            return;
        }
        if level < DEEPEST {
            _ = write!(
                text,
                "{indent}    children:\n{}",
                self.children(&sprite.children, &format!("{path}."), level + 1)
            );
        } else {
            let children = self.children(&sprite.children, &format!("{path}."), 2);
            let var = format!("inside_{}", self.vars.len() + 1);
            _ = writeln!(text, "{indent}    children: ${var}");
            self.vars.push(format!("  {var}:\n{children}"));
        }
    }

    fn story(&mut self, end: u64, text: &mut String) {
        self.changes.sort_by_key(|(.., change)| change.tick);
        let mut now = 0;
        let mut wait_until = |tick: u64, text: &mut String| {
            if tick > now {
                _ = writeln!(text, "  - wait: {}  # until {}", seconds(tick - now), seconds(tick));
                now = tick;
            }
        };
        for action in self.changes.chunk_by(|a, b| (&a.0, a.2.tick, &a.2.with) == (&b.0, b.2.tick, &b.2.with)) {
            let (path, _, FittedChange { tick, with, .. }) = &action[0];
            wait_until(*tick, text);
            // Of two changes within one tick, only the later shows.
            let latest: indexmap::IndexMap<_, _> = action.iter().map(|(_, key, change)| (key, &change.value)).collect();
            let fields = latest.iter().map(|(key, value)| format!("{key}: {value}"));
            let fields: Vec<String> = fields.chain((!with.is_empty()).then(|| with.clone())).collect();
            _ = writeln!(text, "  - set@{path}: {{{}}}", fields.join(", "));
            if text.len() > MAX_FILE_BYTES {
                return;
            }
        }
        wait_until(end, text);
    }
}

/// A name for each that is like the file's, can be used in expressions, and differs from the others.
fn names(sprites: &[Sprite]) -> Vec<String> {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    let unique = |sprite: &Sprite| {
        let lower = sprite.name.to_lowercase();
        let words = lower.split(|c: char| "-_".contains(c) || !is_name(c.encode_utf8(&mut [0; 4])));
        let mut base = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if RESERVED.contains(&&*base) || !base.starts_with(char::is_alphabetic) {
            base = format!("{}_{base}", sprite.fields[0].0).trim_end_matches('_').to_owned();
        }
        let mut name = base.clone();
        while uses.contains_key(&name) {
            let count = uses.entry(base.clone()).or_default();
            *count += 1;
            name = format!("{base}_{count}");
        }
        uses.insert(name.clone(), 1);
        name
    };
    sprites.iter().map(unique).collect()
}
