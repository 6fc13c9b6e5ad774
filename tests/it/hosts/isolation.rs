//! Runs a test where a host can reach nothing but loopback, and leave no process behind.

use std::path::PathBuf;
use std::process::Command;
use std::sync::RwLock;

use clap::ValueEnum;
use goalify::host::Host;
use rustix::process::{getegid, geteuid};

use crate::world::{Ran, skip};

const INSIDE: &str = "GOALIFY_TEST_ISOLATED";

/// How much of a two-core machine a test uses.
#[derive(PartialEq)]
pub enum Cores {
    One,
    Both,
}

fn variable(host: Host) -> String {
    format!("{}_BIN", host.name().to_uppercase())
}

pub fn program(host: Host) -> Option<PathBuf> {
    goalify::setup::path_from_env(&variable(host))
}

/// Starts this test binary again in new network and PID namespaces, to run only the test `path`.
pub fn isolated(path: &str, host: &str, cores: Cores, test: fn(Host)) {
    static MACHINE: RwLock<()> = RwLock::new(());
    let (_, name) = path.split_once("::").unwrap();
    let host = Host::from_str(host, false).unwrap();
    if program(host).is_none() {
        return skip(&format!("{name}: {} is not set", variable(host)));
    }
    if std::env::var_os(INSIDE).is_some() {
        return test(host);
    }
    let _alone = (cores == Cores::Both).then(|| MACHINE.write());
    let _sharing = (cores == Cores::One).then(|| MACHINE.read());
    let mut unshare = Command::new("unshare");
    let mut as_user = Vec::new();
    if !geteuid().is_root() {
        // Root only to bring loopback up. Codex names a shared folder after the user's id.
        unshare.arg("--map-root-user");
        as_user = vec![
            "unshare".to_owned(),
            format!("--map-user={}", geteuid().as_raw()),
            format!("--map-group={}", getegid().as_raw()),
        ];
    }
    // The shell stays as process 1, to reap orphans.
    let script = r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit"#;
    unshare
        .args(["--net", "--pid", "--mount-proc", "--kill-child"])
        .args(["sh", "-c", script, "sh"])
        .args(as_user)
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", name, "--nocapture"])
        .env(INSIDE, "1")
        // Codex's sandbox may write to /tmp, so a HOME there would be no test of it.
        .env(
            "TMPDIR",
            std::env::var_os("TRIALS_DIR").unwrap_or("/var/tmp".into()),
        );
    let ran = Ran::from(unshare.output().expect("cannot start unshare")).exits(0);
    assert!(ran.stdout.contains("1 passed"), "{}", ran.stdout);
    print!("{}", ran.stdout);
}
