//! The globs that users write. They are matched by the engine of git's ignore rules, which has no
//! `{a,b}`, so those are expanded first. That engine also lets a malformed glob match nothing,
//! which would leave a `protect` idle, so one is refused here.

use anyhow::{Result, anyhow};
use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;

use super::rules::last_match;
use crate::text::one_line;

/// `{a,b}` ten times over makes this many.
const MOST_EXPANSIONS: usize = 1024;
const DEEPEST_BRACES: usize = 16;

/// The patterns of `protect`, `may_change` and `--allow`, read as lines of a `.gitignore` at the
/// root: a folder covers what is in it, and a pattern with no slash matches at any depth.
#[derive(Clone, Debug)]
pub struct Globs(Vec<Pattern>);

impl Globs {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut parsed = Vec::new();
        for pattern in patterns {
            let (negation, glob) = match pattern.trim().strip_prefix('!') {
                Some(glob) => ("!", glob),
                None => ("", pattern.trim()),
            };
            // Decided before expanding, so that both halves of `{src/a,b}` start at the root.
            let is_anchored = glob.trim_end_matches('/').contains('/');
            let anchor = if is_anchored { "/" } else { "" };
            for glob in expand(glob)? {
                let glob = glob.trim_start_matches("./").trim_start_matches('/');
                let line = format!("{negation}{anchor}{glob}");
                parsed.extend(Pattern::from_bytes(line.as_bytes()));
            }
        }
        Ok(Self(parsed))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `path` is relative to the root. The file itself is tried first, and then each folder above
    /// it, so `!tests/new.js` is an exception to `tests`.
    pub(super) fn matches(&self, path: &str, case: Case) -> bool {
        let path = path.trim_start_matches('/');
        let folders = path.rmatch_indices('/').map(|(at, _)| (&path[..at], true));
        let mut places = std::iter::once((path, false)).chain(folders);
        places
            .find_map(|(place, is_folder)| last_match(&self.0, place, is_folder, case))
            .unwrap_or(false)
    }
}

/// A glob for a whole name in any letter case, in which `*` also stands for slashes:
/// `*template*` matches `assets/Template.md`.
pub struct LooseGlob(Vec<String>);

impl LooseGlob {
    pub fn new(glob: &str) -> Result<Self> {
        // The engine lets `**/` stand for no folder only where `*` stops at a slash.
        expand(&glob.replace("**/", "{,**/}")).map(Self)
    }

    pub fn matches(&self, name: &str) -> bool {
        let matches = |glob: &String| {
            gix_ignore::glob::wildmatch(glob.as_str().into(), name.into(), Mode::IGNORE_CASE)
        };
        self.0.iter().any(matches)
    }
}

/// `*.{js,ts}` becomes `*.js` and `*.ts`.
fn expand(glob: &str) -> Result<Vec<String>> {
    sequence(&mut { glob }, 0).map_err(|fault| {
        let glob = one_line(glob, 60);
        anyhow!("`{glob}` is not a glob, as it has {fault}; write one like `tests/**`")
    })
}

/// What is wrong with a glob, such as "a `[` with no `]`".
type Fault = &'static str;

/// Expands the start of `rest`: all of it at depth 0, and inside braces up to a `,` or `}`.
fn sequence(rest: &mut &str, depth: usize) -> Result<Vec<String>, Fault> {
    let mut globs = vec![String::new()];
    let ends_choice = |rest: &str| depth > 0 && rest.starts_with([',', '}']);
    while !rest.is_empty() && !ends_choice(rest) {
        let endings = match token(rest)? {
            "{" if depth == DEEPEST_BRACES => return Err("too many `{` inside each other"),
            "{" => choices(rest, depth + 1)?,
            "}" => return Err("a `}` with no `{`"),
            plain => {
                globs.iter_mut().for_each(|glob| glob.push_str(plain));
                continue;
            }
        };
        if globs.len() * endings.len() > MOST_EXPANSIONS {
            return Err("too many choices");
        }
        let with_each_ending = |glob| endings.iter().map(move |end| format!("{glob}{end}"));
        globs = globs.iter().flat_map(with_each_ending).collect();
    }
    Ok(globs)
}

