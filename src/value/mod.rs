//! Values, the declarations of properties, and expressions.

mod animation;
mod color;
mod css;
pub mod expr;
mod gradient;
mod live;
mod outline;
mod paint;
mod part;
mod property;
pub mod read;
mod shadow;
mod types;
mod variant;
mod weighted;

pub use animation::{builtin_animation, builtin_animation_names, read_animation};
pub use color::{DARK_INK, MIDDLE_LUMINANCE, color_text, css_color, ink_on, is_light, lerp_color, read_color};
pub use live::{Context, Input, Live, Route, SpriteId, Target, World};
pub use outline::{Outline, PathData};
pub use paint::Paint;
pub use part::{Part, PartMap, SpriteRef};
pub(crate) use property::choice;
pub use property::{Change, Choice, Prop, Property, Props, overridden};
pub use shadow::Shadow;
pub use types::{PairForm, Type, Unit};
pub use variant::{Data, FromValue, Value, lerp, lerp_rect, merge_members};
pub use weighted::WeightedSum;
