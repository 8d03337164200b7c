//! Files as people save them, in every place that takes one.

use crate::run::{Folder, run, run_on};
use crate::samples::{EVENTS, GAUGE, LINK, RESPONSE, SSE};

/// A command line, a file that suits it, and the exit code.
const READERS: [(&str, &str, i32); 11] = [
    ("tools --provider openai --schema gauge=input", GAUGE, 0),
    ("check --provider openai input", GAUGE, 0),
    ("check --provider anthropic input", GAUGE, 1),
    ("validate --card link input", LINK, 0),
    ("validate --card link input", "{\n\"url\":", 1),
    ("validate --schema input level", GAUGE, 0),
    ("validate --schema gauge input", LINK, 1),
    ("read kai_link input", LINK, 0),
    ("calls --provider openai input", SSE, 0),
    ("calls --provider bedrock input", EVENTS, 0),
    ("calls --provider anthropic input", RESPONSE, 0),
];

fn folder(input: impl AsRef<[u8]>) -> Folder {
    Folder::new().with("gauge", GAUGE).with("level", r#"{"level": 1}"#).with("input", input)
}

#[test]
fn marks_and_line_endings_change_nothing() {
    for (line, text, code) in READERS {
        let clean = folder(text).run(line);
        assert_eq!(clean.code, code, "{line}: {clean:?}");
        for saved in [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            format!("{text}\n"),
            format!("{text}\n\n\n"),
            format!("\u{feff}{text}\n \n\n").replace('\n', "\r\n"),
        ] {
            assert_eq!(folder(&saved).run(line), clean, "{line}: {saved:?}");
        }
    }
}

#[test]
fn a_dash_is_standard_input() {
    for (line, text, _) in READERS {
        let folder = folder(text);
        let mut piped = folder.run_with_stdin(&line.replace("input", "-"), "input");
        piped.stderr = piped.stderr.replace("<stdin>", "input");
        assert_eq!(piped, folder.run(line), "{line}");
    }
    run("validate --schema - -").fails(2, &["only once"]);
    run("check --provider openai - -").fails(2, &["only once"]);
    run("tools --provider openai --schema a=- --schema b=-").fails(2, &["only once"]);
}

#[test]
fn what_is_not_a_text_file_is_named() {
    for (line, text, _) in READERS {
        let utf16 = format!("\u{feff}{text}");
        let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder(utf16).run(line).fails(2, &["input: line 1: not UTF-8"]);
        folder(b"{\n\"caf\xe9\": 1}").run(line).fails(2, &["input: line 2: not UTF-8"]);
        folder("").run(&line.replace("input", "absent")).fails(2, &["absent: ", "os error"]);
        folder("").run(&line.replace("input", "..")).fails(2, &["..: ", "os error"]);
    }
}

#[test]
fn an_oversized_file_is_named() {
    run_on("read kai_link input", vec![b' '; (16 << 20) + 1]).fails(2, &["input: ", "16 MiB"]);
}

#[test]
fn a_schema_that_is_not_sound_json_is_an_error() {
    for (line, _, _) in READERS.iter().filter(|(_, text, _)| *text == GAUGE) {
        let twice = folder("{\n\"type\": \"object\",\n\"type\": \"string\"\n}");
        twice.run(line).fails(2, &["input: duplicate key \"type\"", "line 3"]);
        folder("{\n\"type\": object\n}").run(line).fails(2, &["input: ", "line 2"]);
        folder("\n").run(line).fails(2, &["input: the file is empty"]);
        folder("[]").run(line).fails(2, &["input: not a JSON Schema"]);
    }
}

#[test]
fn data_that_is_not_sound_json_is_a_finding() {
    for line in
        ["validate --card link input", "validate --schema gauge input", "read kai_link input"]
    {
        folder("{\n\"url\": oops\n}").run(line).fails(1, &["input: ", "line 2"]);
    }
}

#[test]
fn an_unusable_schema_is_placed() {
    let schema = "{\"type\": \"object\",\n\"properties\": {\"a/b\": {\"anyOf\": [{},\n{\"minimum\":\n\"0\"}]}}}";
    for line in ["tools --provider openai --schema gauge=input", "validate --schema input level"] {
        folder(schema).run(line).fails(2, &["input: line 4: ", "/anyOf/1/minimum"]);
    }
    folder(schema).run("check --provider openai input").fails(1, &["note: input: line 4: "]);
}
