//! The compile errors, by topic. `TRYBUILD=overwrite` rewrites the snapshots.
//!
//! Compilers word errors differently, so on any but the snapshots' own each case only has to fail.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SNAPSHOTS_FROM: &str = "rustc 1.95.";
/// Its errors quote the library's source, so its snapshots keep only what `own_part` does.
const LIBRARY_TOPIC: &str = "library";
/// Tells this test, run again as a child, which copies to compile.
const COPIES: &str = "KITN_UI_COPIES";

#[test]
fn mistakes_fail_the_build() {
    if let Some(copies) = env::var_os(COPIES) {
        return trybuild::TestCases::new().compile_fail(Path::new(&copies).join("*.rs"));
    }
    let all = cases();
    assert!(!all.is_empty(), "there are no cases in tests/ui");
    if !is_snapshot_compiler() {
        for (case, errors) in all.iter().zip(errors_of(&all)) {
            assert!(errors.contains("error"), "{} gave no error", case.display());
        }
        return;
    }
    let (library, own): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|case| case.parent().unwrap().ends_with(LIBRARY_TOPIC));
    for (case, errors) in library.iter().zip(errors_of(&library)) {
        let (snapshot, actual) = (case.with_extension("stderr"), own_part(&errors));
        if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
            fs::write(&snapshot, &actual).unwrap();
        }
        let expected = fs::read_to_string(&snapshot).unwrap().replace("\r\n", "\n");
        assert!(actual == expected, "{} now gives:\n{actual}", case.display());
    }
    let tests = trybuild::TestCases::new();
    own.iter().for_each(|case| tests.compile_fail(case));
}

fn is_snapshot_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    let version = String::from_utf8(version).unwrap();
    // A beta or a nightly has a suffix.
    version.starts_with(SNAPSHOTS_FROM) && !version.split(' ').nth(1).unwrap().contains('-')
}

fn cases() -> Vec<PathBuf> {
    let entries = |directory| fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = entries(PathBuf::from("tests/ui"))
        .flat_map(entries)
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect();
    cases.sort();
    cases
}

/// What the compiler says about each case. Told to overwrite, trybuild takes any wording but
/// still fails a case that compiles. It works on copies, which spares the snapshots, and in a
/// child, because it is told through the environment.
fn errors_of(cases: &[PathBuf]) -> Vec<String> {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui");
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    let copy = |index: usize| directory.join(format!("case{index}.rs"));
    for (index, case) in cases.iter().enumerate() {
        fs::copy(case, copy(index)).unwrap();
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "mistakes_fail_the_build", "--nocapture"])
        .env(COPIES, &directory)
        .env("TRYBUILD", "overwrite")
        .output()
        .unwrap();
    assert!(child.status.success(), "{cases:#?}\n{}", String::from_utf8_lossy(&child.stderr));
    let errors = |index| fs::read_to_string(copy(index).with_extension("stderr")).unwrap();
    (0..cases.len()).map(errors).collect()
}

/// The messages, and the case's own lines that they point at. Paths, the library's line numbers
/// and excerpts of other source, which for `core` are there only with rust-src, are left out.
fn own_part(errors: &str) -> String {
    let (mut kept, mut in_message, mut in_case) = (String::new(), false, false);
    for line in errors.lines() {
        let text = line.trim_start();
        if let Some(place) = text.strip_prefix("--> ").or(text.strip_prefix("::: ")) {
            in_message = false;
            in_case = place.rsplit(['/', '\\']).next().unwrap().starts_with("case");
        } else if in_message || line.starts_with("error") {
            in_message = true;
            let line = match line.rsplit_once(" (").filter(|(_, place)| place.contains(".rs:")) {
                Some((start, _)) => format!("{start} ($FILE:$LINE)"),
                None => line.to_owned(),
            };
            kept += &format!("{line}\n");
        } else if in_case && text.starts_with(|first: char| first.is_ascii_digit()) {
            kept += &format!("  at:{}\n", text.split_once('|').unwrap().1);
        }
    }
    kept
}
