//! The report as Markdown for a pull request.
//!
//! It has lists and no table, since renderers disagree on how a `|` in code is escaped.

use std::path::Path;

use super::Report;
use super::criteria::{Footing, Group, Row};
use super::doubts::DoubtView;
use super::prose::{Prose, code_span, fence};
use super::work::WorkView;
use crate::compare::Doubt;
use crate::goal::Verdict;
use crate::os::path::private_folders;
use crate::text::printable;
use crate::text::secrets::{MachinePaths, mask};
use crate::verify::Packet;

impl Report {
    pub fn markdown(&self) -> String {
        let mut top = vec![
            format!("- **Goal:** {}", inline(&self.objective)),
            format!("- **Why:** {}", inline(&self.because)),
        ];
        top.extend(
            self.next
                .iter()
                .map(|next| format!("- **Next:** {}", inline(next))),
        );
        let mut blocks = vec![
            format!("## {} {}", sign(self.verdict), self.headline),
            format!("**{}.**", self.tally),
            top.join("\n"),
        ];
        blocks.extend(self.doubts.iter().map(doubt));
        if !self.look.is_empty() {
            let notes = self.look.iter().map(|note| format!("- ⚠ {}", inline(note)));
            blocks.extend(["### Worth a look".to_owned(), lines(notes)]);
        }
        blocks.extend(self.groups.iter().map(group));
        blocks.extend(self.work.iter().flat_map(work));
        let losses = self
            .losses
            .iter()
            .map(|loss| format!("- **Not allowed:** {}", inline(loss)));
        let others = self
            .check_side
            .iter()
            .map(|line| format!("- {}", inline(line)));
        blocks.extend([
            "### Tests and settings".to_owned(),
            lines(losses.chain(others)),
        ]);
        let budget = self
            .budget
            .iter()
            .map(|meter| format!("- **Budget:** {}", meter.words));
        let facts = self
            .facts
            .iter()
            .map(|(name, value)| format!("- **{name}:** {}", inline(value)));
        blocks.extend(["### Run".to_owned(), lines(budget.chain(facts))]);
        blocks.join("\n\n")
    }
}

/// What `goalify verify --markdown` prints.
pub fn packet_markdown(packet: &Packet, verdict: Verdict, root: &Path) -> String {
    let paths = MachinePaths::new(private_folders([root.to_owned()].iter()));
    let shareable = |text: &str| paths.hide(&mask(text));
    let headline = match verdict {
        Verdict::Met if packet.findings.is_none() => "The checks pass",
        Verdict::Met if packet.doubts().is_empty() => "The checks pass, and show the work",
        Verdict::Met => "The checks pass, with doubts that are accepted",
        Verdict::Review => "Review: the checks pass, with doubts",
        _ if packet.results.is_empty() => "There is no check to run",
        _ => "A check fails",
    };
    let checks = packet
        .results
        .iter()
        .map(|result| format!("- {}", inline(&Prose::new(&shareable(&result.to_string())))));
    let mut blocks = vec![
        format!(
            "## {} {headline}",
            sign(if packet.passed() {
                verdict
            } else {
                Verdict::Failed
            })
        ),
        lines(checks),
    ];
    blocks.extend(packet.red_to_green());
    for result in packet.results.iter().filter(|result| result.miss.is_some()) {
        let end = printable(shareable(&result.tail).trim_end()).into_owned();
        blocks.push(folded(
            &format!("How check {} ended", result.number),
            &fenced("text", &end),
        ));
    }
    let doubts = packet.doubts().iter().map(|doubt| Doubt {
        detail: shareable(&doubt.detail),
        ..doubt.clone()
    });
    blocks.extend(
        DoubtView::all(&doubts.collect::<Vec<_>>(), &[])
            .iter()
            .map(doubt),
    );
    let changed = packet
        .findings
        .iter()
        .flat_map(|findings| &findings.changed)
        .filter(|file| file.check_side);
    let changed = lines(changed.map(|file| format!("- {}", inline(&super::work::file(file)))));
    blocks
        .extend((!changed.is_empty()).then(|| folded("Tests and settings that changed", &changed)));
    blocks.join("\n\n")
}

fn sign(verdict: Verdict) -> char {
    match verdict {
        Verdict::Met => '✅',
        Verdict::Review => '🔎',
        Verdict::NotMet => '⏳',
        Verdict::Failed => '❌',
    }
}

fn work(work: &WorkView) -> Vec<String> {
    let words = work
        .last_words
        .iter()
        .map(|words| ("The agent's last words", words));
    let facts = work.facts.iter().map(|(name, value)| (*name, value));
    let facts = facts
        .chain(words)
        .map(|(name, value)| format!("- **{name}:** {}", inline(value)));
    let files = lines(work.files.iter().map(|file| format!("- {}", inline(file))));
    let mut blocks = vec!["### What changed".to_owned(), lines(facts)];
    blocks.extend((!files.is_empty()).then(|| folded("The files of code", &files)));
    blocks
}

