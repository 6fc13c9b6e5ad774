//! Masks values that look like secrets, before text is stored or sent anywhere,
//! and hides this machine's paths in text that is to be shared.

use std::ops::Range;

const MASK: &str = "[masked]";

/// A value given to a name that ends in one of these is a secret.
const NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "db_pass",
    "_pwd",
    "secret",
    "token",
    "_key",
    "apikey",
    "api-key",
    "accesskey",
    "secretkey",
    "privatekey",
    "secret_key_base",
    "credential",
    "authorization",
    "cookie",
];

/// In an `Authorization` header, the secret follows one of these.
const SCHEMES: &[&str] = &["bearer ", "basic ", "token "];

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

/// Each secret becomes `[masked]`, and so does the whole block of a private key.
/// Call it before cutting a text: half a secret, or a key without its first line, is not recognised.
pub fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut in_key = false;
    for line in text.split_inclusive('\n') {
        let is_fence = line.contains("PRIVATE KEY-----") || line.contains("PRIVATE KEY BLOCK-----");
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

/// Goes word by word. A word may be a key itself (`ghp_…`), or name the secret after it (`password=`).
fn mask_line(line: &str, masked: &mut String) {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-.+/".contains(c);
    let has_curl = line.contains("curl ");
    let mut rest = line;
    while let Some(start) = rest.find(is_in_word) {
        let after = rest[start..].trim_start_matches(is_in_word);
        let word = &rest[start..rest.len() - after.len()];
        masked.extend([
            &rest[..start],
            if looks_like_key(word) { MASK } else { word },
        ]);
        let secret = match word {
            _ if after.starts_with("://") => in_url(after),
            "-u" | "--user" if has_curl => in_login(after),
            name => given_to(name, after),
        };
        rest = after;
        if let Some(secret) = secret.filter(|secret| !secret.is_empty()) {
            masked.extend([&after[..secret.start], MASK]);
            rest = &after[secret.end..];
        }
    }
    masked.push_str(rest);
}

/// The password in `://user:password@host`, and the user too if that is a key.
fn in_url(url: &str) -> Option<Range<usize>> {
    let start = "://".len();
    let (login, _) = url[start..]
        .split([' ', '/', '"'])
        .next()?
        .rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let end = start + login.len();
    if looks_like_key(user) {
        Some(start..end)
    } else {
        (!password.starts_with('$')).then(|| end - password.len()..end)
    }
}

/// The password in ` user:password`.
fn in_login(text: &str) -> Option<Range<usize>> {
    let (user, _) = text.trim_start().split(' ').next()?.split_once(':')?;
    let password = &text.trim_start()[user.len() + 1..];
    let start = text.len() - password.len();
    Some(start..start + bare_length(password))
}

/// Where in `after` the value stands that is given to a secret's name.
fn given_to(name: &str, after: &str) -> Option<Range<usize>> {
    let lowercase = name.to_ascii_lowercase();
    // `_PASS` counts only in capitals, since `should_pass` is a test's name.
    let is_named = NAMES.iter().any(|end| lowercase.ends_with(end)) || name.ends_with("_PASS");
    let needs_no_sign = lowercase == "bearer" || is_named && name.starts_with("--");
    let sign = after.trim_start_matches([' ', '\'', '"', '\\']);
    let value = match [":=", "=>", "=", ":"]
        .iter()
        .find_map(|it| sign.strip_prefix(it))
    {
        Some(value) if is_named => value,
        None if needs_no_sign => after.trim_start_matches(['\'', '"']),
        _ => return None,
    };
    let value = value.trim_start_matches([' ', '\t']);
    let quote = ["\\\"", "\"", "'"]
        .into_iter()
        .find(|it| value.starts_with(it));
    let value = without_scheme(&value[quote.map_or(0, str::len)..]);
    let length = match quote {
        Some(quote) => quoted_length(value, quote),
        // Each cookie of a header may be the secret one.
        None if lowercase.ends_with("cookie") && after.starts_with(": ") => {
            value.split(['\'', '"', '`']).next()?.trim_end().len()
        }
        None => bare_length(value),
    };
    let start = after.len() - value.len();
    Some(start..start + length)
}

fn without_scheme(value: &str) -> &str {
    let after = |scheme: &&str| {
        let (start, rest) = value.split_at_checked(scheme.len())?;
        start.eq_ignore_ascii_case(scheme).then_some(rest)
    };
    SCHEMES.iter().find_map(after).unwrap_or(value)
}

/// The length of an unquoted value. Zero for `$VAR`, `{…}`, or the second half of `==` or `::`.
fn bare_length(value: &str) -> usize {
    if value.starts_with(|c| "${}[]()<>=:,;|\\".contains(c)) {
        return 0;
    }
    let ends = |c: char| c.is_whitespace() || "'\"`".contains(c);
    value.find(ends).unwrap_or(value.len())
}

/// The length of a value up to its closing quote. Zero for `"$VAR"`.
fn quoted_length(value: &str, quote: &str) -> usize {
    if value.starts_with('$') && quote != "'" {
        return 0;
    }
    let mut ends = value.match_indices(quote).map(|(at, _)| at);
    ends.find(|&at| !value[..at].ends_with('\\'))
        .unwrap_or_else(|| value.trim_end().len())
}

fn looks_like_key(word: &str) -> bool {
    word.len() >= 20
        && PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
}

/// Folders whose paths tell of this machine and its user, each with what stands for it.
pub struct MachinePaths(Vec<(String, &'static str)>);

impl MachinePaths {
    pub fn new(mut folders: Vec<(String, &'static str)>) -> Self {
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
            ("postgres://app:!x9@db/x", "postgres://app:[masked]@db/x"),
            (
                "smtp://me%40a.example:pw@h",
                "smtp://me%40a.example:[masked]@h",
            ),
            (
                &format!("clone https://{key}@h/a"),
                "clone https://[masked]@h/a",
            ),
            ("password: '*(a\\'b'", "password: '[masked]'"),
            ("password:\t&x9", "password:\t[masked]"),
            ("password=пароль", "password=[masked]"),
            (
                "secretAccessKey: abc SMTP_PASS=x",
                "secretAccessKey: [masked] SMTP_PASS=[masked]",
            ),
            ("-H 'Cookie: a=1; id=2' x", "-H 'Cookie: [masked]' x"),
            ("-----BEGIN PGP PRIVATE KEY BLOCK-----\nlQ\n", "[masked]\n"),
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

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_line_is_safe(line in r#"(token|Cookie|Bearer |curl -u|a://|[:=@'"\\ é$]){0,12}"#) {
            mask(&line);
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
            "TOKEN='' npm test",
            "if token == last",
            r#"{"token": {"kind": 1}, "url": "http://h:80","to":"a@b"}"#,
            "docker run -u 1000:1000 app",
            "http://localhost:3000/a@b",
            "commit 3fa91c07b23fa91c07b23fa91c07b23fa91c07b2",
            "npm_config_update_notifier=false é",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
