/// What a step costs: a `bool` if each that is allowed costs 1, or else an `Option` of an integer.
pub trait Cost: Amount {}

impl<C: Amount> Cost for C {}

/// This trait is not exported, so no other type can be a cost.
pub trait Amount {
    const IS_UNIT: bool;
    /// `None` if the step is not allowed.
    fn amount(self) -> Option<u64>;
}

impl Amount for bool {
    const IS_UNIT: bool = true;
    fn amount(self) -> Option<u64> {
        self.then_some(1)
    }
}

impl<T: TryInto<i64>> Amount for Option<T> {
    const IS_UNIT: bool = false;
    #[track_caller]
    fn amount(self) -> Option<u64> {
        let amount = self?.try_into().unwrap_or(-1);
        assert!(amount >= 0, "a step's cost is negative or too large");
        Some(amount as u64)
    }
}
