//! A scratch HOME with a project in it. No test sees the real HOME or environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use goalify::check::bash;
use goalify::os::path::real;
use proptest::test_runner::{Config, RngSeed, contextualize_config};
use tempfile::TempDir;

pub struct World {
    _scratch: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

/// The folder that holds `goalify` and `goal-hook`.
pub fn binaries() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_goalify")).parent().unwrap()
}

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Default for World {
    fn default() -> Self {
        Self::named("acme")
    }
}

impl World {
    /// A world whose project folder has this name.
    pub fn named(project: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let home = real(scratch.path());
        let project = home.join(project);
        std::fs::create_dir_all(home.join("tmp")).unwrap();
        std::fs::create_dir_all(&project).unwrap();
        let identity = "[user]\nname = Dev\nemail = dev@example.invalid\n";
        std::fs::write(home.join(".gitconfig"), identity).unwrap();
        Self {
            _scratch: scratch,
            home,
            project,
        }
    }

    /// Writes a file, relative to the project unless `path` is absolute.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.project.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// `program`, to be run in the project with an otherwise empty environment.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(binaries().into()).chain(std::env::split_paths(&inherited));
        let path: OsString = std::env::join_paths(folders).unwrap();
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.project)
            .env_clear()
            .env("HOME", &self.home)
            .env("TMPDIR", self.home.join("tmp"))
            .env("PATH", path);
        if cfg!(windows) {
            let needed = ["SystemRoot", "ComSpec", "PATHEXT", "ProgramFiles"];
            command
                .envs(needed.map(|name| (name, std::env::var_os(name).unwrap_or_default())))
                .env("USERPROFILE", &self.home)
                .env("TMP", self.home.join("tmp"));
        }
        command
    }

    pub fn goalify(&self, args: &[&str]) -> Ran {
        self.goalify_with_stdin(args, "")
    }

    pub fn goalify_with_stdin(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
        self.pipe("goalify", args, stdin)
    }

    /// Runs one of our binaries with this standard input.
    pub fn pipe(&self, binary: &str, args: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(binaries().join(binary)));
        let output = command.args(args).write_stdin(stdin).output();
        output.unwrap().into()
    }

    pub fn bash(&self, script: &str) -> Ran {
        let output = self
            .command(bash::program().unwrap())
            .args(["-c", script])
            .output();
        output.unwrap().into()
    }

    /// Makes the project a git repository with everything committed.
    pub fn commit(&self) -> &Self {
        self.bash("git init -q && git add -A && git commit -qm start")
            .exits(0);
        self
    }
}

/// Says that a test did nothing. It is not `eprintln!`, which libtest hides when a test passes.
pub fn skip(why: &str) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("SKIP: {why}\n").as_bytes()).unwrap();
}

/// The same cases on every run. For a long run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.
pub fn seeded(cases: u32) -> Config {
    contextualize_config(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}
