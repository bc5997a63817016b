//! Support for editors: the schema, the reference page and the language server, all derived from the declarations.

mod complete;
mod deck;
mod describe;
mod diagnose;
mod grammar;
mod lenient_yaml;
mod parts;
mod protocol;
mod reference;
mod schema;
mod server;
mod site;
mod surroundings;
mod symbols;
mod term;
mod terms;
mod users;

pub use reference::{reference, shapes_story};
pub use schema::schema;
pub use server::serve;
