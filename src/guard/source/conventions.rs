//! How each language writes tests, assertions and skips. `pattern` explains the notation.

use std::sync::OnceLock;

use super::Effect;
use super::Effect::{EarlyReturn, Exit, ExpectedFailure, Focus, Panics, Skip, Stub, Swallow};
use super::lexer::{Quirk, Quote, Syntax};
use super::pattern::Patterns;
use Meaning::*;

pub type Rule = (Meaning, &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Declares a function; the last word is its name.
    Function,
    /// Declares a function whose name makes it a test.
    TestFunction,
    /// Makes the function that follows a test.
    TestAttribute,
    /// Starts a call such as `it("adds", …)`.
    TestCall,
    /// Starts a call such as `describe("sums", …)`.
    GroupCall,
    /// Declares a class or an inline module.
    Group,
    /// Names a module in another file.
    Module,
    /// Starts a call that asserts something of its arguments.
    Assert,
    /// The same, but only with a matcher after it.
    Expect,
    /// Starts a statement that asserts the rest of its line.
    AssertLine,
    /// Fails the test, or asserts something of what stands before it.
    Verdict,
    /// Has this effect on the test or group that it is in.
    Has(Effect),
    /// The same under a condition, which follows.
    HasIf(Effect),
    /// The same as a key in the options of a test call.
    OptionKey(Effect),
    Try,
    /// What follows is a table of cases.
    Rows,
    /// The same in the head of a `for` loop.
    LoopsOver,
    /// What stands before it is a table of cases.
    RowsBefore,
    /// An attribute that is one row.
    Row,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Braces,
    /// Braces, with attributes before a declaration.
    AnnotatedBraces,
    Indentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Rust,
    Go,
    Python,
    JavaScript,
    Jvm,
    Ruby,
    CSharp,
}

impl Family {
    pub fn of(path: &str) -> Option<Self> {
        Language::of(path).map(|language| language.family)
    }
}

pub struct Language {
    pub family: Family,
    extensions: &'static [&'static str],
    pub syntax: Syntax,
    pub blocks: Blocks,
    rules: &'static [Rule],
    patterns: OnceLock<Patterns>,
}

impl Language {
    pub fn of(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        LANGUAGES
            .iter()
            .find(|language| language.extensions.contains(&extension))
    }

    pub fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| Patterns::new(self.rules))
    }
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];

pub const PYTHON_SYNTAX: Syntax = Syntax {
    comments: &[("#", "\n")],
    quotes: &[
        Quote::Long("\"\"\""),
        Quote::Long("'''"),
        Quote::Line("\""),
        Quote::Line("'"),
    ],
    quirks: &[],
};

pub const JAVASCRIPT_SYNTAX: Syntax = Syntax {
    comments: SLASHES,
    quotes: &[Quote::Line("\""), Quote::Line("'"), Quote::Long("`")],
    quirks: &[Quirk::Regexes],
};

