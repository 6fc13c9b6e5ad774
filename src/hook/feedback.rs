//! What the agent is told: what is open, why, and the exact command to run next.

use std::path::Path;

use crate::brief::BriefFile;
use crate::brief::seal::{checks_digest, distinct_checks};
use crate::evidence::Status;
use crate::goal::{Goal, words};
use crate::host::powershell::path_word;
use crate::host::protocol::FEEDBACK;
use crate::os::path::with_slashes;
use crate::project::working_root;
use crate::text::{code_line, one_line, printable, shell_word, shorten_list};
use crate::verify::Standard;

/// How a briefing begins.
pub const GOAL_IS_SET: &str = "the user has set a goal, and you cannot finish until it is met";

/// The commands that settle a goal, spelled so that they work from where the agent is.
pub struct Commands {
    program: String,
    verify: String,
    /// Whether `verify` is pointed at the goal, since the brief no longer has its checks.
    is_brief_altered: bool,
}

impl Commands {
    pub fn new(goal: &Goal, cwd: &Path) -> Self {
        let word = |path: &Path| path_word(&with_slashes(path));
        let sealed = checks_digest(&distinct_checks(&goal.criteria));
        let (here, packet) = (working_root(&goal.root, cwd), goal.reading.ledger.packet());
        let root = match &goal.assessment.worktree {
            Some(worktree) => worktree,
            // A packet from here has not counted, so another would not either.
            None if packet.is_some_and(|(_, root)| root == here) => &goal.root,
            None => &here,
        };
        let on_disk = goal
            .brief
            .as_deref()
            .and_then(|path| BriefFile::open(path, cwd).ok());
        let intact =
            on_disk.filter(|file| checks_digest(&distinct_checks(&file.brief.criteria)) == sealed);
        let program = program(goal).map_or_else(|| "goalify".to_owned(), |path| word(&path));
        let mut verify = vec![program.clone(), "verify".to_owned()];
        verify.extend(
            intact
                .as_ref()
                .and_then(|file| file.path.as_deref())
                .map(word),
        );
        if intact.is_none()
            || packet.is_some_and(|(seal, _)| seal.standard != Standard::Goal(goal.standard()))
        {
            verify.push(format!("--session {}", shell_word(&goal.session)));
        }
        if intact.as_ref().map_or(&here, |file| &file.root) != root {
            verify.push(format!("--root {}", word(root)));
        }
        Self {
            verify: verify.join(" "),
            program,
            is_brief_altered: intact.is_none() && goal.brief.is_some(),
        }
    }
}

