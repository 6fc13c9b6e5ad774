//! Splits English into words. A skill and a checklist's phrases both come through here, so
//! case, emphasis, backticks, hyphens and word endings never decide a match.

use std::ops::Range;

/// A word without its ending: `Quotes`, `quoted` and `quoting` have one stem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stem {
    /// Kept whole and apart, or `note` and `one` would match `not` and `on`.
    SmallWord(String),
    Other(String),
}

#[derive(Clone, Debug)]
pub struct Word {
    pub stem: Stem,
    /// The bytes of the space-separated run that holds the word.
    pub bytes: Range<usize>,
    /// The strongest punctuation before it.
    pub pause: Pause,
    pub cue: Cue,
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
pub enum Cue {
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

impl Stem {
    /// `word` must be in lower case.
    pub fn of(word: &str) -> Self {
        if Cue::of(word).is_small_word() {
            return Self::SmallWord(word.to_owned());
        }
        let stem = without_ending(word);
        // So that `verify` meets `verifies`, and `serialize` meets `serialise`.
        Self::Other(match (stem.strip_suffix('y'), stem.strip_suffix('z')) {
            (Some(front), _) => format!("{front}i"),
            (_, Some(front)) => format!("{front}s"),
            _ => stem.to_owned(),
        })
    }
}

impl Cue {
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

pub fn of(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    split(text, 0, &mut words);
    words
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
        splitter.bytes = start..start + run.len();
        splitter.run(run);
    }
}

struct Splitter<'a> {
    words: &'a mut Vec<Word>,
    /// The word so far, in lower case.
    letters: String,
    pause: Pause,
    bytes: Range<usize>,
    /// The shape of the current run, such as `docs/plan.md`, until the run's first word takes it.
    shape: Option<Shape>,
}

impl Splitter<'_> {
    fn run(&mut self, run: &str) {
        if run.contains("&lt;") {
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
        let letters = std::mem::take(&mut self.letters);
        let denied = match letters.trim_end_matches('\'') {
            "cannot" | "can't" => Some("can"),
            "won't" => Some("will"),
            word => word.strip_suffix("n't"),
        };
        match denied {
            Some(verb) => [verb, "not"].into_iter().for_each(|word| self.push(word)),
            None => self.push(letters.split('\'').next().unwrap_or_default()),
        }
    }

    fn push(&mut self, word: &str) {
        let number = word.bytes().all(|byte| byte.is_ascii_digit());
        self.words.push(Word {
            stem: Stem::of(word),
            bytes: self.bytes.clone(),
            pause: std::mem::replace(&mut self.pause, Pause::None),
            cue: Cue::of(word),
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

/// Takes off a plural, then `-ing`, `-ed` or `-ly`, and then a last `e`.
fn without_ending(word: &str) -> &str {
    let word = match word {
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
        _ if word.ends_with("ss") || word.ends_with("us") => word,
        _ => strip(word, "s", 3).unwrap_or(word),
    };
    let verb = strip(word, "ing", 1).or(strip(word, "ed", 1));
    let stem = match verb.filter(|verb| verb.contains(['a', 'e', 'i', 'o', 'u', 'y'])) {
        _ if word.ends_with("eed") => word,
        Some(verb) => undoubled(verb),
        None => strip(word, "ly", 5).unwrap_or(word),
    };
    strip(stem, "e", 2).unwrap_or(stem)
}

/// `word` without `ending`, if that leaves at least `shortest` bytes.
fn strip<'a>(word: &'a str, ending: &str, shortest: usize) -> Option<&'a str> {
    word.strip_suffix(ending)
        .filter(|rest| rest.len() >= shortest)
}

/// The `stopp` of `stopped` becomes `stop`.
fn undoubled(verb: &str) -> &str {
    match verb.as_bytes() {
        [_, _, .., a, b] if a == b && b"bgmnprt".contains(b) => &verb[..verb.len() - 1],
        _ => verb,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stems(text: &str) -> Vec<Stem> {
        of(text).into_iter().map(|word| word.stem).collect()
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
            assert_eq!(stems(a), stems(b), "{a}");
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
            assert_ne!(stems(a), stems(b), "{a}");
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
