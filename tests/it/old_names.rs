//! New types and properties take no name from a story that was written before them.

use segue::sprite::{KINDS, Kind, kind_named};

use crate::support::{Folder, story};

/// What a param could never be named.
const RESERVED: &str = "x y w h anchor rotation skew scale opacity visible z keep blend blur shadow space reveal along at orient grow background radius clip mask maskMode layout gap padding align justify columns range axes";

fn layer() -> &'static Kind {
    kind_named("layer").unwrap()
}

#[test]
fn a_param_may_have_the_name_of_any_type_or_later_field() {
    let props = KINDS.iter().flat_map(|kind| kind.props()).map(|prop| prop.name);
    let mut names: Vec<_> = props.chain(KINDS.iter().map(|kind| kind.name())).chain(["margin", "transition"]).collect();
    names.retain(|name| RESERVED.split(' ').all(|reserved| reserved != *name));
    names.sort_unstable();
    names.dedup();
    for name in names {
        let folder = Folder::default();
        folder.file("card.yaml", &format!("params: {{first: 0, {name}: 1}}\nchildren: {{r: {{rect: ${name}}}}}"));
        let story = folder.story(&format!(
            "
            defaults: {{./card: {{{name}: 2}}}}
            styles: {{s: {{{name}: 3}}}}
            children:
              by_default: ./card
              styled: {{./card: , style: s}}
              given: {{{name}: 4, ./card: , style: s}}
              reader: {{rect: $(given.{name} + 1)}}
            "
        ));
        let widths = ["by_default.r.w", "styled.r.w", "given.r.w", "reader.w"].map(|width| story.shown(width, 0.0));
        assert_eq!(widths, [2.0, 3.0, 4.0, 5.0], "{name}");
        assert_eq!(story.sprite("given", 0.0)["model"][name].as_f64(), Some(4.0), "{name}");
    }
}

#[test]
fn a_param_cannot_have_the_name_of_a_basic_field() {
    for name in RESERVED.split(' ') {
        assert!(layer().prop(name).is_some(), "{name}");
        let error = Folder::default().attempt(&format!("params: {{{name}: 1}}")).error();
        assert!(error["message"].as_str().unwrap().starts_with("a param cannot be named"), "{name}");
    }
}

#[test]
fn a_style_for_other_types_changes_nothing_in_an_old_sprite() {
    let style = "styles: {s: {label: Region, fit: cover, highlight: 1, fontSize: 20}}";
    for sprite in
        ["rect: 200", "text: Hi, fontSize: 20", "table: [[a], [1], [2]], fontSize: 20", "line: [[0, 0], [99, 99]]"]
    {
        let frame = |more| story(&format!("size: 400x400\n{style}\nchildren: {{a: {{{sprite}{more}}}}}")).frame(0.0);
        assert!(frame(", style: s") == frame(""), "{sprite}");
    }
}
