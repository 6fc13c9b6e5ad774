//! Words that cast doubt on a verdict. Unlike a cue, most of them are too loose to give one.

use super::Words;

/// Verbs that suggest that a command ends badly.
pub const FAILS: Words = Words(
    "fail fails failed failing crash crashes crashed crashing panic panics panicked panicking \
     reject rejects rejecting refuse refuses refusing deny denies denied abort aborted aborting \
     bail bails break breaks broken complain complains blow blows choke chokes explode explodes \
     segfault segfaults halt halts errored erroring unsuccessful unsuccessfully red \
     disallows forbids declines blocked prevented trips barfs abnormally stops quits terminates blocks",
);

/// They are a sure failure on their own, or before the name of a fault.
pub const THROWS: Words = Words("throw throws thrown throwing raise raises raised raising");

/// As verbs they are a sure failure on their own, or before "with".
pub const STOPS: Words = Words("error errors die dies");

pub const FAULT_NAMES: Words = Words(
    "error errors exception exceptions failure failures traceback tracebacks trace stacktrace \
     backtrace crashes panics fatal rejection refusal violation violations invalid \
     错误 异常 erreur erreurs fehler erro erros errores ошибка ошибку ошибкой",
);

/// After a word of failure, they make it a subject: "error handling".
pub const SUBJECTS: Words =
    Words("handling handler handlers path paths case cases tests suite module types codes");

/// After a word of failure, they say that it is over.
pub const MENDED: Words = Words("fixed resolved none zero");

/// Before a word of failure, they allow it.
pub const HEDGES: Words =
    Words("may might can allowed except apart besides known pre-existing preexisting");

/// After a suite, they lead to what its tests show.
pub const COVERS: Words = Words(
    "cover covers covering verifies verifying asserts asserting proves proving confirms checks \
     tests exercises including includes",
);

/// What a program is given.
pub const INPUTS: Words = Words(
    "argument arguments arg args flag flags option options parameter parameters params input \
     inputs file files filename path paths config configuration subcommand",
);

/// After a failure, they say how it fails and not when.
pub const MANNER: Words = Words("fast early hard closed status anymore");

/// In a command, they name input that it may well be meant to refuse.
pub const BAD_INPUT: Words = Words(
    "bad invalid bogus broken corrupt corrupted malformed missing nonexistent nope unknown wrong \
     garbage truncated expired",
);

/// They lead to the case in which something holds.
pub const CIRCUMSTANCES: Words = Words("on for against given upon where");

/// Before "failing", they negate it.
pub const CEASES: Words = Words("stop stops");

/// They place a failure before the work.
pub const EARLIER: Words =
    Words("before until initially previously currently today without main master");

/// They say that a command passes, where "cleanly" may say how it fails.
pub const PASSES: Words = Words("pass passes succeed succeeds green");
