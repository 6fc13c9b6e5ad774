//! A temporary project and HOME, and the commands that run there.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::{NamedTempFile, TempDir};

use crate::check::bash;
use crate::os::path::real;
use crate::os::process::{Interrupted, ProcessTree, was_interrupted};

/// Only there to end a command that hangs.
const PATIENCE: Duration = Duration::from_secs(600);

const GIT_CONFIG: &str = "[user]\nname = Dev\nemail = dev@example.invalid\n";

/// Where toolchains are found, and their usual places in the user's HOME.
const TOOLCHAINS: [(&str, &str); 5] = [
    ("RUSTUP_HOME", ".rustup"),
    ("CARGO_HOME", ".cargo"),
    ("PYENV_ROOT", ".pyenv"),
    ("GOPATH", "go"),
    ("GOCACHE", ".cache/go-build"),
];

/// What programs need in order to start on Windows.
const SYSTEM: [&str; 4] = ["SystemRoot", "ComSpec", "PATHEXT", "ProgramFiles"];

pub struct Scratch {
    _folder: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    temporary: PathBuf,
}

/// How a command ended, and both its streams.
pub struct Ran {
    pub code: i32,
    pub output: String,
}

impl Scratch {
    pub fn with(files: &BTreeMap<String, String>) -> Result<Self> {
        let folder = TempDir::with_prefix("goalify-trial-")?;
        let [home, project, temporary] =
            ["home", "acme", "tmp"].map(|name| real(folder.path()).join(name));
        for path in [&home, &project, &temporary] {
            fs_err::create_dir(path)?;
        }
        fs_err::write(home.join(".gitconfig"), GIT_CONFIG)?;
        fs_err::write(home.join(".npmrc"), "update-notifier=false\n")?;
        for (name, text) in files {
            let path = project.join(name);
            fs_err::create_dir_all(path.parent().unwrap_or(&project))?;
            fs_err::write(&path, text)?;
            #[cfg(unix)]
            if text.starts_with("#!") {
                use std::os::unix::fs::PermissionsExt;
                fs_err::set_permissions(&path, std::fs::Permissions::from_mode(0o755))?;
            }
        }
        Ok(Self {
            _folder: folder,
            home,
            project,
            temporary,
        })
    }

    /// Runs `script` under bash, with these variables added.
    pub fn shell(&self, script: &str, variables: &[(&str, &str)]) -> Result<Ran> {
        let bash = bash::program().context("cannot find bash; install Git for Windows")?;
        let mut command = self.command(&bash)?;
        // On Windows bash halves the backslashes in an argument.
        command.args(["-c", r#"eval "$TRIAL_STEP""#]);
        command.env("TRIAL_STEP", script);
        command.envs(variables.iter().copied());
        self.run(command, "").with_context(|| format!("`{script}`"))
    }

    /// `program` in the project, with this goalify first on PATH and nothing of the user's settings.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let own = real(&std::env::current_exe()?).with_file_name("");
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::iter::once(own).chain(std::env::split_paths(&inherited));
        let toolchains = TOOLCHAINS.into_iter().filter_map(|(name, usual)| {
            let usual = || Some(std::env::home_dir()?.join(usual).into_os_string());
            Some((name, std::env::var_os(name).or_else(usual)?))
        });
        let system = (SYSTEM.into_iter()).filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(program);
        command
            .current_dir(&self.project)
            .env_clear()
            .envs(toolchains.chain(system))
            .envs(["HOME", "USERPROFILE"].map(|name| (name, &self.home)))
            .envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, &self.temporary)))
            .env("PATH", std::env::join_paths(path)?)
            .env("LANG", "C.UTF-8");
        Ok(command)
    }

    /// Waits for `command`, and ends whatever it leaves running.
    pub fn run(&self, mut command: Command, input: &str) -> Result<Ran> {
        let mut stdin = tempfile::tempfile_in(&self.temporary)?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let log = NamedTempFile::new_in(&self.temporary)?;
        let writer = || log.as_file().try_clone();
        command.stdin(stdin).stdout(writer()?).stderr(writer()?);
        let program = command.get_program().display().to_string();
        let mut tree = ProcessTree::spawn_without_terminal(command)
            .with_context(|| format!("cannot start {program}; put it on PATH"))?;
        let started = Instant::now();
        while tree.try_wait()?.is_none() && !was_interrupted() && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(2));
        }
        let status = tree.try_wait()?;
        tree.end();
        match status {
            _ if was_interrupted() => Err(Interrupted.into()),
            None => bail!("it ran for 10 minutes; give a command that ends"),
            Some(status) => Ok(Ran {
                code: status.code().unwrap_or(128),
                output: String::from_utf8_lossy(&fs_err::read(log.path())?)
                    .trim()
                    .to_owned(),
            }),
        }
    }
}
