//! Points a path into the project at the same place in the copy.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::os::path::{real, spellings, tidy, with_slashes};
use crate::project::tree::{name_of, place_of};

pub struct Relocation(Vec<Move>);

struct Move {
    /// One way to write `from`, such as `~/src/acme`.
    spelling: Vec<u8>,
    /// `to`, written in the same way.
    replacement: Vec<u8>,
    from: PathBuf,
    to: PathBuf,
}

impl Relocation {
    pub fn new(project: &Path, copy: &Path) -> Self {
        let mut relocation = Self(Vec::new());
        relocation.add(project, copy);
        relocation
    }

    pub fn add(&mut self, from: &Path, to: &Path) {
        let mut pairs: Vec<_> = spellings(from).into_iter().zip(spellings(to)).collect();
        let in_a_shell = |path: &Path| (with_slashes(path).into(), with_slashes(to).into());
        if let Some(rest) =
            std::env::home_dir().and_then(|home| from.strip_prefix(real(&home)).ok())
        {
            pairs.extend(
                ["~", "$HOME", "${HOME}"].map(|home| in_a_shell(&Path::new(home).join(rest))),
            );
        }
        // The shell may have reached the project through a link.
        let shells = std::env::var_os("PWD")
            .map(PathBuf::from)
            .unwrap_or_default();
        let linked = shells
            .ancestors()
            .find(|folder| folder.has_root() && *folder != from && real(folder) == from);
        pairs.extend(linked.map(in_a_shell));
        self.0
            .extend(pairs.into_iter().map(|(spelling, replacement)| Move {
                spelling,
                replacement,
                from: from.to_owned(),
                to: to.to_owned(),
            }));
    }

    /// Borrowed if `text` names nothing in the project, or is no text.
    pub fn apply<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(text);
        for one in &self.0 {
            let starts: Vec<_> = one.paths_in(&text).map(|(start, _)| start).collect();
            if starts.is_empty() || text.contains(&0) {
                continue;
            }
            let (mut moved, mut done) = (Vec::new(), 0);
            for start in starts {
                moved.extend([&text[done..start], &one.replacement].concat());
                done = start + one.spelling.len();
            }
            text = [&moved, &text[done..]].concat().into();
        }
        text
    }

    pub fn apply_to_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.apply(text.as_bytes())).into_owned()
    }

    /// The paths, from the project's top, that `output` gives in full.
    pub fn project_paths_in<'a>(&'a self, output: &'a [u8]) -> impl Iterator<Item = String> {
        let own = self.0.iter().take(spellings(Path::new("")).len());
        own.flat_map(|one| one.paths_in(output)).map(|(_, rest)| {
            let parts = rest.split(is_a_separator).filter(|part| !part.is_empty());
            parts.map(name_of).collect::<Vec<_>>().join("/")
        })
    }

    /// The target for the copy of the link at `link`, whose own target is `text`.
    pub fn link(&self, text: &[u8], link: &Path) -> PathBuf {
        let target = place_of(Path::new(""), &name_of(text));
        let resolved = tidy(&link.with_file_name("").join(&target));
        let holds = |path: &Path| self.0.iter().rfind(|one| path.starts_with(&one.from));
        match (holds(&resolved), holds(link)) {
            (Some(there), Some(here)) if target.is_relative() && there.from == here.from => target,
            (Some(there), _) => there
                .to
                .join(resolved.strip_prefix(&there.from).unwrap_or(&resolved)),
            (None, _) => resolved,
        }
    }
}

fn is_a_separator(byte: &u8) -> bool {
    std::path::is_separator(char::from(*byte))
}

impl Move {
    /// Where each path into `from` starts in `text`, and its part after `from/`. With a project at
    /// `/app`, neither `/apple` nor the address `/app/login` is one, as the project has no `login`.
    fn paths_in<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (usize, &'a [u8])> {
        let is_in_a_name =
            |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte) || !byte.is_ascii();
        memmem::find_iter(text, &self.spelling).filter_map(move |start| {
            let after = &text[start + self.spelling.len()..];
            let runs_on = text[..start].last().is_some_and(is_in_a_name)
                || after.first().is_some_and(is_in_a_name);
            let rest = after
                .split_first()
                .filter(|(first, _)| is_a_separator(first));
            let rest = rest.map_or(&[][..], |(_, rest)| rest);
            let rest = &rest[..rest
                .iter()
                .take_while(|byte| is_in_a_name(byte) || is_a_separator(byte))
                .count()];
            let first = rest.split(is_a_separator).next()?;
            let is_short = self.from.components().count() <= 2;
            let exists = || {
                place_of(&self.from, &name_of(first))
                    .symlink_metadata()
                    .is_ok()
            };
            (!runs_on && (!is_short || exists())).then_some((start, rest))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn a_windows_path_moves_in_its_own_spelling() {
        let relocation = Relocation::new(Path::new(r"C:\src\app"), Path::new(r"D:\t\copy"));
        let text = r"C:\src\app\a.py 'C:\\src\\app\\b' /c/src/app/c c:/src/app C:\src\app2";
        assert_eq!(
            relocation.apply_to_text(text),
            r"D:\t\copy\a.py 'D:\\t\\copy\\b' /d/t/copy/c d:/t/copy C:\src\app2"
        );
        let output = br"at C:\src\app\lib\a.js:3";
        assert!(relocation.project_paths_in(output).eq(["lib/a.js"]));
    }

    #[cfg(unix)]
    #[test]
    fn only_whole_paths_move() {
        let relocation = Relocation::new(Path::new("/src/app"), Path::new("/copy"));
        let text = "cd /src/app && /src/app/t.sh file:///src/app /src/app2 /old/src/app";
        assert_eq!(
            relocation.apply_to_text(text),
            "cd /copy && /copy/t.sh file:///copy /src/app2 /old/src/app"
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_link_leads_into_the_copy_or_to_where_it_led() {
        let relocation = Relocation::new(Path::new("/src/app"), Path::new("/copy"));
        let target =
            |text: &str| relocation.link(text.as_bytes(), Path::new("/src/app/node_modules/a"));
        assert_eq!(target("../packages/a"), Path::new("../packages/a"));
        assert_eq!(target("/src/app/packages/a"), Path::new("/copy/packages/a"));
        assert_eq!(target("../../other"), Path::new("/src/other"));
    }
}
