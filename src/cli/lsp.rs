//! `segue lsp`.

use super::Failure;
use super::arguments::AllowArgs;

#[derive(clap::Args)]
pub struct LspArgs {
    /// Talk on standard input and output. It always does, but some editors insist on saying so
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    allow: AllowArgs,
}

impl LspArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        crate::editor::serve(self.allow.options())
            .map_err(|error| Failure::Other(format!("the language server stopped: {error}")))
    }
}
