//! The lines in which test runners say how many tests ran.

/// What a line of a known form says.
#[derive(Clone, Copy)]
pub enum Says {
    Ran,
    Nothing,
    /// As many tests ran as its numbers add up to.
    Sum,
    /// Its number ran. A zero says nothing, since the tests that passed are on another line.
    AtLeast,
    /// As many ran as its first number less its last.
    FirstLessLast,
    /// The same of one class, where a zero says nothing of the others.
    ClassCounts,
    /// `1 passed, 2 skipped`: it depends on the words after the numbers.
    Outcomes,
    /// unittest gives its total and its skips on separate lines.
    Total,
    Skips,
    /// go test prints `ok` for a package even when each test in it was skipped.
    PackageIdle,
    PackageOk,
    /// A Cargo target that starts and prints no count has a harness of its own.
    TargetStarts,
    TargetCounts,
    /// Passed, failed, ignored, measured and filtered out, in one target of perhaps many.
    TargetEnds,
    /// What follows is the run from its first target on.
    Built,
}

/// The first form that fits decides. `#` is a number, `*` is anything, `\#` is itself.
#[rustfmt::skip]
const FORMS: &[(&str, Says)] = &[
    // cargo test, nextest
    ("test result: *. # passed; # failed; # ignored; # measured; # filtered out*", Says::TargetEnds),
    ("Finished *target(s) in *", Says::Built),
    ("Running unittests *)", Says::TargetStarts),
    ("Running *.rs (*)", Says::TargetStarts),
    ("Doc-tests *", Says::TargetStarts),
    ("running # test*", Says::TargetCounts),
    ("Summary [*] #/* run: *", Says::Sum),
    ("Summary [*] # test* run: *", Says::Sum),
    // go test
    ("?*\t[no test files]", Says::Nothing),
    ("ok  *[no tests to run]", Says::Nothing),
    ("ok  *", Says::PackageOk),
    ("*\tcoverage: 0.0% of statements", Says::Nothing),
    ("--- PASS: *", Says::Ran),
    ("--- FAIL: *", Says::Ran),
    ("--- SKIP: *", Says::PackageIdle),
    ("testing: warning: no tests to run", Says::PackageIdle),
    ("Benchmark* ns/op*", Says::Ran),
    ("{\"Time\":*\"Action\":\"pass\",*\"Test\":*", Says::Ran),
    ("{\"Time\":*\"Action\":\"skip\",*", Says::Nothing),
    ("{\"Time\":*[no tests to run]*", Says::Nothing),
    // unittest
    ("Ran # test* in *s", Says::Total),
    ("OK (skipped=#*", Says::Skips),
    ("NO TESTS RAN*", Says::Nothing),
    // node:test
    ("\\# pass #", Says::Sum),
    ("\\# pass  #", Says::Sum),
    ("\\# fail #", Says::AtLeast),
    ("ℹ pass #", Says::Sum),
    ("ℹ fail #", Says::AtLeast),
    // Mocha
    ("# passing (*)", Says::Sum),
    ("# failing", Says::AtLeast),
    // Maven
    ("Tests run: #, Failures: *, Skipped: #, Time elapsed*", Says::ClassCounts),
    ("Tests run: #, Failures: *, Skipped: #*", Says::FirstLessLast),
    ("Tests are skipped.", Says::Nothing),
    ("No tests to run.", Says::Nothing),
    // Jest, Vitest
    ("Tests: *# total", Says::Outcomes),
    ("Tests  no tests", Says::Nothing),
    ("Tests  *(#)", Says::Outcomes),
    ("No tests found*", Says::Nothing),
    ("No test files found*", Says::Nothing),
    // RSpec, minitest
    ("# example*, * failure*, # pending*", Says::FirstLessLast),
    ("# example*, * failure*", Says::Sum),
    ("# runs, * errors, # skips", Says::FirstLessLast),
    // dotnet test
    ("*! *- Failed: *#, Passed: *#, Skipped: *", Says::Sum),
    ("Test summary: total: *, failed: #, succeeded: #, *", Says::Sum),
    ("Test run summary: Zero tests ran*", Says::Nothing),
    ("succeeded: #", Says::Sum),
    ("Passed: #", Says::Sum),
    ("No test is available in *", Says::Nothing),
    ("No test matches the given testcase filter*", Says::Nothing),
    // pytest
    ("no tests ran in *", Says::Nothing),
    ("= no tests ran in *", Says::Nothing),
    ("= # * in #.*s*=", Says::Outcomes),
    ("# * in #.#s*", Says::Outcomes),
    // Other runners, which may share a check with the ones above.
    ("# passed (*)", Says::Sum),
    ("# pass", Says::Sum),
    ("# specs, *", Says::Sum),
    ("ok | # passed*", Says::Sum),
    ("OK (# test*", Says::Sum),
    ("100% tests passed*", Says::Ran),
];

