//! Help, escaping and pipes.

use std::io::{PipeWriter, pipe};

use crate::run::{Folder, Ran, run, run_on};
use crate::samples::SSE;

#[test]
fn help_gives_the_exit_codes_and_an_example_of_each_command() {
    let help = run("--help");
    assert!(help.code == 0 && help.stdout.contains("Exit status"), "{help:?}");
    for command in ["schema", "tools", "check", "validate", "read", "calls", "diff"] {
        let help = run(&format!("{command} --help"));
        assert!(help.code == 0 && help.stdout.contains("Example"), "{help:?}");
    }
    run("").fails(2, &["Usage"]);
}

#[test]
fn untrusted_text_is_escaped() {
    const HOSTILE: &str = r"\u001b[2J\u009b\u202e";
    let schema = format!(r#"{{"type":"object","properties":{{"{HOSTILE}":{{"{HOSTILE}":1}}}}}}"#);
    for ran in [
        run("read kai_link \u{1b}[2J"),
        run_on("check --provider anthropic input", &schema),
        run_on("tools --provider openai --strict-relaxed --explain --schema a=input", &schema),
        run_on("validate --card link input", format!(r#"{{"url":"{HOSTILE}"}}"#)),
        run_on(
            "calls --provider openai input",
            format!(r#"{{"error":{{"message":"{HOSTILE}"}}}}"#),
        ),
    ] {
        let all = ran.stdout + &ran.stderr;
        assert!(all.contains("[2J") && !all.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{all:?}");
    }
}

#[test]
fn escaped_json_keeps_its_meaning() {
    let ran = run_on("calls --provider openai input", SSE.replace("\"f\"", "\"é\u{9b}\u{202e}\""));
    assert!(ran.stdout.contains(r"é\u009b\u202e"), "{ran:?}");
    assert_eq!(ran.json(0)[0]["name"], "é\u{9b}\u{202e}");
}

fn closed_pipe() -> PipeWriter {
    pipe().unwrap().1
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let folder = Folder::new().with("input", "{}");
    for (line, code) in
        [("tools --provider openai", 0), ("--help", 0), ("read kai_link input --json", 1)]
    {
        let ran = Ran::of(folder.command(line).stdout(closed_pipe()));
        assert_eq!((ran.code, &*ran.stderr), (code, ""), "{line}");
    }
    for (line, code) in [("read kai_link input", 1), ("read kai_link absent", 2), ("nonsense", 2)] {
        assert_eq!(Ran::of(folder.command(line).stderr(closed_pipe())).code, code, "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::of(Folder::new().command("schema link").stdout(full)).fails(2, &["<stdout>: "]);
}
