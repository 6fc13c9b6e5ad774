//! What may be added to the command line of a C or C++ compiler.

use crate::guard::paths;
use crate::text::among;

pub fn is_compiler(program: &str) -> bool {
    among(
        "cc c++ gcc g++ clang clang++ $(CC) $(CXX) ${CC} ${CXX}",
        program,
    )
}

/// Whether make hands this variable to the compiler.
pub fn takes_variable(name: &str) -> bool {
    among("CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS LIBS", name)
}

/// A further warning, debugging information or a library of the system. None changes what a test does.
pub fn is_harmless_flag(word: &str) -> bool {
    let is_warning = word.strip_prefix("-W").is_some_and(|name| {
        !name.starts_with("no-") && name.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
    });
    is_warning || among("-g -pedantic -pthread -lm -lpthread -ldl -lrt", word)
}

/// Whether the word after this flag belongs to it.
pub fn takes_value(flag: &str) -> bool {
    among(
        "-o -I -L -D -U -l -x -MF -MT -include -isystem -Xlinker",
        flag,
    )
}

/// The program that a command builds from a test's source, unless it could be written over a source.
pub fn built_test<'a>(words: &[&'a str]) -> Option<&'a str> {
    let output = words.windows(2).find(|pair| pair[0] == "-o")?[1].trim_start_matches("./");
    let is_test = |word: &&str| word.contains('.') && paths::has_test_name(word);
    (is_compiler(words[0]) && !output.contains(['.', '$']) && words.iter().any(is_test))
        .then_some(output)
}