/// What `line` says, and the numbers in it. None for a line of no known form.
pub fn recognise(line: &str) -> Option<(Says, Vec<u64>)> {
    let mut numbers = Vec::new();
    if let Some(ran) = gradle_task(line).or_else(|| pytest_progress(line)) {
        return Some((if ran { Says::Ran } else { Says::Nothing }, numbers));
    }
    // pytest pads its summary with any number of these.
    let padding = line.bytes().take_while(|&byte| byte == b'=').count();
    let line = &line.as_bytes()[padding.saturating_sub(1)..];
    let &first = line.first()?;
    // Nearly every line fits no form, and this tells so quickly.
    let may_fit = |form: &[u8]| match form {
        [b'#', ..] => first.is_ascii_digit(),
        [b'*', mark, ..] => line.contains(mark),
        [b'\\', literal, ..] | [literal, ..] => *literal == first,
        [] => false,
    };
    let &(_, says) = FORMS
        .iter()
        .find(|(form, _)| may_fit(form.as_bytes()) && fits(form.as_bytes(), line, &mut numbers))?;
    Some((says, numbers))
}

/// Whether all of `line` has this form; if so its numbers are added to `numbers`.
/// A `*` ends at the first place where the piece after it fits, so the time is bounded.
fn fits(form: &[u8], line: &[u8], numbers: &mut Vec<u64>) -> bool {
    numbers.clear();
    let mut pieces = form.split(|&byte| byte == b'*').peekable();
    let mut rest = after(pieces.next().unwrap_or_default(), line, numbers);
    while let (Some(line), Some(piece)) = (rest, pieces.next()) {
        let is_last = pieces.peek().is_none();
        let kept = numbers.len();
        rest = (0..=line.len()).find_map(|start| {
            numbers.truncate(kept);
            after(piece, &line[start..], numbers).filter(|rest| !is_last || rest.is_empty())
        });
    }
    rest.is_some_and(<[u8]>::is_empty)
}

/// What follows `piece` at the start of `line`.
fn after<'a>(piece: &[u8], mut line: &'a [u8], numbers: &mut Vec<u64>) -> Option<&'a [u8]> {
    let mut piece = piece.iter();
    while let Some(byte) = piece.next() {
        line = match byte {
            b'#' => {
                let length = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
                numbers.push(str::from_utf8(&line[..length]).ok()?.parse().ok()?);
                &line[length..]
            }
            b'\\' => line.strip_prefix(&[*piece.next()?])?,
            literal => line.strip_prefix(&[*literal])?,
        };
    }
    Some(line)
}

/// For `> Task :app:test NO-SOURCE`: whether the task's tests ran, now or in a cached run.
fn gradle_task(line: &str) -> Option<bool> {
    let task = line.strip_prefix("> Task :")?;
    let (path, outcome) = task.split_once(' ').unwrap_or((task, ""));
    let name = path.rsplit(':').next()?;
    let prepares = ["compile", "process", "generate", "assemble", "checkstyle"];
    let runs_tests = (name == "test" || name.ends_with("Test"))
        && !prepares.iter().any(|verb| name.starts_with(verb));
    runs_tests.then_some(!matches!(outcome, "NO-SOURCE" | "SKIPPED"))
}

/// For `..s  [100%]`, which is all that `pytest -qq` prints: whether any of those ran.
fn pytest_progress(line: &str) -> Option<bool> {
    let marks = line.strip_suffix("%]")?.rsplit_once('[')?.0.trim_end();
    let known = !marks.is_empty() && marks.chars().all(|mark| ".sxXFE".contains(mark));
    let ran = marks.contains(|mark| mark != 's');
    (known && (ran || line.ends_with("[100%]"))).then_some(ran)
}
