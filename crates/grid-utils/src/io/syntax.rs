//! The `read!` macro. It is a token muncher, whose internal rules start with `@`.

/// Reads standard input in the syntax of proconio's `input!`, with any of its markers or ours.
/// After `from &mut input,` it reads that [`Input`](crate::Input) instead.
///
/// It consumes no more of standard input than it uses. So it is safe in an interactive problem, and
/// any other reader finds all that follows its last token. It cannot come after `input!`, which
/// reads ahead. A `read!` inside another, such as in a length or in a `Readable`, panics. `[T; n]`
/// allocates for all `n` values at once.
///
/// ```no_run
/// use grid_utils::*;
///
/// read!(h: usize, w: usize, n: usize, mut maze: Grid<char>[h, w], holes: [(Usize1, Usize1); n]);
/// for hole in holes {
///     maze[hole] = 'o';
/// }
/// ```
#[macro_export]
macro_rules! read {
    // In every rule, `$i` is the `Input`, and a "kind" is what follows the colon, such as `[u8;
    // n]`.
    //
    // `@let` takes the next variable's name, with any `mut`, and passes it to `@kind` in brackets.
    (@let $i:ident) => {};
    (@let $i:ident mut $name:tt: $($rest:tt)*) => { $crate::read!(@kind $i [mut $name] $($rest)*) };
    (@let $i:ident $name:tt: $($rest:tt)*) => { $crate::read!(@kind $i [$name] $($rest)*) };

    // `@kind` reads that variable's value and binds it, and then returns to `@let` for the rest.
    (@kind $i:ident [$($name:tt)*] with $reader:expr $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::read!(@one $i with $reader);
        $crate::read!(@let $i $($($rest)*)?)
    };
    (@kind $i:ident [$($name:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::read!(@one $i $kind);
        $crate::read!(@let $i $($($rest)*)?)
    };
    (@kind $i:ident [$($name:tt)*] $t:ty $([$($size:tt)*])? $(, $($rest:tt)*)?) => {
        let $($name)* = $crate::read!(@one $i $t $([$($size)*])?);
        $crate::read!(@let $i $($($rest)*)?)
    };

    // `@one` reads one value. A list and a tuple come back here for each of their parts.
    (@one $i:ident with $reader:expr) => { $crate::__private::RuntimeReadable::read($reader, $i) };
    (@one $i:ident [$($kind:tt)*]) => { $crate::read!(@list $i [] $($kind)*) };
    (@one $i:ident ($($kind:tt)*)) => { $crate::read!(@tuple $i [] [] $($kind)*) };
    (@one $i:ident $t:ty [$h:expr, $w:expr]) => {{
        #[allow(unused_imports)]
        use $crate::__private::ReadRowsFallback as _;
        $crate::__private::Dispatch::<$t>::read_rows(&mut *$i, $crate::Size::new($h, $w))
    }};
    (@one $i:ident $t:ty) => {{
        #[allow(unused_imports)]
        use $crate::__private::ReadFallback as _;
        $crate::__private::Dispatch::<$t>::read(&mut *$i)
    }};

    // `@list` gathers the tokens of the element's kind in brackets, up to the `;` before the
    // length. A list with no `;` reads its length from the input first.
    (@list $i:ident $kind:tt) => { $crate::read!(@list $i $kind; $crate::read!(@one $i usize)) };
    (@list $i:ident [$($kind:tt)*]; $n:expr) => {
        (0..$n).map(|_| $crate::read!(@one $i $($kind)*)).collect::<::std::vec::Vec<_>>()
    };
    (@list $i:ident [$($kind:tt)*] $t:tt $($rest:tt)*) => { $crate::read!(@list $i [$($kind)* $t] $($rest)*) };

    // `@tuple` has the finished parts in its first brackets. It gathers the tokens of the current
    // part in the second, up to a comma.
    (@tuple $i:ident [$([$($kind:tt)*])*] []) => { ($($crate::read!(@one $i $($kind)*),)*) };
    (@tuple $i:ident [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        $crate::read!(@tuple $i [$($done)* $kind] [] $($($rest)*)?)
    };
    (@tuple $i:ident $done:tt [$($kind:tt)*] $t:tt $($rest:tt)*) => { $crate::read!(@tuple $i $done [$($kind)* $t] $($rest)*) };

    // The entry points.
    (from $input:expr, $($rest:tt)*) => {
        let _input: &mut $crate::Input<_> = $input;
        $crate::read!(@let _input $($rest)*);
    };
    ($($rest:tt)*) => {
        let mut shared = $crate::__private::lock();
        let _input = &mut shared.0;
        $crate::read!(@let _input $($rest)*);
        ::std::mem::drop(shared);
    };
}
