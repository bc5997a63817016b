//! Finding mistakes, and going on after one.

pub mod action_estimate;
pub mod cycles;
pub mod recovery;
pub mod validate;
pub mod warnings;
