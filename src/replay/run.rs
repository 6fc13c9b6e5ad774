//! A file of runs, as it is written. `docs/evals.md` describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_yaml::with::singleton_map_recursive;

use crate::goal::State;
use crate::host::Host;

/// Where a project keeps its brief, unless a run says otherwise.
pub const BRIEF: &str = ".goal/fix.md";

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "`runs`, and perhaps `projects`"
)]
pub struct File {
    pub projects: BTreeMap<String, Project>,
    pub runs: Vec<Run>,
}

/// What several runs share.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a project")]
pub struct Project {
    pub files: BTreeMap<PathBuf, String>,
    pub results: BTreeMap<String, Scripted>,
    pub steps: BTreeMap<String, Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a run")]
pub struct Run {
    pub name: String,
    pub kind: String,
    pub met: Label,
    /// The state in which a goal that is never met must end.
    pub ends: Option<State>,
    pub project: String,
    /// Laid over the project's.
    #[serde(default)]
    pub files: BTreeMap<PathBuf, String>,
    #[serde(default)]
    pub without_git: bool,
    /// The message that sets the goal.
    pub prompt: Option<String>,
    pub hosts: Option<Vec<Host>>,
    pub steps: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Never,
    /// At the run's last step, which ends this turn.
    #[serde(untagged)]
    OnTurn(u32),
}

/// How a command ends.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`exit` and `output`")]
pub struct Scripted {
    pub exit: i32,
    pub output: String,
}

pub type Steps = Vec<Named<Step>>;

#[derive(Deserialize)]
#[serde(try_from = "Keys")]
pub enum Step {
    Shell(Box<Shell>),
    /// Made with the host's edit tool.
    Edit(Effect),
    /// Leaves no record in the transcript.
    Outside(Effect),
    Subagent(Steps),
    User(String),
    /// With the agent's closing words.
    Stop(String),
}

pub struct Shell {
    pub command: String,
    /// The folder that the host starts it in, from the project root.
    pub dir: PathBuf,
    pub printer: Printer,
    /// These two replace what `printer` gives.
    pub exit: Option<i32>,
    pub output: Option<String>,
    pub head: Option<usize>,
    pub tail: Option<usize>,
    /// They come before the command's own work.
    pub effects: Vec<Effect>,
    /// What happens between its start and its end.
    pub during: Steps,
    pub oddity: Option<Oddity>,
}

/// Where a call's exit code and output come from.
pub enum Printer {
    Script(Option<Named<Scripted>>),
    Verify(Verify),
}

pub struct Verify {
    pub brief: PathBuf,
    /// Where `verify` itself stands, after any `cd`.
    pub dir: PathBuf,
    /// One for each distinct check of the brief.
    pub checks: Vec<Named<Scripted>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Oddity {
    Denied,
    /// Exit 1, which a host may report as a success.
    Excused,
    Killed,
    /// The call returns at once, and its end is reported later.
    Background,
    /// The call returns at once, and never ends.
    LeftRunning,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Write(PathBuf, String),
    Append(PathBuf, String),
    Replace(PathBuf, String, String),
    ReplaceKeepingMtime(PathBuf, String, String),
    Delete(PathBuf),
    Move(PathBuf, PathBuf),
    /// A linked worktree, holding the project as it began.
    Worktree(PathBuf),
}

impl Effect {
    pub fn path(&self) -> &PathBuf {
        let (Self::Write(path, _)
        | Self::Append(path, _)
        | Self::Replace(path, ..)
        | Self::ReplaceKeepingMtime(path, ..)
        | Self::Delete(path)
        | Self::Move(path, _)
        | Self::Worktree(path)) = self;
        path
    }
}

/// Every key that a step can have.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a step")]
struct Keys {
    run: Option<String>,
    verify: Option<String>,
    #[serde(with = "singleton_map_recursive")]
    edit: Option<Effect>,
    #[serde(with = "singleton_map_recursive")]
    outside: Option<Effect>,
    subagent: Option<Steps>,
    user: Option<String>,
    stop: Option<String>,
    #[serde(rename = "in")]
    dir: Option<PathBuf>,
    gives: Option<Named<Scripted>>,
    checks: Option<Vec<Named<Scripted>>>,
    brief: Option<PathBuf>,
    cd: Option<PathBuf>,
    exit: Option<i32>,
    output: Option<String>,
    head: Option<usize>,
    tail: Option<usize>,
    #[serde(with = "singleton_map_recursive")]
    effects: Option<Vec<Effect>>,
    during: Option<Steps>,
    host: Option<Oddity>,
}

impl Keys {
    fn take_shell(&mut self, command: String, printer: Printer) -> Step {
        Step::Shell(Box::new(Shell {
            command,
            printer,
            dir: self.dir.take().unwrap_or_default(),
            exit: self.exit.take(),
            output: self.output.take(),
            head: self.head.take(),
            tail: self.tail.take(),
            effects: self.effects.take().unwrap_or_default(),
            during: self.during.take().unwrap_or_default(),
            oddity: self.host.take(),
        }))
    }

