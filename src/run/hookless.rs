//! An agent with no hook. Each time it exits, goalify runs `verify` and judges as the hook would.

use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

use super::child::{Child, Streams, shell};
use super::claims::{self, Call};
use super::sitting::Sitting;
use super::{lock, new_uuid};
use crate::compare::Scratch;
use crate::goal::control::{Control, Options, Verb};
use crate::goal::{Goal, Session, State, Store, Target};
use crate::hook::without_host;
use crate::host::caller::CLAIMS_VARIABLE;
use crate::host::headless::{Activity, Setback};
use crate::host::transcript::{Action, Completion, Ended};
use crate::os::moment::Moment;
use crate::text::{printable, shell_word};

/// `EX_TEMPFAIL`, by which a wrapper script can report a usage limit.
const TRY_LATER: i32 = 75;
const HOW_IT_WORKS: &str = "Exit when you are done: goalify then runs the checks itself. It cannot see \
    your commands, so a claim must cite a test or a file. If you have no shell, print the claim's \
    command as a line of its own.";

/// A call of `goalify verify` that has ended.
struct Verified {
    call: Call,
    began: Moment,
    status: ExitStatus,
    packet: String,
}

/// Goes on with `earlier`, or else sets a goal. `None` if the user clears it.
pub fn follow(sitting: &mut Sitting, script: &str, earlier: Option<Goal>) -> Result<Option<Goal>> {
    let mut goal = earlier.map_or_else(|| set_goal(sitting), Ok)?;
    sitting.record.begin(&goal)?;
    let store = sitting.run.home.store(&goal.session);
    (sitting.audience).activity(Activity::Session(goal.session.clone()));
    let mut packet = String::new();
    while goal.state() == State::Active {
        sitting.audience.standing(&goal);
        let scratch = Scratch::open(goal.id()).context("cannot write under TMPDIR; change it")?;
        let claims_file = scratch.folder.join("claims");
        let prompt = without_host::prompt(&goal, &sitting.run.cwd);
        let prompt = format!("{prompt}\n{HOW_IT_WORKS}\n{}", printable(&packet));
        let Some(mut turn) = take_a_turn(sitting, script, &prompt, &claims_file)? else {
            break;
        };
        turn.claims.extend(claims::made(&claims_file));
        let verified = goal.has_checks().then(|| verify(sitting, &goal));
        let verified = verified.transpose()?;
        if let Some(verified) = &verified {
            packet = format!("\nThe checks printed:\n{}", verified.packet);
        }
        let Some(judged) = judge(&store, goal.id(), turn, verified)? else {
            return Ok(None);
        };
        let _ = std::fs::remove_file(claims_file);
        goal = judged;
    }
    Ok(Some(goal))
}

fn set_goal(sitting: &mut Sitting) -> Result<Goal> {
    let run = sitting.run;
    let store = run.home.store(&new_uuid());
    let control = Control {
        verb: Verb::Set(Target::Brief(sitting.item.path.clone(), None)),
        options: Options {
            limits: run.limits,
            confirm: run.is_confirmed,
            ..Options::default()
        },
    };
    let session = Session {
        host: None,
        cwd: &run.cwd,
        transcript: None,
        offset: None,
    };
    let locked = lock(&store)?;
    let mut goal = (control.apply(&locked, &session, None)?).context("no goal was set")?;
    if goal.course.budget.tokens.take().is_some() {
        let words = "The tokens of --agent cannot be counted, so only the turns are limited.";
        sitting.audience.remark(words);
    }
    locked.save(&goal)?;
    Ok(goal)
}

#[derive(Default)]
struct Turn {
    claims: Vec<Call>,
    last_words: String,
}

/// `None` if a usage limit outlasts our patience.
fn take_a_turn(
    sitting: &mut Sitting,
    script: &str,
    prompt: &str,
    claims_file: &Path,
) -> Result<Option<Turn>> {
    let mut turn = Turn::default();
    loop {
        let mut command = shell(script)?;
        command.env("GOALIFY_PROMPT", prompt);
        command.env(CLAIMS_VARIABLE, claims_file);
        let child = Child::start(command, prompt, Streams::Both, Some(&sitting.lock))?;
        let status = child.follow(|line| {
            let line = anstream::adapter::strip_str(&line).to_string();
            turn.claims.extend(claims::printed(&line, prompt));
            if !line.trim().is_empty() {
                turn.last_words.clone_from(&line);
                sitting.audience.activity(Activity::Says(line));
            }
        })?;
        ensure!(
            !matches!(status.code(), Some(126 | 127)),
            "the shell could not run the agent ({status}); correct --agent, and repeat the command"
        );
        if status.code() != Some(TRY_LATER) {
            if !status.success() {
                (sitting.audience).remark(&format!("The agent has failed ({status})."));
            }
            sitting.patience.model_answered();
            return Ok(Some(turn));
        }
        if !sitting.wait_out(Setback::UsageLimit(None))? {
            return Ok(None);
        }
    }
}

fn verify(sitting: &mut Sitting, goal: &Goal) -> Result<Verified> {
    let call = Call {
        command: format!("goalify verify --session {}", shell_word(&goal.session)),
        cwd: Some(goal.root.clone()),
    };
    (sitting.audience).activity(Activity::Runs(call.command.clone()));
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["verify", "--session", &goal.session]);
    command.current_dir(&goal.root);
    command.env("GOALIFY_HOME", std::path::absolute(&sitting.run.home.0)?);
    let (began, mut packet) = (Moment::now(), String::new());
    let child = Child::start(command, "", Streams::Output, Some(&sitting.lock))?;
    let status =
        child.follow(|line| packet += &format!("{}\n", anstream::adapter::strip_str(&line)))?;
    Ok(Verified {
        call,
        began,
        status,
        packet,
    })
}

/// The goal is read again, since the user may have paused, loosened or cleared it during the turn.
fn judge(store: &Store, id: u64, turn: Turn, verified: Option<Verified>) -> Result<Option<Goal>> {
    let locked = lock(store)?;
    let Some(mut goal) = locked.load()?.filter(|goal| goal.id() == id) else {
        return Ok(None);
    };
    let (terms, reading) = goal.terms_and_reading();
    let mut add = |Call { command, cwd }, began, ending, output: String| {
        let ended = Ended {
            ending,
            output: output.into(),
            ..Ended::default()
        };
        reading.add_call(&terms, Action::Shell { command, cwd }, began, ended);
    };
    let began = verified.as_ref().map_or_else(Moment::now, |one| one.began);
    for claim in turn.claims {
        add(claim, began, Completion::Exited(0), String::new());
    }
    if let Some(verified) = verified {
        let ending = (verified.status.code()).map_or(Completion::Killed, Completion::Exited);
        add(verified.call, began, ending, verified.packet);
    }
    goal.note_last_words(&turn.last_words);
    match goal.state() {
        State::Active => without_host::stop(&locked, &mut goal)?,
        _ => locked.save(&goal)?,
    }
    Ok(Some(goal))
}
