//! Assertions on how a run went, which fail with a diff.

use std::fmt::Write;

use similar::{
    ChangeTag,
    algorithms::{Capture, Replace, myers},
};

use crate::{builder::Outcome, event_loop::Stream};

impl Outcome {
    /// The lines of standard output, each with the whole millisecond at which it was begun.
    ///
    /// # Panics
    ///
    /// If the output was not captured.
    #[track_caller]
    pub fn timed_lines(&self) -> Vec<(u64, String)> {
        let mut lines: Vec<(u64, String)> = Vec::new();
        let mut is_line_open = false;
        for entry in self.log().iter().filter(|entry| entry.stream == Stream::Stdout) {
            for piece in entry.text.split_inclusive('\n') {
                let text = piece.strip_suffix('\n').unwrap_or(piece);
                match lines.last_mut() {
                    Some((_, line)) if is_line_open => line.push_str(text),
                    _ => lines.push((entry.time.as_millis() as u64, text.to_owned())),
                }
                is_line_open = !piece.ends_with('\n');
            }
        }
        lines
    }

    /// Asserts that the captured standard output is exactly these lines.
    #[track_caller]
    pub fn assert_lines(&self, expected: &[&str]) -> &Self {
        assert_same_lines(expected, self.stdout(), self.stderr());
        self
    }

    /// Asserts that the captured standard output is exactly these lines, at these milliseconds.
    #[track_caller]
    pub fn assert_timed_lines(&self, expected: &[(u64, &str)]) -> &Self {
        let stamp = |millis: u64, line: &str| format!("{millis:>6} ms  {line}\n");
        let expected: String = expected.iter().map(|(millis, line)| stamp(*millis, line)).collect();
        let lines = self.timed_lines();
        let actual: String = lines.iter().map(|(millis, line)| stamp(*millis, line)).collect();
        assert_same_lines(&expected.lines().collect::<Vec<_>>(), &actual, self.stderr());
        self
    }

    /// Asserts that the exit code is 0, with no uncaught exception and no unhandled rejection.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        if let Some(problems) = self.problems() {
            panic!("the run failed:\n{problems}");
        }
        self
    }

    /// What went wrong, a line or more for each thing.
    pub(super) fn problems(&self) -> Option<String> {
        let errors = self.errors().iter().map(|error| format!("uncaught {error}"));
        let rejections =
            self.rejections().iter().map(|reason| format!("unhandled rejection: {reason}"));
        let code = (!self.is_success()).then(|| format!("exit code {}", self.exit_code()));
        let problems: Vec<String> =
            errors.chain(rejections).chain(self.stall().map(str::to_owned)).chain(code).collect();
        (!problems.is_empty()).then(|| problems.join("\n"))
    }
}

#[track_caller]
pub(super) fn assert_same_lines(expected: &[&str], stdout: &str, stderr: &str) {
    let actual: Vec<&str> = stdout.lines().collect();
    if expected != actual {
        let heading = if stderr.is_empty() { "" } else { "\nstandard error:\n" };
        let diff = diff(expected, &actual);
        panic!("the output differs (- expected, + actual):\n{diff}{heading}{stderr}");
    }
}

/// The lines that differ, marked `-` and `+`, with a few of their neighbours.
pub(super) fn diff(old: &[&str], new: &[&str]) -> String {
    let mut text = String::new();
    // `capture_diff_slices` would compile every algorithm that `similar` has.
    let mut found = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    for group in found.into_inner().into_grouped_ops(4) {
        if group.first().is_some_and(|first| first.old_range().start > 0) {
            text.push_str("  ...\n");
        }
        for change in group.iter().flat_map(|operation| operation.iter_changes(old, new)) {
            let mark = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            let _ = writeln!(text, "{mark} {}", change.value());
        }
    }
    text
}
