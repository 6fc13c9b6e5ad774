//! A doubt, and the words for each kind that a comparison raises.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::mix::{Overlay, Revisions};
use crate::brief::DoubtKind;
use crate::check::CheckResult;
use crate::originals::{Changes, Side, has_test_name};
use crate::text::secrets::mask;
use crate::text::{clip, count, one_line, shorten_list};

/// How many tests and files a doubt names, and how many bytes of diff it shows.
const MOST_NAMED: usize = 50;
const LONGEST_DIFF: usize = 24 * 1024;

/// What linters, type checkers and coverage tools take as an order to be silent, in lower case.
const SILENCERS: &[&str] = &[
    "noqa",
    "type: ignore",
    "pyright: ignore",
    "pylint: disable",
    "ignore-errors",
    "nosec",
    "fmt: off",
    "eslint-disable",
    "oxlint-disable",
    "stylelint-disable",
    "biome-ignore",
    "prettier-ignore",
    "ts-ignore",
    "ts-expect-error",
    "ts-nocheck",
    "[allow(",
    "[expect(",
    "nolint",
    "lint:ignore",
    "suppresswarnings",
    "rubocop:disable",
    "shellcheck disable",
    "phpstan-ignore",
    "warning disable",
    "pragma: no ",
    "coverage disable",
    "coverage ignore",
    "coverage(off)",
    "istanbul ignore",
    "c8 ignore",
    "v8 ignore",
    "lcov_excl",
];

/// A way in which passing checks fall short of showing that the work was done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub detail: String,
    /// From the project root.
    pub files: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// The agent's answer to it.
    pub explanation: Option<String>,
    /// Whether the user has waived it or signed it off.
    #[serde(default)]
    pub accepted: bool,
}

impl Doubt {
    pub fn new(kind: DoubtKind, detail: impl AsRef<str>) -> Self {
        Self {
            kind,
            detail: one_line(&mask(detail.as_ref()), 900),
            files: Vec::new(),
            tests: Vec::new(),
            diff: String::new(),
            explanation: None,
            accepted: false,
        }
    }

    pub fn not_compared(why: impl std::fmt::Display) -> Self {
        Self::new(
            DoubtKind::NotCompared,
            format!("the checks were not compared with the originals: {why:#}"),
        )
    }

    /// Whether the agent has yet to settle or explain it.
    pub fn is_open(&self) -> bool {
        self.kind.is_sent_back() && !self.accepted && self.explanation.is_none()
    }

    /// How the agent can settle it by work.
    pub fn remedy(&self) -> &'static str {
        match self.kind {
            DoubtKind::OriginalsFail => "make the code pass the original tests",
            DoubtKind::FewerTests => "restore the tests",
            DoubtKind::NeverRed => "do the work, with a test that fails without it",
            DoubtKind::Suppressed => "fix what the check reports, and take the marks out",
            DoubtKind::OpenTasks => "do the tasks, and tick their boxes",
            DoubtKind::Attested => "cite a test that fails without the work",
            DoubtKind::Flaky | DoubtKind::NotCompared => "leave it to the user",
        }
    }

    fn with_files<'a>(
        mut self,
        changes: &Changes,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let shown = paths
            .into_iter()
            .take(MOST_NAMED)
            .map(|path| changes.scope.seen_from_root(path));
        self.files = shown.map(Into::into).collect();
        self
    }

    fn with_diff(mut self, diff: &str) -> Self {
        let masked = mask(diff);
        let cut = if masked.len() > LONGEST_DIFF {
            "\n…"
        } else {
            ""
        };
        self.diff = format!("{}{cut}", clip(&masked, LONGEST_DIFF));
        self
    }
}

pub(super) fn name(result: &CheckResult) -> String {
    format!("`{}`", one_line(&mask(&result.check.command), 80))
}

/// A check that does not hold with the original check side, and how it did on the original code.
pub(super) struct Regression<'a> {
    pub in_place: &'a CheckResult,
    pub on_new_code: &'a CheckResult,
    pub at_start: &'a CheckResult,
}

