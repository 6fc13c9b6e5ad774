//! Sees the exit status of each search and each stage of a pipe, which a check's own status hides.
//!
//! `! grep -E 'TODO(' src` exits 0 although `grep` could not search, and so does
//! `! make | grep warning` when `make` fails. So `rewrite` has each such command report its status
//! on a pipe of its own, and [`Watch::termination`] judges those. Only the check's own words are
//! rewritten, so a project's scripts run as they always do.

mod rewrite;

use super::{Miss, Termination};

/// A command whose status is reported.
struct Watched {
    /// The same for the stages of one pipe, which are kept in order.
    pipe: usize,
    purpose: Purpose,
    /// Of its runs so far. In a loop there may be many.
    last: Option<u8>,
    highest: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Search,
    /// `xargs grep` or `find -exec grep`, which has one status for "no match" and for an error.
    /// The searches that it starts are watched by themselves.
    StartsSearches,
    /// It may exit 1 or 2 having done its job, as a linter does that has findings.
    Reports,
    /// When it fails its output is not whole, as with `cat` or a build.
    Produces,
}

/// The status of a program that wrote to a closed pipe.
const PIPE_CLOSED: u8 = 141;

#[derive(Default)]
pub struct Watch {
    commands: Vec<Watched>,
}

impl Watch {
    /// Takes one report: the command's index, a space and its status.
    pub fn note(&mut self, report: &str) {
        let Some((index, status)) = report.split_once(' ') else {
            return;
        };
        if let (Ok(index), Ok(status)) = (index.parse::<usize>(), status.parse())
            && let Some(command) = self.commands.get_mut(index)
        {
            command.last = Some(status);
            command.highest = command.highest.max(status);
        }
    }

    /// How a check that exited with `code` really ended.
    pub fn termination(&self, code: i32) -> Termination {
        let mut pipes = self.commands.chunk_by(|a, b| a.pipe == b.pipe);
        let any = |purpose, status| {
            (self.commands.iter()).any(|c| c.purpose == purpose && c.highest == status)
        };
        match pipes.find_map(fault_in) {
            Some(miss) => Termination::Faulted(miss),
            // `xargs grep` exits 123 where `grep` alone would exit 1.
            None if code == 123 && any(Purpose::StartsSearches, 123) && any(Purpose::Search, 1) => {
                Termination::Exited(1)
            }
            None => Termination::Exited(code),
        }
    }
}

fn fault_in(pipe: &[Watched]) -> Option<Miss> {
    let searches =
        |stage: &Watched| matches!(stage.purpose, Purpose::Search | Purpose::StartsSearches);
    let search = pipe.iter().rposition(searches);
    let has_matched = search.is_some_and(|at| pipe[at].last == Some(0));
    pipe.iter().enumerate().find_map(|(at, stage)| {
        // `until curl … | grep -q ok` may fail many times before it succeeds.
        let status = if has_matched {
            stage.last?
        } else {
            stage.highest
        };
        let feeds_a_search = search > Some(at);
        match (stage.purpose, status) {
            (_, 0) => None,
            (_, 126 | 127) => Some(Miss::CouldNotRun),
            (_, PIPE_CLOSED) => feeds_a_search.then_some(Miss::PipeClosed),
            (Purpose::Search, 2..) => Some(Miss::SearchFailed),
            (_, 129..=159) => Some(Miss::Killed),
            _ if !feeds_a_search => None,
            // `pipefail` has made a failure of the match, which `!` or `if` would take for none.
            _ if has_matched => Some(Miss::Exited(status.into())),
            (Purpose::Search | Purpose::StartsSearches, _) | (Purpose::Reports, 1 | 2) => None,
            _ => Some(Miss::FailedBeforeSearch),
        }
    })
}
