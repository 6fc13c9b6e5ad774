//! Scores as a table, as JSON and as JUnit XML.

use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::checklist::{Assertion, Judgement};
use super::recorded::Record;
use super::{Change, Score};
use crate::text::style::{BAD, BOLD, DIM, GOOD};
use crate::text::{fit_for_xml, one_line, printable};

const LINE_LIMIT: usize = 200;

pub struct Report<'a> {
    pub rows: Vec<Row<'a>>,
    pub changes: Vec<Change<'a>>,
    /// Show every assertion, with the passage that decided it.
    pub explain: bool,
}

pub struct Row<'a> {
    pub score: Score<'a>,
    pub record: Option<&'a Record>,
    /// Whether a later version is compared with this one, which then shows only the numbers
    /// of its failures.
    pub is_superseded: bool,
}

impl Row<'_> {
    /// As recorded, or with no record, passing everything.
    pub fn is_as_expected(&self) -> bool {
        let perfect = self.score.failed().is_empty();
        self.record
            .map_or(perfect, |record| record.matches(&self.score))
    }
}

impl Report<'_> {
    pub fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            skills: Vec<Skill<'a>>,
            changes: &'a [Change<'a>],
        }
        #[derive(Serialize)]
        struct Skill<'a> {
            path: &'a str,
            passed: usize,
            total: usize,
            failed: Vec<u32>,
            #[serde(skip_serializing_if = "Option::is_none")]
            recorded: Option<&'a Record>,
            #[serde(skip_serializing_if = "Option::is_none")]
            warning: Option<&'a str>,
            assertions: Vec<Item<'a>>,
        }
        #[derive(Serialize)]
        struct Item<'a> {
            number: u32,
            title: &'a str,
            passed: bool,
            #[serde(flatten)]
            judgement: &'a Judgement,
        }
        let skills = self.rows.iter().map(|Row { score, record, .. }| Skill {
            path: &score.version.path,
            passed: score.passed(),
            total: score.total(),
            failed: score.failed(),
            recorded: *record,
            warning: score.warning.as_deref(),
            assertions: (score.judgements.iter())
                .map(|(assertion, judgement)| Item {
                    number: assertion.number,
                    title: &assertion.title,
                    passed: judgement.passed(),
                    judgement,
                })
                .collect(),
        });
        Json {
            skills: skills.collect(),
            changes: &self.changes,
        }
    }

    /// A suite for each skill and a case for each assertion.
    pub fn junit(&self) -> Result<String> {
        let mut report = quick_junit::Report::new("goalify eval");
        for Row { score, .. } in &self.rows {
            let path = xml_text(&score.version.path);
            let mut suite = TestSuite::new(&path);
            for (assertion, judgement) in &score.judgements {
                let mut status = TestCaseStatus::success();
                if let Some(reason) = &judgement.reason {
                    status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                    status.set_message(xml_text(reason));
                    if let Some(quote) = &judgement.quote {
                        status.set_description(xml_text(&quote.to_string()));
                    }
                }
                let name = format!("{}. {}", assertion.number, xml_text(&assertion.title));
                let mut case = TestCase::new(name, status);
                case.set_classname(&path);
                suite.add_test_case(case);
            }
            report.add_test_suite(suite);
        }
        Ok(report.to_string()?)
    }

    fn table(&self, f: &mut Formatter) -> fmt::Result {
        let has_published = self
            .rows
            .iter()
            .any(|row| row.record.is_some_and(|r| r.published.is_some()));
        let cells = |row: &Row| {
            let Row { score, record, .. } = row;
            let published = record.and_then(|record| record.published);
            [
                one_line(&score.version.path, usize::MAX),
                format!("{}/{}", score.passed(), score.total()),
                published.map_or(String::new(), |passed| {
                    format!("{passed}/{}", score.total())
                }),
                ranges(&score.failed()),
            ]
        };
        let heading = [
            "Skill",
            "Score",
            if has_published { "Published" } else { "" },
            "Failing",
        ];
        let heading = heading.map(str::to_owned);
        let rows: Vec<[String; 4]> = self.rows.iter().map(cells).collect();
        let [skill_width, score_width, published_width] = [0, 1, 2].map(|column| {
            let widths = rows
                .iter()
                .chain([&heading])
                .map(|row| row[column].chars().count());
            widths
                .max()
                .filter(|&width| width > 0)
                .map_or(0, |width| width + 2)
        });
        let line = |[skill, score, published, failing]: &[String; 4], style: Style| {
            let score = format!("{style}{score:score_width$}{style:#}");
            format!("{skill:skill_width$}{score}{published:published_width$}{failing}")
        };
        write!(f, "{BOLD}{}{BOLD:#}", line(&heading, Style::new()))?;
        for (row, cells) in self.rows.iter().zip(&rows) {
            let style = if row.is_as_expected() { GOOD } else { BAD };
            write!(f, "\n{}", line(cells, style))?;
            if let Some(record) = row.record {
                if !record.note.is_empty() {
                    write!(f, "\n  {DIM}{}{DIM:#}", record.note)?;
                }
                if !record.matches(&row.score) {
                    let recorded = ranges(&record.failed);
                    write!(
                        f,
                        "\n  {BAD}differs from its record{BAD:#}, which fails {recorded}"
                    )?;
                }
            }
        }
        Ok(())
    }
}

impl Display for Report<'_> {
    /// The details come first, so that the table is what stays on the screen.
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for diff in self
            .changes
            .iter()
            .filter_map(|change| change.diff.as_ref())
        {
            if !diff.is_empty() {
                writeln!(f, "{}", printable(diff))?;
            }
        }
        for row in &self.rows {
            if !self.explain && (row.is_as_expected() || row.is_superseded) {
                continue;
            }
            writeln!(
                f,
                "{BOLD}{}{BOLD:#}",
                one_line(&row.score.version.path, usize::MAX)
            )?;
            for (assertion, judgement) in &row.score.judgements {
                if self.explain || !judgement.passed() {
                    detail(f, assertion, judgement)?;
                }
            }
            writeln!(f)?;
        }
        self.table(f)?;
        for change in &self.changes {
            let [from, to] = [change.from, change.to].map(|path| one_line(path, usize::MAX));
            write!(f, "\n\n{BOLD}{from} → {to}{BOLD:#}")?;
            write!(f, "\n  gained  {}", ranges(&change.gained))?;
            write!(f, "\n  lost    {}", ranges(&change.lost))?;
        }
        Ok(())
    }
}

fn detail(f: &mut Formatter, assertion: &Assertion, judgement: &Judgement) -> fmt::Result {
    let (style, word) = if judgement.passed() {
        (GOOD, "pass")
    } else {
        (BAD, "FAIL")
    };
    let title = one_line(&assertion.title, LINE_LIMIT);
    writeln!(
        f,
        "  {style}{word}{style:#} {:>3}  {title}",
        assertion.number
    )?;
    let quote = judgement.quote.as_ref().map(ToString::to_string);
    for line in judgement.reason.iter().chain(&quote) {
        writeln!(f, "            {DIM}{}{DIM:#}", one_line(line, LINE_LIMIT))?;
    }
    Ok(())
}

fn xml_text(text: &str) -> String {
    fit_for_xml(&one_line(text, usize::MAX))
}

/// `2, 25-42, 44`.
fn ranges(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    match numbers {
        [] => "none".to_owned(),
        _ => runs.collect::<Vec<_>>().join(", "),
    }
}