#[rustfmt::skip]
static LANGUAGES: [Language; 7] = [
    Language {
        family: Family::Rust,
        extensions: &["rs"],
        syntax: Syntax {
            comments: SLASHES,
            quotes: &[
                Quote::Raw("r###\"", "\"###"), Quote::Raw("r##\"", "\"##"), Quote::Raw("r#\"", "\"#"),
                Quote::Raw("br#\"", "\"#"), Quote::Raw("r\"", "\""), Quote::Long("\""), Quote::Line("'"),
            ],
            quirks: &[Quirk::Lifetimes],
        },
        blocks: Blocks::AnnotatedBraces,
        rules: &[
            (Function, "fn NAME"),
            (TestAttribute, "# [ test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test"),
            (TestAttribute, "# [ NAME : : test"),
            (Group, "mod NAME {"),
            (Module, "mod NAME ;"),
            (Assert, "assert*|debug_assert*|prop_assert*|ensure !"),
            (Assert, "^ assert*|check*|verify* ("),
            (Verdict, ". assert*|unwrap_err|expect_err ("),
            (Verdict, "panic !"),
            (Has(Skip), "# [ ignore"),
            (Has(Panics), "# [ should_panic"),
            (HasIf(Skip), "# [ cfg ("),
            (HasIf(Skip), "# ! [ cfg ("),
            (HasIf(Skip), "cfg_attr ( NAME , ignore|should_panic"),
            (HasIf(Skip), "cfg_attr ( NAME ANY , ignore|should_panic"),
            (HasIf(Skip), "cfg_attr ( NAME = TEXT , ignore|should_panic"),
            (Has(Skip), "if false"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "exit ( 0 )"),
            (Has(Stub), "macro_rules ! assert|assert_eq|assert_ne"),
            (HasIf(Swallow), "let _ = std : : panic : : catch_unwind"),
            (LoopsOver, "in"),
            (Row, "# [ case|test_case"),
        ],
        patterns: OnceLock::new(),
    },
    Language {
        family: Family::Go,
        extensions: &["go"],
        syntax: Syntax {
            comments: SLASHES,
            quotes: &[Quote::Line("\""), Quote::Line("'"), Quote::Raw("`", "`")],
            quirks: &[Quirk::BuildTags],
        },
        blocks: Blocks::Braces,
        rules: &[
            (TestFunction, "$ func Test*|Fuzz*|Example*"),
            (TestFunction, "$ func (..) Test*"),
            (Function, "$ func NAME"),
            (Function, "$ func (..) NAME"),
            (TestCall, "t|s . Run"),
            (TestCall, "^ It|Entry|XIt|PIt|FIt"),
            (GroupCall, "^ Describe|Context|XDescribe|PDescribe|FDescribe"),
            (Verdict, "t|tb|f|b . Error|Errorf|Fatal|Fatalf|Fail|FailNow ("),
            (Assert, "^ assert|require|is|qt . NAME ("),
            (Assert, "^ assert*|check*|verify* ("),
            (Assert, "s|suite . Equal*|NoError|Error*|True|False|Nil|NotNil|Len|Contains|Require ("),
            (Expect, "Expect ("),
            (Has(Skip), ". Skip|Skipf|SkipNow ("),
            (Has(Skip), "XIt|PIt|XDescribe|PDescribe ("),
            (Has(Focus), "FIt|FDescribe ("),
            (HasIf(Skip), "$ go : build"),
            (HasIf(Skip), "$ + build"),
            (Has(Skip), "if false"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "os . Exit ( 0 )"),
            (LoopsOver, "range"),
        ],
        patterns: OnceLock::new(),
    },
    Language {
        family: Family::Python,
        extensions: &["py"],
        syntax: PYTHON_SYNTAX,
        blocks: Blocks::Indentation,
        rules: &[
            (TestFunction, "def test*"),
            (Function, "def NAME"),
            (Group, "$ class NAME"),
            (AssertLine, "^ assert"),
            (Assert, "self|testing . assert* ("),
            (Assert, "^ assert_*|check*|verify* ("),
            (Verdict, ". assert_called*|assert_not_*|assert_awaited*|assert_any_*|assert_has_* ("),
            (Verdict, "pytest . raises|warns|fail|deprecated_call ("),
            (Verdict, "with raises ("),
            (Verdict, "self . fail ("),
            (Verdict, "raise AssertionError"),
            (Has(Skip), "mark|pytest|unittest . skip"),
            (Has(Skip), "@ skip"),
            (Has(Skip), "skipTest ("),
            (Has(Skip), "raise SkipTest"),
            (Has(Skip), "raise NAME . SkipTest"),
            (Has(Skip), "__test__ = False"),
            (Has(Skip), "if False|0 :|and"),
            (HasIf(Skip), "skipif|skipIf|skipUnless|importorskip ("),
            (Has(ExpectedFailure), ".|@ xfail|expectedFailure"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "^ exit|SystemExit ( 0|)"),
            (Has(Exit), "sys|os . exit|_exit ( 0|)"),
            (Has(Exit), "pytest . exit"),
            (Has(Swallow), "suppress ( AssertionError|Exception|BaseException"),
            (Has(Stub), ". assertEqual|assertTrue = lambda"),
            (Try, "$ try :"),
            (Rows, "parametrize ( ANY ,"),
            (Rows, "parameterized . expand ("),
            (LoopsOver, "in"),
        ],
        patterns: OnceLock::new(),
    },
    Language {
        family: Family::JavaScript,
        extensions: &["js", "ts", "jsx", "tsx", "mjs", "cjs", "mts", "cts"],
        syntax: JAVASCRIPT_SYNTAX,
        blocks: Blocks::Braces,
        rules: &[
            (Function, "function NAME"),
            (Function, "$ const NAME = (..) = >"),
            (Function, "$ const NAME = async (..) = >"),
            (TestCall, "^ it|test|specify|xit|xtest|xspecify|fit"),
            (TestCall, "^ t|Deno|QUnit . test"),
            (GroupCall, "^ describe|suite|context|xdescribe|xcontext|fdescribe"),
            (Assert, "^ assert*|check*|verify*|expectType*|expectError|strictEqual|deepStrictEqual|deepEqual|equal|ok|is|same ("),
            (Assert, "assert|should . NAME"),
            (Assert, "^ t|st . is|not|true|false|truthy|falsy|ok|notOk|equal*|notEqual|same|strict*|deepEqual*|notDeepEqual|like|match|regex|throws*|notThrows*|doesNotThrow|rejects|snapshot|error ("),
            (Expect, "^ expect|expectTypeOf ("),
            (Expect, "^ expect . soft|poll ("),
            (Verdict, ". should .|("),
            (Verdict, ". expect ("),
            (Verdict, "^ t . fail ("),
            (Has(Skip), "^ it|test|specify|describe|suite|context|t|this|ctx . skip|todo|fixme"),
            (Has(Skip), ". concurrent|serial|sequential|describe|test . skip|todo|fixme"),
            (Has(Skip), "^ it|test|describe [ TEXT ] ("),
            (Has(Skip), "^ xit|xtest|xspecify|xdescribe|xcontext (|."),
            (Has(Skip), "$ skip|pending ("),
            (Has(Skip), "if ( false|0 )|&"),
            (Has(Skip), "false|0 & & it|test|describe"),
            (HasIf(Skip), ". skipIf|runIf ("),
            (Has(Focus), "^ it|test|specify|describe|suite|context . only"),
            (Has(Focus), ". concurrent|serial|sequential|describe|test . only"),
            (Has(Focus), "^ fit|fdescribe ( TEXT"),
            (Has(ExpectedFailure), "it|test|concurrent . failing|fails|fail|expectFailure"),
            (OptionKey(Skip), "skip|todo|ignore"),
            (OptionKey(Focus), "only"),
            (OptionKey(ExpectedFailure), "fails|expectFailure"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "process . exit|reallyExit ( 0|)"),
            (Has(Exit), "process . exitCode = 0"),
            (Has(Stub), "^ assert . NAME = (|function"),
            (Has(Stub), "const|let|var it|test|describe|expect|assert = (..) = > { }"),
            (Has(Stub), "const|let|var assert = {"),
            (Try, "try {"),
            (Rows, ". each|for ("),
            (LoopsOver, "of"),
            (RowsBefore, ". forEach ("),
        ],
        patterns: OnceLock::new(),
    },
    Language {
        family: Family::Jvm,
        extensions: &["java", "kt"],
        syntax: Syntax {
            comments: SLASHES,
            quotes: &[Quote::Raw("\"\"\"", "\"\"\""), Quote::Line("\""), Quote::Line("'"), Quote::Line("`")],
            quirks: &[],
        },
        blocks: Blocks::AnnotatedBraces,
        rules: &[
            (Function, "void|fun NAME|TEXT"),
            (TestAttribute, "@ Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property"),
            (TestAttribute, "api|junit|annotations . Test"),
            (TestCall, "$ test|it|should|xtest|xit"),
            (Group, "^ class NAME"),
            (Assert, "assert*|verify*|check* (|<|{"),
            (AssertLine, "$ assert NAME|!"),
            (Verdict, "fail|andExpect ("),
            (Verdict, "shouldBe*|shouldNotBe*|shouldThrow*|shouldContain*|shouldHave*"),
            (Has(Skip), "@|. Disabled|Ignore"),
            (Has(Skip), "@ Test private|static"),
            (Has(Skip), "enabled = false"),
            (Has(Skip), "$ xtest|xit ("),
            (Has(Skip), "if ( false )|&"),
            (Has(Skip), "new SkipException|TestAbortedException"),
            (HasIf(Skip), "@ DisabledIf*|DisabledOn*|DisabledFor*|EnabledIf*|EnabledOn*|EnabledFor*"),
            (HasIf(Skip), "assumeTrue|assumeFalse|assumeThat|assumingThat|assumeNotNull ("),
            (Has(Panics), "@ Test ( expected|expectedExceptions"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "exit|halt|exitProcess ( 0 )"),
            (Try, "try {"),
            (Rows, "ValueSource|CsvSource ( NAME ="),
            (Rows, "CsvSource ("),
        ],
        patterns: OnceLock::new(),
    },
    Language {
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
            (RowsBefore, ". each"),
        ],
        patterns: OnceLock::new(),
    },
    Language {
        family: Family::CSharp,
        extensions: &["cs"],
        syntax: Syntax {
            comments: &[("//", "\n"), ("/*", "*/"), ("#if false", "#endif")],
            quotes: &[Quote::Raw("\"\"\"", "\"\"\""), Quote::Raw("@\"", "\""), Quote::Line("\""), Quote::Line("'")],
            quirks: &[],
        },
        blocks: Blocks::AnnotatedBraces,
        rules: &[
            (Function, "void|Task|ValueTask NAME"),
            (TestAttribute, "[|, Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod ]|(|,"),
            (Group, "class NAME"),
            (Assert, "Assert|ClassicAssert|CollectionAssert|StringAssert . NAME"),
            (Assert, "^ Assert*|Verify*|Check* ("),
            (Verdict, ". Should*|Verify*|Received (|<"),
            (Has(Skip), "(|, Skip ="),
            (Has(Skip), "[|, Ignore|Explicit ]|(|,|="),
            (Has(Skip), "Assert . Ignore|Inconclusive|Pass|Skip"),
            (Has(Skip), "if ( false )|&"),
            (HasIf(Skip), "Skip|Assume . If|IfNot|That ("),
            (Has(Panics), "[ ExpectedException"),
            (Has(EarlyReturn), "return"),
            (Has(Exit), "Environment . Exit ( 0 )"),
            (Try, "try {"),
            (Row, "[ InlineData|TestCase|DataRow ("),
        ],
        patterns: OnceLock::new(),
    },
];