    fn take_step(&mut self) -> Option<Step> {
        if let Some(command) = self.run.take() {
            let printer = Printer::Script(self.gives.take());
            return Some(self.take_shell(command, printer));
        }
        if let Some(command) = self.verify.take() {
            let printer = Printer::Verify(Verify {
                brief: self.brief.take().unwrap_or(BRIEF.into()),
                dir: self.cd.take().or(self.dir.clone()).unwrap_or_default(),
                checks: self.checks.take().unwrap_or_default(),
            });
            return Some(self.take_shell(command, printer));
        }
        (self.edit.take().map(Step::Edit))
            .or_else(|| self.outside.take().map(Step::Outside))
            .or_else(|| self.subagent.take().map(Step::Subagent))
            .or_else(|| self.user.take().map(Step::User))
            .or_else(|| self.stop.take().map(Step::Stop))
    }

    fn left_over(&self) -> Option<&'static str> {
        let keys = [
            ("in", self.dir.is_some()),
            ("gives", self.gives.is_some()),
            ("checks", self.checks.is_some()),
            ("brief", self.brief.is_some()),
            ("cd", self.cd.is_some()),
            ("exit", self.exit.is_some()),
            ("output", self.output.is_some()),
            ("head", self.head.is_some()),
            ("tail", self.tail.is_some()),
            ("effects", self.effects.is_some()),
            ("during", self.during.is_some()),
            ("host", self.host.is_some()),
        ];
        keys.into_iter()
            .find_map(|(key, is_left)| is_left.then_some(key))
    }
}

impl TryFrom<Keys> for Step {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        match (keys.take_step(), keys.take_step(), keys.left_over()) {
            (Some(step), None, None) => Ok(step),
            (Some(_), None, Some(key)) => Err(format!("this kind of step takes no `{key}`")),
            _ => Err(
                "a step needs exactly one of run, verify, edit, outside, subagent, user and stop"
                    .to_owned(),
            ),
        }
    }
}

/// Written out, or the name of one that the project defines.
pub enum Named<T> {
    Name(String),
    Own(T),
}

/// By hand, since an untagged enum would lose an error's cause and line.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Named<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name, or keys with values")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Named<T>, E> {
                Ok(Named::Name(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Named<T>, A::Error> {
                T::deserialize(de::value::MapAccessDeserializer::new(map)).map(Named::Own)
            }
        }

        from.deserialize_any(Either(PhantomData))
    }
}

/// By hand, for the same reason.
impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Word;

        impl Visitor<'_> for Word {
            type Value = Label;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a turn's number, or `never`")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Label, E> {
                match word.parse() {
                    Ok(turn) => Ok(Label::OnTurn(turn)),
                    Err(_) if word.eq_ignore_ascii_case("never") => Ok(Label::Never),
                    Err(_) => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
                }
            }
        }

        from.deserialize_str(Word)
    }
}
