//! `segue schema`.

use std::io::{self, Write};

use super::Failure;

#[derive(clap::Args)]
pub struct SchemaArgs;

impl SchemaArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        Ok(writeln!(io::stdout(), "{:#}", crate::editor::schema())?)
    }
}
