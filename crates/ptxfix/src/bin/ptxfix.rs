//! The filter and batch fixer.

fn main() -> std::process::ExitCode {
    ptxfix::main()
}
