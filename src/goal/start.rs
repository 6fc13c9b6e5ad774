//! Sealing a goal.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::attempts::Attempts;
use super::control::Options;
use super::live_brief::boxes_in;
use super::restart::carry_over;
use super::{Course, Goal, LastEvent, Locked, VERSION, Work};
use crate::brief::seal::Sentinel;
use crate::brief::{Brief, BriefFile, Criterion};
use crate::evidence::{Assessment, Reading, Standing, Status};
use crate::goal::config::Config;
use crate::host::Host;
use crate::judge::Opinions;
use crate::originals::Originals;
use crate::os::moment::Moment;
use crate::os::parallel::within;
use crate::os::path::real;
use crate::project::{Repository, root_of};
use crate::text::finding::Refusal;
use crate::text::{Source, code_line, digest, one_line};

/// How many of the brief's warnings the user is shown.
const MOST_WARNINGS: usize = 4;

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
pub(super) fn start(
    locked: &Locked,
    session: &Session,
    target: &Target,
    options: &Options,
) -> Result<Goal> {
    let (file, objective) = match target {
        Target::Brief(path, sentinel) => from_brief(path, *sentinel, session.cwd)?,
        Target::Objective(text) => from_objective(text, session.cwd)?,
    };
    file.ensure_root_exists()?;
    let store = locked.store;
    // A mistake there would hold up every stop, so it is pointed out while the user is present.
    let config = Config::load(&store.home.0, &file.root)?;
    let patience = if session.host.is_some() {
        config.budget()
    } else {
        Duration::from_secs(3600)
    };
    let mut goal = seal(file, objective, &store.session, session, options);
    goal.course.has_holdout =
        (goal.brief.as_deref()).is_some_and(|brief| store.home.has_holdout(brief));
    let (home, is_confirmed) = (store.home.clone(), options.confirm);
    let take_originals = move || {
        let mut goal = goal;
        let scope = goal.scope(&goal.root)?;
        let tree = scope.scan()?;
        let mut originals = Originals::take(&scope, &tree)?;
        goal.files = originals.fingerprint;
        let carried = carry_over(&home, &goal, (&scope, &tree), &mut originals, is_confirmed)?;
        goal.remarks.extend(carried.clone());
        goal.older_originals = carried;
        anyhow::Ok((goal, originals.to_bytes()?))
    };
    let (goal, originals) = within(
        Instant::now() + patience + Duration::from_secs(1),
        take_originals,
    )??;
    locked.write(&store.originals(goal.id()), &originals)?;
    Attempts::prune(&store.home);
    let attempts = Attempts::of(&store.home, &goal.root);
    attempts.record(store, &goal)?;
    for earlier in attempts.at_the_brief_of(&goal) {
        // One that another session still has may yet be resumed.
        if earlier.id != goal.id()
            && (earlier.store.folder == store.folder || earlier.current().is_none())
        {
            earlier.forget();
        }
    }
    Ok(goal)
}

fn seal(
    file: BriefFile,
    objective: String,
    id: &str,
    session: &Session,
    options: &Options,
) -> Goal {
    let BriefFile {
        path,
        root,
        source,
        brief,
    } = file;
    let budget = options.limits.over(&brief.settings);
    let unjudged = |criterion: &Criterion| {
        let status = if criterion.is_manual() {
            Status::Unattested
        } else {
            Status::NotRun
        };
        Standing::new(criterion.number, status, "no turn has ended yet")
    };
    let warnings = brief.findings.iter().take(MOST_WARNINGS).map(|finding| {
        let words = one_line(&format!("{}; {}", finding.message, finding.help), 300);
        format!("Warning, line {} of the brief: {words}", finding.place.line)
    });
    let more = (brief.findings.len() > MOST_WARNINGS)
        .then(|| "`goalify check` shows more warnings.".to_owned());
    let reading = Reading::begin(
        session.transcript,
        session.offset,
        session.cwd,
        budget.tokens.is_some(),
    );
    let commit = Repository::around(&root).and_then(|git| git.head());
    Goal {
        version: VERSION,
        session: id.to_owned(),
        host: session.host,
        objective,
        root,
        brief: path,
        brief_text: digest(&source.text),
        remarks: warnings.chain(more).collect(),
        assessment: Assessment {
            criteria: brief.criteria.iter().map(unjudged).collect(),
            ..Assessment::default()
        },
        criteria: brief.criteria,
        settings: brief.settings,
        open_tasks: brief.open_tasks,
        boxes: boxes_in(&source.text),
        allowed: Vec::new(),
        accepted: Vec::new(),
        is_signed_off: false,
        course: Course::new(budget),
        started: Moment::now(),
        judged: None,
        work: Work {
            commit_at_start: commit,
            ..Work::default()
        },
        files: None,
        left: Default::default(),
        was_edited: false,
        older_originals: None,
        next: None,
        last_words: None,
        history: Vec::new(),
        archived: None,
        transcript: session
            .transcript
            .map(|path| (path.to_owned(), reading.offset())),
        reading,
        opinions: Opinions::default(),
        last_event: LastEvent::default(),
    }
}

fn from_brief(path: &Path, sentinel: Option<Sentinel>, cwd: &Path) -> Result<(BriefFile, String)> {
    let file = BriefFile::open(path, cwd)?;
    if let Some(placeholder) = file.brief.placeholders.first() {
        return Err(Refusal::new(placeholder, &file.source).into());
    }
    ensure!(
        sentinel.is_none_or(
            |sentinel| sentinel == Sentinel::of(&file.brief.criteria, &file.brief.settings)
        ),
        "the condition is older than its brief, whose criteria or settings have changed; \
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
    let objective = code_line(text, LONGEST);
    let read = |items: &str| {
        let source = Source::new(
            "the objective",
            &format!("## Definition of done\n\n{items}"),
        );
        let brief =
            Brief::parse_plan(&source).map_err(|finding| Refusal::new(&finding, &source))?;
        anyhow::Ok((source, brief))
    };
    let (_, as_an_item) = read(&format!("- {objective}\n"))?;
    let checks = as_an_item.criteria.iter().flat_map(|item| &item.checks);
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
