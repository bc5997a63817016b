//! The named parts of sprites. Unlike all other names, they come from running the story.

use super::grammar::part_fields;
use super::surroundings::{KeyOwner, Surroundings};
use super::term::{Term, TermKind};
use crate::compile::syntax::Form;
use crate::compile::{PartSearch, SpriteParts, find_parts};
use crate::source::Node;
use crate::sprite::parts::{as_written, part_name};
use crate::value::Prop;
use crate::value::expr::is_name;

/// A chart can have far more than a list can show.
const MAX_LISTED: usize = 2000;

fn term(parts: &SpriteParts, name: &str, class: TermKind) -> Term {
    Term::builtin(name, class, format!("A part of this `{}`.", parts.kind.name()))
}

impl Surroundings {
    /// The parts that can follow the dot after a sprite, or after a part.
    pub fn parts(&mut self, owner: &KeyOwner) -> Vec<Term> {
        let Some((parts, prefix)) = self.parts_within(owner) else { return Vec::new() };
        // `2024.East` comes after `2024`, but `U.S.` is one name.
        let is_next = |rest: &&str| {
            !rest.match_indices('.').any(|(dot, _)| parts.map.contains_key(&*format!("{prefix}{}", &rest[..dot])))
        };
        let names = parts.map.keys().filter_map(|name| name.strip_prefix(&prefix)).filter(is_next);
        names.take(MAX_LISTED).map(|name| term(&parts, &as_written(name), TermKind::Part)).collect()
    }

    /// The part that one more `segment` of a dotted name leads to.
    pub fn part_named(&mut self, owner: &KeyOwner, segment: &str) -> Option<KeyOwner> {
        let (parts, prefix) = self.parts_within(owner)?;
        let name = format!("{prefix}{}", part_name(&[segment]));
        let has_start =
            |whole: &str| whole.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let is_known = parts.map.keys().any(|whole| has_start(whole));
        is_known.then_some(KeyOwner::Part(parts, name))
    }

    /// The keys of the property `parts`.
    pub fn styled_parts(&mut self, owner: &KeyOwner) -> Vec<Term> {
        let terms = self.whole_names(owner, TermKind::Field);
        let fields = self.parts_within(owner).map(|(parts, _)| part_fields(parts.kind)).unwrap_or_default();
        terms.into_iter().map(|term| term.before(Form::Fields(fields))).collect()
    }

    /// The values of a diagram's `highlight`. A listing's and a table's take numbers instead.
    pub fn highlighted_parts(&mut self, owner: &KeyOwner, prop: &Prop) -> Vec<Term> {
        let takes_names = prop.name == "highlight" && prop.ty.read(&Node::computed(self.cursor, "name")).is_ok();
        if takes_names { self.whole_names(owner, TermKind::Part) } else { Vec::new() }
    }

    fn whole_names(&mut self, owner: &KeyOwner, class: TermKind) -> Vec<Term> {
        let Some((parts, _)) = self.parts_within(owner) else { return Vec::new() };
        parts.map.keys().take(MAX_LISTED).map(|name| term(&parts, name, class)).collect()
    }

    /// All of a sprite's parts, and how the names of those within `owner` start.
    fn parts_within(&mut self, owner: &KeyOwner) -> Option<(SpriteParts, String)> {
        match owner {
            KeyOwner::Part(parts, name) => Some((parts.clone(), format!("{name}."))),
            // A sprite that is declared nowhere may still be a deck's block, or come from a loop.
            KeyOwner::Sprite(name, _)
                if name.split('.').all(is_name)
                    && self.kind(owner).is_none_or(|(kind, _)| kind.part_hook().is_some()) =>
            {
                if !self.known_parts.contains_key(name) {
                    let found = self.run_for_parts(name);
                    self.known_parts.insert(name.clone(), found);
                }
                Some((self.known_parts[name].clone()?, String::new()))
            }
            _ => None,
        }
    }

    fn run_for_parts(&self, sprite: &str) -> Option<SpriteParts> {
        let sources = &self.workspace.sources;
        let path = sources.path(self.cursor.file);
        let search = PartSearch::new(sprite, path, self.cursor.start);
        find_parts(&self.story, &self.options, &search).or_else(|| {
            // A bracket that is still open on the cursor's line keeps the whole file from being read.
            let (_, line) = sources.line(self.cursor);
            let mut text = sources.text(self.cursor.file).to_string();
            text.replace_range(line.clone(), &" ".repeat(line.len()));
            let mut options = self.options.clone();
            options.overlays.insert(path, &text);
            find_parts(&self.story, &options, &search)
        })
    }
}
