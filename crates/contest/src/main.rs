fn main() -> std::process::ExitCode {
    contest::main()
}
