use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub(crate) const SERDE: &str = r#"serde = { version = "1", features = ["derive"] }"#;
pub(crate) const SCHEMARS: &str = r#"schemars = "1""#;

pub(crate) fn ours() -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../kitn-cards");
    format!("kitn-cards = {{ path = {path:?}, default-features = false }}")
}

/// A scratch package of its own, under the target directory.
pub(crate) struct Project {
    root: PathBuf,
    incremental: bool,
}

impl Project {
    pub(crate) fn new(name: &str, dependencies: &[&str]) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(root.join("src")).unwrap();
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"");
        fs::write(
            root.join("Cargo.toml"),
            format!("[workspace]\n{package}\n[dependencies]\n{}", dependencies.join("\n")),
        )
        .unwrap();
        Self { root, incremental: false }
    }

    /// Turns on incremental compilation, which is cargo's default. Each timing still starts with
    /// an empty cache.
    pub(crate) fn incremental(self) -> Self {
        Self { incremental: true, ..self }
    }

    pub(crate) fn cargo(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments)
            .current_dir(&self.root)
            .env("CARGO_INCREMENTAL", if self.incremental { "1" } else { "0" })
            .env_remove("CARGO_TARGET_DIR");
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn write(&self, file: &str, source: &str) {
        fs::write(self.root.join("src").join(file), source).unwrap();
    }

    /// Writes the source afresh, so that cargo compiles it again.
    pub(crate) fn time(&self, command: &[&str], file: &str, source: &str) -> Duration {
        self.write(file, source);
        let cache = self.root.join("target/debug/incremental");
        if cache.exists() {
            fs::remove_dir_all(cache).unwrap();
        }
        let start = Instant::now();
        self.cargo(&[command, &["--quiet"]].concat());
        start.elapsed()
    }
}
