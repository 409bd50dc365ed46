//! Cuts lists of statements up: long ones into chunks, since rustc's time grows faster than a function's length, and
//! those that suspend into groups, so that few values live across a suspension.

use std::mem;

use super::super::ir::{Label, Nest, Op, Stmt};

/// A list heavier than twice this is cut into chunks of about this weight.
const CHUNK_WEIGHT: usize = 150;
/// A suspension costs rustc about as much as this many other statements.
const SUSPENSION_WEIGHT: usize = 8;

pub fn split(body: &mut Vec<Stmt>) {
    cut_into_chunks(body);
    group_between_suspensions(body);
}

/// Whether `stmt` must stay in the function that it is in: it jumps out, or takes the exception at hand.
fn is_bound(stmt: &Stmt, inner_labels: &mut Vec<Label>) -> bool {
    match stmt {
        Stmt::Return(_) | Stmt::Eval { op: Op::Input(_), .. } => true,
        Stmt::Eval { op: Op::Caught, .. } => inner_labels.is_empty(),
        Stmt::Break(label) => !inner_labels.contains(label),
        Stmt::Nest(Nest::Chunk, _) => false,
        _ => {
            inner_labels.push(
                if let Stmt::Nest(Nest::Block(label) | Nest::Loop(label), _) = stmt {
                    *label
                } else {
                    Label(usize::MAX)
                },
            );
            let is_bound = stmt.lists().flatten().any(|nested| is_bound(nested, inner_labels));
            inner_labels.pop();
            is_bound
        }
    }
}

/// Returns the weight that the list still adds to its function.
fn cut_into_chunks(list: &mut Vec<Stmt>) -> usize {
    let weigh = |stmt: &mut Stmt| {
        if stmt.is_suspension() {
            SUSPENSION_WEIGHT
        } else {
            1 + stmt.lists_mut().map(cut_into_chunks).sum::<usize>()
        }
    };
    let mut weighed: Vec<(usize, Stmt)> =
        mem::take(list).into_iter().map(|mut stmt| (weigh(&mut stmt), stmt)).collect();
    let total = |weighed: &[(usize, Stmt)]| weighed.iter().map(|(weight, _)| weight).sum::<usize>();
    while total(&weighed) > 2 * CHUNK_WEIGHT {
        let before = total(&weighed);
        weighed = gather_chunks(weighed);
        if total(&weighed) == before {
            break;
        }
    }
    let weight = total(&weighed);
    list.extend(weighed.into_iter().map(|(_, stmt)| stmt));
    weight
}

fn gather_chunks(weighed: Vec<(usize, Stmt)>) -> Vec<(usize, Stmt)> {
    let (mut done, mut run, mut run_weight) = (Vec::new(), Vec::new(), 0);
    let finish = |done: &mut Vec<(usize, Stmt)>, run: Vec<(usize, Stmt)>, weight: usize| {
        if weight < CHUNK_WEIGHT / 4 {
            return done.extend(run);
        }
        let chunk = Stmt::Nest(Nest::Chunk, run.into_iter().map(|(_, stmt)| stmt).collect());
        done.push((if chunk.suspends() { SUSPENSION_WEIGHT } else { 2 }, chunk));
    };
    for (weight, stmt) in weighed {
        let is_bound = is_bound(&stmt, &mut Vec::new());
        if is_bound || run_weight + weight > CHUNK_WEIGHT {
            finish(&mut done, mem::take(&mut run), mem::take(&mut run_weight));
        }
        run_weight += if is_bound { 0 } else { weight };
        if is_bound { &mut done } else { &mut run }.push((weight, stmt));
    }
    finish(&mut done, run, run_weight);
    done
}

/// Each group starts with a suspension or has none, so what is declared in it never lives across one.
fn group_between_suspensions(list: &mut Vec<Stmt>) {
    if !list.iter().any(Stmt::suspends) {
        return;
    }
    let mut run = Vec::new();
    for mut stmt in mem::take(list) {
        // Outside any group, an input's variable is declared by its write, and so stays in the input's slot.
        if run.is_empty() && matches!(stmt, Stmt::Eval { op: Op::Input(_), .. }) {
            list.push(stmt);
            continue;
        }
        if !stmt.suspends() {
            run.push(stmt);
            continue;
        }
        list.push(Stmt::Nest(Nest::Group, mem::take(&mut run)));
        stmt.lists_mut().for_each(group_between_suspensions);
        if stmt.is_suspension() { &mut run } else { &mut *list }.push(stmt);
    }
    list.push(Stmt::Nest(Nest::Group, run));
}
