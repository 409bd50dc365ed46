use std::time::{Duration, Instant};

use futures::StreamExt;
use jsloop::{
    EventLoop, TimedOut, interval, js, log, next_frame, now, request_animation_frame,
    set_immediate, set_interval, set_timeout, sleep, spawn, timeout, yield_now,
};

use crate::support::{browser, logged, ms, node, panic_message};

#[test]
fn a_sleep_counts_from_its_creation() {
    for host in [node(), browser()] {
        let elapsed = host.block_on(async {
            let (first, second) = (sleep(ms(100)), sleep(ms(100)));
            first.await;
            second.await;
            now()
        });
        assert_eq!(elapsed.as_millis(), 100);
    }
}

#[test]
fn a_sleep_made_outside_its_loop_starts_when_polled() {
    assert_eq!(node().run_async(sleep(ms(40))).unwrap().1.elapsed().as_millis(), 40);
    let outer = node().run_async(async { browser().block_on(sleep(ms(40))) });
    assert_eq!(outer.unwrap().1.elapsed().as_millis(), 0);
}

#[test]
fn a_sleep_is_never_early_on_the_real_clock() {
    for host in [EventLoop::node(), EventLoop::browser()] {
        host.block_on(async {
            for micros in [100, 1500, 2900] {
                let (start, duration) = (Instant::now(), Duration::from_micros(micros));
                sleep(duration).await;
                assert!(start.elapsed() >= duration);
            }
        });
    }
}

#[test]
fn long_delays_do_not_wrap_around() {
    let year = Duration::from_secs(365 * 86_400);
    for host in [node(), browser()] {
        let ends =
            host.block_on(async { (timeout(year, sleep(Duration::MAX)).await, now().as_secs()) });
        assert_eq!(ends, (Err(TimedOut), year.as_secs()));
        let message = panic_message(|| host.block_on(async { set_timeout(|| (), year) }));
        assert!(message.contains("use `sleep`"), "{message}");
    }
}

#[test]
fn a_timeout_that_is_not_needed_does_not_hold_the_loop() {
    let (output, outcome) = node().run_async(timeout(ms(900), sleep(ms(5)))).unwrap();
    assert_eq!((output, outcome.elapsed().as_millis()), (Ok(()), 5));
}

#[test]
fn callbacks_can_be_cancelled() {
    let order = logged(&node(), async {
        set_timeout(|| log("timeout"), ms(5)).cancel();
        set_immediate(|| log("immediate")).cancel();
        let ticks = set_interval(|| log(now().as_millis()), ms(10));
        set_timeout(move || ticks.cancel(), ms(35));
    });
    assert_eq!(order, "10 20 30");
    assert_eq!(
        logged(&browser(), async { request_animation_frame(|_| log("frame")).cancel() }),
        ""
    );
}

#[test]
fn an_interval_skips_missed_ticks_and_ends_when_dropped() {
    let ticks = node().block_on(async {
        let ticks = interval(ms(10));
        sleep(ms(35)).await;
        ticks.take(3).map(|time| time.as_millis()).collect::<Vec<_>>().await
    });
    assert_eq!(ticks, [30, 40, 50]);
}

#[test]
fn frames_come_at_the_frame_rate() {
    let (first, second) = browser().block_on(async { (next_frame().await, next_frame().await) });
    assert_eq!((second - first).as_millis(), 16);
}

#[test]
fn rust_and_javascript_share_timers_and_the_clock_but_not_patches() {
    let order = logged(&node(), async {
        set_timeout(|| log("rust1"), ms(10));
        let script = js! {
            setTimeout(() => console.log("js", Math.floor(performance.now())), 10);
            globalThis.setTimeout = () => console.log("patched");
        };
        script.await.unwrap();
        set_timeout(|| log(format_args!("rust2 {}", now().as_millis())), ms(10));
    });
    assert_eq!(order, "rust1 js 10 rust2 10");
}

fn sleeper(name: &'static str, millis: u64) -> jsloop::JoinHandle<()> {
    let timer = sleep(ms(millis));
    spawn(async move {
        timer.await;
        log(name);
        yield_now().await;
        log(name);
    })
}

#[test]
fn sleeps_that_end_together_keep_their_places_among_timers() {
    let program = || async {
        let tasks = ["a", "b", "c"].map(|name| sleeper(name, 10));
        set_timeout(|| log("timer"), ms(10));
        sleeper("d", 10);
        let [_, cancelled, _] = tasks;
        cancelled.cancel();
    };
    for host in [node(), browser()] {
        assert_eq!(logged(&host, program()), "a a c c timer d d");
        let found = host.explore_async(program);
        assert_eq!(found.assert_guaranteed().stdout().replace('\n', " "), "a a c c timer d d ");
    }
}

#[test]
fn a_sleep_can_be_cancelled_by_one_that_ends_with_it() {
    let running = node().open();
    running.enter(|| {
        let timer = sleep(ms(10));
        let victim = sleeper("victim", 10);
        sleeper("last", 10);
        spawn(async move {
            timer.await;
            victim.cancel();
        })
    });
    running.run_until_idle();
    running.assert_new_lines(&["last", "last"]);
    assert_eq!(running.pending(), []);
}

#[test]
fn a_busy_loop_still_wakes_sleeps_in_order_and_never_early() {
    for host in [node(), browser()] {
        let deadlines = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
        host.block_on(async {
            for index in 0..2000 {
                let deadlines = deadlines.clone();
                spawn(async move {
                    for round in 0..5 {
                        let duration = ms(1 + (index * 7 + round) % 40);
                        let (timer, deadline) = (sleep(duration), now() + duration);
                        timer.await;
                        assert!(now() >= deadline);
                        deadlines.borrow_mut().push(deadline);
                    }
                });
            }
        });
        assert_eq!(deadlines.borrow().len(), 10_000);
        assert!(deadlines.borrow().is_sorted_by_key(Duration::as_millis));
    }
}

/// Starts a few hundred sleeps of scattered lengths, in bursts. Some bursts set timers too, and some
/// drop sleeps.
async fn crowd_of_sleeps(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut tasks = Vec::new();
    for burst in 0..6 {
        sleep(ms(random.u64(1..90))).await;
        let (has_timers, has_drops) = (random.u8(..4) == 0, random.u8(..4) == 0);
        for index in 0..120 {
            let millis = if burst == 1 { 400 - 3 * index } else { random.u64(1..400) };
            let report = move || log(format!("{burst}.{index}@{}", now().as_micros()));
            if has_timers && random.u8(..10) == 0 {
                set_timeout(report, ms(millis / random.u64(1..20)));
            } else {
                let timer = sleep(ms(millis));
                tasks.push(spawn(async move {
                    timer.await;
                    report();
                }));
            }
        }
        for _ in 0..if has_drops { 60 } else { 0 } {
            tasks.swap_remove(random.usize(..tasks.len())).cancel();
        }
    }
}

/// A loop that lists its pending work gives every group of sleeps a timer at once. Others put off
/// the distant ones.
#[test]
fn many_sleeps_keep_the_order_and_the_times_that_they_have_when_observed() {
    for seed in 0..40 {
        for host in [node(), browser()] {
            let observed = host.open();
            observed.enter(|| spawn(crowd_of_sleeps(seed)));
            let expected = observed.finish().stdout().lines().collect::<Vec<_>>().join(" ");
            assert_eq!(logged(&host, crowd_of_sleeps(seed)), expected, "seed {seed}");
        }
    }
}
