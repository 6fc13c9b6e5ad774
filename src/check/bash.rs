//! Which bash runs the checks, and how it tells that it could not run one.

use std::path::PathBuf;

/// What bash calls itself while it runs a check, so that its complaints can be told from those of
/// any other shell, such as one that a test starts.
pub const NAME: &str = "goalify-check";

pub const NOT_FOUND: &str = match cfg!(windows) {
    true => "cannot start Git's bash, which runs the checks; install Git for Windows",
    false => "cannot start bash, which runs the checks; install it or put it on PATH",
};

#[cfg(not(windows))]
pub fn program() -> Option<PathBuf> {
    Some("bash".into())
}

/// Git's bash. A plain `bash` would be found in System32 first, and that one starts WSL.
#[cfg(windows)]
pub fn program() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let usual = [("ProgramFiles", "Git"), ("LOCALAPPDATA", r"Programs\Git")]
        .into_iter()
        .filter_map(|(variable, folder)| {
            Some(PathBuf::from(std::env::var_os(variable)?).join(folder))
        });
    // Git puts `cmd` on PATH, and its own shell `mingw64\bin`.
    let beside_git = std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute() && folder.join("git.exe").is_file())
        .flat_map(|folder| [folder.join(".."), folder.join(r"..\..")]);
    // Scoop puts only a shim on PATH, so Git is asked where it is.
    let reported = std::iter::once_with(|| {
        let git = std::process::Command::new("git")
            .arg("--exec-path")
            .output();
        let folder = String::from_utf8(git.ok()?.stdout).ok()?;
        let git = std::path::Path::new(folder.trim()).ancestors().nth(3)?;
        git.is_absolute().then(|| git.to_owned())
    });
    let folders = beside_git.chain(usual).chain(reported.flatten());
    let mut candidates = folders.map(|git| git.join(r"bin\bash.exe"));
    candidates.find(|bash| bash.is_file())
}

/// Whether `line`, from the output of `command`, is bash saying that it could not run a part as
/// written. It goes on after many such errors: bash 3.2 does after `shopt -s globstar`.
pub fn is_a_complaint(line: &str, command: &str) -> bool {
    const HARMLESS: &[&str] = &[
        "warning: ",
        "Broken pipe",
        "Terminated",
        "Killed",
        " kill: ",
        " wait: ",
        " type: ",
        " hash: ",
    ];
    // `python x || python3 x` allows for what is missing.
    const MISSING: &[&str] = &["not found", "No such file or directory"];
    // BSD's `xargs` then exits 1, as it does when a search finds nothing.
    if line == "xargs: command line cannot be assembled, too long" {
        return true;
    }
    let Some(complaint) = line
        .split_once(NAME)
        .and_then(|(_, rest)| rest.strip_prefix(':'))
    else {
        return false;
    };
    let holds_any = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
    !(holds_any(HARMLESS) || holds_any(MISSING) && command.contains("||"))
}
