//! The async Rust workloads. Each binary supplies its executor's `spawn`, `join`, `sleep` and `yield_now`.

use std::time::Duration;

use futures::{SinkExt, StreamExt, channel::mpsc};

use crate::{join, sleep, spawn, yield_now};

/// Runs the workload that the first argument names, and prints its checksum.
pub async fn run() {
    let checksum = match std::env::args().nth(1).as_deref() {
        Some("spawn") => spawn_and_join().await,
        Some("yield") => take_turns().await,
        Some("channel") => pipeline().await,
        Some("sleep") => many_sleeps().await,
        Some("distinct-sleeps") => distinct_sleeps().await,
        _ => {
            eprintln!("name a workload: spawn, yield, channel, sleep or distinct-sleeps");
            std::process::exit(2);
        }
    };
    println!("{checksum}");
}

/// Spawns `count` tasks at once, and adds up their outputs.
async fn sum_of_tasks<F: Future<Output = u64> + 'static>(
    count: u64,
    task: impl Fn(u64) -> F,
) -> u64 {
    let tasks: Vec<_> = (0..count).map(|index| spawn(task(index))).collect();
    let mut sum = 0;
    for task in tasks {
        sum += join(task).await;
    }
    sum
}

/// Five million tasks, a thousand at a time.
async fn spawn_and_join() -> u64 {
    let mut sum = 0;
    for round in 0..5000 {
        sum += sum_of_tasks(1000, |index| async move { round ^ index }).await;
    }
    sum
}

/// Twenty million yields, among a hundred tasks.
async fn take_turns() -> u64 {
    sum_of_tasks(100, |index| async move {
        let mut sum = 0;
        for turn in 0..200_000 {
            yield_now().await;
            sum += turn ^ index;
        }
        sum
    })
    .await
}

/// Three million messages through a channel with no slack, so that each one switches tasks.
async fn pipeline() -> u64 {
    let (mut sender, receiver) = mpsc::channel(0);
    let consumer = spawn(receiver.fold(0, async |sum, message: u64| sum + message));
    let producer = spawn(async move {
        for message in 0..3_000_000 {
            sender.send(message).await.expect("the consumer reads to the end");
        }
        0
    });
    join(producer).await + join(consumer).await
}

/// Two million sleeps of up to a second of virtual time, among ten thousand tasks.
async fn many_sleeps() -> u64 {
    sum_of_tasks(10_000, |index| async move {
        let mut slept = 0;
        for round in 0..200 {
            let millis = 1 + (index * 7919 + round * 31) % 1000;
            sleep(Duration::from_millis(millis)).await;
            slept += millis;
        }
        slept
    })
    .await
}

/// Half a million sleeps at once, no two of the same length.
async fn distinct_sleeps() -> u64 {
    const COUNT: u64 = 500_000;
    sum_of_tasks(COUNT, |index| async move {
        let millis = 1 + index * 7919 % COUNT;
        sleep(Duration::from_millis(millis)).await;
        millis
    })
    .await
}
