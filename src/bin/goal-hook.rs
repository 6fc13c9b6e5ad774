fn main() -> std::process::ExitCode {
    goalify::hook::main().into()
}
