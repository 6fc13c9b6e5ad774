//! Masks values that look like secrets, before text is stored or sent anywhere,
//! and hides this machine's paths in text that is to be shared.

use std::path::PathBuf;

const MASK: &str = "[masked]";

/// A value given to a name that holds one of these is a secret.
const NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "db_pass",
    "_pwd",
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "access_key",
    "private_key",
    "credential",
    "authorization",
    "cookie",
];

/// In an `Authorization` header, the secret follows one of these.
const SCHEMES: &[&str] = &["bearer", "basic", "token"];

/// How the keys of common services begin.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xox",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "eyJ",
    "npm_",
    "hf_",
    "pypi-",
    "whsec_",
];

pub fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut in_key = false;
    for line in text.split_inclusive('\n') {
        let is_fence = line.contains("PRIVATE KEY-----");
        if is_fence || in_key {
            if !in_key {
                masked += MASK;
                masked += "\n";
            }
            in_key = !line.contains("-----END");
        } else {
            mask_line(line, &mut masked);
        }
    }
    masked
}

fn mask_line(line: &str, masked: &mut String) {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_-.+/".contains(c);
    let may_start_a_password = |c: char| c.is_alphabetic() || "!@#%^".contains(c);
    let has_curl = line.contains("curl ");
    let mut rest = line;
    let (mut earlier, mut previous) = ("", "");
    while let Some(start) = rest.find(is_word) {
        let odd_start = rest[..start].find(may_start_a_password);
        let odd_start = odd_start.filter(|at| introduces_secret(previous, &rest[..*at]));
        let (gap, from_word) = rest.split_at(odd_start.unwrap_or(start));
        let mut length = from_word.find(|c| !is_word(c)).unwrap_or(from_word.len());
        let word = &from_word[..length];
        let is_header = |name: &str| name.to_ascii_lowercase().ends_with("authorization");
        let is_scheme = |name: &str, word: &str| {
            word == "Bearer"
                || (is_header(name) && SCHEMES.iter().any(|s| word.eq_ignore_ascii_case(s)))
        };
        let is_introduced = introduces_secret(previous, gap)
            || (gap == " " && is_scheme(earlier, previous))
            || (gap == ":" && has_curl && ["-u", "--user"].contains(&earlier));
        let secret = if is_introduced && !is_scheme(previous, word) {
            let quote = gap.chars().last().filter(|c| "'\"".contains(*c));
            let ends = |c: char| quote.map_or(c.is_whitespace() || "'\"`".contains(c), |q| c == q);
            length = from_word.find(ends).unwrap_or(from_word.trim_end().len());
            true
        } else if let Some(end) = url_password_end(previous, gap, from_word) {
            length = end;
            true
        } else {
            looks_like_key(word)
        };
        masked.push_str(gap);
        masked.push_str(if secret { MASK } else { word });
        (earlier, previous, rest) = (previous, word, &from_word[length..]);
    }
    masked.push_str(rest);
}

fn introduces_secret(name: &str, gap: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_named = NAMES.iter().any(|ending| name.ends_with(ending)) || name.ends_with("_key");
    match gap.trim_matches([' ', '\'', '"', '\\']) {
        "=" | ":" | "=>" | ":=" => is_named,
        "" => name == "bearer" || (is_named && name.starts_with("--")),
        _ => false,
    }
}

/// In `scheme://user:password@host`, where the password ends.
fn url_password_end(previous: &str, gap: &str, rest: &str) -> Option<usize> {
    if !previous.starts_with("//") || gap != ":" {
        return None;
    }
    rest.split([' ', '/']).next()?.rfind('@')
}

fn looks_like_key(word: &str) -> bool {
    word.len() >= 20
        && PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
}

/// Folders whose paths tell of this machine and its user, each with what stands for it.
pub struct MachinePaths(Vec<(String, &'static str)>);

impl MachinePaths {
    pub fn of<'a>(roots: impl Iterator<Item = &'a PathBuf>) -> Self {
        let temporary = Some(std::env::temp_dir()).filter(|path| path.as_os_str() != "/tmp");
        let folders = roots
            .map(|root| (root.clone(), "."))
            .chain(temporary.map(|path| (path, "$TMPDIR")))
            .chain(std::env::home_dir().map(|path| (path, "~")))
            .filter(|(path, _)| path.has_root() && path.parent().is_some());
        let spelled = |path: PathBuf| path.components().as_path().display().to_string();
        let mut folders: Vec<_> = folders.map(|(path, name)| (spelled(path), name)).collect();
        folders.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self(folders)
    }

    pub fn hide(&self, text: &str) -> String {
        let replace =
            |text: String, (path, name): &(String, &str)| replace_folder(&text, path, name);
        self.0.iter().fold(text.to_owned(), replace)
    }
}

/// Replaces `folder` where it is whole: `/app` is not in `src/app` or `/apple`.
fn replace_folder(text: &str, folder: &str, name: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let (before, after) = (&text[..at], &text[at + folder.len()..]);
        let goes_on = after
            .strip_prefix('.')
            .unwrap_or(after)
            .starts_with(is_in_name);
        if !goes_on && !before.ends_with(|c| is_in_name(c) || ".~".contains(c)) {
            replaced.extend([&text[done..at], name]);
            done = at + folder.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked() {
        let key = format!("ghp_{}", "a1".repeat(18));
        for (text, expected) in [
            ("API_TOKEN=hunter2! npm test", "API_TOKEN=[masked] npm test"),
            (r#"{"password": "a b c"}"#, r#"{"password": "[masked]"}"#),
            (
                "Authorization: Bearer abc.d",
                "Authorization: Bearer [masked]",
            ),
            ("Authorization: Basic YTpi", "Authorization: Basic [masked]"),
            ("authorization: token abc", "authorization: token [masked]"),
            (
                "DB_PASS=!x9 MYSQL_PWD='#a b'",
                "DB_PASS=[masked] MYSQL_PWD='[masked]'",
            ),
            ("curl -u me:pw! host", "curl -u me:[masked] host"),
            ("password => 'abc'", "password => '[masked]'"),
            ("tool --api-key abc go", "tool --api-key [masked] go"),
            ("postgres://app:p@ss@db/x", "postgres://app:[masked]@db/x"),
            (&format!("using {key} now"), "using [masked] now"),
            (
                "a\n-----BEGIN PRIVATE KEY-----\nMII\n-----END PRIVATE KEY-----\nb",
                "a\n[masked]\nb",
            ),
        ] {
            assert_eq!(mask(text), expected);
            assert_eq!(mask(expected), expected);
        }
    }

    #[test]
    fn only_a_whole_folder_is_replaced() {
        assert_eq!(
            replace_folder(
                "/app/a '/app' src/app /apple /app.old ./app in /app.",
                "/app",
                "~"
            ),
            "~/a '~' src/app /apple /app.old ./app in ~."
        );
    }

    #[test]
    fn ordinary_output_is_kept() {
        for text in [
            "test token::parses ... ok",
            "tokens: 1200",
            "Basic usage, with TOKEN=$TOKEN",
            "docker run -u 1000:1000 app",
            "http://localhost:3000/a@b",
            "commit 3fa91c07b23fa91c07b23fa91c07b23fa91c07b2",
            "npm_config_update_notifier=false é",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
