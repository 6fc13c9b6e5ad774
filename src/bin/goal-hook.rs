fn main() -> std::process::ExitCode {
    goalify::cli::goal_hook::main().into()
}
