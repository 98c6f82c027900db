// {{heading}}

// `println!` flushes each line.
fn main() {
    let mut lines = std::io::stdin().lines().map(|line| line.unwrap());
    let n: usize = lines.next().unwrap().trim().parse().unwrap();
    todo!("the dialogue for {n}")
}
