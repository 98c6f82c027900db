//! A library with everything that pruning could get wrong.

#[macro_use]
mod macros {
    #[macro_export]
    macro_rules! twice {
        ($value:expr) => { $crate::inner::double($value) };
    }
    #[macro_export]
    macro_rules! method {
        ($value:expr, $name:ident) => { $value.$name() };
    }
}

pub mod prelude {
    pub use crate::{shapes::*, twice, Loud as _};
}

pub mod inner {
    pub const MOD: u64 = 7;
    pub const WIDTH: usize = 4;
    pub fn double(x: i32) -> i32 { 2 * x }
    pub fn quadruple(x: i32) -> i32 { twice!(twice!(x)) }
    pub fn banner() -> String { format!("{MOD:WIDTH$}") }
    pub fn never_called() -> &'static str { "left out" }
    pub fn classify(x: u64) -> &'static str { match x { MOD => "modulus", _ => "other" } }
}

pub mod shapes {
    pub trait Shape {
        fn name(&self) -> &'static str { "default" }
        fn describe(&self) -> String { format!("a {}", self.name()) }
        fn unused(&self) -> &'static str { "left out" }
    }
    pub struct Square;
    impl Shape for Square {
        fn name(&self) -> &'static str { "square" }
        fn unused(&self) -> &'static str { "left out" }
    }
    pub enum Turn { Left, Right }
    pub use Turn::{Left, Right};
}

pub trait Loud { fn loud(&self) -> String; }
macro_rules! loud {
    ($($t:ty)*) => { $(impl Loud for $t { fn loud(&self) -> String { format!("{self}!") } })* };
}
loud!(i32 char);

macro_rules! unit {
    ($name:ident, $value:expr) => { pub struct $name; impl $name { pub fn value() -> u8 { $value } } };
}
unit!(Three, 3);

pub struct Guard(pub &'static str);
type SameGuard = Guard;
impl Drop for SameGuard {
    fn drop(&mut self) { println!("dropped {}", self.0); }
}

#[derive(Clone, Copy)]
pub struct Mint(pub u64);
impl core::ops::Add for Mint {
    type Output = Mint;
    fn add(self, other: Mint) -> Mint { Mint((self.0 + other.0) % inner::MOD) }
}

pub struct Countdown(pub u8);
impl Iterator for Countdown {
    type Item = u8;
    fn next(&mut self) -> Option<u8> { self.0 = self.0.checked_sub(1)?; Some(self.0) }
    fn count(self) -> usize { 99 }
}

/// Outside the crate, `len` is the vector's.
pub struct Wrapper(pub Vec<u8>);
impl Wrapper {
    pub(crate) fn len(&self) -> usize { 1000 }
    pub fn capacity(&self) -> usize { self.len() }
    pub fn by_macro(&self) -> &'static str { "reached" }
}
impl std::ops::Deref for Wrapper {
    type Target = Vec<u8>;
    fn deref(&self) -> &Vec<u8> { &self.0 }
}

#[cfg(feature = "on")]
pub fn features() -> (bool, bool) { (true, cfg!(feature = "theirs")) }
#[cfg(not(feature = "on"))]
pub fn features() -> (bool, bool) { (false, false) }

pub fn sorted(text: &str) -> String { ::itertools::sorted(text.chars()).collect() }
