//! The interactor: it enforces the rules, and plays an opponent that wins whenever it can.
//!
//! In a losing position the opponent bites in one of four styles: a little, half of a margin, a
//! whole margin, or a random amount. The random seed comes from the input, so one input always
//! gives the same dialogue, and different inputs meet different opponents.

use fastrand::Rng;
use std::{env, error::Error, fs, io, path::Path, process};

const SIDES: [&str; 4] = ["top", "bottom", "left", "right"];

struct Bar {
    rows: u64,
    cols: u64,
    /// Each tainted square's (row, column), counted from 1 in what is left of the bar.
    tainted: Vec<(u64, u64)>,
}

impl Bar {
    fn from_numbers(numbers: &[u64]) -> Result<Bar, String> {
        let [rows, cols, count @ (1..), ref squares @ ..] = *numbers else {
            return Err("it must start with R C K, and K must not be 0".into());
        };
        if squares.len() as u64 != count.saturating_mul(2) {
            return Err(format!("K is {count}, but {} numbers follow", squares.len()));
        }
        let tainted: Vec<_> = squares.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        let is_on =
            |&(row, col): &(u64, u64)| (1..=rows).contains(&row) && (1..=cols).contains(&col);
        match tainted.iter().find(|square| !is_on(square)) {
            Some((row, col)) => Err(format!("{row} {col} is off the bar")),
            None => Ok(Bar { rows, cols, tainted }),
        }
    }

    /// How much can be eaten from a side before the first tainted square.
    fn safe(&self, side: &str) -> u64 {
        let depth = |&(row, col): &(u64, u64)| match side {
            "top" => row - 1,
            "bottom" => self.rows - row,
            "left" => col - 1,
            _ => self.cols - col,
        };
        self.tainted.iter().map(depth).min().unwrap()
    }

    fn eat(&mut self, side: &str, depth: u64) {
        match side {
            "top" | "bottom" => self.rows -= depth,
            _ => self.cols -= depth,
        }
        for (row, col) in &mut self.tainted {
            *row -= if side == "top" { depth } else { 0 };
            *col -= if side == "left" { depth } else { 0 };
        }
    }
}

/// The opponent's bite, or `None` if every bite is tainted.
fn choose(bar: &Bar, style: u8, rng: &mut Rng) -> Option<(&'static str, u64)> {
    let open: Vec<_> = SIDES.into_iter().filter(|side| bar.safe(side) > 0).collect();
    // The game is Nim on the four margins, so a bite wins if it makes their XOR zero.
    let xor = open.iter().fold(0, |xor, side| xor ^ bar.safe(side));
    for &side in &open {
        if let Some(depth @ 1..) = bar.safe(side).checked_sub(bar.safe(side) ^ xor) {
            return Some((side, depth));
        }
    }
    let side = rng.choice(open)?;
    let safe = bar.safe(side);
    let depth = match style {
        // Small bites. Always eating a single line would take too long on a huge bar.
        0 => safe.div_ceil(if safe > 16 { 4 } else { 16 }),
        1 => safe.div_ceil(2),
        2 => safe,
        _ => rng.u64(1..=safe),
    };
    Some((side, depth))
}

/// Plays the game against the solution. An error says why the solution is rejected.
fn play(mut bar: Bar, mut rng: Rng) -> Result<(), String> {
    let lines = io::stdin().lines().map(|line| line.unwrap_or("(not UTF-8)".into()));
    let mut words =
        lines.flat_map(|line| line.split_whitespace().map(String::from).collect::<Vec<_>>());
    let style = rng.u8(..4);
    for turn in 1.. {
        let side = words.next().ok_or("the solution left in mid-game")?;
        if SIDES.contains(&side.as_str()) {
            let word = words.next().unwrap_or_default();
            match word.parse() {
                Ok(depth) if depth > bar.safe(&side) => {
                    return Err(format!("`{side} {word}` eats a tainted square"));
                }
                Ok(depth @ 1..) => bar.eat(&side, depth),
                _ => return Err(format!("`{side} {word}` is not a move")),
            }
        } else if side != "pass" || turn > 1 {
            return Err(format!("`{side}` is not allowed on turn {turn}"));
        }
        let Some((side, depth)) = choose(&bar, style, &mut rng) else {
            break;
        };
        println!("{side} {depth}");
        bar.eat(side, depth);
    }
    println!("yuck!");
    words.next().map_or(Ok(()), |word| Err(format!("`{word}` comes after the end of the game")))
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&args[1])?;
    let number =
        |word: &str| word.parse().map_err(|_| format!("bad input: {word} is not a number"));
    let numbers: Vec<u64> = input.split_whitespace().map(number).collect::<Result<_, _>>()?;
    let bar = Bar::from_numbers(&numbers).map_err(|cause| format!("bad input: {cause}"))?;

    // Send the opening in one write, so that the dialogue's transcript does not depend on timing.
    let mut opening = format!("{} {} {}\n", bar.rows, bar.cols, bar.tainted.len());
    opening.extend(bar.tainted.iter().map(|(row, col)| format!("{row} {col}\n")));
    print!("{opening}");
    let seed = numbers.iter().fold(0u64, |seed, &n| seed.wrapping_mul(31).wrapping_add(n));
    // In the ICPC validator protocol, exit status 42 accepts the solution and 43 rejects it.
    if let Err(reason) = play(bar, Rng::with_seed(seed)) {
        fs::write(Path::new(&args[3]).join("judgemessage.txt"), reason)?;
        process::exit(43);
    }
    process::exit(42);
}
