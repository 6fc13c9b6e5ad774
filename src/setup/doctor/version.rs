//! Asks a host for its version.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use semver::Version;

use super::{Check, Topic};
use crate::setup::hosts::Setup;
use crate::setup::programs;

const PATIENCE: Duration = Duration::from_secs(20);

pub fn check(setup: &dyn Setup) -> Check {
    let name = setup.host().name();
    let Some(program) = programs::find(name) else {
        let fix = format!("`goalify run` needs it; install {}", setup.host().title());
        return Check::warning(Topic::Version, format!("{name} is not on PATH"), fix);
    };
    let tested = setup.tested_version();
    match ask(setup, &program) {
        Ok(found) if found < tested => Check::warning(
            Topic::Version,
            format!("{found} is older than {tested}, which goalify is tested with"),
            format!("update {}", setup.host().title()),
        ),
        Ok(found) => Check::ok(Topic::Version, format!("{found} at {}", program.display())),
        Err(error) => Check::warning(
            Topic::Version,
            format!("`{name} --version` failed: {error:#}"),
            "run it yourself to see why",
        ),
    }
}

fn ask(setup: &dyn Setup, program: &Path) -> Result<Version> {
    // Some hosts write to their settings folder even to answer this.
    let scratch = tempfile::tempdir()?;
    let mut output = tempfile::tempfile()?;
    let moved = setup
        .folder_variables()
        .iter()
        .map(|name| (name, scratch.path()));
    let mut child = Command::new(program)
        .arg("--version")
        .envs(moved)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline {
            child.kill()?;
            bail!("no answer in {} s", PATIENCE.as_secs());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut text = String::new();
    output.rewind()?;
    output.take(4096).read_to_string(&mut text)?;
    let mut words = text.split_whitespace();
    let version = words.find_map(|word| word.trim_matches(['v', '.']).parse().ok());
    version.context("it printed no version")
}
