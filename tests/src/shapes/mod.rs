//! Cards that between them have every shape and attribute.

pub mod family;

mod attributes;
mod combined;
mod constraints;
mod enums;
#[cfg(feature = "foreign")]
mod foreign;
mod plain;
mod recursive;

pub use attributes::*;
pub use combined::*;
pub use constraints::*;
pub use enums::*;
#[cfg(feature = "foreign")]
pub use foreign::*;
pub use plain::*;
pub use recursive::*;

/// Calls a macro with its arguments and then `name: Type,` for each shape.
#[macro_export]
macro_rules! with_shapes {
    ($($callback:ident)::+ ! { $($arguments:tt)* }) => {
        $($callback)::+! { $($arguments)*
            numbers: $crate::shapes::Numbers,
            scalars: $crate::shapes::Scalars,
            empty: $crate::shapes::Empty,
            tuples: $crate::shapes::Tuples,
            wrapped: $crate::shapes::Wrapped,
            options: $crate::shapes::Options,
            lists: $crate::shapes::Lists,
            maps: $crate::shapes::Maps,
            pointers: $crate::shapes::Pointers,
            untyped: $crate::shapes::Untyped,
            unit_enums: $crate::shapes::UnitEnums,
            data_enums: $crate::shapes::DataEnums,
            external_root: $crate::shapes::ExternalRoot,
            internal_root: $crate::shapes::InternalRoot,
            adjacent_root: $crate::shapes::AdjacentRoot,
            untagged_root: $crate::shapes::UntaggedRoot,
            generic: $crate::shapes::GenericOfPoint,
            tree: $crate::shapes::Tree,
            mutual: $crate::shapes::Mutual,
            chains: $crate::shapes::Chains,
            renamed: $crate::shapes::Renamed,
            defaults: $crate::shapes::Defaults,
            flattened: $crate::shapes::Flattened,
            flattened_keys: $crate::shapes::FlattenedKeys,
            flattened_enum: $crate::shapes::FlattenedEnum,
            flattened_external: $crate::shapes::FlattenedExternal,
            flattened_option: $crate::shapes::FlattenedOption,
            converted: $crate::shapes::Converted,
            buffered_by_tag: $crate::shapes::BufferedByTag,
            buffered_by_trial: $crate::shapes::BufferedByTrial,
            buffered_by_flatten: $crate::shapes::BufferedByFlatten,
            buffered_by_order: $crate::shapes::BufferedByOrder,
            two_flattened: $crate::shapes::TwoFlattened,
            closed_flattened: $crate::shapes::ClosedFlattened,
            nullable: $crate::shapes::Nullable,
            bounded: $crate::shapes::Bounded,
            formats: $crate::shapes::Formats,
            counted: $crate::shapes::Counted,
            ruled: $crate::shapes::Ruled,
            #[cfg(feature = "foreign")] foreign: $crate::shapes::Foreign,
            #[cfg(feature = "foreign")] dates: $crate::shapes::Dates,
        }
    };
}

/// Makes a test for each shape, in a module `shape`, from `fn check<C: Card>()`.
#[macro_export]
macro_rules! for_each_shape {
    ($(#[$mark:meta])? $check:ident) => {
        $crate::with_shapes!(kitn_cards_tests::tests_of! { [$(#[$mark])?] $check in shape: });
    };
}

/// Makes a test for each built-in, in a module `builtin`, from `fn check<C: Card>()`.
#[macro_export]
macro_rules! for_each_builtin {
    ($(#[$mark:meta])? $check:ident) => {
        $crate::tests_of! { [$(#[$mark])?] $check in builtin:
            confirm: ::kitn_cards::builtin::Confirm,
            choice: ::kitn_cards::builtin::Choice,
            tasks: ::kitn_cards::builtin::Tasks,
            form: ::kitn_cards::builtin::Form,
            link: ::kitn_cards::builtin::Link,
            embed: ::kitn_cards::builtin::Embed,
            artifact: ::kitn_cards::builtin::Artifact,
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! tests_of {
    ($marks:tt $check:ident in $module:ident: $($(#[$gate:meta])* $name:ident: $card:ty,)*) => {
        mod $module {$(
            $(#[$gate])*
            $crate::tests_of! { $marks $name = $check($card) }
        )*}
    };
    ([$($mark:tt)*] $name:ident = $check:ident($card:ty)) => {
        #[test]
        $($mark)*
        fn $name() {
            super::$check::<$card>();
        }
    };
}
