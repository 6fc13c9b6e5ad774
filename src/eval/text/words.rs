//! Splits English into words. A skill and a checklist's phrases both come through here, so
//! case, emphasis, backticks, hyphens and word endings never decide a match.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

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
    fn of(word: &str) -> Self {
        match word {
            "not" | "no" | "never" | "nor" | "neither" | "none" | "nothing" | "nobody"
            | "rather" => Self::Not,
            "without" | "avoid" | "avoids" | "avoiding" | "skip" | "skips" | "skipping"
            | "forget" | "omit" | "omits" | "ignore" | "disregard" | "untrue" | "refuse"
            | "forbid" | "forbids" | "ban" | "bans" | "lacks" | "refrain" => Self::Flip,
            "forbidden" | "banned" | "prohibited" | "unacceptable" | "unnecessary" | "optional"
            | "disallowed" | "excluded" | "avoided" | "pointless" => Self::Forbidden,
            "allowed" | "permitted" | "acceptable" | "required" | "needed" | "necessary"
            | "mandatory" | "used" | "wanted" | "belong" | "welcome" | "place" | "option"
            | "part" | "okay" | "ok" | "fine" | "offered" | "tolerated" | "involved" => {
                Self::Allowed
            }
            "out" => Self::Out,
            "and" => Self::And,
            "or" => Self::Or,
            "if" | "when" | "where" | "whenever" => Self::If,
            "but" | "because" | "so" | "since" | "then" | "until" | "unless" | "otherwise" => {
                Self::Turn
            }
            "instead" => Self::Instead,
            "a" | "an" | "the" | "is" | "are" | "be" | "it" | "its" | "of" | "to" | "in" | "on"
            | "at" | "as" | "by" | "for" | "from" | "with" | "that" | "this" | "you" | "your"
            | "each" | "every" | "what" | "which" | "has" | "have" | "do" | "does" | "can"
            | "must" | "will" | "into" | "they" | "them" | "any" | "all" => Self::Glue,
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

/// Appends the words of one paragraph, whose first byte is at `offset`.
pub fn split(text: &str, offset: usize, words: &mut Vec<Word>) {
    let mut splitter = Splitter {
        words,
        letters: String::new(),
        pause: Pause::Sentence,
        bytes: 0..0,
        shape: None,
    };
    for run in text.split_ascii_whitespace() {
        let start = offset + (run.as_ptr().addr() - text.as_ptr().addr());
        splitter.bytes = start as u32..(start + run.len()) as u32;
        splitter.run(run);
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
        if run.bytes().all(|byte| byte.is_ascii_lowercase()) && run != "cannot" {
            return self.push(run);
        }
        if run.contains('&') && run.contains("&lt;") {
            return self.run(&run.replace("&lt;", "<").replace("&gt;", ">"));
        }
        self.shape = shape(run);
        let mut before = ' ';
        for (at, c) in run.char_indices() {
            let rest = &run[at + c.len_utf8()..];
            let digits =
                || before.is_ascii_digit() && rest.starts_with(|next: char| next.is_ascii_digit());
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
                '/' if is_command(before, rest) || ends_folder(before, rest) => self.symbol("/"),
                _ => self.end_word(),
            }
            before = c;
        }
        if matches!(run, "-" | "--") {
            self.stop(Pause::Clause);
        }
        self.stop(if ends_sentence(run) {
            Pause::Sentence
        } else {
            Pause::None
        });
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
            None => self.push(letters.split('\'').next().unwrap_or_default()),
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
    let word = run.trim_start_matches(|c: char| !c.is_alphanumeric());
    let goes_on = ["e.g.", "i.e.", "vs.", "cf."].contains(&word) || run.ends_with("..");
    run.ends_with(['.', '!', '?']) && !goes_on
}

fn shape(run: &str) -> Option<Shape> {
    let core = run.trim_matches(|c: char| !c.is_alphanumeric());
    let capital = |byte: u8| byte.is_ascii_uppercase();
    if let Some((_, extension)) = core.rsplit_once('.') {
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
        return Key(xxh3_64_with_seed(word.as_bytes(), u64::MAX));
    }
    // The last letter goes in as the seed, which lets it be respelled without copying the word.
    let (last, front) = stem(word).as_bytes().split_last().unwrap_or((&0, &[]));
    let last = match last {
        b'y' => b'i',
        b'z' => b's',
        other => *other,
    };
    Key(xxh3_64_with_seed(front, last.into()))
}

fn stem(word: &str) -> &str {
    let mut stem = match word {
        "ran" => "run",
        "wrote" | "written" => "write",
        "proven" => "prove",
        "gave" | "given" => "give",
        "took" | "taken" => "take",
        "shown" => "show",
        "seen" => "see",
        "kept" => "keep",
        "said" => "say",
        "sent" => "send",
        "built" => "build",
        "goes" => "go",
        "criteria" => "criterion",
        _ => word,
    };
    if stem.len() > 3 && !stem.ends_with("ss") && !stem.ends_with("us") {
        stem = stem.strip_suffix('s').unwrap_or(stem);
    }
    let verb = stem.strip_suffix("ing");
    let verb = verb.or_else(|| stem.strip_suffix("ed").filter(|rest| !rest.ends_with('e')));
    if let Some(verb) = verb.filter(|verb| verb.contains(['a', 'e', 'i', 'o', 'u', 'y'])) {
        stem = match verb.as_bytes() {
            [_, _, .., a, b] if a == b && b"bgmnprt".contains(b) => &verb[..verb.len() - 1],
            _ => verb,
        };
    } else if stem.len() > 6 {
        stem = stem.strip_suffix("ly").unwrap_or(stem);
    }
    let without_e = stem.strip_suffix('e');
    without_e.filter(|rest| rest.len() > 1).unwrap_or(stem)
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn words(text: &str) -> Vec<Word> {
        let mut words = Vec::new();
        split(text, 0, &mut words);
        words
    }

    fn keys(text: &str) -> Vec<Key> {
        words(text).iter().map(|word| word.key).collect()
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
            ("/goal", "goal"),
            (".goal/ file", "goal file"),
        ] {
            assert_ne!(keys(a), keys(b), "{a}");
        }
    }

    #[test]
    fn sentences_end_at_stops_but_not_in_names_or_abbreviations() {
        let starts = |text| {
            words(text)
                .iter()
                .filter(|w| w.pause == Pause::Sentence)
                .count()
        };
        assert_eq!(starts("Read a.md (e.g. v1.2) now"), 1);
        assert_eq!(starts("**Stop.** Why? \"Because.\" Go"), 4);
    }
}
