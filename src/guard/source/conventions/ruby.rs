//! Ruby: RSpec and minitest.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Ruby,
    extensions: &["rb"],
    syntax: Syntax {
        comments: &[("#", "\n"), ("=begin", "\n=end"), ("__END__", "\0")],
        quotes: &[Quote::Line("\""), Quote::Line("'")],
        quirks: &[Quirk::Regexes, Quirk::Heredocs],
    },
    blocks: Blocks::Indentation,
    rules: &[
        (TestFunction, "def test_*"),
        (Function, "def NAME"),
        (TestCall, "$ it|its|specify|example|scenario|test|xit|xspecify|xexample|xscenario|fit"),
        (GroupCall, "$ describe|context|feature|xdescribe|xcontext|fdescribe|fcontext"),
        (GroupCall, "$ RSpec . describe|xdescribe|fdescribe"),
        (Group, "$ class NAME"),
        (AssertLine, "^ assert*|refute*|expect"),
        (Verdict, ". must_*|wont_*|should|should_not"),
        (Verdict, "is_expected|flunk|it_behaves_like|include_examples"),
        (Has(Skip), "$ skip|pending|omit|xit|xspecify|xexample|xscenario|xdescribe|xcontext"),
        (Has(Skip), ";|do|{ skip|pending"),
        (Has(Skip), "RSpec . xdescribe"),
        (Has(Skip), "if false"),
        (Has(Focus), "$ fit|fdescribe|fcontext TEXT|("),
        (OptionKey(Skip), "skip|pending"),
        (OptionKey(Focus), "focus"),
        (Has(EarlyReturn), "return|next"),
        (Has(Exit), "$ exit"),
        (Rescue, "^ rescue"),
        (RowsBefore, ". each"),
        (Inverts, "assert_raise*"),
        (Inverts, "expect (..) . to raise_*"),
        (Inverts, "expect do"),
        (Tag, ": NAME"),
        (Tag, ", NAME :"),
    ],
    patterns: OnceLock::new(),
};
