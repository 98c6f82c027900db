use itertools::Itertools;
use proconio::{input, source::once::OnceSource};

fn main() {
    input! { from OnceSource::from("5  3 1 3 3 2"), a: [u32] }
    let all = || a.iter().copied();
    println!("{}", all().sorted().dedup().join(" "));
    println!("{:?}", all().sorted_by_key(|x| x % 3).collect_vec());
    println!("{:?}", all().tuple_windows().map(|(x, y)| x + y).minmax());
    println!("{:?}", all().unique().permutations(2).collect_vec());
    println!("{:?}", all().combinations(4).collect_vec());
    println!("{} {} {:?}", all().all_unique(), all().counts()[&3], all().position_max());
    println!("{:?}", all().cartesian_product(0..2).last());
    for (key, run) in &all().chunk_by(|&x| x) {
        println!("{key} {}", run.count());
    }
}
