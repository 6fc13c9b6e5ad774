//! `cargo bench [-- WORD...]`: times whole processes side by side, and prints the table of
//! `docs/performance.md`. A word keeps only the groups whose name holds it.
//!
//! The peer is ritalin 0.4.7, found on PATH or by `RITALIN_BIN`. Without it those rows are skipped.
//! `GOALIFY_BIN_DIR` times the binaries in that folder instead of the ones just built.
//! `REPOSITORIES` and `CLAUDE_TRANSCRIPTS` list real inputs, as PATH lists folders.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod project;
#[cfg(unix)]
mod timing;
#[cfg(unix)]
mod writer;

fn main() {
    #[cfg(unix)]
    {
        let words: Vec<_> = std::env::args().skip(1).collect();
        if words
            .first()
            .is_some_and(|word| word == timing::MEASURE_MEMORY)
        {
            return timing::print_peak_memory(&words[1..]);
        }
        let words: Vec<_> = words
            .iter()
            .filter(|word| !word.starts_with("--"))
            .collect();
        println!("| Case | goalify | Against | Ratio | Target |\n|---|---|---|---|---|");
        for (name, group) in cases::GROUPS {
            if words.is_empty() || words.iter().any(|word| name.contains(*word)) {
                group();
            }
        }
        let _ = std::fs::remove_dir_all(project::SCRATCH);
    }
}
