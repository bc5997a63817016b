//! The way out when a name leads to no sprite.

use crate::compile::build::TimelineBuilder;
use crate::source::nearest;
use crate::timeline::InstanceId;
use crate::value::expr::is_name;

/// Only the latest instances are searched, so that many errors in a large story do not take quadratic time.
const MAX_SEARCHED: usize = 2000;

/// The first `found` parts of `path` exist, and the next was looked for in `layers`. `root` is the file's layer.
pub fn hint(builder: &TimelineBuilder, path: &[&str], found: usize, layers: &[InstanceId], root: InstanceId) -> String {
    let missing = path.get(found).copied().unwrap_or_default();
    let name = path.join(".");
    if name.contains([',', '[']) {
        let list = name.trim_matches(['[', ']']);
        return format!(
            "a list of sprites goes after the colon, without quotes, as in `destroy: [{list}]`; to repeat an action for each, use `for@name: {{in: [{list}], do: …}}`"
        );
    }
    let namesakes = || {
        let instances = builder.timeline().instances.iter().enumerate().rev().take(MAX_SEARCHED);
        instances
            .filter(|(_, instance)| *instance.name == *missing)
            .map(|(id, instance)| (InstanceId(id as u32), instance))
    };
    if namesakes()
        .any(|(_, instance)| instance.end.is_some() && instance.parent.is_some_and(|parent| layers.contains(&parent)))
    {
        return "it has been destroyed, or left out of a slide, which frees its name at once; `wait: all` waits for its exit".into();
    }
    let living = || namesakes().filter(|(_, instance)| instance.end.is_none()).map(|(id, _)| id);
    let timeline = builder.timeline();
    if let Some(inner) = living().find(|id| timeline.lineage(*id).skip(1).any(|layer| layer == root)) {
        let full = timeline.name_within(inner, root);
        return format!(
            "did you mean `{}`? A child is named through its layer",
            [&[&*full], path.get(found + 1..).unwrap_or_default()].concat().join(".")
        );
    }
    if let Some(near) = nearest(missing, layers.iter().flat_map(|layer| builder.names().in_layer(*layer))) {
        return format!("did you mean `{}`?", [&path[..found], &[near]].concat().join("."));
    }
    if found > 0 && !layers.iter().all(|layer| builder[*layer].kind.is_layer()) {
        return format!("`{}` is not a layer, so it has no children", path[..found].join("."));
    }
    if living().next().is_some() {
        return "a sprite file sees only its own children: pass it what it needs as a param".into();
    }
    if !is_name(missing) {
        return "a name has only letters, digits, `_` and `-`".into();
    }
    format!("make it first, with `create@{}`", [&path[..found], &[missing]].concat().join("."))
}
