//! Links release builds statically on Linux with glibc. Loading shared libraries is a third
//! of the cost of starting a process, and the hook starts on every turn of every session.
//!
//! `-C target-feature=+crt-static` would do the same, but it breaks proc-macros unless
//! `--target` is given, and `cargo install` reads no flags from a package.

use std::env::var;
use std::path::PathBuf;
use std::process::Command;

use super::instruct;

/// What the standard library asks the linker for, and the archives that stand in for each.
const LIBRARIES: [(&str, &[&str]); 3] = [
    ("gcc_s", &["libgcc_eh.a", "libgcc.a"]),
    ("c", &["libc.a", "libgcc_eh.a", "libgcc.a"]),
    ("m", &["libm.a"]),
];

pub fn statically_if_possible() {
    instruct("rerun-if-env-changed=GOALIFY_DYNAMIC");
    let is = |name, wanted: &str| var(name).is_ok_and(|value| value == wanted);
    let is_wanted = is("PROFILE", "release") && var("GOALIFY_DYNAMIC").is_err();
    let is_native =
        var("HOST").is_ok_and(|host| host.ends_with("-linux-gnu") && is("TARGET", &host));
    if is_wanted && is_native && link_statically().is_none() {
        instruct(
            "warning=glibc's static library is not installed, so goal-hook will start a little more slowly",
        );
    }
}

/// Puts a linker script in front of each shared library, which names the archives instead.
fn link_statically() -> Option<()> {
    let folder = PathBuf::from(var("OUT_DIR").ok()?);
    find("rcrt1.o")?;
    for (library, archives) in LIBRARIES {
        let paths: Vec<_> = archives
            .iter()
            .map(|name| find(name))
            .collect::<Option<_>>()?;
        let script = format!("GROUP ( \"{}\" )\n", paths.join("\" \""));
        std::fs::write(folder.join(format!("lib{library}.a")), script).ok()?;
    }
    // Before 2.34, glibc kept threads in a library of their own, which would stay shared.
    let is_merged = std::fs::metadata(find("libpthread.a")?).ok()?.len() < 1024;
    is_merged.then(|| {
        instruct(&format!("rustc-link-arg-bins=-L{}", folder.display()));
        // At a fixed address there are no relocations to apply at each start.
        instruct("rustc-link-arg-bins=-no-pie");
        instruct("rustc-link-arg-bins=-static");
    })
}

fn find(file: &str) -> Option<String> {
    let output = Command::new("cc")
        .arg(format!("-print-file-name={file}"))
        .output()
        .ok()?;
    let path = String::from_utf8(output.stdout).ok()?.trim().to_owned();
    path.starts_with('/').then_some(path)
}
