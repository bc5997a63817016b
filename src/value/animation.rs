//! Reading `with`.

use super::{Unit, css, read};
use crate::motion::{Animation, ColorSpace, Curve, Easing, Jump, Repeat, Spring, Ticks, Tween};
use crate::source::{Node, Result, Sources, parse_yaml, suggest};

const BUILTIN: [(&str, &str); 3] = [
    ("smooth", "{tween: 600ms, easing: [0.4, 0, 0.2, 1]}"),
    ("snappy", "{spring: 350ms, bounce: 0.15}"),
    ("bouncy", "{spring: 600ms, bounce: 0.4}"),
];

pub fn builtin_animation_names() -> impl Iterator<Item = &'static str> {
    BUILTIN.into_iter().map(|(name, _)| name)
}

/// The value of a var that every story has.
pub fn builtin_animation(name: &str, sources: &mut Sources) -> Option<Node> {
    let (_, text) = BUILTIN.into_iter().find(|(builtin, _)| *builtin == name)?;
    let file = sources.add(format!("${name}").as_ref(), text);
    parse_yaml(sources, file).ok()
}

pub fn read_animation(node: &Node) -> Result<Animation> {
    const EXPECTED: &str =
        "a duration such as `1s`, a var such as `$smooth`, `{tween: 1s, easing: ease-out}` or `{spring: 500ms}`";
    if node.as_map().is_none() {
        if read::is_duration(node) {
            return Ok(Animation::tween(read::duration(node)?, Easing::DEFAULT));
        }
        let name = builtin_animation_names().find(|name| node.text().as_deref() == Some(name));
        return Err(node.expected(&name.map_or(EXPECTED.to_owned(), |name| format!("`${name}`"))));
    }
    let (curve, delay, space) = if node.get("spring").is_some() {
        let [period, bounce, delay, space] = node.fields("a spring", ["spring", "bounce", "delay", "colorSpace"])?;
        (spring(period.unwrap_or(node), bounce)?, delay, space)
    } else {
        let [duration, easing, repeat, yoyo, delay, space] =
            node.fields("a tween", ["tween", "easing", "repeat", "yoyo", "delay", "colorSpace"])?;
        let tween = Tween {
            duration: read::duration(
                duration
                    .ok_or_else(|| node.invalid("this needs `tween` or `spring`").hint(format!("write {EXPECTED}")))?,
            )?,
            easing: easing.map_or(Ok(Easing::DEFAULT), read_easing)?,
            repeat: repeat.map_or(Ok(Repeat::Times(1)), read_repeat)?,
            yoyo: yoyo.map_or(Ok(false), read::switch)?,
        };
        if tween.repeat == Repeat::Forever && tween.duration == Ticks::ZERO {
            return Err(node.invalid("a tween of no length cannot repeat for ever").hint("give it a duration"));
        }
        (Curve::Tween(tween), delay, space)
    };
    let space = space.map_or(Ok(0), |space| read::choice(space, ColorSpace::NAMES))?;
    let color_space = [ColorSpace::Oklab, ColorSpace::Srgb][space];
    Ok(Animation { delay: delay.map_or(Ok(Ticks::ZERO), read::duration)?, curve, color_space })
}

fn spring(period: &Node, bounce: Option<&Node>) -> Result<Curve> {
    let amount = bounce.map_or(Ok(0.0), |bounce| read::number(bounce, Unit::Fraction))?;
    if let Some(bounce) = bounce.filter(|_| !(-1.0..1.0).contains(&amount)) {
        return Err(bounce.expected("a bounce from -1 to just below 1, such as `0.3`"));
    }
    Ok(match read::duration(period)? {
        Ticks::ZERO => Animation::tween(Ticks::ZERO, Easing::Linear).curve,
        period => Curve::Spring(Spring::new(period, amount)),
    })
}

fn read_repeat(node: &Node) -> Result<Repeat> {
    if node.text().as_deref() == Some("forever") {
        return Ok(Repeat::Forever);
    }
    let count =
        read::count(node, 1..=u32::MAX).map_err(|_| node.expected("how often it plays in all, or `forever`"))?;
    Ok(Repeat::Times(count as usize))
}

fn read_easing(node: &Node) -> Result<Easing> {
    let text = node.text().unwrap_or_default();
    let nodes = |texts: &[&str]| texts.iter().map(|text| Node::computed(node.span, *text)).collect::<Vec<_>>();
    match css::call(&text) {
        Some((name, arguments)) => match name.as_str() {
            "cubic-bezier" => bezier(&Node::computed(node.span, arguments.join(","))),
            "steps" => steps(node, &nodes(&arguments)),
            "linear" => polyline(node, &arguments),
            _ => Err(node.expected("`cubic-bezier(…)`, `steps(…)` or `linear(…)`")),
        },
        None if text.starts_with(char::is_alphabetic) => Easing::named()
            .find_map(|(name, easing)| name.eq_ignore_ascii_case(text.trim()).then_some(easing))
            .ok_or_else(|| {
                let hint = suggest(&text, Easing::named().map(|(name, _)| name), "the easings are");
                node.invalid(format!("there is no easing `{text}`")).hint(hint)
            }),
        None => bezier(node),
    }
}

fn bezier(node: &Node) -> Result<Easing> {
    let numbers = read::numbers(node, Unit::Plain, "an easing's name, or four numbers such as `[0.16, 1, 0.3, 1]`")?;
    if ![numbers[0], numbers[2]].iter().all(|x| (0.0..=1.0).contains(x)) {
        return Err(node
            .invalid("this curve would run backwards in time")
            .hint("keep the first and third numbers from 0 to 1"));
    }
    Ok(Easing::Bezier(numbers))
}

fn steps(node: &Node, arguments: &[Node]) -> Result<Easing> {
    const JUMPS: [(&str, Jump); 6] = [
        ("jump-none", Jump { start: false, end: false }),
        ("jump-start", Jump::START),
        ("jump-end", Jump::END),
        ("jump-both", Jump { start: true, end: true }),
        ("start", Jump::START),
        ("end", Jump::END),
    ];
    let (count, jump) = match arguments {
        [count] => (count, Jump::END),
        [count, jump] => (count, JUMPS[read::choice(jump, &JUMPS.map(|(name, _)| name))?].1),
        _ => return Err(node.expected("`steps(4)` or `steps(4, jump-start)`")),
    };
    Ok(Easing::Steps(read::count(count, if jump.start || jump.end { 1 } else { 2 }..=u32::MAX)?, jump))
}

/// CSS's `linear(0, 0.25 75%, 1)`.
fn polyline(node: &Node, arguments: &[&str]) -> Result<Easing> {
    let mut written = Vec::new();
    for argument in arguments {
        let number = |word: &&str| read::number(&Node::computed(node.span, *word), Unit::Fraction);
        let numbers = css::words(argument).iter().map(number).collect::<Result<Vec<_>>>()?;
        written.push((numbers.get(1).copied(), numbers[0]));
        written.extend(numbers.get(2).map(|time| (Some(*time), numbers[0])));
    }
    let points = css::spread(written, [0.0, 1.0], |from, to, t| super::lerp(from, to.max(from), t));
    points.map(Easing::Polyline).ok_or_else(|| node.expected("two points or more, such as `linear(0, 0.8 50%, 1)`"))
}
