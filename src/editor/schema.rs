//! The language as JSON Schema, in draft 7, which editors know best. What only running a story can tell, it lets pass.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use super::describe;
use super::grammar::{self, ANIMATION, PART_FIELDS};
use crate::compile::builtin_theme_names;
use crate::compile::syntax::{Declared, FieldDef, Form, PAIRING, STEP_NOTES, Subject, Verb, WITH};
use crate::compile::{SLIDE_CHILD_FIELDS, SlideAction, VERBS};
use crate::motion::Easing;
use crate::sprite::layer::LAYER;
use crate::sprite::parts::PARTS;
use crate::sprite::{KINDS, Kind, Primary, type_names};
use crate::value::{PairForm, Prop, Type};

/// The keys that name a file as a type.
const FILE: &str = r"^(\.{1,2}[/\\]|/)|\.(ya?ml|YA?ML|json|JSON|lottie|tgs)$";

pub fn schema() -> Json {
    let mut schema = Definitions::default();
    let (file, actions) = (schema.of(Form::File), schema.of(Form::Actions));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Segue story, theme or sprite file",
        "type": ["object", "array", "null"],
        "if": {"type": "object"},
        "then": file,
        "else": actions,
        "definitions": schema.named,
    })
}

#[derive(Default)]
struct Definitions {
    named: Map<String, Json>,
    props: IndexMap<&'static Prop, String>,
}

impl Definitions {
    /// A reference to a definition, which is made when it is first asked for and may refer to itself.
    fn define(&mut self, name: &str, make: impl FnOnce(&mut Self) -> Json) -> Json {
        if !self.named.contains_key(name) {
            self.named.insert(name.to_owned(), Json::Null);
            self.named[name] = make(self);
        }
        json!({"$ref": format!("#/definitions/{name}")})
    }

    fn of(&mut self, form: Form) -> Json {
        match form {
            Form::File => self.define("file", |this| {
                let fields = this.mapping(grammar::file_fields());
                json!({"allOf": [fields, {"properties": {"children": this.typed_children()}}]})
            }),
            Form::Actions => self.define("actions", |this| {
                json!({"if": {"type": ["array", "null"]}, "then": {"items": this.of(form)}, "else": this.action()})
            }),
            Form::Body(verb) => self.define(verb.name, |this| this.body(verb)),
            Form::Payload(_) | Form::Primary(_) => self.define("payload", Self::payload),
            // Over a master's or a file's child of the same name, a child needs no type.
            Form::Children(_) => self.define("children", |this| {
                let child = json!({"if": {"allOf": [{"type": "object"}, has_key(&any_type())]}, "then": this.of(Form::Payload(&[]))});
                json!({"type": ["object", "null", "string"], "pattern": r"\$", "additionalProperties": child})
            }),
            Form::Changes | Form::Steps | Form::Offstage => self.define("changes", Self::changes),
            Form::Fields(fields) => self.mapping(fields.iter().copied()),
            Form::NamedFiles => json!({"type": ["object", "null"]}),
            Form::Camera => self.define("camera", |this| this.mapping(grammar::camera_fields())),
            Form::Defaults => self.define("defaults", Self::defaults),
            // A style may hold the params of a sprite file, which can have any name.
            Form::Styles => json!({"type": ["object", "null"], "additionalProperties": self.of(Form::Style)}),
            Form::Style => json!({"type": ["object", "null", "string"], "properties": documented(grammar::style_fields())}),
            Form::Animation => self.define("animation", |this| {
                json!({"if": {"type": "object"}, "then": this.mapping(ANIMATION), "else": quantity()})
            }),
            Form::Easing => self.define("easing", |_| {
                let names: Vec<_> = Easing::named().map(|(name, _)| name).collect();
                json!({"anyOf": [{"enum": names}, {"type": ["array", "string"], "pattern": r"[$(0-9]"}]})
            }),
            Form::Value(prop) => self.prop(prop),
            Form::Words(["forever"]) => json!({"anyOf": [{"const": "forever"}, quantity()]}),
            Form::Theme => json!({"type": "string", "examples": builtin_theme_names().collect::<Vec<_>>()}),
            Form::Words(words) => one_of(words),
            Form::SpriteNames | Form::SpriteNamesOrAll | Form::StyleNames | Form::SnapshotName | Form::FileName | Form::Any => json!({}),
        }
    }

