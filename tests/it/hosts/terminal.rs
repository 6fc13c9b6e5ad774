//! A host's interactive UI, driven through tmux.

use std::time::{Duration, Instant};

use super::stage::{Stage, eventually};

pub struct Terminal<'a>(&'a Stage);

impl<'a> Terminal<'a> {
    /// Starts the host and waits until the screen shows `ready`.
    pub fn open(stage: &'a Stage, ready: &str) -> Self {
        let terminal = Self(stage);
        let session = ["new-session", "-d", "-x", "160", "-y", "80", "env"];
        terminal.tmux(&[&session[..], &[stage.name()], stage.driver.permissions()].concat());
        terminal.wait_for(ready);
        terminal
    }

    fn tmux(&self, args: &[&str]) -> String {
        let args = [&["-u", "-S", "../tmux.sock"], args].concat();
        self.0.run("tmux", &args, "").exits(0).stdout
    }

    /// Whether the words are on the screen or have scrolled off it, however they were wrapped.
    pub fn shows(&self, words: &str) -> bool {
        let screen = self.tmux(&["capture-pane", "-p", "-S", "-500"]);
        screen
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .contains(words)
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        let shown = eventually(|| self.shows(words));
        assert!(shown, "never shown: {words}");
    }

    /// Sends `line` and waits for `effect`. Enter is repeated, since a busy host can miss one.
    #[track_caller]
    pub fn submit(&self, line: &str, effect: impl Fn() -> bool) {
        // A host puts a refused prompt back in the input box.
        self.tmux(&["send-keys", "C-e", "C-u"]);
        self.tmux(&["send-keys", "-l", "--", line]);
        self.wait_for(line.rsplit(' ').next().unwrap());
        // An Enter that comes with the text is taken for part of a paste.
        let mut due = Instant::now() + Duration::from_millis(700);
        let took_effect = eventually(|| {
            let done = effect();
            if !done && Instant::now() > due {
                self.tmux(&["send-keys", "Enter"]);
                due = Instant::now() + Duration::from_secs(5);
            }
            done
        });
        assert!(took_effect, "no effect: {line}");
    }
}

impl Drop for Terminal<'_> {
    /// `--nocapture`, or a failure, shows the last screen.
    fn drop(&mut self) {
        let screen = "tmux -u -S ../tmux.sock capture-pane -p -S -500 \\; kill-server";
        println!("{}", self.0.bash(screen).stdout.trim());
    }
}
