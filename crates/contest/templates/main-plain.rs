// {{heading}}

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut lines = io::stdin().lines().map(|line| line.unwrap());
    let mut out = BufWriter::new(io::stdout().lock());
    let n: usize = lines.next().unwrap().trim().parse().unwrap();
    writeln!(out, "{}", solve(n))?;
    out.flush()
}

fn solve(n: usize) -> usize {
    todo!("the answer for {n}")
}
