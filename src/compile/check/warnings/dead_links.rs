//! Links to slides that are not there.

use rustc_hash::FxHashSet;

use super::{instances, warning};
use crate::source::{Code, Diagnostic, nearest};
use crate::sprite::link::LINK;
use crate::timeline::Timeline;
use crate::value::{Target, Value};

pub fn find(timeline: &Timeline) -> Vec<Diagnostic> {
    let mut reported = FxHashSet::default();
    let mut found = Vec::new();
    for (id, instance) in instances(timeline) {
        let Target::Const(Value::Text(address)) = instance.target(&LINK) else { continue };
        let Some(name) = address.trim().strip_prefix('#') else { continue };
        if timeline.slide_named(name).is_none() && reported.insert(name) {
            let near = nearest(name, timeline.slides.iter().filter_map(|slide| slide.name.as_deref()));
            let hint =
                near.map_or("name a slide, as in `slide@NAME`".to_owned(), |near| format!("did you mean `{near}`?"));
            found.push(warning(timeline, id, Code::BadValue, &format!("links to `{name}`, which is no slide"), &hint));
        }
    }
    found
}
