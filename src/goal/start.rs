//! Sealing a goal.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Course, Goal, LastEvent, Locked, Start, VERSION};
use crate::brief::Brief;
use crate::condition::Limits;
use crate::config::Config;
use crate::evidence::{Assessment, Reading, Standing, Status};
use crate::finding::Refusal;
use crate::host::Host;
use crate::judge::Opinions;
use crate::moment::Moment;
use crate::project::{BriefFile, real, root_of};
use crate::seal::{Sentinel, digest};
use crate::text::{Source, one_line};
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// With the sentinel of the condition that named it, if one did.
    Brief(PathBuf, Option<Sentinel>),
    Objective(String),
}

/// What is known of the session that a goal is set in.
pub struct Session<'a> {
    pub host: Option<Host>,
    pub cwd: &'a Path,
    pub transcript: Option<&'a Path>,
    /// Where in the transcript the goal began, if not at its end.
    pub offset: Option<u64>,
}

/// Records all that a goal needs but `goal.json`, which the caller saves.
pub fn start(locked: &Locked, session: &Session, target: &Target, limits: Limits) -> Result<Goal> {
    let (file, objective) = match target {
        Target::Brief(path, sentinel) => from_brief(path, *sentinel, session.cwd)?,
        Target::Objective(text) => from_objective(text, session.cwd)?,
    };
    file.ensure_root_exists()?;
    // A mistake there would hold up every stop, so it is pointed out while the user is present.
    Config::load(&locked.store.home.0, &file.root)?;
    let BriefFile {
        path,
        root,
        source,
        brief,
    } = file;
    let budget = limits.over(&brief.settings);
    let unjudged = |criterion: &crate::brief::Criterion| match criterion.is_manual() {
        true => Standing::new(
            criterion.number,
            Status::Unattested,
            "no turn has ended yet",
        ),
        false => Standing::new(criterion.number, Status::NotRun, "no turn has ended yet"),
    };
    let place = [Some(&root), path.as_ref()].map(|path| path.map(|p| p.to_string_lossy()));
    let tree = Tree::scan(&root, path.as_deref())?;
    let goal = Goal {
        version: VERSION,
        session: locked.store.session.clone(),
        host: session.host,
        key: format!("{:016x}", digest(&(place, &objective))),
        objective,
        root,
        brief: path,
        brief_text: digest(&source.text),
        assessment: Assessment {
            criteria: brief.criteria.iter().map(unjudged).collect(),
            ..Assessment::default()
        },
        criteria: brief.criteria,
        settings: brief.settings,
        allowed: Vec::new(),
        accepted: Vec::new(),
        course: Course::new(budget),
        started: Moment::now(),
        files_at_start: tree.files.len(),
        judged: None,
        history: Vec::new(),
        archived: None,
        reading: Reading::begin(
            session.transcript,
            session.offset,
            session.cwd,
            budget.tokens.is_some(),
        ),
        tool_calls: 0,
        opinions: Opinions::default(),
        last_event: LastEvent::default(),
    };
    Start::record(locked, &goal, &tree)?;
    locked.write(&locked.store.sealed_brief(&goal), source.text.as_bytes())?;
    Ok(goal)
}

fn from_brief(path: &Path, sentinel: Option<Sentinel>, cwd: &Path) -> Result<(BriefFile, String)> {
    let file = BriefFile::open(path, cwd)?;
    ensure!(
        sentinel.is_none_or(|sentinel| sentinel == Sentinel::of(&file.brief.criteria)),
        "the condition is older than its brief, whose criteria have changed; \
         print a new one with `goalify {}`",
        crate::text::shell_word(&file.source.name)
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let objective = one_line(file.brief.title.as_deref().unwrap_or(&name), 200);
    Ok((file, objective))
}

/// An objective becomes a brief: a check for each command in it, then itself as a manual criterion.
fn from_objective(text: &str, cwd: &Path) -> Result<(BriefFile, String)> {
    const LONGEST: usize = crate::condition::CAP;
    let length = text.chars().count();
    ensure!(
        length <= LONGEST,
        "an objective is limited to {LONGEST} characters (got {length}); put it in a brief"
    );
    let objective = one_line(text, LONGEST);
    let read = |items: &str| {
        let source = Source::new(
            "the objective",
            &format!("## Definition of done\n\n{items}"),
        );
        let brief = Brief::parse(&source).map_err(|finding| Refusal::new(&finding, &source))?;
        anyhow::Ok((source, brief))
    };
    let checks_in = |item: String| {
        let criteria = read(&item)
            .map(|(_, brief)| brief.criteria)
            .unwrap_or_default();
        criteria.into_iter().flat_map(|criterion| criterion.checks)
    };
    let checks = checks_in(format!("- {objective}\n"));
    let mut items: String = checks
        .map(|check| format!("- Check: {}.\n", check.explicit_form()))
        .collect();
    items += &format!("- Manual: {objective}\n");
    let (source, mut brief) = read(&items)?;
    if let Some(last) = brief.criteria.last_mut().filter(|last| last.is_manual()) {
        last.text.clone_from(&objective);
    }
    let root = root_of(&real(cwd));
    Ok((
        BriefFile {
            path: None,
            root,
            source,
            brief,
        },
        objective,
    ))
}
