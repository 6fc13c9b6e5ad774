//! Splits English into words. A skill and a checklist's phrases both come through here, so
//! case, emphasis, backticks, hyphens and word endings never decide a match.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

/// A word's stem, hashed: `Quotes`, `quoted` and `quoting` have one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub u64);

#[derive(Clone, Debug)]
pub struct Word {
    pub key: Key,
    /// The bytes of the space-separated run that holds the word.
    pub bytes: Range<u32>,
    /// The strongest punctuation before it.
    pub pause: Pause,
    pub role: Role,
    pub shape: Option<Shape>,
    /// Whether it stands under a "not", as `negation` decides.
    pub negated: bool,
    /// Whether it stands in a bare list of keywords.
    pub listed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    None,
    Comma,
    Clause,
    Sentence,
}

/// What a word does to the negation of those around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Content,
    /// A small word that holds a sentence together.
    Glue,
    Not,
    /// Negates, or cancels a negation: "skip it", "never skip it".
    Flip,
    /// Negates what came before: "stubs are forbidden".
    Forbidden,
    /// Negates what came before if it is negated itself: "stubs are not allowed".
    Allowed,
    /// Negates only as "instead of".
    Instead,
    /// Negates as in "rule out" and "ruled out".
    Out,
    And,
    Or,
    If,
    /// Starts a new clause.
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Number,
    /// `docs/plan.txt`, `plan.md`.
    Path,
    /// `ALL_DONE`.
    Capitals,
}

impl Key {
    /// Of one word in lower case.
    pub fn of(word: &str) -> Self {
        key(word, Role::of(word))
    }
}

impl Role {
    /// A match on bytes compiles to a decision tree, where one on text compares word by word.
    fn of(word: &str) -> Self {
        match word.as_bytes() {
            b"not" | b"no" | b"never" | b"nor" | b"neither" | b"none" | b"nothing" | b"nobody"
            | b"rather" => Self::Not,
            b"without" | b"avoid" | b"avoids" | b"avoiding" | b"skip" | b"skips" | b"skipping"
            | b"forget" | b"omit" | b"omits" | b"ignore" | b"disregard" | b"untrue" | b"refuse"
            | b"forbid" | b"forbids" | b"ban" | b"bans" | b"lacks" | b"refrain" => Self::Flip,
            b"forbidden" | b"banned" | b"prohibited" | b"unacceptable" | b"unnecessary"
            | b"optional" | b"disallowed" | b"excluded" | b"avoided" | b"pointless" => {
                Self::Forbidden
            }
            b"allowed" | b"permitted" | b"acceptable" | b"required" | b"needed" | b"necessary"
            | b"mandatory" | b"used" | b"wanted" | b"belong" | b"welcome" | b"place"
            | b"option" | b"part" | b"okay" | b"ok" | b"fine" | b"offered" | b"tolerated"
            | b"involved" => Self::Allowed,
            b"out" => Self::Out,
            b"and" => Self::And,
            b"or" => Self::Or,
            b"if" | b"when" | b"where" | b"whenever" => Self::If,
            b"but" | b"because" | b"so" | b"since" | b"then" | b"until" | b"unless"
            | b"otherwise" => Self::Turn,
            b"instead" => Self::Instead,
            b"a" | b"an" | b"the" | b"is" | b"are" | b"be" | b"it" | b"its" | b"of" | b"to"
            | b"in" | b"on" | b"at" | b"as" | b"by" | b"for" | b"from" | b"with" | b"that"
            | b"this" | b"you" | b"your" | b"each" | b"every" | b"what" | b"which" | b"has"
            | b"have" | b"do" | b"does" | b"can" | b"must" | b"will" | b"into" | b"they"
            | b"them" | b"any" | b"all" => Self::Glue,
            _ => Self::Content,
        }
    }

    pub fn is_small_word(self) -> bool {
        !matches!(
            self,
            Self::Content | Self::Flip | Self::Forbidden | Self::Allowed
        )
    }

    pub fn negates(self) -> bool {
        matches!(
            self,
            Self::Not | Self::Flip | Self::Forbidden | Self::Instead
        )
    }
}

/// Whether `run` is one word, just as it stands. Most are, and need no closer look.
pub fn is_plain(run: &str) -> bool {
    run.bytes().all(|byte| byte.is_ascii_lowercase()) && run != "cannot"
}

pub fn of(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    split(text, 0, &mut words);
    words
}

