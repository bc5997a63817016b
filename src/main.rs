fn main() -> std::process::ExitCode {
    segue::cli::run()
}
