//! For a serde visitor that takes any value, but has no use for numbers, booleans or null.

/// The visitor's methods for those. Each gives the default value.
macro_rules! pass_over_scalars {
    () => {
        pass_over_scalars!(
            visit_unit() visit_none() visit_bool(bool) visit_f64(f64)
            visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
        );
    };
    ($($visit:ident($($kind:ty)?))+) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<Self::Value, E> {
            Ok(Default::default())
        })+
    };
}
pub(crate) use pass_over_scalars;
