//! The words around a command. They are small parts that combine: "must", "not", "fail".

use super::{Lexicon, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Pass,
    Fail,
    /// "Exits", before a status.
    Exit,
    NonZero,
    /// "Prints", before what is printed.
    Prints,
    /// "Returns", before what is printed or a status.
    Returns,
    /// "Contains": after a command, what it prints; before one, that it is only quoted.
    Holds,
    /// "No output", wherever it stands.
    NoOutput,
    /// "Nothing" or "empty", which may be said of other things than the output.
    Nothing,
    /// What a search looked for has been removed.
    Gone,
    /// A search has found what it looked for.
    Found,
    /// "Only", "except": some matches are allowed, and others are not.
    Except,
    Not,
    /// "No errors": a negative that means success.
    NoErrors,
    /// The figure that follows is a bound, not a literal.
    Bound,
    /// The figure is an upper bound.
    AtMost,
    /// What precedes is not the end state: "fails if", "fails before".
    If,
    /// What precedes holds only in some state: "fails when".
    When,
    Run,
    /// "Expected", "then": the verdict follows.
    Expected,
    And,
    Or,
    /// "From", before a folder.
    In,
    Folder,
    /// "With", "via": the command that follows is the means of proof.
    By,
    /// The command that follows is quoted, not to be run.
    Mention,
    /// The command that follows must not be run.
    Forbid,
    /// The command is no demand: "optional", "for example", text that is struck out.
    Waived,
    /// The command is set-up for something else: "after", "while".
    After,
    /// Said of a file and not of a command: "exists".
    Exists,
    /// Adds nothing: "must", "the command".
    Filler,
}

pub static CUES: Lexicon<Cue> = Lexicon::new(&[
    (
        Cue::Pass,
        "pass, passes, passed, passing, green, clean, cleanly, succeed, succeeds, succeeded, success,
         successful, successfully, ok, completes, complete, finishes, compiles, builds, works, ✅, ✓,
         don't break, don’t break, do not break, without breaking,
         通过, 通過, 成功, 全绿, 通る, パス, 통과, 성공, pasa, pasan, pasar, passa, passam, passar,
         passando, verde, passe, passent, réussit, besteht, bestehen, grün, erfolgreich, проходит,
         проходят, успешно, зелёный, зеленый, зелёные, 全过, 通り, グリーン, 그린, compila, limpio, limpo,
         vert, verts, grüne, slaagt, przechodzi, geçer",
    ),
    (
        Cue::NoErrors,
        "no errors, no error, no warnings, no failures, no issues, no problems, no complaints,
         no violations, no regressions, 0 error, 0 errors, 0 warnings, 0 failures, 0 failed, 0 issues,
         zero errors, zero warnings, zero failures, without error, without errors, without warnings,
         error-free, warning-free,
         无错误, 无报错, 没有错误, 不报错, エラーなし, エラーなく, エラーがない, 失敗しない, 실패하지, sin errores,
         sem erros, sans erreur, sans erreurs, ohne fehler, fehlerfrei, без ошибок",
    ),
    (
        Cue::Fail,
        "fail, fails, failing, failure, rejected, refused, errors out, aborts, with an error,
         失败, 报错, 失敗, 실패, falla, fallar, falha, falhar, échoue, échouer, schlägt fehl,
         fehlschlagen, падает",
    ),
    (
        Cue::Exit,
        "exit, exits, exited, exiting, exit code, exit status, exit-code, return code, status code, rc,
         退出码, 返回码, 終了コード, 종료 코드, código de salida, código de saída, code de sortie,
         код возврата",
    ),
    (Cue::NonZero, "non-zero, nonzero, non zero, non-0, != 0, !=0, ≠ 0, 非 0, 非0, 非零, distinto de cero"),
    (
        Cue::Prints,
        "print, prints, printed, printing, output, outputs, stdout, report, reports, show, shows,
         display, displays, emits, echoes, →, ->, =>, ⇒, 输出, 打印, 显示, 出力, 출력, imprime, muestra,
         exibe, affiche, выводит",
    ),
    (
        Cue::Returns,
        "return, returns, returning, gives, give, yields, finds, find, equals, =,
         comes back with, coming back with, 返回, devuelve, retorna, renvoie, liefert, возвращает",
    ),
    (Cue::Holds, "contain, contains, containing, include, includes, including, lists, says, mentions, 包含"),
    (
        Cue::NoOutput,
        "no output, empty output, no stdout, 无输出, 没有输出, 输出为空, 出力なし, 出力がない,
         何も出力, 출력 없음, no devuelve nada, no imprime nada, sin salida, não retorna nada,
         sem saída, aucune sortie, ne renvoie rien, ne retourne rien, n'affiche rien, keine ausgabe,
         ничего не выводит",
    ),
    (
        Cue::Nothing,
        "nothing, empty, silent, no matches, no match, no results, no hits, no lines, no files,
         no diff, no changes, no differences, 0 matches, 0 results, 0 hits, 0 lines, zero matches,
         zero results, zero hits, zero lines, 为空, 无结果, 无匹配, 无命中, 0 件, 0件, vacío, vazio,
         vide, leer, пусто",
    ),
    (Cue::Gone, "gone, removed, deleted, absent, eliminated, nowhere, 残留"),
    (
        Cue::Not,
        "no, not, none, zero, no longer, cannot, doesn't, doesn’t, isn't, isn’t, shouldn't, shouldn’t,
         mustn't, mustn’t, won't, won’t, can't, can’t, unable to,
         不, 无, 没有, ない, しない, なし, 없, 하지 않, não, nenhum, ningún, ninguna, aucun, aucune,
         ne pas, nicht, kein, keine, не, нет",
    ),
    (
        Cue::Bound,
        "at least, more than, or more, or higher, or later, or greater, >, >=, ≥, +, %, ~, 至少, 以上",
    ),
    (Cue::AtMost, "at most, no more than, fewer than, less than, or fewer, or less, <, <=, ≤, 以下"),
    (Cue::Found, "found, match, matches, hit, hits, 命中, 匹配"),
    (Cue::Except, "only, except, outside, apart from, other than, besides, excluding, 仅, 只, 除, のみ, 以外"),
    (Cue::If, "if, before, until, initially"),
    (Cue::When, "when, whenever, unless"),
    (
        Cue::Run,
        "run, running, rerun, re-run, execute, executing, invoke, invoking, verify, check, confirm,
         ensure, verified, checked, confirmed, proven, shown, tested, validated, command, commands,
         运行, 执行, 実行, 실행, ejecutar, ejecuta, executar, rodar,
         exécuter, lancer, ausführen, запустить",
    ),
    (
        Cue::Expected,
        "expected, expect, expects, expecting, then, result, assert, 预期, 期望, 期待, 기대, esperado,
         attendu, erwartet, ожидается",
    ),
    (Cue::And, "and, &, &&, ＋, および, 및, as well as, 和, 且, 并, 与, と, y, e, et, und, и"),
    (Cue::Or, "or, 或, 或者, または, 또는, o, ou, oder, или"),
    (Cue::In, "from, in, inside, under, within, 在, desde, dans, depuis"),
    (Cue::Folder, "directory, folder, dir, 目录"),
    (Cue::By, "with, via, by, using, through, per"),
    (
        Cue::Mention,
        "documents, used, needed, required, executed, describes, explains, tells, instructs, references,
         suggests, recommends, calls, invokes, runs, uses, wraps, replace, replaces, replaced,
         rename, renamed, document, add, adds, added, remove, removes, defines,
         such as, like, same as, equivalent to, which is, alias",
    ),
    (
        Cue::Forbid,
        "do not, don't, don’t, never, without, nobody, no one, avoid, instead of, rather than, skip,
         stop using, stop running, no longer use, no longer uses, no need to, unlike, forbidden,
         不要, 禁止, 不得, nunca, jamais, niemals",
    ),
    (
        Cue::Waived,
        "optional, optionally, if needed, if necessary, if desired, if you want, not required,
         nice to have, non-blocking, known issue, known failure, out of scope,
         e.g, for example, for instance, to debug, for debugging, ~~, 可选, 例如, 任意で, 例えば, 선택 사항,
         opcional, por ejemplo, por exemplo, facultatif, par exemple, z.b, необязательно, например",
    ),
    (Cue::After, "after, while, once, given"),
    (Cue::Exists, "exist, exists, executable, documented, created, updated, present, unchanged, 存在"),
    (
        Cue::Filler,
        "must, should, shall, will, has to, have to, needs to, is, are, be, to, it, they, the, a, an,
         all, both, each, every, still, now, also, does, which, that, of, exactly, just, code,
         produce, produces, these, this, following, again, stays, remains, comes back, 应, 应该, 必须, 全部, 均, 为, 是, 后, が, は, を, で,
         debe, deve, doit, muss, должен, también, também, aussi, auch, также",
    ),
]);

