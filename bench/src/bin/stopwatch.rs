//! Runs a command, and writes how many milliseconds it took as the last line of standard error.
//!
//! Node takes a millisecond or two to start a process, which would be counted if it did the timing.

use std::{
    env,
    process::{Command, ExitCode},
    time::Instant,
};

fn main() -> ExitCode {
    let mut words = env::args_os().skip(1);
    let mut command = Command::new(words.next().expect("a command to time"));
    command.args(words);
    let start = Instant::now();
    let status = command.status().expect("the command starts");
    eprintln!("\n{}", start.elapsed().as_secs_f64() * 1e3);
    if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
