//! The patterns of `protect`, `may_change` and `--allow`.

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Read as lines of a `.gitignore` at the root: a folder covers what is in it,
/// and a pattern with no slash matches at any depth.
#[derive(Clone, Debug)]
pub struct Globs(Gitignore);

impl Globs {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let line = pattern.trim();
            let anchored = line.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder
                .add_line(None, anchored.unwrap_or(line))
                .with_context(|| format!("`{pattern}` is not a glob; write one like `tests/**`"))?;
        }
        Ok(Self(builder.build()?))
    }

    /// `path` is relative to the root.
    pub fn matches(&self, path: &str) -> bool {
        let path = path.trim_start_matches('/');
        self.0.matched_path_or_any_parents(path, false).is_ignore()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_a_gitignore() {
        for pattern in ["test/**", "test", "test/", "./test", "*.js", "**/a.js"] {
            let globs = Globs::new(&[pattern.to_owned()]).unwrap();
            assert!(globs.matches("test/deep/a.js"), "{pattern}");
            assert!(!globs.matches("src/b.rs"), "{pattern}");
        }
        assert!(Globs::new(&["a[".to_owned()]).is_err());
    }
}
