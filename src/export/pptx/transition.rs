//! How one slide gives way to the next.

use crate::document::DocumentPage;
use crate::timeline::{SlideTransition, Timeline};

const MARKUP_COMPATIBILITY: &str = r#"xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006""#;
/// PowerPoint 2010 brought durations, and 2016 brought Morph.
const EXTENSIONS: &str = concat!(
    r#"xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main" "#,
    r#"xmlns:p159="http://schemas.microsoft.com/office/powerpoint/2015/09/main""#,
);
const FADE: &str = "<p:fade/>";
/// The shortest and the longest transition, in milliseconds.
const DURATIONS: [f64; 2] = [10.0, 3000.0];

/// The later pages of a slide always morph. Programs that do not know Morph fade instead.
pub fn transition(page: &DocumentPage, timeline: &Timeline) -> String {
    let slide_before = page.first_stop.previous().and_then(|stop| timeline.slide_of(stop));
    let opened = page.slide.filter(|slide| Some(*slide) != slide_before);
    let (needs, effect) = match opened.map_or(SlideTransition::Morph, |slide| timeline.slides[slide].transition) {
        SlideTransition::None => return String::new(),
        SlideTransition::Morph => ("p159", r#"<p159:morph option="byObject"/>"#),
        SlideTransition::Fade => ("p14", FADE),
        SlideTransition::Push => ("p14", r#"<p:push dir="l"/>"#),
        SlideTransition::PushRight => ("p14", r#"<p:push dir="r"/>"#),
        SlideTransition::PushUp => ("p14", r#"<p:push dir="u"/>"#),
        SlideTransition::PushDown => ("p14", r#"<p:push dir="d"/>"#),
    };
    let fallback = if needs == "p159" { FADE } else { effect };
    let duration = (page.lead_in(timeline).seconds() * 1000.0).clamp(DURATIONS[0], DURATIONS[1]);
    let timed = format!(r#"<p:transition spd="med" p14:dur="{duration:.0}">{effect}</p:transition>"#);
    let choice = format!(r#"<mc:Choice {EXTENSIONS} Requires="{needs}">{timed}</mc:Choice>"#);
    let fallback = format!(r#"<mc:Fallback><p:transition spd="med">{fallback}</p:transition></mc:Fallback>"#);
    format!("<mc:AlternateContent {MARKUP_COMPATIBILITY}>{choice}{fallback}</mc:AlternateContent>")
}
