//! The values that a story gives to a shader.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use peniko::Color;
use serde_json::json;

use crate::assets::shader::{ShaderProgram, Slot};
use crate::motion::ColorSpace;
use crate::source::{Code, Diagnostic, Entry, Node, Result, Span, suggest};
use crate::sprite::file::File;
use crate::value::{Data, Unit, Value, color_text, lerp, lerp_color, merge_members, read, read_color};

#[derive(Debug, Default)]
pub struct Uniforms(BTreeMap<Arc<str>, Arc<Uniform>>);

#[derive(Debug)]
struct Uniform {
    amount: Amount,
    named_at: Span,
    /// Set once a shader has taken it. Another shader that inherits it need not.
    was_taken: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Amount {
    /// The first so many count.
    Numbers([f64; 4], usize),
    Color(Color),
}

impl Uniforms {
    pub fn read(node: &Node) -> Result<Value> {
        let entries =
            node.as_map().ok_or_else(|| node.expected("names and values, such as `{speed: 2, tint: gold}`"))?;
        let uniform =
            |entry: &Entry| Ok((entry.key.clone(), Uniform::new(Amount::read(&entry.value)?, entry.key_span)));
        Ok(Value::data(Self(entries.iter().map(uniform).collect::<Result<_>>()?)))
    }

    /// The bytes of the program's struct.
    pub fn buffer(&self, program: &ShaderProgram) -> Vec<u8> {
        let mut buffer = vec![0; program.buffer_size];
        for slot in &program.uniforms {
            if let Some(uniform) = self.0.get(&*slot.name) {
                slot.write(&uniform.amount.numbers(), &mut buffer);
            }
        }
        buffer
    }

    pub fn check(&self, file: &File<ShaderProgram>) -> Vec<Diagnostic> {
        let slots = &file.content.uniforms;
        let fault = |(name, uniform): (&Arc<str>, &Arc<Uniform>)| match slots.iter().find(|slot| *slot.name == **name) {
            Some(slot) => {
                uniform.was_taken.store(true, Ordering::Relaxed);
                (!uniform.amount.fits(slot)).then(|| misfit(slot, uniform.named_at))
            }
            None if uniform.was_taken.load(Ordering::Relaxed) => None,
            None => {
                let hint = match slots[..] {
                    [] => format!("declare it there, as in `struct Uniforms {{ {name}: f32 }}`"),
                    _ => suggest(name, slots.iter().map(|slot| &slot.name), "its uniforms are"),
                };
                let message = format!("`{}` has no uniform `{name}`", file.name);
                Some(Diagnostic::error(Code::UnknownField, uniform.named_at, message).hint(hint))
            }
        };
        self.0.iter().filter_map(fault).collect()
    }
}

fn misfit(Slot { name, length, .. }: &Slot, at: Span) -> Diagnostic {
    let hint = match length {
        1 => "write one number".to_owned(),
        2 => "write a list of 2 numbers".to_owned(),
        _ => format!("write a list of {length} numbers, or a colour"),
    };
    Diagnostic::error(Code::BadValue, at, format!("the shader declares `{name}` with another type")).hint(hint)
}

impl Uniform {
    fn new(amount: Amount, named_at: Span) -> Arc<Self> {
        Arc::new(Self { amount, named_at, was_taken: AtomicBool::new(false) })
    }
}

impl Amount {
    fn read(node: &Node) -> Result<Self> {
        const EXPECTED: &str = "a number, a list of 2 to 4 numbers, or a colour";
        let parts = node.one_or_many();
        if !(1..=4).contains(&parts.len()) {
            return Err(node.expected(EXPECTED));
        }
        let text = node.text().unwrap_or_default();
        if text.starts_with(['+', '-']) && text[1..].starts_with('=') {
            return Err(node.invalid("a uniform cannot be changed by an amount").hint("write its new value"));
        }
        if text.starts_with(|first: char| first == '#' || first.is_alphabetic()) {
            let switch = read::switch(node).map(|on| Self::Numbers([f64::from(on), 0.0, 0.0, 0.0], 1));
            return switch.or_else(|_| read_color(node).map(Self::Color));
        }
        let mut numbers = [0.0; 4];
        for (number, part) in numbers.iter_mut().zip(parts) {
            *number = read::number(part, Unit::Fraction).map_err(|error| error.hint(format!("write {EXPECTED}")))?;
        }
        Ok(Self::Numbers(numbers, parts.len()))
    }

    fn numbers(self) -> [f64; 4] {
        match self {
            Self::Numbers(numbers, _) => numbers,
            Self::Color(color) => color.components.map(f64::from),
        }
    }

    fn len(self) -> usize {
        if let Self::Numbers(_, length) = self { length } else { 4 }
    }

    fn fits(self, slot: &Slot) -> bool {
        self.len() == slot.length || matches!(self, Self::Color(_)) && slot.length == 3
    }

    /// A side that is not given is zero.
    fn between(ends: [Option<Self>; 2], t: f64, space: ColorSpace) -> Self {
        if let [Some(Self::Color(from)), Some(Self::Color(to))] = ends {
            return Self::Color(lerp_color(from, to, t, space));
        }
        let [from, to] = ends.map(|end| end.map(Self::numbers).unwrap_or_default());
        let length = ends[1].or(ends[0]).map_or(1, Self::len);
        Self::Numbers(std::array::from_fn(|index| lerp(from[index], to[index], t)), length)
    }
}

impl Data for Uniforms {
    fn json(&self) -> serde_json::Value {
        let json = |amount| match amount {
            Amount::Numbers([only, ..], 1) => json!(only),
            Amount::Numbers(numbers, length) => json!(numbers[..length]),
            Amount::Color(color) => json!(color_text(color)),
        };
        self.0.iter().map(|(name, uniform)| (&**name, json(uniform.amount))).collect()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| {
            self.0.keys().eq(other.0.keys()) && self.0.values().zip(other.0.values()).all(|(a, b)| a.amount == b.amount)
        })
    }

    fn lerp(&self, to: &Value, t: f64, space: ColorSpace) -> Option<Value> {
        let none = Self::default();
        let to = to.as_data().unwrap_or(&none);
        let between = |(name, uniform): (&Arc<str>, &Arc<Uniform>)| {
            let ends = [self, to].map(|end| end.0.get(name).map(|uniform| uniform.amount));
            (name.clone(), Uniform::new(Amount::between(ends, t, space), uniform.named_at))
        };
        Some(Value::data(Self(self.0.iter().chain(&to.0).map(between).collect())))
    }

    fn merged(&self, over: &Value, named: &Value) -> Option<Value> {
        Some(Value::data(Self(merge_members([self, over.as_data()?, named.as_data()?].map(|side| &side.0)))))
    }
}
