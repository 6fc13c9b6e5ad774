fn main() -> std::process::ExitCode {
    goalify::cli::main().into()
}
