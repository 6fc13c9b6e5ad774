//! A generated project with a session in it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::writer::{self, Call, End, Entry, Request, Session, Tool};
use goalify::host::Host;
use goalify::os::moment::Moment;

use crate::timing::Job;

const BRIEF: &str = "# Speed up the export\n\nThe export is slow.\n\n## Definition of done\n\n\
                     - [ ] `test -f package.json` passes\n";
const IGNORED: &str = "node_modules/\ndist/\ncoverage/\n*.log\n.env\n.env.*\n!.env.example\n*.tsbuildinfo\n\
                       npm-debug.log*\n.idea/\n*.sw[op]\n/tmp\n**/.cache\n";
pub const CHECK: &str = "test -f package.json";
pub const VERIFY: &str = "goalify verify .goal/brief.md";

/// Nothing in it is deleted before the end of the run. Soon after many deletions, which no
/// session makes, ext4 can take a millisecond to create a file.
pub const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/side-by-side");

fn unused_place() -> PathBuf {
    static USED: AtomicUsize = AtomicUsize::new(0);
    Path::new(SCRATCH).join(format!(
        "{}-{}",
        std::process::id(),
        USED.fetch_add(1, Ordering::Relaxed)
    ))
}

pub struct Project {
    home: PathBuf,
    pub root: PathBuf,
    host: Host,
    session: Session,
}

impl Project {
    /// A git repository of 2 KB JavaScript files, 20 to a folder. One in ten holds tests.
    pub fn new(files: usize, host: Host) -> Self {
        let home = unused_place();
        let root = home.join("project");
        let write = |path: &Path, text: &str| {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        };
        for number in 0..files {
            let folder = PathBuf::from(format!("src/part{}/unit{}", number / 400, number / 20));
            let test = |n| {
                format!(
                    "test('case {number}.{n}', () => {{\n  const row = load({n});\n  assert.equal(convert(row).total, {n});\n}});\n"
                )
            };
            let function = |n| {
                format!(
                    "export function step{number}x{n}(row) {{\n  return {{ ...row, total: row.total + {n} }};\n}}\n\n"
                )
            };
            match number % 10 {
                0 => write(
                    &folder.join(format!("f{number}.test.js")),
                    &(0..20).map(test).collect::<String>(),
                ),
                _ => write(
                    &folder.join(format!("f{number}.js")),
                    &(0..24).map(function).collect::<String>(),
                ),
            }
        }
        for (path, text) in [
            ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
            (".gitignore", IGNORED),
            ("node_modules/left/index.js", ""),
            (".goal/brief.md", BRIEF),
            (
                "../.gitconfig",
                "[user]\nname = Dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n",
            ),
        ] {
            write(Path::new(path), text);
        }
        let session = Session::new(home.join("host"), root.clone());
        let project = Self {
            home,
            root,
            host,
            session,
        };
        project.shell("git init -q && git add -A && git commit -qm start && sleep 1 && git status");
        project.with_host(host)
    }

    /// The same files, with a new transcript and no goal.
    pub fn with_host(self, host: Host) -> Self {
        let project = Self { host, ..self };
        let _ = fs::rename(project.home.join(".goalify"), unused_place());
        project.unarchive();
        fs::create_dir_all(project.transcript().parent().unwrap()).unwrap();
        File::create(project.transcript()).unwrap();
        project.append(|add| add(Entry::Opening));
        project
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
        command.env("HOME", &self.home).env("TMPDIR", &self.home);
        command.env("PATH", "/usr/bin:/bin:/usr/local/bin");
        command
    }

