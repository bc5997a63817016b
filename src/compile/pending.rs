//! What the making of an action's sprites leaves for later in that action.

use rustc_hash::FxHashSet;

use super::read::fields::Field;
use super::read::scope::Scope;
use super::scheduler::SpriteStory;
use crate::source::Span;
use crate::timeline::InstanceId;
use crate::value::Prop;

#[derive(Default)]
pub struct Pending {
    /// Fields that read other sprites, to be read again when all the new ones exist.
    pub unsettled: Vec<(InstanceId, &'static Prop, Field)>,
    /// Where the values are that styles and `defaults` have given to the new sprites.
    pub styled: FxHashSet<Span>,
    /// The `steps` of payloads, if the action takes them.
    pub steps: Option<Vec<(InstanceId, Field)>>,
    /// The scope in which each new instance was written, where that is not the action's, for its errors.
    pub scopes: Vec<(InstanceId, Scope)>,
    /// The stories of sprite files, which begin when the action has succeeded.
    pub stories: Vec<SpriteStory>,
}
