//! Whether the evidence that a claim cites holds.

use std::path::{Path, PathBuf};

use super::Now;
use super::checks::{Checks, Finding};
use crate::brief::Expect;
use crate::evidence::claim::Evidence;
use crate::evidence::freshness::{Excuse, Freshness};
use crate::evidence::packet::is_verify;
use crate::evidence::write::{Write, key};
use crate::evidence::{Cited, Ledger, Rule, Standing, Status};
use crate::project::tidy;
use crate::secrets::mask;
use crate::shell::{cannot_fail, trace};
use crate::text::one_line;
use crate::tree::relative;
use crate::verify::Logs;

pub struct Attestations<'a> {
    pub ledger: &'a Ledger,
    pub now: &'a Now<'a>,
    pub root: &'a Path,
    pub checks: &'a Checks<'a>,
    pub freshness: &'a Freshness<'a>,
}

impl Attestations<'_> {
    pub fn standing(&self, number: usize) -> Standing {
        let claims = &self.ledger.claims;
        let Some((claim, dir)) = claims.done.get(&number) else {
            let reason = match claims.misdirected {
                true => "the claim did not name it with --criterion",
                false => "no claim has cited evidence for it",
            };
            return Standing::new(number, Status::Unattested, reason);
        };
        let mut standing = Standing::new(number, Status::Attested, claim.reason.clone());
        for evidence in &claim.evidence {
            let (evidence, finding) = match evidence {
                Evidence::File(path) => self.file(path, dir.as_deref()),
                Evidence::Command(command) => (
                    Evidence::Command(mask(command)),
                    self.command(command, evidence),
                ),
                Evidence::Test(name) => (evidence.clone(), self.test(name, evidence)),
            };
            if finding.status != Status::Proven && self.freshness.terms.applies(Rule::ClaimEvidence)
            {
                let reason = format!(
                    "the cited {} {}",
                    one_line(&evidence.to_string(), 120),
                    finding.words
                );
                return Standing::new(number, Status::Unattested, reason);
            }
            standing.evidence.push(Cited {
                evidence,
                output: finding.output,
            });
        }
        standing
    }

    /// The evidence comes back with the file's path from the root.
    fn file(&self, cited: &str, dir: Option<&Path>) -> (Evidence, Finding) {
        let without_line =
            cited.trim_end_matches(|c: char| c.is_ascii_digit() || "-:#L".contains(c));
        let without_line = without_line.to_owned();
        let has_line = cited[without_line.len()..].starts_with([':', '#']);
        let names = [Some(cited), has_line.then_some(&*without_line)];
        let bases = dir.into_iter().chain([self.root]);
        let places = bases.flat_map(|base| {
            names
                .iter()
                .flatten()
                .map(move |name| tidy(&base.join(name)))
        });
        let places: Vec<PathBuf> = places
            .map(|path| self.freshness.terms.resolve(&path))
            .collect();
        let doubts: Vec<_> = places
            .iter()
            .map(|path| (path, self.doubt_about(path)))
            .collect();
        let best = doubts
            .iter()
            .min_by_key(|(path, doubt)| (doubt.is_some(), !path.exists()));
        match best {
            Some((path, None)) => {
                let path = relative(self.root, path).unwrap_or_else(|| cited.to_owned());
                (Evidence::File(path), Finding::new(Status::Proven, ""))
            }
            _ => {
                let doubt = best.and_then(|(_, doubt)| *doubt).unwrap_or_default();
                (
                    Evidence::File(cited.to_owned()),
                    Finding::new(Status::Failed, doubt),
                )
            }
        }
    }

    fn doubt_about(&self, path: &Path) -> Option<&'static str> {
        if !path.starts_with(self.root) {
            return Some("is outside the project");
        }
        if Some(path) == self.freshness.terms.brief {
            return Some("is the brief itself");
        }
        match self.now.workspace.zip(self.freshness.tree) {
            Some((workspace, tree)) => workspace.doubt_about(tree, path),
            None if self.freshness.facts.has_written(path) => None,
            None => Some("is not written anywhere in the transcript"),
        }
    }

    fn command(&self, command: &str, evidence: &Evidence) -> Finding {
        if let Some(finding) = self.checks.sealed(command) {
            return finding.clone();
        }
        let words: Vec<_> = command.split_whitespace().collect();
        let asks_a_version = matches!(words[..], [tool, "--version" | "-v" | "-V" | "version"] if !tool.contains('/'));
        if asks_a_version || cannot_fail(command).is_some() {
            return Finding::new(Status::Failed, "cannot fail, so it shows nothing");
        }
        if trace(command, None).is_some_and(|steps| steps.iter().any(is_verify)) {
            let passed = self
                .checks
                .fresh_packet()
                .filter(|p| p.seal.passed() && p.seal.total > 0);
            return match passed {
                Some(_) => Finding::new(Status::Proven, ""),
                None => Finding::new(Status::Failed, "has no fresh pass of any check"),
            };
        }
        self.cited_run(evidence).unwrap_or_else(|| {
            Finding::new(
                Status::NotRun,
                "was not seen to run; run it exactly so, with no pipe",
            )
        })
    }

    fn test(&self, name: &str, evidence: &Evidence) -> Finding {
        let in_logs = || {
            let packet = self.checks.fresh_packet()?;
            let (logs, workspace) = packet.logs.as_deref().zip(self.now.workspace)?;
            let mut passed = (1..=packet.seal.total).filter(|n| !packet.seal.failed.include(*n));
            passed.find(|number| workspace.log_shows(&Logs::file(logs, *number), name))
        };
        match self.cited_run(evidence) {
            Some(finding) if finding.status == Status::Proven => finding,
            _ if in_logs().is_some() => Finding::new(Status::Proven, ""),
            other => other.unwrap_or_else(|| {
                Finding::new(
                    Status::NotRun,
                    "does not show as passed in the output of a passing run",
                )
            }),
        }
    }

    fn cited_run(&self, evidence: &Evidence) -> Option<Finding> {
        let cited = &self.ledger.claims.cited;
        let mut excused = Vec::new();
        for (evidence, runs) in cited {
            if let Evidence::Command(command) = evidence {
                let steps = trace(command, None).unwrap_or_default();
                excused.extend(steps.iter().map(|step| Excuse {
                    program: key(step),
                    until: None,
                }));
            }
            let span = runs.result.as_ref().map(|run| run.span);
            let writes = self.freshness.facts.writes.iter();
            let programs = writes
                .filter(|write| Some(write.span) == span)
                .filter_map(Write::program);
            let until = span.map(|span| span.end);
            excused.extend(programs.map(|program| Excuse { program, until }));
        }
        let (_, runs) = cited.iter().find(|(known, _)| known == evidence)?;
        let run = runs.result.as_ref().or(runs.masked.as_ref())?;
        Some(self.checks.of_run(run, &Expect::Success, &excused))
    }
}
