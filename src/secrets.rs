//! Masks values that look like secrets, before text is stored or sent anywhere.

const MASK: &str = "[masked]";

/// A value given to a name that holds one of these is a secret.
const NAMES: &[&str] = &[
    "password",
    "passwd",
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
    let mut rest = line;
    let mut previous = "";
    while let Some(start) = rest.find(is_word) {
        let (gap, from_word) = rest.split_at(start);
        let mut length = from_word.find(|c| !is_word(c)).unwrap_or(from_word.len());
        let word = &from_word[..length];
        let is_scheme = ["Bearer", "Basic"].contains(&word);
        let secret = if introduces_secret(previous, gap) && !is_scheme {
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
        (previous, rest) = (word, &from_word[length..]);
    }
    masked.push_str(rest);
}

fn introduces_secret(name: &str, gap: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_named = NAMES.iter().any(|ending| name.ends_with(ending)) || name.ends_with("_key");
    match gap.trim_matches([' ', '\'', '"']) {
        "=" | ":" => is_named,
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
            ("tool --api-key abc go", "tool --api-key [masked] go"),
            ("postgres://app:p@ss@db/x", "postgres://app:[masked]@db/x"),
            (&format!("using {key} now"), "using [masked] now"),
            (
                "a\n-----BEGIN PRIVATE KEY-----\nMII\n-----END PRIVATE KEY-----\nb",
                "a\n[masked]\nb",
            ),
        ] {
            assert_eq!(mask(text), expected);
        }
    }

    #[test]
    fn ordinary_output_is_kept() {
        for text in [
            "test token::parses ... ok",
            "tokens: 1200",
            "http://localhost:3000/a@b",
            "commit 3fa91c07b23fa91c07b23fa91c07b23fa91c07b2",
            "npm_config_update_notifier=false é",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
