//! `segue check`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use super::arguments::VarArgs;
use crate::compile::{Options, compile};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The stories
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    #[command(flatten)]
    vars: VarArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    /// With source excerpts, on standard error
    #[default]
    Text,
    /// One array, on standard output
    Json,
}

impl CheckArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (mut has_errors, mut found) = (false, Vec::new());
        for file in &self.files {
            let report = compile(file, &Options { defers_decoding: false, ..self.vars.options() }).report;
            has_errors |= report.has_errors();
            match self.format {
                ReportFormat::Text => report.print(),
                ReportFormat::Json => found.extend(report.json()),
            }
        }
        if matches!(self.format, ReportFormat::Json) {
            writeln!(io::stdout(), "{}", serde_json::Value::from(found))?;
        }
        if has_errors { Err(Failure::Story) } else { Ok(()) }
    }
}