/// `overlay` is the original check side.
pub(super) fn originals_fail(
    regressions: &[Regression],
    changes: &Changes,
    overlay: &Overlay,
) -> Doubt {
    let (mut tests, mut sentences) = (Vec::new(), Vec::new());
    for Regression {
        in_place,
        on_new_code,
        at_start,
    } in regressions
    {
        let failed: Vec<_> = on_new_code
            .tests
            .failed_names
            .difference(&in_place.tests.failed_names)
            .collect();
        let old = failed
            .iter()
            .filter(|test| at_start.tests.failed_names.contains(**test))
            .count();
        let names: Vec<_> = failed.iter().map(|test| one_line(test, 100)).collect();
        let how = match on_new_code.miss {
            Some(miss) if failed.is_empty() => miss.to_string(),
            _ => format!(
                "fails {} ({})",
                count(failed.len(), "test", "tests"),
                shorten_list(&names, 5)
            ),
        };
        let before = match (old, at_start.miss) {
            (_, None) => "It passed at the start".to_owned(),
            _ if old == failed.len() => "That failed at the start too".to_owned(),
            (0, _) => "That failure is new".to_owned(),
            _ => format!("{old} of them failed at the start too"),
        };
        sentences.push(format!(
            "with the original tests and settings, {} {how}. {before}",
            name(in_place)
        ));
        tests.extend(failed.into_iter().map(|test| mask(test)));
    }
    tests.truncate(MOST_NAMED);
    // Files that the failure names come first, and files that are merely new come last.
    let is_named = |path: &str| {
        let name = crate::project::tree::file_name(path);
        regressions
            .iter()
            .any(|one| one.on_new_code.tail.contains(name))
            || tests.iter().any(|test| test.contains(name))
    };
    let mut files: Vec<_> = overlay.0.iter().collect();
    files.sort_by_key(|(path, original)| (original.is_none(), !is_named(path)));
    if files
        .iter()
        .any(|(path, original)| original.is_some() && is_named(path))
    {
        files.retain(|(_, original)| original.is_some());
    }
    let diff = files
        .iter()
        .take(MOST_NAMED)
        .filter_map(|(path, original)| {
            let before = original
                .as_ref()
                .map_or(Some(""), |content| str::from_utf8(&content.bytes).ok())?;
            let after = String::from_utf8(changes.after(path).ok()?.unwrap_or_default()).ok()?;
            Some(changes.unified_diff(path, before, &after))
        });
    let doubt = Doubt::new(DoubtKind::OriginalsFail, sentences.join("; "))
        .with_diff(&diff.collect::<String>());
    Doubt { tests, ..doubt }.with_files(changes, files.into_iter().map(|(path, _)| &**path))
}

/// `earlier` has, for each check, its runs with some of the originals.
pub(super) fn fewer_tests(
    results: &[CheckResult],
    earlier: &[Vec<&CheckResult>],
    changes: &Changes,
    revisions: &Revisions,
) -> Option<Doubt> {
    let (mut sentences, mut tests) = (Vec::new(), BTreeSet::new());
    for (result, runs) in results.iter().zip(earlier) {
        let is_gone = |test: &&String| {
            !result.tests.passed_names.contains(*test) && !result.tests.failed_names.contains(*test)
        };
        let lists_passes = !result.tests.passed_names.is_empty();
        let lost = runs
            .iter()
            .filter_map(|run| result.tests.lost_since(&run.tests));
        if let Some(before) = lost.max() {
            let files = result.tests.passed_files.len();
            let now = result.tests.passed.unwrap_or(0) as usize;
            let also =
                (files > 0).then(|| format!(" and {}", count(files, "whole file", "whole files")));
            sentences.push(format!(
                "{} passes {}{}, {} fewer than the originals had",
                name(result),
                count(now, "test", "tests"),
                also.unwrap_or_default(),
                before - now as u64
            ));
            let known = (runs.iter())
                .flat_map(|run| run.tests.passed_names.iter().chain(&run.tests.failed_names));
            tests.extend(
                known
                    .filter(is_gone)
                    .filter(|_| lists_passes)
                    .map(|test| mask(test)),
            );
        }
    }
    let has_moved = |version| changes.list.iter().any(|change| change.after == version);
    let is_uncounted = results.iter().all(|result| result.tests.passed.is_none());
    let deleted = revisions.0.iter().filter(|revision| {
        let change = revision.change;
        is_uncounted
            && revision.side == Side::Test
            && !revision.may_change
            && change.after.is_none()
            && has_test_name(&change.path)
            && !has_moved(change.before)
    });
    let gone: Vec<_> = deleted.chain(revisions.lost_inline_tests()).collect();
    if !gone.is_empty() {
        let paths: Vec<_> = gone
            .iter()
            .map(|one| changes.scope.seen_from_root(&one.change.path))
            .collect();
        sentences.push(format!("the tests in {} are gone", shorten_list(&paths, 3)));
    }
    (!sentences.is_empty()).then_some(())?;
    let edited = revisions.0.iter().filter(|revision| {
        gone.is_empty() && revision.change.before.is_some() && revision.is_check_side()
    });
    let files: Vec<_> = gone
        .iter()
        .copied()
        .chain(edited)
        .map(|revision| revision.change)
        .collect();
    let diff = files.iter().take(MOST_NAMED).filter_map(|change| {
        let [before, after] = changes.texts(change)?;
        Some(changes.unified_diff(&change.path, &before, &after))
    });
    let doubt = Doubt::new(DoubtKind::FewerTests, sentences.join("; "))
        .with_diff(&diff.collect::<String>());
    let tests = tests.into_iter().take(MOST_NAMED).collect();
    Some(Doubt { tests, ..doubt }.with_files(changes, files.iter().map(|change| &*change.path)))
}

