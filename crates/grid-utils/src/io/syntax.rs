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
    (@let $i:ident mut $v:tt: $($r:tt)*) => { $crate::read!(@kind $i [mut $v] $($r)*) };
    (@let $i:ident $v:tt: $($r:tt)*) => { $crate::read!(@kind $i [$v] $($r)*) };

    (@kind $i:ident [$($v:tt)*] with $e:expr $(, $($r:tt)*)?) => {
        let $($v)* = $crate::read!(@one $i with $e);
        $crate::read!(@let $i $($($r)*)?)
    };
    (@kind $i:ident [$($v:tt)*] $k:tt $(, $($r:tt)*)?) => {
        let $($v)* = $crate::read!(@one $i $k);
        $crate::read!(@let $i $($($r)*)?)
    };
    (@kind $i:ident [$($v:tt)*] $t:ty $([$($s:tt)*])? $(, $($r:tt)*)?) => {
        let $($v)* = $crate::read!(@one $i $t $([$($s)*])?);
        $crate::read!(@let $i $($($r)*)?)
    };

    // `@one` reads one value. A list and a tuple come back here for each of their parts.
    (@one $i:ident with $e:expr) => { $crate::__private::RuntimeReadable::read($e, $i) };
    (@one $i:ident [$($k:tt)*]) => { $crate::read!(@list $i [] $($k)*) };
    (@one $i:ident ($($k:tt)*)) => { $crate::read!(@tuple $i [] [] $($k)*) };
    (@one $i:ident $t:ty [$h:expr, $w:expr]) => {{
        #[allow(unused_imports)]
        use $crate::__private::RowsByProconio as _;
        $crate::__private::Of::<$t>::read_rows(&mut *$i, $crate::Size::new($h, $w))
    }};
    (@one $i:ident $t:ty) => {{
        #[allow(unused_imports)]
        use $crate::__private::ByProconio as _;
        $crate::__private::Of::<$t>::read(&mut *$i)
    }};

    // `@list` gathers the tokens of the kind, up to the `;` before the length.
    (@list $i:ident $k:tt) => { $crate::read!(@list $i $k; $crate::read!(@one $i usize)) };
    (@list $i:ident [$($k:tt)*]; $n:expr) => {
        (0..$n).map(|_| $crate::read!(@one $i $($k)*)).collect::<::std::vec::Vec<_>>()
    };
    (@list $i:ident [$($k:tt)*] $t:tt $($r:tt)*) => { $crate::read!(@list $i [$($k)* $t] $($r)*) };

    // `@tuple` gathers the tokens of each part, up to its comma.
    (@tuple $i:ident [$([$($k:tt)*])*] []) => { ($($crate::read!(@one $i $($k)*),)*) };
    (@tuple $i:ident [$($done:tt)*] $k:tt $(, $($r:tt)*)?) => { $crate::read!(@tuple $i [$($done)* $k] [] $($($r)*)?) };
    (@tuple $i:ident $done:tt [$($k:tt)*] $t:tt $($r:tt)*) => { $crate::read!(@tuple $i $done [$($k)* $t] $($r)*) };

    (from $input:expr, $($r:tt)*) => {
        let _input: &mut $crate::Input<_> = $input;
        $crate::read!(@let _input $($r)*);
    };
    ($($r:tt)*) => {
        let mut shared = $crate::__private::lock();
        let _input = &mut shared.0;
        $crate::read!(@let _input $($r)*);
        ::std::mem::drop(shared);
    };
}
