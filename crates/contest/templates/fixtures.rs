fn main() -> std::process::ExitCode {
    contest::test_fixtures!()
}
