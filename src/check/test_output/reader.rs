//! Hands each line of a check's output to the tally of the runner that printed it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::forms::{Format, Says, recognise};
use super::pattern::Fields;
use super::tally::{Line, Tally};
use super::{TestReport, command};

/// No line of a runner's own is longer.
const LONGEST_LINE: usize = 2000;
/// Names are kept from this many lines that pass a test, and from as many others.
const MOST_NAMES: usize = 200_000;
const MOST_TALLIES: usize = 10_000;

/// Reads a check's output a line at a time, in bounded memory.
#[derive(Clone, Default)]
pub struct TestReader {
    /// Whether no filter can have cut the output.
    is_whole: bool,
    is_dry_run: bool,
    picks_node_tests: bool,
    /// By label, since pnpm, Turborepo and `go test -json` mix the lines of several packages.
    tallies: BTreeMap<(String, Format), Tally>,
    passes: usize,
    others: usize,
    is_in_nextest: bool,
    continued: Option<Continued>,
}

/// Lines of no form of their own, which an earlier line has announced as naming failures.
#[derive(Clone)]
struct Continued {
    label: String,
    format: Format,
    /// The name so far, if it is one name over several lines and not a name on each.
    heading: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct GoEvent {
    package: String,
    output: String,
}

impl TestReader {
    /// For all the output of `command`.
    pub fn new(command: &str) -> Self {
        Self {
            is_whole: !command.contains('|'),
            is_dry_run: command::is_dry_run(command),
            picks_node_tests: command::picks_node_tests(command),
            ..Self::default()
        }
    }

    pub fn line(&mut self, line: &str) {
        if line.len() > LONGEST_LINE {
            return;
        }
        if line.starts_with("{\"Time\":") {
            if let Ok(event) = serde_json::from_str::<GoEvent>(line) {
                self.read(&event.package, event.output.trim_end());
            }
            return;
        }
        let line = without_colours(line);
        // A package manager shows the script that it runs.
        self.picks_node_tests |= line.starts_with(['>', '$']) && command::picks_node_tests(&line);
        // A progress bar is overwritten after a carriage return.
        let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let line = without_tags(line);
        if self.continue_failures(line) {
            return;
        }
        // In `FAIL: test_a (T)` the word before the colon is the runner's own. In `web: a ... ok`
        // it is a label, although the whole line fits a form that starts with a name.
        let whole = recognise(line.trim_start());
        let is_in_a_name = |label: &str| {
            whole.is_none_or(|(_, _, fields)| {
                fields.name.starts_with(label) || fields.group.starts_with(label)
            })
        };
        let labelled = split_label(line).filter(|(label, _)| is_in_a_name(label));
        let is_read = labelled.is_some_and(|(label, rest)| self.read(label, without_tags(rest)));
        if !is_read && whole.is_some() {
            self.read("", line);
        }
    }

    pub fn report(&self) -> TestReport {
        let mut report = TestReport::default();
        let mut some_are_uncounted = false;
        for ((_, format), tally) in &self.tallies {
            some_are_uncounted |= tally.add_to(&mut report, *format, self.is_whole);
        }
        report.passed.take_if(|n| *n == 0 && some_are_uncounted);
        if self.is_dry_run {
            report.passed = report.passed.map(|_| 0);
        }
        if self.picks_node_tests {
            report.passed_files.clear();
        }
        let failed = &report.failed_names;
        report.passed_names.retain(|name| !failed.contains(name));
        report
    }

    /// False for a line of no known form.
    fn read(&mut self, label: &str, line: &str) -> bool {
        let text = line.trim_start();
        let Some((format, says, fields)) = recognise(text) else {
            return false;
        };
        match (format, says) {
            (Format::Nextest, Says::WrapsLibtest) => self.is_in_nextest = true,
            (Format::Nextest, Says::CountsInWords) => self.is_in_nextest = false,
            _ => {}
        }
        match (format, says) {
            (Format::Cargo, _) if self.is_in_nextest => {}
            (_, Says::FailuresFollow) => self.expect_failures(label, format, None),
            // Mocha numbers a failure as it happens too, but gives its suites only after the count.
            (_, Says::FailureHeading) if self.tally(label, format).has_failed() => {
                self.expect_failures(label, format, Some(String::new()));
                self.continue_failures(&format!("{label} {}", fields.name));
            }
            _ => self.add(label, format, says, line, fields),
        }
        true
    }

    fn add(&mut self, label: &str, format: Format, says: Says, line: &str, fields: Fields) {
        let kept = match says {
            Says::Passed | Says::PassedOrFile | Says::Starts => &mut self.passes,
            _ => &mut self.others,
        };
        *kept += 1;
        let text = line.trim_start();
        let line = Line {
            text,
            indent: line.len() - text.len(),
            says,
            fields,
            has_room: *kept <= MOST_NAMES,
        };
        self.tally(label, format).read(format, &line);
    }

    fn tally(&mut self, label: &str, format: Format) -> &mut Tally {
        // A label that starts with a digit is a time, which differs on every line.
        let is_a_time = label.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let label = match is_a_time || self.tallies.len() >= MOST_TALLIES {
            true => "",
            false => label,
        };
        self.tallies.entry((label.to_owned(), format)).or_default()
    }

    fn expect_failures(&mut self, label: &str, format: Format, heading: Option<String>) {
        let label = label.to_owned();
        self.continued = Some(Continued {
            label,
            format,
            heading,
        });
    }

    /// Whether `line` was taken as the name of a failure, or as part of one.
    fn continue_failures(&mut self, line: &str) -> bool {
        let Some(continued) = self.continued.take_if(|c| line.starts_with(&c.label)) else {
            return false;
        };
        let (label, format) = (&continued.label, continued.format);
        let Some(text) = line[label.len()..].strip_prefix(' ').map(str::trim) else {
            return false;
        };
        let name = match continued.heading {
            None => {
                self.expect_failures(label, format, None);
                text.to_owned()
            }
            Some(start) if start.len() > LONGEST_LINE => return false,
            Some(start) => match text.strip_suffix(':') {
                Some(end) => start + end,
                None => {
                    self.expect_failures(label, format, Some(start + text + format.joint()));
                    return true;
                }
            },
        };
        let fields = Fields {
            name: &name,
            ..Fields::default()
        };
        self.add(label, format, Says::Failed, "", fields);
        true
    }
}

fn without_colours(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}

/// `line` without Maven's `[INFO] `, or the `[gw0] [ 50%] ` of pytest-xdist.
fn without_tags(mut line: &str) -> &str {
    while let Some((_, rest)) = line.strip_prefix('[').and_then(|l| l.split_once("] ")) {
        line = rest;
    }
    line
}

/// Parts `web:test:` or `web-1 |`, which pnpm, Turborepo or Compose put first, from the rest.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let end =
        memchr::memchr2_iter(b':', b'|', bytes).find(|&at| bytes.get(at + 1) == Some(&b' '))?;
    let (label, rest) = (&line[..=end], &line[end + 2..]);
    (!label.starts_with(' ')).then_some((label, rest))
}
