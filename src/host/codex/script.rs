//! What a code-mode script seems to do. The model wrote it, so this is used only to doubt
//! evidence: a command that fails at once in the sandbox usually gets no record of its own.

use crate::host::powershell::Dialect;
use crate::host::transcript::Action;

pub fn commands(script: &str) -> Vec<String> {
    let calls = script.split("exec_command(").skip(1);
    let command = |call| {
        let shell = value_of("shell", call);
        let dialect = shell.map_or(Dialect::NATIVE, |shell| Dialect::of_shell(&shell));
        value_of("cmd", call).map_or(Action::COMPUTED.to_owned(), |line| dialect.to_posix(line))
    };
    calls.map(command).collect()
}

/// Lines typed into a running shell get no record either.
pub fn types_into_a_shell(script: &str) -> bool {
    let types = |call: &str| {
        call.contains("chars") && value_of("chars", call).is_none_or(|typed| !typed.is_empty())
    };
    script.split("write_stdin(").skip(1).any(types)
}

/// The string literal given for `key`.
fn value_of(key: &str, call: &str) -> Option<String> {
    let after_key = call.split_once(key)?.1.trim_start_matches(['"', '\'', ' ']);
    let literal = after_key.strip_prefix(':')?.trim_start();
    match literal.chars().next()? {
        '"' => serde_json::Deserializer::from_str(literal)
            .into_iter()
            .next()?
            .ok(),
        quote @ ('\'' | '`') => {
            let text = literal[1..].split_once(quote)?.0;
            (!text.contains('\\') && !text.contains("${")).then(|| text.to_owned())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_commands_are_read_and_computed_ones_are_not() {
        let script = r#"await tools.exec_command({"cmd": "echo \"a b\""}); tools.exec_command({cmd: 'ls'});
                        tools.exec_command({cmd})"#;
        // On Windows the line is PowerShell's, and is translated.
        let echo = if cfg!(windows) {
            "echo 'a b'"
        } else {
            "echo \"a b\""
        };
        assert_eq!(commands(script), [echo, "ls", Action::COMPUTED]);
        assert!(!types_into_a_shell(
            r#"tools.write_stdin({session_id: 1, chars: ""})"#
        ));
        assert!(types_into_a_shell(
            r#"tools.write_stdin({session_id: 1, chars: "rm x\n"})"#
        ));
    }
}
