//! A host's interactive UI, driven through tmux.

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

    /// The screen and what has scrolled off it, with each run of spaces and line ends as one space.
    pub fn screen(&self) -> String {
        let screen = self.tmux(&["capture-pane", "-p", "-S", "-500"]);
        screen.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        let shown = eventually(|| self.screen().contains(words));
        assert!(shown, "never shown: {words}");
    }

    /// Empties the input box, where a host puts a refused prompt back, and sends `line`.
    pub fn submit(&self, line: &str) {
        self.tmux(&["send-keys", "C-e", "C-u"]);
        self.tmux(&["send-keys", "-l", "--", line]);
        // An Enter that comes with the text is taken for part of a paste.
        let words: Vec<&str> = line.split_whitespace().collect();
        self.wait_for(words.last().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(700));
        self.tmux(&["send-keys", "Enter"]);
    }
}

impl Drop for Terminal<'_> {
    /// `--nocapture`, or a failure, shows the last screen.
    fn drop(&mut self) {
        let screen = "tmux -u -S ../tmux.sock capture-pane -p -S -500 \\; kill-server";
        println!("{}", self.0.bash(screen).stdout.trim());
    }
}
