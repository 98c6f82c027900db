// Every line of this comment stays.   So does its spacing.
use mine::prelude::*;
use mine::{inner::{self as helpers, quadruple}, Countdown, Guard, Mint, Wrapper};

mod nested {
    pub mod deeper {
        pub fn three() -> u8 {
            mine::Three::value()
        }
    }
}

fn main() {
    let _guard = Guard("last");
    println!("{} {} {}", twice!(4), quadruple(1), 'a'.loud());
    println!("{} {}", Square.describe(), matches!(Left, Right));
    println!("{} {}", helpers::banner(), helpers::classify(3));
    println!("{} {}", (Mint(5) + Mint(4)).0, Countdown(3).count());
    let wrapper = Wrapper(vec![1, 2]);
    println!("{} {} {}", wrapper.len(), wrapper.capacity(), mine::method!(wrapper, by_macro));
    println!("{:?} {} {}", mine::features(), mine::sorted("cab"), nested::deeper::three());
}