/// Appends the words of one paragraph, whose first byte is at `offset`.
pub fn split(text: &str, offset: usize, words: &mut Vec<Word>) {
    let mut splitter = Splitter {
        words,
        letters: String::with_capacity(32),
        pause: Pause::Sentence,
        bytes: 0..0,
        shape: None,
    };
    for run in text.split_ascii_whitespace() {
        let start = offset + (run.as_ptr().addr() - text.as_ptr().addr());
        splitter.bytes = start as u32..(start + run.len()) as u32;
        if is_plain(run) {
            splitter.push(run);
        } else {
            splitter.run(run);
        }
    }
}

struct Splitter<'a> {
    words: &'a mut Vec<Word>,
    /// The word so far, in lower case.
    letters: String,
    pause: Pause,
    bytes: Range<u32>,
    /// Of the current run; its first word takes it.
    shape: Option<Shape>,
}

impl Splitter<'_> {
    fn run(&mut self, run: &str) {
        if run.bytes().any(|byte| byte == b'&') && run.contains("&lt;") {
            return self.run(&run.replace("&lt;", "<").replace("&gt;", ">"));
        }
        self.shape = shape(run);
        let mut before = ' ';
        for (at, c) in run.char_indices() {
            let rest = || &run[at + c.len_utf8()..];
            let digits = || {
                before.is_ascii_digit() && rest().starts_with(|next: char| next.is_ascii_digit())
            };
            match c {
                _ if c.is_ascii_alphanumeric() => self.letters.push(c.to_ascii_lowercase()),
                // Scripts written without spaces are matched a character at a time.
                '\u{3040}'..='\u{9fff}' => self.symbol(c.encode_utf8(&mut [0; 4])),
                _ if c.is_alphanumeric() => self.letters.extend(c.to_lowercase()),
                '\'' | '’' if !self.letters.is_empty() => self.letters.push('\''),
                ',' if digits() => {}
                ',' | '，' => self.stop(Pause::Comma),
                ';' | ':' | '(' | ')' | '—' | '–' | '→' | '|' => self.stop(Pause::Clause),
                '。' => self.stop(Pause::Sentence),
                '$' => self.symbol("$"),
                '<' => self.symbol("<"),
                '/' if is_command(before, rest()) || ends_folder(before, rest()) => {
                    self.symbol("/")
                }
                _ => self.end_word(),
            }
            before = c;
        }
        if matches!(run, "-" | "--") {
            self.stop(Pause::Clause);
        }
        if ends_sentence(run) {
            self.stop(Pause::Sentence);
        }
        self.end_word();
        self.shape = None;
    }

    fn stop(&mut self, pause: Pause) {
        self.end_word();
        self.pause = self.pause.max(pause);
    }

    fn symbol(&mut self, symbol: &str) {
        self.end_word();
        self.push(symbol);
    }

    fn end_word(&mut self) {
        if self.letters.is_empty() {
            return;
        }
        let mut letters = std::mem::take(&mut self.letters);
        let denied = match letters.trim_end_matches('\'') {
            "cannot" | "can't" => Some("can"),
            "won't" => Some("will"),
            word => word.strip_suffix("n't"),
        };
        match denied {
            Some(verb) => [verb, "not"].into_iter().for_each(|word| self.push(word)),
            None => {
                let apostrophe = letters.bytes().position(|byte| byte == b'\'');
                self.push(&letters[..apostrophe.unwrap_or(letters.len())]);
            }
        }
        letters.clear();
        self.letters = letters;
    }

    fn push(&mut self, word: &str) {
        let role = Role::of(word);
        let number = word.bytes().all(|byte| byte.is_ascii_digit());
        self.words.push(Word {
            key: key(word, role),
            bytes: self.bytes.clone(),
            pause: std::mem::replace(&mut self.pause, Pause::None),
            role,
            shape: self.shape.take().or(number.then_some(Shape::Number)),
            negated: false,
            listed: false,
        });
    }
}

/// `/goal`, but not `and/or` or `/home/dev`.
fn is_command(before: char, rest: &str) -> bool {
    let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    let inside_word = before.is_alphanumeric() || "./~>".contains(before);
    !inside_word && after_name.len() < rest.len() && !after_name.starts_with('/')
}

/// The slash of `.goal/` keeps the folder's name apart from the next word.
fn ends_folder(before: char, rest: &str) -> bool {
    before.is_alphanumeric() && !rest.starts_with(|c: char| c.is_alphanumeric() || ".<".contains(c))
}

fn ends_sentence(run: &str) -> bool {
    let run = run.trim_end_matches(['*', '_', '`', '"', '\'', '”', '’', ')', '>', ']']);
    let goes_on = || {
        let word = run.trim_start_matches(|c: char| !c.is_alphanumeric());
        matches!(word, "e.g." | "i.e." | "vs." | "cf.") || run.ends_with("..")
    };
    run.ends_with(['.', '!', '?']) && !goes_on()
}

