//! From payloads to sprites.

mod children;
mod sprite;
mod sprite_file;