/// The `goalify` beside this hook, if there is none on our PATH or on the agent's.
fn program(goal: &Goal) -> Option<std::path::PathBuf> {
    let name = format!("goalify{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path = std::env::split_paths(&folders).any(|folder| folder.join(&name).is_file());
    if is_on_path && !goal.reading.ledger.lacks_goalify() {
        return None;
    }
    let beside = std::env::current_exe().ok()?.with_file_name(name);
    beside.is_file().then_some(beside)
}

/// The whole goal, for an agent that is starting on it or has lost its context.
pub fn briefing(goal: &Goal, commands: &Commands) -> String {
    const MOST_LISTED: usize = 30;
    let objective = one_line(&goal.objective, 1000);
    let mut lines = vec![format!("{FEEDBACK}{GOAL_IS_SET}: {objective}")];
    lines.extend(goal.brief.iter().map(|path| {
        format!(
            "Read the brief at {} and do the work that it describes.",
            path.display()
        )
    }));
    lines.push("The criteria are sealed, so editing the brief does not change them:".to_owned());
    let standings = goal.criteria.iter().zip(&goal.assessment.criteria);
    lines.extend(standings.take(MOST_LISTED).map(|(criterion, standing)| {
        let kind = match (goal.judged, criterion.is_manual()) {
            (Some(_), _) => standing.status.to_string(),
            (None, true) => "manual".to_owned(),
            (None, false) => "check".to_owned(),
        };
        format!(
            "{}. ({kind}) {}",
            criterion.number,
            code_line(criterion.unlabelled(), 160)
        )
    }));
    let unlisted = goal.criteria.len().saturating_sub(MOST_LISTED);
    lines.extend((unlisted > 0).then(|| format!("… and {unlisted} more, in the brief.")));
    if goal.judged.is_some() {
        lines.push("Open at the last stop:".to_owned());
        lines.extend(
            words::open_points(&goal.assessment, 4)
                .iter()
                .map(|point| format!("- {point}")),
        );
    }
    if goal.has_checks() {
        let rule = "The original tests and settings must pass on your code too, and some check must fail without your \
                    work. Running the command below before your first edit shows which.";
        lines.push(rule.to_owned());
    }
    lines.push(format!(
        "Budget: {}. A turn ends each time you stop.",
        words::budget(goal)
    ));
    finish(lines, goal, commands, goal.has_checks())
}

/// The reason for a block.
pub fn sent_back(goal: &Goal, commands: &Commands) -> String {
    let mut lines = vec![format!(
        "{FEEDBACK}the goal is not met ({}): {}",
        words::budget(goal),
        one_line(&goal.objective, 200)
    )];
    lines.extend(
        words::open_points(&goal.assessment, 8)
            .iter()
            .map(|point| format!("- {point}")),
    );
    if !goal.assessment.losses.is_empty() {
        lines.push("Restore what is protected. Only the user can let it stand, with `goalify goal --allow GLOB`.".to_owned());
    }
    let mut needs_a_run = goal.has_checks() && !goal.checks_pass();
    for doubt in goal
        .assessment
        .doubts
        .iter()
        .filter(|doubt| doubt.is_open())
    {
        needs_a_run |= goal.has_checks();
        lines.push(format!(
            "For {}: {}. If that would be wrong, say why, and the user will review it:",
            doubt.kind,
            doubt.remedy()
        ));
        lines.push(format!(
            "  {} claim explain {} --reason 'WHY'",
            commands.program, doubt.kind
        ));
    }
    finish(lines, goal, commands, needs_a_run)
}

fn finish(mut lines: Vec<String>, goal: &Goal, commands: &Commands, needs_a_run: bool) -> String {
    let Commands {
        program,
        verify,
        is_brief_altered,
    } = commands;
    if *is_brief_altered {
        lines.push("The brief has been changed or moved since the goal began. The sealed checks still stand.".to_owned());
    }
    if needs_a_run {
        lines.push(
            "Once your last edit is made, run this as a call of its own and let it finish:"
                .to_owned(),
        );
        lines.push(format!("  {verify}"));
    }
    if needs_a_run && goal.reading.ledger.lacks_goalify() {
        lines.push(
            "If your shell cannot run that either, run each check by itself, with no pipe."
                .to_owned(),
        );
    }
    let unattested = goal
        .assessment
        .open()
        .filter(|standing| standing.status == Status::Unattested);
    let numbers: Vec<_> = unattested.map(|standing| standing.number).collect();
    if let Some(first) = numbers.first() {
        let (which, option) = match goal.brief {
            Some(_) => (
                format!("each manual criterion ({})", shorten_list(&numbers, 30)),
                format!(" --criterion {first}"),
            ),
            None => ("the objective".to_owned(), String::new()),
        };
        lines.push(format!("When it is done, claim {which}. Cite a test that fails without your work; failing that, a file that you wrote (file:PATH) or a command that passed (command:CMD):"));
        lines.push(format!(
            "  {program} claim done{option} --reason 'WHAT YOU DID' --evidence test:NAME"
        ));
    }
    lines.push(format!(
        "If it cannot be done, say so and stop: {program} claim blocked --reason 'WHY'"
    ));
    if goal.course.is_last_turn() {
        lines.push("This is the last turn, so wrap up: finish what you can, run the checks, and report what is left.".to_owned());
    }
    printable(&lines.join("\n")).into_owned()
}
