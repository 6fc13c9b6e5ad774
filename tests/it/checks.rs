//! How a check is run, and what is read from its output.

use std::fmt::Write;

use goalify::runner::TestReport;

use crate::world::repository;

/// Each file in `tests/runners` is a runner's output, then a line of `=>`, then what it says.
#[test]
fn each_runners_output_is_read_as_counts_and_names() {
    let mut wrong = String::new();
    let files = std::fs::read_dir(repository("tests/runners")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(paths.len() > 15);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let (output, expected) = text.split_once("\n=>\n").unwrap();
        let report = TestReport::read(output.lines());
        let mut read = format!("passed {:?}, failed {:?}\n", report.passed, report.failed);
        for name in &report.passed_names {
            writeln!(read, "+ {name}").unwrap();
        }
        for name in &report.failed_names {
            writeln!(read, "- {name}").unwrap();
        }
        if read != expected || !report.names_every_failure() {
            writeln!(wrong, "{}\n{read}", path.display()).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