    fn prop(&mut self, prop: &'static Prop) -> Json {
        let namesakes = self.props.keys().filter(|known| known.name == prop.name).count();
        let name = self.props.entry(prop).or_insert_with(|| format!("{}.{namesakes}", prop.name)).clone();
        self.define(&name, |this| {
            let mut schema = match prop.ty {
                Type::Number(_) | Type::Count { .. } => quantity(),
                Type::Pair(PairForm::Anchor) => json!({"anyOf": [one_of(&PairForm::ANCHORS), {"type": "array"}]}),
                Type::Pair(_) => json!({"anyOf": [quantity(), {"type": "array", "minItems": 2, "maxItems": 2}]}),
                Type::Switch | Type::Choice(_) => one_of(&grammar::words(prop)),
                Type::Text | Type::LinkingText(_) => json!({"not": {"type": ["object", "array", "null"]}}),
                Type::Paint => json!({"type": ["string", "object"]}),
                Type::Plain(_) | Type::Linked(_) => json!({"not": {"type": "null"}}),
            };
            if *prop == *PARTS {
                schema["additionalProperties"] = this.mapping(PART_FIELDS);
            } else if let fields @ [_, ..] = grammar::value_fields(prop) {
                schema["properties"] = this.properties(fields.iter().copied()).into();
                schema["additionalProperties"] = false.into();
            }
            schema["description"] = describe::prop(prop).into();
            schema
        })
    }

    fn properties(&mut self, fields: impl IntoIterator<Item = FieldDef>) -> Map<String, Json> {
        let mut schema = |field: FieldDef| match field.form {
            Form::Value(prop) if prop.doc == field.doc => self.prop(prop),
            form => described(field.doc, self.of(form)),
        };
        fields.into_iter().map(|field| (field.name.to_owned(), schema(field))).collect()
    }

    /// A mapping with only these fields. It may be left empty, or be a var.
    fn mapping(&mut self, fields: impl IntoIterator<Item = FieldDef>) -> Json {
        let properties = self.properties(fields);
        json!({"type": ["object", "null", "string"], "pattern": r"\$", "properties": properties, "additionalProperties": false})
    }

    fn action(&mut self) -> Json {
        self.define("action", |this| {
            let any_verb = format!(r"^({})\s*(@|$)", alternatives(VERBS.iter().map(|verb| verb.name)));
            let (mut bare, mut named, mut rules) = (Map::new(), Map::new(), vec![has_key(&any_verb)]);
            for verb in VERBS {
                let body = described(&describe::verb(verb), this.of(Form::Body(verb)));
                if !matches!(verb.subject, Subject::Required(_)) {
                    bare.insert(verb.name.to_owned(), body.clone());
                }
                if !matches!(verb.subject, Subject::Never) {
                    named.insert(format!(r"^{}\s*@", verb.name), body);
                }
                let key = format!(r"^{}\s*(@|$)", verb.name);
                let beside = json!({
                    "properties": this.properties(grammar::verb_fields(verb)),
                    "patternProperties": {&key: true},
                    "additionalProperties": false,
                });
                rules.push(json!({"if": has_key(&key), "then": beside}));
            }
            for verb in grammar::styled_verbs() {
                let key = format!("^{}", verb.name);
                rules.push(json!({"if": has_key(&key), "then": this.typed_without_style(&key)}));
            }
            bare.extend(documented(VERBS.iter().flat_map(|verb| grammar::verb_fields(verb))));
            json!({
                "if": {"type": "object"},
                "then": {"properties": bare, "patternProperties": named, "additionalProperties": false, "allOf": rules},
                "else": {"type": "string", "pattern": format!(r"{any_verb}|\$")},
            })
        })
    }

    fn body(&mut self, verb: &'static Verb) -> Json {
        match verb.operand_form() {
            None => self.mapping(grammar::verb_fields(verb)),
            Some(Form::SpriteNames | Form::SpriteNamesOrAll | Form::SnapshotName | Form::Any) => {
                json!({"if": {"type": "object"}, "then": self.mapping(grammar::verb_fields(verb))})
            }
            Some(form) => self.of(form),
        }
    }

    fn payload(&mut self) -> Json {
        let mut rules = vec![has_key(&any_type())];
        let mut types = Map::new();
        for (kind, name) in KINDS.iter().flat_map(|kind| kind.names.iter().map(move |name| (*kind, *name))) {
            // A key that names a type may also be a field of the real one, or a param.
            let rivals = KINDS.iter().filter(|other| **other != kind && other.prop(name).is_some());
            let rivals: String = rivals.flat_map(|rival| rival.names).map(|rival| format!("^{rival}$|")).collect();
            let is_the_type = json!({"required": [name], "propertyNames": {"not": {"pattern": rivals + FILE}}});
            rules.push(json!({"if": is_the_type, "then": self.typed(kind, name)}));
            types.insert(name.to_owned(), json!({"description": describe::kind(kind)}));
        }
        let of_files = self.properties(grammar::payload_fields(&LAYER, SLIDE_CHILD_FIELDS));
        rules.push(json!({"if": has_key(FILE), "then": {"properties": of_files}}));
        json!({
            "if": {"type": "object"},
            "then": {"properties": types, "allOf": rules},
            "else": {"type": "string", "pattern": format!(r"{}|\$", any_type())},
        })
    }

