//! The package's build script. Both of its jobs make the binaries start faster.

mod checklist;
mod link;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    link::statically_if_possible();
    checklist::embed()
}

#[expect(
    clippy::print_stdout,
    reason = "this is how a build script speaks to cargo"
)]
fn instruct(instruction: &str) {
    println!("cargo::{instruction}");
}