/// Expands what follows a `{`, up to and with its `}`.
fn choices(rest: &mut &str, depth: usize) -> Result<Vec<String>, Fault> {
    let mut choices = Vec::new();
    loop {
        choices.extend(sequence(rest, depth)?);
        match token(rest)? {
            "," => {}
            "}" => return Ok(choices),
            _ => return Err("a `{` with no `}`"),
        }
    }
}

/// Takes one character, escape or `[class]` from `rest`. Empty at the end.
fn token<'a>(rest: &mut &'a str) -> Result<&'a str, Fault> {
    let mut chars = rest.chars();
    match chars.next() {
        Some('\\') => _ = chars.next().ok_or("a `\\` at its end")?,
        Some('[') => {
            let class = chars.as_str();
            chars = class.strip_prefix(['!', '^']).unwrap_or(class).chars();
            // The first member may be `]` itself.
            chars.next();
            chars.find(|&c| c == ']').ok_or("a `[` with no `]`")?;
        }
        _ => {}
    }
    let token;
    (token, *rest) = rest.split_at(rest.len() - chars.as_str().len());
    Ok(token)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn globs(patterns: &str) -> Result<Globs> {
        Globs::new(&Vec::from_iter(patterns.split(' ').map(str::to_owned)))
    }

    #[test]
    fn patterns_mean_what_they_do_in_a_gitignore() {
        for (patterns, matched, unmatched) in [
            ("test/**", "test/deep/a.js", "src/test/a.js"),
            ("test", "src/test/a.js", "tests/a.js"),
            ("test/", "src/test/a.js", "test"),
            ("./test", "test/a.js", "src/test/a.js"),
            ("**/a.js", "a.js", "ba.js"),
            ("src/*.js", "src/a.js", "src/deep/a.js"),
            ("test !test/new.js", "test/old.js", "test/new.js"),
            ("test !./test/new.js", "test/old.js", "test/new.js"),
            ("*.{js,t{s,sx}}", "src/a.tsx", "src/a.t"),
            ("{src/a,b}", "b", "deep/b"),
            ("a{,.bak}", "a", "a.b"),
            (r"[{,]\{x\}", "{{x}", "x"),
        ] {
            let globs = globs(patterns).unwrap();
            assert!(globs.matches(matched, Case::Sensitive), "{patterns}");
            assert!(!globs.matches(unmatched, Case::Sensitive), "{patterns}");
        }
    }

    #[test]
    fn a_malformed_glob_is_refused_with_its_fault() {
        for (glob, fault) in [
            ("a[", "`[` with no `]`"),
            ("[!]", "`[` with no `]`"),
            ("{a,b", "`{` with no `}`"),
            ("a}", "`}` with no `{`"),
            ("a\\", "at its end"),
            (&"{a,b}".repeat(11), "too many choices"),
            (&"{".repeat(100_000), "inside each other"),
        ] {
            let error = globs(glob).unwrap_err().to_string();
            assert!(error.contains(fault), "{error}");
        }
    }

    #[test]
    fn a_loose_glob_crosses_folders_and_letter_case() {
        for (glob, name, matches) in [
            ("*template*", "assets/Template.md", true),
            ("**/notes.md", "notes.md", true),
            ("refs/**/*.{md,txt}", "refs/a.txt", true),
            ("notes.md", "refs/notes.md", false),
        ] {
            assert_eq!(
                LooseGlob::new(glob).unwrap().matches(name),
                matches,
                "{glob}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn an_expansion_has_nothing_left_to_expand(glob in r"[aé/*!,{}\\]{0,10}") {
            for expansion in expand(&glob).unwrap_or_default() {
                prop_assert_eq!(expand(&expansion).unwrap(), [expansion]);
            }
            let _ = globs(&glob).map(|globs| globs.matches("a/é", Case::Fold));
        }
    }
}