fn shape(run: &str) -> Option<Shape> {
    let core = run.trim_matches(|c: char| !c.is_alphanumeric());
    let capital = |byte: u8| byte.is_ascii_uppercase();
    if let Some(dot) = core.bytes().rposition(|byte| byte == b'.') {
        let extension = &core[dot + 1..];
        let lettered = extension.bytes().all(|byte| byte.is_ascii_lowercase());
        (extension == "md" || (lettered && core.contains('/'))).then_some(Shape::Path)
    } else {
        let fits = |byte: u8| capital(byte) || byte.is_ascii_digit() || b"-_".contains(&byte);
        (core.len() >= 4 && core.bytes().all(fits) && core.bytes().any(capital))
            .then_some(Shape::Capitals)
    }
}

/// Small words are hashed whole and apart, or the stems of `note` and `one` would be `not` and `on`.
fn key(word: &str, role: Role) -> Key {
    if role.is_small_word() {
        return Key(xxh3_64(word.as_bytes()));
    }
    // The last letter is added after hashing, which lets it be respelled without copying the word.
    // As the seed, it could cancel out a difference in the letter before it.
    let (last, front) = stem(word.as_bytes()).split_last().unwrap_or((&0, &[]));
    let last = match last {
        b'y' => b'i',
        b'z' => b's',
        other => *other,
    };
    Key(xxh3_64(front) ^ u64::from(last))
}

/// Takes off a plural, then `-ing`, `-ed` or `-ly`, and then a last `e`.
fn stem(word: &[u8]) -> &[u8] {
    let word: &[u8] = match word {
        b"ran" => b"run",
        b"wrote" | b"written" => b"write",
        b"proven" => b"prove",
        b"gave" | b"given" => b"give",
        b"took" | b"taken" => b"take",
        b"shown" => b"show",
        b"seen" => b"see",
        b"kept" => b"keep",
        b"said" => b"say",
        b"sent" => b"send",
        b"built" => b"build",
        b"goes" => b"go",
        b"criteria" => b"criterion",
        [.., b's' | b'u', b's'] => word,
        [singular @ .., b's'] if singular.len() > 2 => singular,
        _ => word,
    };
    let has_vowel = |verb: &[u8]| verb.iter().any(|letter| b"aeiouy".contains(letter));
    let stem = match word {
        [.., b'e', b'e', b'd'] => word,
        [verb @ .., b'i', b'n', b'g'] | [verb @ .., b'e', b'd'] if has_vowel(verb) => match verb {
            [_, _, .., a, b] if a == b && b"bgmnprt".contains(b) => &verb[..verb.len() - 1],
            _ => verb,
        },
        [adjective @ .., b'l', b'y'] if adjective.len() > 4 => adjective,
        _ => word,
    };
    match stem {
        [rest @ .., b'e'] if rest.len() > 1 => rest,
        _ => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<Key> {
        of(text).iter().map(|word| word.key).collect()
    }

    #[test]
    fn spellings_of_one_thing_read_alike() {
        for (a, b) in [
            ("> **Quoted** `output`", "quoting outputs"),
            ("serialize, verifies", "serialised verify"),
            ("stopped passes freshly", "stop pass fresh"),
            ("don’t, can't", "do not cannot"),
            (
                "the brief's 4,000-character cap",
                "the brief 4000 characters cap",
            ),
            ("ÉCHEC 修复", "échec 修 复"),
        ] {
            assert_eq!(keys(a), keys(b), "{a}");
        }
    }

    #[test]
    fn different_things_do_not() {
        for (a, b) in [
            ("note", "not"),
            ("file", "filled"),
            ("stop", "stir"),
            ("/goal", "goal"),
            (".goal/ file", "goal file"),
        ] {
            assert_ne!(keys(a), keys(b), "{a}");
        }
    }

    #[test]
    fn words_that_differ_only_at_the_end_have_their_own_keys() {
        // Without the letters that stemming takes off or respells.
        let letters = || ('a'..='x').filter(|letter| !"des".contains(*letter));
        for front in ["z", "st", "sta", "stat", "statement"] {
            let words = letters().flat_map(|a| letters().map(move |b| format!("{front}{a}{b}")));
            let keys: std::collections::HashSet<u64> = words.map(|word| Key::of(&word).0).collect();
            assert_eq!(keys.len(), letters().count().pow(2), "{front}");
        }
    }

    #[test]
    fn sentences_end_at_stops_but_not_in_names_or_abbreviations() {
        let starts = |text| {
            of(text)
                .iter()
                .filter(|w| w.pause == Pause::Sentence)
                .count()
        };
        assert_eq!(starts("Read a.md (e.g. v1.2) now"), 1);
        assert_eq!(starts("**Stop.** Why? \"Because.\" Go"), 4);
    }
}