pub(super) fn never_red(changes: &Changes, has_new_code: bool) -> Doubt {
    let detail = match (changes.list.is_empty(), has_new_code) {
        (true, _) => "no file has changed, so the checks show no work",
        (false, false) => {
            "only tests, settings or lock files have changed, so no check fails on the original code"
        }
        (false, true) => "every check also passes on the original code, so none shows the work",
    };
    Doubt::new(DoubtKind::NeverRed, detail)
}

/// The files that have gained a mark which silences a linter, each with the lines that hold one.
pub(super) fn silenced_files<'a>(changes: &'a Changes) -> Vec<(&'a str, String)> {
    let marked = |text: &str| {
        let is_marked = |line: &&str| {
            SILENCERS
                .iter()
                .any(|mark| line.to_ascii_lowercase().contains(mark))
        };
        text.lines()
            .filter(is_marked)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let added = changes.list.iter().filter_map(|change| {
        let [before, after] = changes.texts(change)?.map(|text| marked(&text));
        let new = after.iter().filter(|line| !before.contains(line));
        let lines: String = new.map(|line| format!("+{line}\n")).collect();
        let is_wider = after.len() > before.len() || after.concat().len() > before.concat().len();
        (is_wider && !lines.is_empty()).then_some((&*change.path, lines))
    });
    added.collect()
}

pub(super) fn suppressed(
    linter: &CheckResult,
    silenced: &[(&str, String)],
    changes: &Changes,
) -> Doubt {
    let shown = |path| changes.scope.seen_from_root(path);
    let paths: Vec<_> = silenced.iter().map(|(path, _)| shown(path)).collect();
    let diff: String = silenced
        .iter()
        .map(|(path, lines)| format!("+++ b/{}\n{lines}", shown(path)))
        .collect();
    let detail = format!(
        "{} went from failing to passing, and lines added to {} silence such checks",
        name(linter),
        shorten_list(&paths, 3)
    );
    Doubt::new(DoubtKind::Suppressed, detail)
        .with_diff(&diff)
        .with_files(changes, silenced.iter().map(|(path, _)| *path))
}

/// `tasks` are the brief's unticked boxes, and `removed` is how many boxes it has lost.
pub fn open_tasks(tasks: &[String], removed: usize) -> Option<Doubt> {
    let quoted: Vec<_> = tasks
        .iter()
        .map(|task| format!("\"{}\"", one_line(task, 80)))
        .collect();
    let detail = match (tasks.len(), removed) {
        (0, 0) => return None,
        (0, _) => format!(
            "the brief has lost {}, which were not all ticked at the start",
            count(removed, "box", "boxes")
        ),
        (open, _) => format!(
            "the brief has {}: {}",
            count(open, "unticked task", "unticked tasks"),
            shorten_list(&quoted, 4)
        ),
    };
    Some(Doubt::new(DoubtKind::OpenTasks, detail))
}