    pub fn job<'a>(&'a self, program: &'a str, args: &'a [&str]) -> Job<'a> {
        Job::new(move || self.command(program, args))
    }

    pub fn shell(&self, line: &str) {
        assert!(
            self.command("sh", &["-c", line])
                .output()
                .unwrap()
                .status
                .success(),
            "{line}"
        );
    }

    pub fn transcript(&self) -> PathBuf {
        writer::of(self.host).transcript(&self.session)
    }

    pub fn hook(&self, request: Request) -> Job<'_> {
        let payload = writer::payload(writer::of(self.host), &self.session, request);
        Job::new(|| self.command("goal-hook", &["--host", self.host.name()])).given(payload)
    }

    pub fn start(&self) -> Job<'_> {
        let forget = || _ = fs::rename(self.home.join(".goalify"), unused_place());
        self.hook(Request::Prompt("goalify goal .goal/brief.md"))
            .after(forget)
            .printing("Goal · 0/8")
    }

    /// A stop that finds the goal as it is now, however often it is run.
    pub fn stop(&self, prints: &'static str) -> Job<'_> {
        let stop = Request::Stop {
            words: "Done.",
            running: &[],
        };
        self.repeatable(stop).printing(prints)
    }

    pub fn repeatable(&self, request: Request) -> Job<'_> {
        let path = self
            .home
            .join(".goalify/sessions")
            .join(&self.session.id)
            .join("goal.json");
        let saved = fs::read(&path).unwrap();
        let reset = move || {
            self.unarchive();
            fs::rename(&path, unused_place()).unwrap();
            let mut file = File::create(&path).unwrap();
            file.write_all(&saved)
                .and_then(|()| file.sync_all())
                .unwrap();
            fs::hard_link(&path, unused_place()).unwrap();
        };
        self.hook(request).after(reset)
    }

    fn unarchive(&self) {
        let _ = fs::rename(
            self.root.join(".goal/done/brief.md"),
            self.root.join(".goal/brief.md"),
        );
        let _ = fs::rename(self.root.join(".goal/done"), unused_place());
    }

    fn append(&self, entries: impl FnOnce(&mut dyn FnMut(Entry))) {
        let mut file = BufWriter::new(
            File::options()
                .append(true)
                .open(self.transcript())
                .unwrap(),
        );
        entries(&mut |entry| {
            let lines = writer::lines(writer::of(self.host), &self.session, Moment::now(), entry);
            file.write_all(lines.as_bytes()).unwrap();
        });
        file.into_inner().unwrap().sync_all().unwrap();
    }

    fn call(&self, id: String, tool: Tool) -> Call {
        Call {
            id,
            tool,
            cwd: self.root.clone(),
            started: Moment::now(),
        }
    }

    /// Adds an agent's work until the transcript has this many bytes: reading, searching,
    /// editing, and tests run through a pipe.
    pub fn work(&self, bytes: u64) {
        self.fill(bytes, 6);
    }

    /// The same, with only the reading and searching.
    pub fn look_around(&self, bytes: u64) {
        self.fill(bytes, 3);
    }

    fn fill(&self, bytes: u64, kinds_of_call: usize) {
        let source =
            "  const total = rows.reduce((sum, row) => sum + row.price, 0); // \"cents\"\n";
        let shell = |line: &str, lines| {
            (
                Tool::Shell(line.to_owned()),
                End::Exited(0, source.repeat(lines)),
            )
        };
        let round = [
            shell("cat src/part0/unit0/f1.js", 150),
            shell("grep -rn 'total' src | head -40", 40),
            shell("sed -n '1,80p' src/part0/unit0/f2.js", 80),
            (
                Tool::Edit(self.root.join("src/part0/unit0/f1.js")),
                End::DONE,
            ),
            shell("npm test 2>&1 | tail -30", 30),
            shell("git status --short && git diff --stat", 3),
        ];
        let mut calls = 0;
        self.append(|add| {
            while self.transcript().metadata().unwrap().len() < bytes {
                add(Entry::Said("I will look at the next part."));
                for (tool, end) in &round[..kinds_of_call] {
                    calls += 1;
                    let call = self.call(format!("call_{calls}"), tool.clone());
                    add(Entry::Started(&call));
                    add(Entry::Ended(&call, end));
                }
            }
            add(Entry::Said("Done."));
        });
    }

    /// The agent makes a last edit, runs `goalify verify` and stops.
    pub fn finish(&self) {
        self.finish_with(VERIFY);
    }

    pub fn finish_with(&self, command: &str) {
        self.unarchive();
        self.shell("echo '// faster' >> src/part0/unit0/f1.js");
        let call = self.call("call_verify".to_owned(), Tool::Shell(command.to_owned()));
        self.append(|add| add(Entry::Started(&call)));
        let words: Vec<_> = command.split(' ').collect();
        let output = self.job(words[0], &words[1..]).run();
        self.append(|add| {
            add(Entry::Ended(&call, &End::Exited(0, output)));
            add(Entry::Said("Done."));
        });
    }
}
