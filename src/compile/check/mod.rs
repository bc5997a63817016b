//! Finding mistakes, going on after one, and keeping within the limits.

mod action_estimate;
pub mod budget;
mod cycles;
mod failed_action;
pub mod recovery;
mod validate;
pub mod warnings;
