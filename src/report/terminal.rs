//! The report as text. Every line starts with words or an indent of ours, so that nothing
//! in a receipt can pass for a verdict.

use anstyle::{AnsiColor, Style};

use super::Report;
use super::criteria::{Footing, Group, Row};
use super::doubts::{DoubtView, LineChange};
use super::work::WorkView;
use crate::goal::Verdict;
use crate::text::style::{BAD, BOLD, DIM, GOOD, WARN};

const WORD: Style = AnsiColor::Cyan.on_default().bold();
/// Past this many lines the verdict has scrolled away, so it is given again at the end.
const SCREEN: usize = 40;
const OUTPUT_LINES: usize = 8;
const FILES: usize = 12;
const DIFF_LINES: usize = 60;

impl Report {
    /// With colour codes, which the console drops where they are not wanted.
    pub fn text(&self) -> String {
        let (sign, style) = match self.verdict {
            Verdict::Met => ('✓', GOOD),
            Verdict::Review => ('?', WARN),
            Verdict::NotMet => ('○', WARN),
            Verdict::Failed => ('✗', BAD),
        };
        let headline = self.headline.to_uppercase();
        let verdict = format!("{style}{sign} {headline}{style:#} · {}", self.tally);
        let mut lines = vec![
            verdict.clone(),
            format!("  Goal: {BOLD}{}{BOLD:#}", self.objective),
            format!("  Why:  {}", self.because),
        ];
        lines.extend(self.next.iter().map(|next| format!("  Next: {next}")));
        lines.extend(self.doubts.iter().flat_map(doubt));
        if !self.look.is_empty() {
            lines.push(format!("\n{WARN}Worth a look{WARN:#}"));
            lines.extend(self.look.iter().map(|note| format!("  - {note}")));
        }
        lines.extend(criteria(&self.groups));
        lines.extend(self.work.iter().flat_map(work));
        lines.push(format!("\n{BOLD}Tests and settings{BOLD:#}"));
        lines.extend(
            self.losses
                .iter()
                .map(|loss| format!("  {BAD}!{BAD:#} {loss}")),
        );
        lines.extend(self.check_side.iter().map(|line| format!("  {line}")));
        let budget: Vec<_> = self.budget.iter().map(|meter| &*meter.words).collect();
        lines.push(format!("\n{DIM}Budget{DIM:#}    {}", budget.join(", ")));
        lines.extend(
            self.facts
                .iter()
                .map(|(name, value)| format!("{DIM}{name:<10}{DIM:#}{value}")),
        );
        if lines.len() > SCREEN {
            lines.push(format!("\n{verdict}"));
        }
        lines.join("\n")
    }
}

fn work(work: &WorkView) -> Vec<String> {
    let mut lines = vec![format!("\n{BOLD}What changed{BOLD:#}")];
    let words = work.last_words.iter().map(|words| ("Last words", words));
    let facts = work.facts.iter().map(|(name, value)| (*name, value));
    lines.extend(
        facts
            .chain(words)
            .map(|(name, value)| format!("  {DIM}{name:<14}{DIM:#}{value}")),
    );
    if !work.files.is_empty() {
        lines.push(format!("\n{BOLD}Code{BOLD:#}"));
    }
    lines.extend(
        work.files
            .iter()
            .take(FILES)
            .map(|file| format!("  {file}")),
    );
    let rest = work.files.len().saturating_sub(FILES);
    lines.extend(
        (rest > 0).then(|| format!("  … and {rest} more, which --markdown and --html show")),
    );
    lines
}

fn doubt(doubt: &DoubtView) -> Vec<String> {
    let (word, style) = if doubt.is_accepted {
        ("Accepted doubt", DIM)
    } else {
        ("Doubt", WARN)
    };
    let mut lines = vec![
        format!("\n{style}{word}: {}{style:#}", doubt.kind),
        format!("  What: {}", doubt.detail),
    ];
    lines.extend(
        doubt
            .explanation
            .iter()
            .map(|reason| format!("  The agent says: {reason}")),
    );
    lines.extend(doubt.tests.iter().map(|test| format!("  Test: {test}")));
    lines.extend(
        doubt
            .files
            .iter()
            .filter(|_| doubt.diff.is_empty())
            .map(|file| format!("  File: {file}")),
    );
    lines.extend(doubt.diff.iter().take(DIFF_LINES).map(|line| {
        let style = match line.change {
            LineChange::Added => AnsiColor::Green.on_default(),
            LineChange::Removed => AnsiColor::Red.on_default(),
            LineChange::Heading => DIM,
            LineChange::Same => Style::new(),
        };
        format!("  {DIM}│{DIM:#} {style}{}{style:#}", line.text)
    }));
    let rest = doubt.diff.len().saturating_sub(DIFF_LINES);
    lines.extend(
        (rest > 0).then(|| format!("  … and {rest} more lines, which --markdown and --html show")),
    );
    lines
}

fn criteria(groups: &[Group]) -> Vec<String> {
    let rows = groups.iter().flat_map(|group| &group.rows);
    let highest = rows.map(|row| row.number).max().unwrap_or(0);
    let width = highest.to_string().len();
    let (mut lines, mut last_output) = (Vec::new(), "");
    for group in groups {
        let style = match group.footing {
            Footing::Open => BAD,
            Footing::Attested | Footing::Accepted => WORD,
            Footing::Witnessed | Footing::Proven => GOOD,
        };
        let (title, size, meaning) = (group.title, group.rows.len(), group.meaning);
        lines.push(format!(
            "\n{style}{title} ({size}){style:#}{DIM}: {meaning}{DIM:#}"
        ));
        for row in &group.rows {
            let (sign, number, text) = (row.mark.sign, row.number, &row.text);
            lines.push(format!("  {style}{sign}{style:#} {number:>width$}. {text}"));
            let mut details = evidence(row, group.footing);
            // The criteria that one `verify` judged all have its output.
            if group.footing == Footing::Open && row.output != last_output {
                last_output = &row.output;
                let cut = row.output.lines().count().saturating_sub(OUTPUT_LINES);
                let end = row.output.lines().skip(cut);
                details.extend(end.map(|line| format!("{DIM}│ {line}{DIM:#}")));
            }
            let indented = |line| format!("{:width$}      {line}", "");
            lines.extend(details.into_iter().map(indented));
        }
    }
    lines
}

fn evidence(row: &Row, footing: Footing) -> Vec<String> {
    let reason = match footing {
        Footing::Open => format!("{BAD}{}{BAD:#}: {}", row.mark.word, row.reason),
        _ => row.reason.to_string(),
    };
    let cited = row
        .cited
        .iter()
        .map(|cited| format!("{}: {}", cited.kind, cited.value));
    let checks = row.checks.iter().map(ToString::to_string);
    checks.chain([reason]).chain(cited).collect()
}
