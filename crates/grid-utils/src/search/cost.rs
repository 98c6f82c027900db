//! The types that a search's rule may return as the cost of a step.

/// What a step costs. A `bool` says whether the step is allowed, at a cost of 1. An `Option` of an
/// integer gives any cost, or `None` if the step is not allowed.
pub trait Cost: Amount {}

impl<C: Amount> Cost for C {}

/// The implementation of [`Cost`]. It is not exported, which seals that trait.
pub trait Amount {
    /// Whether every allowed step costs 1, so that a breadth-first search is enough.
    const IS_UNIT: bool;
    /// The step's cost, or `None` if the step is not allowed.
    fn amount(self) -> Option<u64>;
}

impl Amount for bool {
    const IS_UNIT: bool = true;
    fn amount(self) -> Option<u64> {
        self.then_some(1)
    }
}

impl<T: std::convert::TryInto<i64>> Amount for Option<T> {
    const IS_UNIT: bool = false;
    #[track_caller]
    fn amount(self) -> Option<u64> {
        let amount = self?.try_into().unwrap_or(-1);
        assert!(amount >= 0, "a step's cost is negative or too large");
        Some(amount as u64)
    }
}