/// Words that show a line with no backticks to be a sentence and not a command.
pub const ENGLISH: Words = Words(
    "the a an is are was be to that this these it its of for and or with sure should must will \
     has have in on by as from not no when if than into can does",
);

/// After a program's name these make a phrase, as in "the python tests pass".
pub const NOUNS: Words =
    Words("tests suite suites checks target targets script scripts command commands");

/// Before "must" or "should", these stand for the commands in the block above.
pub const THE_COMMANDS: Words = Words("command commands grep greps output both each this these it");

/// Texts that quote commands, as in "the README shows".
pub const DOCUMENTS: Words = Words(
    "readme readme.md docs documentation guide runbook changelog workflow makefile dockerfile \
     package.json hook message tutorial",
);

/// A suite that is to be mended is to pass.
pub const MEND: Words = Words("fix repair resolve");
pub const FAULTS: Words = Words("error errors warning warnings failures broken red");

/// They place a failure before the work, and not after it.
pub const AT_PRESENT: Words = Words("currently today presently why");

/// They make running text a demand.
pub const DUTY: Words =
    Words("must should shall ensure sure keep until debe deve doit muss должен");

/// They make a sentence the report of a run.
pub const REPORTED: Words =
    Words("passed succeeded exited failed ran was were currently already today");

/// A program that is judged by these waits for a person.
pub const ON_SCREEN: Words = Words(
    "window windows click clicking dialog browser screen gui ui page launches opens starts boots \
     serves listens server port localhost visit navigate loads",
);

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

/// After "in" or "from", these name no folder below the root.
pub const NOT_FOLDERS: Words = Words(
    "root project repo repository current same working any temp temporary main master ci release debug production",
);

/// They point at the list or the code block below.
pub const BELOW: Words = Words("these following below");

/// In the line above a list, they speak of every command in it.
pub const ALL_OF_THEM: Words = Words("these this following each all");
