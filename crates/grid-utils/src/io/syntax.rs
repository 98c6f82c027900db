/// Reads standard input in the syntax of proconio's `input!`, with any of its markers or ours.
/// After `from &mut input,` it reads that [`Input`](crate::Input) instead.
///
/// It takes no more from standard input than it uses, so it is safe in a dialogue, and any other
/// reader finds all that follows its last token. It cannot come after `input!`, which reads ahead.
/// A `read!` inside another, as in a length or in a `Readable`, panics. `[T; n]` allocates for `n` at
/// once.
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
    // `@let` takes the next name, and `@kind` binds it. `$i` is the `Input`.
    (@let $i:ident) => {};
    (@let $i:ident mut $name:tt: $($rest:tt)*) => { $crate::read!(@kind $i [mut $name] $($rest)*) };
    (@let $i:ident $name:tt: $($rest:tt)*) => { $crate::read!(@kind $i [$name] $($rest)*) };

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

    // `@list` gathers the tokens of the kind, up to the `;` before the length.
    (@list $i:ident $kind:tt) => { $crate::read!(@list $i $kind; $crate::read!(@one $i usize)) };
    (@list $i:ident [$($kind:tt)*]; $n:expr) => {
        (0..$n).map(|_| $crate::read!(@one $i $($kind)*)).collect::<::std::vec::Vec<_>>()
    };
    (@list $i:ident [$($kind:tt)*] $t:tt $($rest:tt)*) => { $crate::read!(@list $i [$($kind)* $t] $($rest)*) };

    // `@tuple` gathers the tokens of each part, up to its comma.
    (@tuple $i:ident [$([$($kind:tt)*])*] []) => { ($($crate::read!(@one $i $($kind)*),)*) };
    (@tuple $i:ident [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => { $crate::read!(@tuple $i [$($done)* $kind] [] $($($rest)*)?) };
    (@tuple $i:ident $done:tt [$($kind:tt)*] $t:tt $($rest:tt)*) => { $crate::read!(@tuple $i $done [$($kind)* $t] $($rest)*) };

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
