//! A project, generated or cloned, with a session in it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use goalify::host::Host;
use serde_json::Value;

use crate::timing::Job;
use crate::writer::{Request, SESSION, Tool, Writer};

pub const CHECK: &str = "grep -q fast speed.txt";
pub const VERIFY: [&str; 2] = ["verify", ".goal/brief.md"];
pub const BRIEF: &str =
    "# Speed up the export\n\n## Definition of done\n\n- [ ] `grep -q fast speed.txt` passes\n";
const IGNORED: &str = "node_modules/\ndist/\ncoverage/\n*.log\n.env\n.env.*\n!.env.example\n*.tsbuildinfo\n\
                       npm-debug.log*\n.idea/\n*.sw[op]\n/tmp\n**/.cache\n";

/// Nothing in it is deleted before the end of the run. Soon after many deletions, which no
/// session makes, ext4 can take a millisecond to create a file.
pub const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/side-by-side");

pub fn unused_place() -> PathBuf {
    static USED: AtomicUsize = AtomicUsize::new(0);
    let number = USED.fetch_add(1, Ordering::Relaxed);
    Path::new(SCRATCH).join(format!("{}-{number}", std::process::id()))
}

pub struct Project {
    pub home: PathBuf,
    pub root: PathBuf,
    pub host: Host,
}

impl Project {
    /// A git repository of 2 KB JavaScript files, half of them tests.
    pub fn generated(files: usize, host: Host) -> Self {
        let project = Self::empty(host);
        project.write_files("src", files);
        project.write(".gitignore", IGNORED);
        project.write("package.json", r#"{"scripts": {"test": "node --test"}}"#);
        project.shell("git init -q");
        project.committed()
    }

    pub fn cloned(repository: &Path) -> Self {
        let project = Self::empty(Host::Claude);
        project
            .job("git", &["clone", "-q", repository.to_str().unwrap(), "."])
            .run();
        project.committed()
    }

    fn empty(host: Host) -> Self {
        let home = unused_place();
        let root = home.join("project");
        let project = Self { home, root, host };
        project.write(
            "../.gitconfig",
            "[user]\nname = Dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n",
        );
        project.write("../events.jsonl", "");
        fs::create_dir_all(project.home.join("tmp")).unwrap();
        project
    }

    fn committed(self) -> Self {
        self.write(".goal/brief.md", BRIEF);
        self.write("speed.txt", "slow\n");
        self.shell("git add -A && git commit -qm start && sleep 1 && git status && sync");
        self
    }

    pub fn in_a_worktree(self) -> Self {
        self.shell("git worktree add -q ../worktree");
        let root = self.home.join("worktree");
        Self { root, ..self }
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn write_files(&self, folder: &str, files: usize) {
        for number in 0..files {
            let test = |n| {
                format!(
                    "test('case {number}.{n}', () => {{\n  assert.equal(convert(load({n})).total, {n});\n}});\n"
                )
            };
            let function = |n| {
                format!(
                    "export function step{number}x{n}(row) {{\n  return {{ ...row, total: {n} }};\n}}\n\n"
                )
            };
            let (ending, text): (_, String) = match number % 2 {
                0 => ("test.js", (0..26).map(test).collect()),
                _ => ("js", (0..26).map(function).collect()),
            };
            self.write(
                format!(
                    "{folder}/part{}/unit{}/f{number}.{ending}",
                    number / 400,
                    number / 20
                ),
                &text,
            );
        }
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_goalify")).with_file_name(program);
        let ours =
            std::env::var_os("GOALIFY_BIN_DIR").map_or(built, |dir| Path::new(&dir).join(program));
        let mut command = Command::new(if ours.exists() {
            &ours
        } else {
            Path::new(program)
        });
        command.args(args).current_dir(&self.root).env_clear();
        command
            .env("HOME", &self.home)
            .env("TMPDIR", self.home.join("tmp"));
        command.env("PATH", "/usr/bin:/bin:/usr/local/bin");
        command
    }

    pub fn job<'a>(&'a self, program: &'a str, args: &'a [&str]) -> Job<'a> {
        Job::new(move || self.command(program, args))
    }

    pub fn shell(&self, line: &str) -> String {
        let output = self.command("sh", &["-c", line]).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Only Copilot CLI needs it to have this name.
    pub fn transcript(&self) -> PathBuf {
        self.home.join("events.jsonl")
    }

    fn writer(&self) -> Writer<'_> {
        Writer {
            host: self.host,
            root: &self.root,
        }
    }

    pub fn hook(&self, request: Request) -> Job<'_> {
        let event = self.writer().event(request, &self.transcript());
        Job::new(|| self.command("goal-hook", &["--host", self.host.name()])).given(event)
    }

    pub fn start(&self, options: &str) -> Job<'_> {
        let forget = || _ = fs::rename(self.home.join(".goalify"), unused_place());
        let prompt = format!("goalify goal .goal/brief.md {options}");
        self.hook(Request::Prompt(&prompt))
            .after(forget)
            .printing("Goal · 0/8")
    }

    /// A stop that finds the goal as it is now, however often it is run.
    pub fn stop(&self, prints: &'static str) -> Job<'_> {
        let (home, saved) = (self.home.join(".goalify"), unused_place());
        self.shell(&format!("cp -a ~/.goalify '{}'", saved.display()));
        let reset = move || {
            let _ = fs::rename(
                self.root.join(".goal/done/brief.md"),
                self.root.join(".goal/brief.md"),
            );
            let _ = fs::rename(self.root.join(".goal/done"), unused_place());
            fs::rename(&home, unused_place()).unwrap();
            // Links keep the replaced files from being freed.
            self.shell(&format!(
                "cp -al '{}' ~/.goalify && sync ~/.goalify/sessions/{SESSION}",
                saved.display()
            ));
        };
        self.hook(Request::Stop).after(reset).printing(prints)
    }

    /// Adds at least `bytes` of an agent's work to a transcript.
    pub fn work(&self, transcript: &Path, bytes: u64) {
        fs::create_dir_all(transcript.parent().unwrap()).unwrap();
        let mut rounds = 0..;
        let mut file = BufWriter::new(appending(transcript));
        while transcript.metadata().unwrap().len() < bytes {
            add(
                &mut file,
                self.writer().round(rounds.next().unwrap(), CHECK),
            );
        }
    }

    /// The agent runs goalify.
    pub fn run(&self, args: &[&str]) {
        let output = self.command("goalify", args).output().unwrap();
        let (line, id) = (format!("goalify {}", args.join(" ")), unused_place());
        let (printed, code) = (
            String::from_utf8_lossy(&output.stdout),
            output.status.code().unwrap(),
        );
        let call = self
            .writer()
            .call(&id.to_string_lossy(), Tool::Shell(&line), &printed, code);
        add(&mut appending(&self.transcript()), call);
    }

    /// The agent sees the check fail, does the work, and sees it pass.
    pub fn do_the_work(&self) {
        self.run(&VERIFY);
        self.write("speed.txt", "fast\n");
        self.run(&VERIFY);
    }

    pub fn close_the_turn(&self) {
        let mut file = appending(&self.transcript());
        add(&mut file, self.writer().closing());
        file.sync_all().unwrap();
    }
}

pub fn appending(path: &Path) -> File {
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .unwrap()
}

fn add(file: &mut impl Write, records: Vec<Value>) {
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    file.write_all(lines.as_bytes()).unwrap();
}
