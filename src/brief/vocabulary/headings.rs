//! The words of headings, labels, tags and table headers.

use super::Lexicon;

/// What a heading says about the text below it. Where a heading has several, the first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// A report, a rollback or the like: its commands are not checks.
    Barred,
    /// Criteria for a person.
    Manual,
    /// Names a definition of done, whatever else the heading says.
    Done,
    /// Criteria, unless the heading also names a feature, as "Input validation" does.
    Proof,
    /// Criteria for a machine, inside a definition of done.
    Automated,
    /// Sometimes the only criteria, and sometimes just work to do.
    Testing,
    /// Another part of a plan.
    Elsewhere,
    /// Adds nothing to the words around it.
    Filler,
}

pub static TERMS: Lexicon<Topic> = Lexicon::new(&[
    (
        Topic::Done,
        "definition of done, definition-of-done, definition of success, definition of complete, dod,
         acceptance criteria, acceptance criterion, acceptance-criteria, acceptance scenarios,
         acceptance checklist, acceptance checks, success criteria, success criterion,
         success conditions, completion criteria, completion conditions, completion checklist,
         exit criteria, exit criterion, exit conditions, exit condition, completion condition,
         finish criteria, closure criteria, quality bar, success bar, successful when, done criteria, done-criteria, done conditions, done condition,
         verification criteria, pass criteria, validation criteria, stop condition, stopping condition,
         done-check, done check, done checks,
         done when, done-when, done if, done means, done looks like, success looks like, complete when,
         completed when, finished when, know it is done, know it's done, know it’s done,
         know we're done, know we are done, know it works, know it worked,
         required before merge, required outcomes,
         post-conditions, postconditions, how to verify, how to validate,
         验收标准, 验收条件, 验收清单, 验收命令, 完成判据, 退出标准, 退出条件, 通过标准, 完成标准, 完成条件, 完成定义, 成功标准, 驗收標準, 驗收條件,
         受け入れ基準, 受け入れ条件, 受入基準, 受入条件, 完了条件, 完了基準, 完了の定義, 完了判定, 合格条件, 合格基準, 達成条件,
         成功基準,
         완료 조건, 완료 기준, 인수 조건, 인수 기준, 수용 기준, 성공 기준, 완료 정의, 완료 판정, 수락 기준, 합격 기준,
         criterios de aceptación, criterios de aceptacion, criterios de éxito, definición de hecho,
         criterio de aceptación, criterios de finalización, criterios de salida, hecho cuando,
         critério de aceite, critério de pronto, critérios de pronto, pronto quando, terminé quand,
         tiêu chí chấp nhận, tiêu chí hoàn thành, tiêu chí nghiệm thu, kabul kriterleri,
         kriteria penerimaan, критерії приймання, критерий готовности, готово когда,
         definición de terminado, critérios de aceitação, critérios de aceite, critérios de conclusão,
         criterios de aceite, criterios de aceitacao, criterios de sucesso,
         critérios de sucesso, definição de pronto, critères d'acceptation, critères d’acceptation,
         critères de done, done 标准, critères de succès, critères de réussite, définition de terminé, akzeptanzkriterien,
         abnahmekriterien, erfolgskriterien, fertig wenn, criteri di accettazione, acceptatiecriteria,
         kryteria akceptacji, критерии приемки, критерии приёмки, критерии готовности, критерии успеха",
    ),
    (
        Topic::Proof,
        "verification, verifications, verify, verifying, validation, validate, validating,
         acceptance, ac, acs, gate, gates,
         test plan, final checklist, final checks, quality checks, measurable outcomes, proof,
         before merge, before merging, before submitting, before you submit, before you finish,
         before opening a pr, before you open a pr, before you open the pr,
         验收, 验证, 门禁, 驗收, 驗證, 検証, 動作確認, 검증, 게이트, verificación, validación, verificação, validação,
         vérification, verificacion, validacion, verificacao, validacao, verificar, vérifications, verifikation, verifizierung,
         validierung, abnahme, prüfung, verifica, verificatie, weryfikacja, odbiór, aceite, doğrulama, verifikasi,
         kiểm tra, nghiệm thu, проверка, проверки, верификация, приёмка, приемка, перевірка",
    ),
    (
        Topic::Manual,
        "manual, manually, by hand, human, 手动, 人工, 手動, 수동, manuales, manuais, manuel, manuelle,
         manuels, manuelles, manuell, manuali, manualne, 手工, вручную, ручная, ручные, ручное",
    ),
    (Topic::Automated, "automated, automatic, by machine, 自动, 自動, 자동"),
    (
        Topic::Testing,
        "test, tests, testing, how to test, check, checks, done, success, criteria, qa, checkpoint,
         checkpoints, 测试, テスト,
         테스트, pruebas, testes",
    ),
    (
        Topic::Barred,
        "progress, note, notes, log, changelog, history, result, results, report, record, retrospective,
         outcomes & retrospective, outcomes and retrospective, surprises, discoveries, decision log,
         rollback, roll back, backout, back-out, revert, undo, debugging, known issues, post-merge,
         artifacts, recovery, idempotence, archive, cleanup, teardown, troubleshooting,
         setup, set-up, prepare, preparation, prerequisites, preconditions, pre-conditions, out of scope, non-goals,
         anti-patterns, follow-up, follow-ups, future work, next steps, later, references, template,
         stop conditions, steps to reproduce, open questions, status, update, commit,
         baseline, current state, current behavior, current behaviour, starting point, pre-flight,
         preflight, entry criteria, before starting, before you start, reproduction, usage, examples,
         现状, 前置条件, 结果, 前提条件, 結果, 현황, 결과,
         备注, 进度, 回滚, 禁止事项, 備考, 進捗, notas, fuera de alcance",
    ),
    (
        Topic::Elsewhere,
        "description, context, background, environment, files, tasks, subtasks, implementation,
         dependencies, depends on, risks, scope, priority, estimate, effort, user story, goal,
         objective, summary, metadata, approach, why, action",
    ),
    (
        Topic::Filler,
        "and, the, of, for, per, final, overall, full, all, global, required, mandatory, release,
         quality, merge, pre-merge, ci, local, independent, end-to-end, e2e, unit, integration, smoke,
         command, commands, checklist, list, contract, step, steps, loop, plan, strategy, method,
         procedure, matrix, scenarios, cases, requirements, phase, task, level, milestone, additional,
         completion, 命令, 方法, 方式, 步骤, 清单, 最终, 手順, コマンド, 項目, 방법, 완료, 실행, 명령, 시나리오, de, comandos,
         und, et, и, 与, 和, 及, と, 및",
    ),
]);

/// Words for proof that begin a step, and not the name of a section.
pub const ORDERS: &str = "verify validate";

/// What a column of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    /// It changes as the work goes on, so it is no part of the criterion.
    Progress,
    Folder,
    Words,
    Command,
    ExitCode,
    Expected,
}

/// The first group with a word of the header names the column.
pub const COLUMNS: &[(Column, &str)] = &[
    (Column::ExitCode, "exit rc 退出码"),
    (
        Column::Expected,
        "expected expect expects expectation output esperado attendu erwartet 预期 期望 预期结果 期待値 期待結果",
    ),
    (
        Column::Progress,
        "status state done actual passed met 状态 状態 estado",
    ),
    (Column::Folder, "directory dir cwd folder workdir"),
    (
        Column::Command,
        "command commands cmd run comando commande befehl команда 命令 验证命令 コマンド 명령",
    ),
    (Column::Expected, "result pass 结果"),
    (Column::Command, "verify verification validation proof"),
];

/// HTML that stays inside a paragraph. Any other pair of tags sets off a part of the brief.
pub const INLINE_TAGS: &str = "a b i u s em strong code kbd span sub sup small tt del ins";
