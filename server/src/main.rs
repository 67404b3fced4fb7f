fn main() -> std::process::ExitCode {
    galaxy::commands::run()
}
