//! Points a path into the project at the same place in the copy.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::os::path::{real, tidy};
use crate::project::tree::{name_of, place_of};

pub struct Relocation(Vec<Move>);

struct Move {
    /// One way to write `from`, such as `~/src/acme`.
    spelling: Vec<u8>,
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
        let mut spellings = vec![from.to_owned()];
        if let Some(rest) =
            std::env::home_dir().and_then(|home| from.strip_prefix(real(&home)).ok())
        {
            spellings.extend(["~", "$HOME", "${HOME}"].map(|home| Path::new(home).join(rest)));
        }
        // The shell may have reached the project through a link.
        let shells = std::env::var_os("PWD")
            .map(PathBuf::from)
            .unwrap_or_default();
        let linked = shells
            .ancestors()
            .find(|folder| folder.has_root() && *folder != from && real(folder) == from);
        spellings.extend(linked.map(Path::to_owned));
        self.0.extend(spellings.into_iter().map(|spelling| Move {
            spelling: spelling.into_os_string().into_encoded_bytes(),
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
                moved.extend([&text[done..start], one.to.as_os_str().as_encoded_bytes()].concat());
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
    pub fn project_paths_in<'a>(&'a self, output: &'a [u8]) -> impl Iterator<Item = Cow<'a, str>> {
        let own = self.0.first().into_iter();
        own.flat_map(|one| one.paths_in(output))
            .map(|(_, rest)| name_of(rest))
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
            let rest = after.strip_prefix(b"/").unwrap_or_default();
            let rest = &rest[..rest
                .iter()
                .take_while(|byte| is_in_a_name(byte) || **byte == b'/')
                .count()];
            let first = rest.split(|byte| *byte == b'/').next()?;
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_move() {
        let relocation = Relocation::new(Path::new("/src/app"), Path::new("/copy"));
        let text = "cd /src/app && /src/app/t.sh file:///src/app /src/app2 /old/src/app";
        assert_eq!(
            relocation.apply_to_text(text),
            "cd /copy && /copy/t.sh file:///copy /src/app2 /old/src/app"
        );
    }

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