fn doubt(doubt: &DoubtView) -> String {
    let mut points = vec![format!("- **What:** {}", inline(&doubt.detail))];
    points.extend(
        doubt
            .explanation
            .iter()
            .map(|reason| format!("- **The agent says:** {}", inline(reason))),
    );
    for (label, names) in [("Tests", &doubt.tests), ("Files", &doubt.files)] {
        let names: Vec<_> = names.iter().map(inline).collect();
        points.extend((!names.is_empty()).then(|| format!("- **{label}:** {}", names.join(", "))));
    }
    let word = if doubt.is_accepted {
        "Accepted doubt"
    } else {
        "Doubt"
    };
    let mut blocks = vec![format!("### {word}: {}", doubt.kind), points.join("\n")];
    let diff = lines(doubt.diff.iter().map(|line| line.text.clone()));
    blocks.extend((!diff.is_empty()).then(|| folded("The diff", &fenced("diff", &diff))));
    blocks.join("\n\n")
}

fn fenced(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn group(group: &Group) -> String {
    let mut body = lines(group.rows.iter().map(|own| row(own, group.footing)));
    if group.is_folded {
        body = folded("Show them", &body);
    }
    let mut last_output = "";
    for row in group.rows.iter().filter(|_| group.footing == Footing::Open) {
        if !row.output.is_empty() && row.output != last_output {
            last_output = &row.output;
            let summary = format!("How the run behind criterion {} ended", row.number);
            body += "\n\n";
            body += &folded(&summary, &fenced("text", last_output));
        }
    }
    format!(
        "### {} ({}): {}\n\n{body}",
        group.title,
        group.rows.len(),
        group.meaning
    )
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}

/// No line starts with the receipt's text, so none of it can open a block.
fn row(row: &Row, footing: Footing) -> String {
    let status = match footing {
        Footing::Open => format!("**{}**", row.mark.word),
        _ => row.mark.word.clone(),
    };
    let title = format!(
        "- {} **{}.** {}",
        row.mark.sign,
        row.number,
        inline(&row.text)
    );
    let checks = row
        .checks
        .iter()
        .map(|check| format!("  - check: {}", inline(check)));
    let reason = format!("  - {status}: {}", inline(&row.reason));
    let cited = row
        .cited
        .iter()
        .map(|cited| format!("  - {}: {}", cited.kind, inline(&cited.value)));
    lines(
        [title]
            .into_iter()
            .chain(checks)
            .chain([reason])
            .chain(cited),
    )
}

fn inline(prose: &Prose) -> String {
    let mut markdown = String::new();
    for span in &prose.0 {
        if span.is_code {
            push_code(&mut markdown, &span.text);
            continue;
        }
        for (at, word) in span.text.split(' ').enumerate() {
            markdown.extend((at > 0).then_some(' '));
            if would_be_acted_on(word) {
                push_code(&mut markdown, word);
            } else {
                let escape = |c| {
                    "\\`*_[]<>&|~#"
                        .contains(c)
                        .then_some('\\')
                        .into_iter()
                        .chain([c])
                };
                markdown.extend(word.chars().flat_map(escape));
            }
        }
    }
    markdown
}

/// Two spans that touched would run their backticks together.
fn push_code(markdown: &mut String, code: &str) {
    markdown.extend(markdown.ends_with('`').then_some(' '));
    markdown.push_str(&code_span(code));
}

/// A forge finds mentions, addresses, issue numbers, formulas and emoji after it has taken out
/// the backslashes. Only in code does it leave them alone.
fn would_be_acted_on(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_numbered = |prefix| {
        let mut rests = word.split(prefix).skip(1);
        rests.any(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["@", "://", "www.", "$"]
        .iter()
        .any(|sign| word.contains(sign))
        || ["#", "!", "gh-"].into_iter().any(is_numbered)
        || word.matches(':').count() > 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(1024))]

        #[test]
        fn any_text_comes_back_as_the_same_text(text in r"([ \n`\\*_~|<>!\[\]()&;#@$:=a1-]|``|&lt;|<b>){0,24}") {
            let prose = Prose::new(&text);
            let markdown = format!("x {}", inline(&prose));
            let mut read = String::new();
            for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(text) => {
                        prop_assert!(!text.contains('@'), "{markdown}");
                        read += &text;
                    }
                    Event::Code(code) => read += &code,
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{other:?} in {markdown}"),
                }
            }
            let meant: String = prose.0.iter().map(|span| &*span.text).collect();
            prop_assert_eq!(read[1..].replace(' ', ""), meant.replace(' ', ""));
        }
    }
}
