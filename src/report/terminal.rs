//! The report as text. Every line starts with words or an indent of ours, so that nothing
//! in a receipt can pass for a verdict.

use anstyle::{AnsiColor, Style};

use super::Report;
use super::criteria::{Footing, Group, Row};
use crate::cli::console::{BAD, BOLD, DIM, GOOD, WARN};
use crate::goal::Verdict;

const WORD: Style = AnsiColor::Cyan.on_default().bold();
/// Past this many lines the verdict has scrolled away, so it is given again at the end.
const SCREEN: usize = 40;
const OUTPUT_LINES: usize = 8;

impl Report {
    /// With colour codes, which the console drops where they are not wanted.
    pub fn text(&self) -> String {
        let (sign, style) = match self.verdict {
            Verdict::Met => ('✓', GOOD),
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
        if !self.look.is_empty() {
            lines.push(format!("\n{WARN}Worth a look{WARN:#}"));
            lines.extend(self.look.iter().map(|note| format!("  - {note}")));
        }
        lines.extend(criteria(&self.groups));
        lines.push(format!("\n{BOLD}Guard{BOLD:#}"));
        lines.extend(
            self.losses
                .iter()
                .map(|loss| format!("  {BAD}!{BAD:#} {loss}")),
        );
        lines.extend(self.guard.iter().map(|line| format!("  {line}")));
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

fn criteria(groups: &[Group]) -> Vec<String> {
    let rows = groups.iter().flat_map(|group| &group.rows);
    let highest = rows.map(|row| row.number).max().unwrap_or(0);
    let width = highest.to_string().len();
    let (mut lines, mut last_output) = (Vec::new(), "");
    for group in groups {
        let style = match group.footing {
            Footing::Open => BAD,
            Footing::Attested | Footing::Accepted => WORD,
            Footing::Proven => GOOD,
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
    std::iter::once(reason).chain(cited).collect()
}
