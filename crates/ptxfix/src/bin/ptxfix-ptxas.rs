//! The stand-in for ptxas.

fn main() -> std::process::ExitCode {
    ptxfix::stand_in_main()
}
