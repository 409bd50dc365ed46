//! The start-up program alone in its executable, since the size of that is part of what is timed.

fn main() -> impl std::process::Termination {
    jsloop::EventLoop::node().run(jsloop::include_js!("programs/startup/hello.js"))
}
