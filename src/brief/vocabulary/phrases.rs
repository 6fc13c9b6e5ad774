//! The words around a command. A wording that is missed is mended by a row here, never by a rule.

use super::Lexicon;

/// What a phrase after a command says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrase {
    Pass,
    /// A pass for a linter, but "nothing found" for a search.
    Clean,
    Fail,
    NoNewFailures,
    Nothing,
    /// A search finds something: "at least one match".
    Something,
    /// An exit status follows.
    Exits,
    /// Output follows.
    Prints,
    /// Output or an exit status follows.
    Returns,
    /// `→` or "Expected:". It may open a sentence about the command before it.
    Expected,
    /// Adds nothing: "must", "still".
    Link,
}

pub static PHRASES: Lexicon<Phrase> = Lexicon::new(&[
    (
        Phrase::Pass,
        "pass, passes, passing, passed with, green, succeed, succeeds, success, successful, successfully,
         ok, completes, compiles, builds, cleanly, error-free, ✅, ✓,
         not fail, never fail, never fails, no longer fails, doesn't fail, shouldn't fail, not break,
         don't break, stops failing, fix the failing, free of errors, not report any errors,
         fails before the change and passes after, fails before the fix and passes after,
         通过, 通過, 成功, 全绿, 全过, 无错误, 无报错, 通る, パス, エラーなし, 통과, 성공, pasa, pasan, no falla,
         sin errores, passa, passam, sem erros, verde, passe, passent, réussit, sans erreur,
         sans erreurs, besteht, grün, erfolgreich, ohne fehler, fehlerfrei, проходит, проходят,
         успешно, без ошибок",
    ),
    (Phrase::Clean, "clean"),
    (
        Phrase::Fail,
        "fail, fails, not succeed, not pass, never succeeds, no longer succeeds, not exit 0,
         is false, errors out, is rejected, be rejected, is refused, be refused, non-zero, nonzero, != 0,
         非 0, 非0, 非零, 失败, 失敗する, 실패, falla, fallar, falha, falhar, échoue, schlägt fehl",
    ),
    (Phrase::NoNewFailures, "no new failures, no new test failures"),
    (
        Phrase::Nothing,
        "nothing, none, empty, no output, no match, no matches, no results, no hits, no lines, no files,
         no references, no occurrences, no diff, no changes, no differences,
         not match, not find anything, 0 matches, 0 results,
         0 hits, 0 lines, 0 occurrences, zero matches, zero results, zero hits, zero lines,
         无输出, 没有输出, 为空, 无结果, 无匹配, 无命中, 出力なし, 0件, 0 件, 출력 없음, 0건, no devuelve nada,
         sin resultados, não retorna nada, vazio, aucune sortie, keine ausgabe, keine treffer, пусто",
    ),
    (
        Phrase::Something,
        "match, matches, found, not empty, non-empty, at least, one or more, one match, >=, ≥, > 0",
    ),
    (
        Phrase::Exits,
        "exit, exits, exiting, exit-code, return code, rc, 退出码, 終了コード, 종료 코드, código de salida",
    ),
    (
        Phrase::Prints,
        "print, prints, printing, output, outputs, stdout, report, reports, show, shows, list, lists,
         contain, contains, include, includes, 输出, 出力, 출력, imprime, muestra, affiche, выводит",
    ),
    (
        Phrase::Returns,
        "return, returns, returning, give, gives, yields, find, finds, equals, comes back,
         coming back, 返回, devuelve, retorna, renvoie",
    ),
    (
        Phrase::Expected,
        "expected, expect, expects, assert, then, it should, it must, should, must, →, ->, =>, ⇒,
         both should, both must, both commands, all commands, each command, all should, all must,
         this should, the command should, the output should,
         预期, 期望, 期待, 期待値, 기대, esperado, attendu, erwartet, ожидается",
    ),
    (
        Phrase::Link,
        "shall, will, has, have, needs, is, are, be, does, to, it, they, there, which, that, a, an,
         the, all, both, still, now, also, continues, stays, remains, exactly, with, and, code,
         status, result, words, text, tests, test, existing, new, run, runs, ends, finishes,
         produce, produces, confirm, verify, ensure, printed, locally,
         with no arguments, with no args, without arguments,
         应, 应该, 必须, 全部, 均, 为, が, は, debe, deve, doit, muss, termina",
    ),
]);

/// After "no", "zero" or "without", these make a pass: "no type errors".
pub const FAULTS: &str = "error errors warning warnings failure failures failed failing issues \
    problems complaints violations regressions findings offenses diagnostics vulnerabilities";

/// In what is expected of a search, these say that it finds something: "→ both names present".
pub const FOUND: &str =
    "present exists exist found shown listed appears appear match matches hit hits line lines";

/// After a number, these say what a search counts.
pub const UNITS: &str = "match matches line lines file files result results hit hits occurrences";

/// A reason not to take a command for a check, wherever in the sentence the words stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caution {
    /// It is forbidden, optional or an example.
    Waiver,
    /// Some failures are allowed.
    Exception,
    /// Some matches are allowed.
    Limit,
    Failure,
    /// A failure, unless it is what a suite's tests are about.
    Fault,
    Denial,
    /// The outcome holds only in some state.
    Condition,
    /// The command is text in a file.
    Quotation,
}