    /// A payload of one type, whose fields stand beside its name or inside.
    fn typed(&mut self, kind: &'static Kind, name: &str) -> Json {
        let mut beside = self.mapping(grammar::payload_fields(kind, SLIDE_CHILD_FIELDS));
        let inside = self.define(&format!("{}-fields", kind.name()), |_| beside.clone());
        let primary = match kind.primary {
            Primary::Prop(prop) => json!({"anyOf": [{"type": "null"}, self.prop(prop)]}),
            Primary::Size => json!({"anyOf": [{"type": ["null", "array"]}, quantity()]}),
        };
        beside["properties"][name] = json!({"if": {"type": "object"}, "then": inside, "else": primary});
        if kind.is_layer() {
            beside["allOf"] = json!([self.typed_without_style(&format!("^{name}$"))]);
        }
        self.define(&format!("{name}-payload"), |_| beside)
    }

    fn typed_children(&mut self) -> Json {
        json!({"additionalProperties": self.of(Form::Payload(&[]))})
    }

    /// Children need their types unless a style, beside the key or inside it, may be their master.
    fn typed_without_style(&mut self, key: &str) -> Json {
        let unstyled = json!({"properties": {"style": false}});
        let typed = json!({"properties": {"children": self.typed_children()}});
        json!({
            "if": {"allOf": [unstyled, {"patternProperties": {key: unstyled}}]},
            "then": {"allOf": [typed, {"patternProperties": {key: typed}}]},
        })
    }

    /// Which sprite a key is about is known only when the story runs, so any type's property passes.
    fn changes(&mut self) -> Json {
        let fields = || grammar::all_props().map(FieldDef::from).chain(grammar::camera_fields());
        let has_members = |prop: &&Prop| matches!(prop.ty, Type::Plain(_) | Type::Linked(_));
        let last = alternatives(fields().map(|field| field.name));
        let inner = alternatives(grammar::all_props().filter(has_members).map(|prop| prop.name));
        let mut properties = documented(fields().chain([STEP_NOTES]));
        properties.extend(self.properties([WITH, PAIRING]));
        json!({
            "type": ["object", "array", "string", "null"],
            "pattern": r"^item$|\$",
            "items": self.of(Form::Changes),
            "properties": properties,
            "patternProperties": {format!(r"(^|\.)({last})$|(^|\.)({inner})\.|\$[^.]*$"): true},
            "additionalProperties": false,
        })
    }

    fn defaults(&mut self) -> Json {
        let mut types = Map::new();
        for kind in KINDS {
            let name = format!("{}-defaults", kind.name());
            let fields = self.define(&name, |this| this.mapping(kind.props().map(FieldDef::from)));
            types.extend(kind.names.iter().map(|name| ((*name).to_owned(), fields.clone())));
        }
        types.insert(SlideAction::VERB.name.to_owned(), self.of(Form::Body(SlideAction::VERB)));
        json!({"type": ["object", "null"], "properties": types, "patternProperties": {FILE: true}, "additionalProperties": false})
    }
}

/// In draft 7 nothing may stand beside a reference.
fn described(doc: &str, schema: Json) -> Json {
    json!({"description": doc, "allOf": [schema]})
}

/// Fields that an editor offers and explains, whatever their values.
fn documented(fields: impl Iterator<Item = FieldDef>) -> Map<String, Json> {
    let mut properties = Map::new();
    for field in fields {
        properties.entry(field.name).or_insert_with(|| json!({"description": field.doc}));
    }
    properties
}

/// A number, which as text may have a unit, be relative, or hold an expression.
fn quantity() -> Json {
    json!({"type": ["number", "string"], "pattern": r"^\s*([-+]=)?\s*[-+.0-9]|\$"})
}

fn one_of(words: &[&str]) -> Json {
    let switches = words.iter().filter_map(|word| word.parse::<bool>().ok()).map(Json::from);
    let values: Vec<Json> = switches.chain(words.iter().map(|word| Json::from(*word))).collect();
    json!({"anyOf": [{"enum": values}, {"type": "string", "pattern": r"\$"}]})
}

fn has_key(pattern: &str) -> Json {
    json!({"not": {"propertyNames": {"not": {"pattern": pattern}}}})
}

fn any_type() -> String {
    format!("^({})$|{FILE}", alternatives(type_names()))
}

fn alternatives(names: impl Iterator<Item = &'static str>) -> String {
    Vec::from_iter(names.collect::<BTreeSet<_>>()).join("|")
}
