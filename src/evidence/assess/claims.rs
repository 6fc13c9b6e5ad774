//! Whether the evidence that a claim cites holds, and whether a test witnesses its criterion.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::checks::{Checks, Finding};
use crate::brief::Expect;
use crate::check::test_output::is_named;
use crate::evidence::claim::Evidence;
use crate::evidence::packet_call::is_verify;
use crate::evidence::{Cited, Standing, Status};
use crate::os::path::{real, resolve};
use crate::project::tree::relative;
use crate::shell::{cannot_fail, trace};
use crate::text::one_line;
use crate::text::secrets::mask;

pub struct Attestations<'a> {
    checks: &'a Checks<'a>,
    /// The tests that have not yet witnessed a criterion.
    witnesses: BTreeSet<&'a String>,
}

impl<'a> Attestations<'a> {
    pub fn new(checks: &'a Checks) -> Self {
        let witnesses = checks
            .details()
            .into_iter()
            .flat_map(|details| &details.findings.witnesses);
        Self {
            checks,
            witnesses: witnesses.collect(),
        }
    }

    pub fn standing(&mut self, number: usize) -> Standing {
        let claims = &self.checks.ledger.claims;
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
            if finding.status != Status::Proven {
                let reason = format!(
                    "the cited {} {}",
                    one_line(&evidence.to_string(), 120),
                    finding.words
                );
                return Standing::new(number, Status::Unattested, reason);
            }
            let output = finding.output;
            standing.evidence.push(Cited { evidence, output });
        }
        if claim
            .evidence
            .iter()
            .any(|evidence| self.take_witness(evidence))
        {
            standing.status = Status::Witnessed;
        }
        standing
    }

    /// One test witnesses one criterion, however many cases it has.
    fn take_witness(&mut self, evidence: &Evidence) -> bool {
        let before = self.witnesses.len();
        if let Evidence::Test(name) = evidence {
            self.witnesses.retain(|test| !is_named(test, name));
        }
        self.witnesses.len() < before
    }

    /// The evidence comes back with the file's path from the root.
    fn file(&self, cited: &str, dir: Option<&Path>) -> (Evidence, Finding) {
        let Checks { terms, root, .. } = self.checks;
        let without_line =
            cited.trim_end_matches(|c: char| c.is_ascii_digit() || "-:#L".contains(c));
        let has_line = cited[without_line.len()..].starts_with([':', '#']);
        let names = [Some(cited), has_line.then_some(without_line)];
        let places = dir.into_iter().chain([*root]).flat_map(|base| {
            names
                .iter()
                .flatten()
                .map(move |name| terms.resolve(&resolve(base, name)))
        });
        let faults = places.map(|path| (self.fault_of(&path), path));
        let best =
            faults.min_by_key(|(fault, path): &(_, PathBuf)| (fault.is_some(), !path.exists()));
        match best {
            Some((None, path)) => {
                let path = relative(root, &path).unwrap_or_else(|| cited.to_owned());
                (Evidence::File(path), Finding::new(Status::Proven, ""))
            }
            _ => {
                let fault = best.and_then(|(fault, _)| fault).unwrap_or_default();
                (
                    Evidence::File(cited.to_owned()),
                    Finding::new(Status::Failed, fault),
                )
            }
        }
    }

    /// Why a file is no evidence of work done, if it is not.
    fn fault_of(&self, path: &Path) -> Option<&'static str> {
        let Checks {
            terms,
            ledger,
            root,
            project,
            ..
        } = self.checks;
        if Some(path) == terms.brief {
            return Some("is the brief itself");
        }
        let Some(project) = project else {
            return match path.starts_with(root) {
                true => (!ledger.facts.has_written(path))
                    .then_some("is not written anywhere in the transcript"),
                false => Some("is outside the project"),
            };
        };
        let (path, top) = (real(path), &project.tree.top);
        match path.metadata() {
            _ if !path.starts_with(top) || path.starts_with(top.join(".git")) => {
                Some("is outside the project")
            }
            Err(_) => Some("does not exist"),
            Ok(found) if !found.is_file() || found.len() == 0 => {
                Some("is not a file with anything in it")
            }
            Ok(_) => {
                (!(project.is_written)(&path)).then_some("has not changed since the goal began")
            }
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
            return match self.checks.passing_packet() {
                Some(_) => Finding::new(Status::Proven, ""),
                None => Finding::new(Status::Failed, "has no fresh pass of any check"),
            };
        }
        let unseen = || {
            Finding::new(
                Status::NotRun,
                "was not seen to run; run it exactly so, with no pipe",
            )
        };
        self.cited_run(evidence).unwrap_or_else(unseen)
    }

    fn test(&self, name: &str, evidence: &Evidence) -> Finding {
        let details = self.checks.details().into_iter();
        let mut passed = details.flat_map(|details| {
            details
                .passed_tests
                .iter()
                .chain(&details.findings.witnesses)
        });
        if passed.any(|test| is_named(test, name)) {
            return Finding::new(Status::Proven, "");
        }
        let unseen = || {
            Finding::new(
                Status::NotRun,
                "does not show as passed in the output of a passing run",
            )
        };
        self.cited_run(evidence).unwrap_or_else(unseen)
    }

    fn cited_run(&self, evidence: &Evidence) -> Option<Finding> {
        let cited = &self.checks.ledger.claims.cited;
        let programs = cited
            .iter()
            .filter_map(|(_, runs)| runs.result.as_ref())
            .flat_map(|run| run.programs.clone());
        let (_, runs) = cited.iter().find(|(known, _)| known == evidence)?;
        let run = runs.result.as_ref().or(runs.masked.as_ref())?;
        Some(
            self.checks
                .of_run(run, &Expect::Success, &programs.collect::<Vec<_>>()),
        )
    }
}
