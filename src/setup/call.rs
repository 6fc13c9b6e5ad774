//! The shell line by which a host runs `goal-hook`. It must block nothing when the program is
//! gone: a bare call would exit 127, which Gemini CLI reads as "block" and Copilot CLI as "deny".
//! The absence is reported once a session, so a teammate without goalify is told but not nagged.

use std::path::Path;

use super::hosts::{HOOK_PROGRAM, Subscription};
use crate::host::Host;
use crate::host::powershell::{Dialect, first_string, quote};
use crate::text::shell_word;

const NOT_FOUND: &str = "goalify: goal-hook was not found, so goals are not enforced";

pub struct Call<'a> {
    /// An absolute path, or [`HOOK_PROGRAM`] to look it up on PATH.
    pub program: &'a str,
    pub host: Host,
    pub subscription: &'a Subscription,
}

impl Call<'_> {
    /// The line to install. A path is for this machine, but a project's settings go to any.
    pub fn line(&self) -> String {
        match Dialect::NATIVE {
            _ if self.program == HOOK_PROGRAM => self.portable(),
            Dialect::Posix => self.posix(),
            Dialect::PowerShell => self.powershell(),
        }
    }

    /// Every line that install may have written.
    pub fn known_lines(&self) -> [String; 3] {
        [self.posix(), self.powershell(), self.portable()]
    }

    fn reports_absence(&self) -> bool {
        self.subscription.event == Subscription::SESSION_START.event
    }

    /// Uses shell built-ins only. Codex's trust covers this text, so a change to it makes every
    /// user approve the hooks again.
    fn posix(&self) -> String {
        let (word, host) = (shell_word(self.program), self.host.name());
        let exists = match self.program {
            HOOK_PROGRAM => format!("command -v {word} >/dev/null"),
            _ => format!("test -x {word}"),
        };
        let (exec, otherwise) = if self.reports_absence() {
            ("exec ", format!("echo '{NOT_FOUND}' >&2; exit 1"))
        } else if self.host.protocol().failure_denies_the_call() {
            ("", "exit 0".to_owned())
        } else {
            ("exec ", "exit 0".to_owned())
        };
        format!("{exists} && {exec}{word} --host {host}; {otherwise}")
    }

    /// Avoids `&&`, which Windows PowerShell 5.1 lacks, and `$`, which Gemini CLI expands.
    fn powershell(&self) -> String {
        let (word, host) = (quote(self.program), self.host.name());
        let exists = match self.program {
            HOOK_PROGRAM => format!("Get-Command {word} -ErrorAction Ignore"),
            _ => format!("Test-Path -LiteralPath {word}"),
        };
        let otherwise = match self.reports_absence() {
            true => format!(" else {{ [Console]::Error.WriteLine('{NOT_FOUND}'); exit 1 }}"),
            false => String::new(),
        };
        format!("if ({exists}) {{ & {word} --host {host} }}{otherwise}; exit 0")
    }

    /// Both lines in one. To a POSIX shell `\'` is a plain quote mark and `#` starts a comment.
    /// To PowerShell that mark opens a string, which holds the POSIX line and is thrown away.
    fn portable(&self) -> String {
        // Quotes would end that string early, and the only quoted text needs none.
        let posix = self.posix().replace('\'', "");
        let powershell = self.powershell();
        format!("echo \\' >/dev/null; {posix} # ' | Out-Null; {powershell}")
    }
}

/// The `goal-hook` that a line in the form of [`Call::powershell`] runs for `host`.
pub fn powershell_program(line: &str, host: Host) -> Option<String> {
    let program = first_string(line.strip_prefix("if (Test-Path")?)?;
    let is_hook = Path::new(&program).file_stem() == Some(HOOK_PROGRAM.as_ref());
    (is_hook && line.contains(&format!(" --host {} ", host.name()))).then_some(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_powershell_line_gives_its_program_back() {
        let program = "C:/Users/O'Neil’s $x/goal-hook.exe";
        let (host, subscription) = (Host::Codex, &Subscription::to("Stop"));
        let line = Call {
            program,
            host,
            subscription,
        }
        .powershell();
        assert_eq!(powershell_program(&line, host).as_deref(), Some(program));
        assert_eq!(powershell_program(&line, Host::Gemini), None);
    }

    #[cfg(unix)]
    #[test]
    fn powershell_runs_the_line_for_an_odd_path() {
        let Some(pwsh) = std::env::var_os("PWSH_BIN") else {
            return eprintln!("SKIP: PWSH_BIN is not set");
        };
        let home = tempfile::tempdir().unwrap();
        let hook = home.path().join("it's [my] $HOME’s goal-hook");
        let (program, subscription) = (hook.to_str().unwrap(), &Subscription::to("Stop"));
        let line = Call {
            program,
            host: Host::Codex,
            subscription,
        }
        .powershell();
        let run = || {
            let mut command = std::process::Command::new(&pwsh);
            command.env_clear().env("HOME", home.path()).envs([
                ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
                ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ]);
            let ran = command
                .args(["-NoProfile", "-Command", &line])
                .output()
                .unwrap();
            assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
            ran.stdout
        };
        assert_eq!(run(), b"");
        std::os::unix::fs::symlink("/bin/echo", &hook).unwrap();
        assert_eq!(run(), b"--host codex\n");
    }
}