pub static CAUTIONS: Lexicon<Caution> = Lexicon::new(&[
    (
        Caution::Waiver,
        "not run, not be run, never run, don't run, don’t run, not use, not execute, nobody, no one,
         no need, avoid, forbidden, instead of, rather than, without running, not required, optional,
         optionally, opt-in, opt in, if needed, as needed, if necessary, if desired, if you want, nice to have, non-blocking,
         known issue, e.g, for example, for instance, to debug, baseline:, currently, ~~,
         不要, 禁止, 不得, 不直接, 可选, 按需, 例如, しない, 任意, 例えば, 금지, 선택, nunca, não executar,
         no ejecutar, opcional, por ejemplo, jamais, facultatif, необязательно, например",
    ),
    (
        Caution::Exception,
        "except, excepted, apart from, aside from, other than, besides, excluding, unless, modulo,
         pre-existing, preexisting, known failure, known failures, already fails, already failing,
         unrelated, mostly, or fails, or be skipped, may, allowed to, 除了, 以外, 제외, excepto, exceto, sauf",
    ),
    (
        Caution::Limit,
        "only, outside, at most, fewer, less, <, <=, ≤, remaining, 仅, 只, のみ",
    ),
    (
        Caution::Failure,
        "fail, fails, failed, failing, failure, failures, red, broken, non-zero, nonzero, exit 1, exits 1,
         失败, 报错, 失敗, 실패, falla, fallar, falha, falhar, échoue, fehlschlagen, падает",
    ),
    (
        Caution::Fault,
        "error, errors, exception, crash, crashes, panics, throws, raises, rejects, rejected, refuses,
         aborts, blocks, blocked, catches, 错误, エラー, 오류, erro, erreur, fehler, ошибка",
    ),
    (
        Caution::Denial,
        "no, not, never, none, nothing, zero, cannot, doesn't, doesn’t, isn't, isn’t, won't, won’t,
         shouldn't, can't, without, empty, gone, removed, deleted, absent, old, stale, leftover,
         不, 无, 没有, 残留, ない, なし, 없, não, nenhum, sin, ningún, aucun, nicht, kein, keine, не, нет,
         sem, nenhuma, ninguna, aucune, vazio, vacío, leer, geen, brak, nessun, yok, tidak, không",
    ),
    (
        Caution::Condition,
        "if, when, whenever, while, given, after, once, until, before, otherwise, against, offline,
         on windows, on macos, on linux",
    ),
    (
        Caution::Quotation,
        "exists, exist, defined, documented, documents, mentions, mentioned, is added, executable,
         show this, shows this, these steps, wired, 存在",
    ),
]);

/// The words before a command offer it as proof if they end with one of these: "shown by `make test`".
pub const OFFERS: &str = ": ： — – - → ( run running re-run rerun execute via by verify ensure confirm \
    fix failing break 运行 执行 実行 실행 ejecutar executar rodar exécuter lancer запустить";

/// These endings look like an offer and are none: "the README says to run `make`".
pub const FALSE_OFFERS: &[&str] = &[
    "to run",
    "has run",
    "can run",
    "replaced by",
    "create:",
    "modify:",
    "read:",
];

/// In the words that offer a command, these say that it has to pass: "The docs build: `make docs`".
pub const PASSING: &str = "pass passes passing succeed succeeds builds compiles green clean errors";

/// A command after one of these sets the scene for the next: "After `./seed`, `make test` passes".
pub const PREAMBLES: &str = "after with while once given unlike from";

/// They open a step: "Run: `make test`".
pub const RUN: &str =
    "run re-run rerun execute verify confirm ensure command 运行 执行 実行 실행 ejecutar";

/// They make running text a demand.
pub const DUTY: &str = "must should shall debe deve doit muss должен";

/// In a line above commands, what is expected of them follows one of these.
pub const SUBJECTS: &str = "must should expect expected these this each both all";

/// After "in" or "from", these name no folder below the root.
pub const NOT_FOLDERS: &str = "root project repo repository current same working any this that each a \
    temp temporary main master ci release debug production";

/// They point at the list or the code block below.
pub const BELOW: &str = "these following below";

/// They show that a line with no backticks is a sentence and not a command.
pub const ENGLISH: &str = "the a an is are was be to that this these it its of for and or with sure \
    should must will has have in on by as from not no when if than into can does while tests suite \
    checks target script scripts command commands";

/// A command with no backticks ends before one of these. "Clean" is none: `make clean`.
pub const BARE_ENDS: &str = "passes pass succeeds fails exits prints returns outputs shows reports \
    completes compiles builds finds runs must should is still → -> => — – #";

/// What people write where there is no criterion.
pub const NOT_CRITERIA: &[&str] = &[
    "n/a",
    "none",
    "not applicable",
    "tbd",
    "tba",
    "tbc",
    "todo",
    "to be defined",
    "to be determined",
    "to be decided",
    "无",
    "なし",
];
