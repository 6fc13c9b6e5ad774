//! Just enough of the shell's syntax to tell where a command in a code block ends and its comment begins.

use super::fence::comment_text;

#[derive(Default)]
pub struct Syntax {
    quote: Option<char>,
    /// How many `if`, `do`, `case` and brackets are open.
    open: isize,
    heredoc: Option<String>,
}

impl Syntax {
    /// The code of a line, and its comment.
    pub fn line<'a>(&mut self, line: &'a str) -> (&'a str, Option<&'a str>) {
        if let Some(end) = &self.heredoc {
            if line.trim() == end {
                self.heredoc = None;
            }
            return (line, None);
        }
        let (mut bare, mut split) = (String::new(), (line, None));
        let mut chars = line.char_indices();
        while let Some((at, c)) = chars.next() {
            match (self.quote, c) {
                (None | Some('"'), '\\') => _ = chars.next(),
                (None, '"' | '\'') => self.quote = Some(c),
                (Some(open), _) if open == c => self.quote = None,
                (None, '#') if at == 0 || line[..at].ends_with([' ', '\t']) => {
                    split = (line[..at].trim_end(), Some(comment_text(&line[at..])));
                    break;
                }
                (None, _) => bare.push(c),
                _ => {}
            }
        }
        for command in bare.split([';', '|', '&']) {
            match command
                .split_whitespace()
                .find(|word| !matches!(*word, "do" | "then" | "else"))
            {
                Some("if" | "for" | "while" | "until" | "case") => self.open += 1,
                Some("fi" | "done" | "esac") => self.open -= 1,
                _ => {}
            }
        }
        self.open +=
            bare.matches(['(', '{']).count() as isize - bare.matches([')', '}']).count() as isize;
        if bare.contains("<<") && !bare.contains("<<<") {
            let after = line.split_once("<<").map_or("", |(_, after)| after);
            let word = after.trim_start_matches('-').split_whitespace().next();
            self.heredoc = word.map(|word| word.trim_matches(['"', '\'']).to_owned());
        }
        split
    }

    pub fn is_complete(&self, last_line: &str) -> bool {
        let runs_on = last_line.ends_with(['\\', '|']) || last_line.ends_with("&&");
        self.quote.is_none() && self.heredoc.is_none() && self.open <= 0 && !runs_on
    }
}
